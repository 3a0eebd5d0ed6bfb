/* One table of options drives the command line, ibdiag.conf and --help. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What an option does to the member at its offset. */
enum option_type {
	OPTION_FLAG,   /* bool: set */
	OPTION_COUNT,  /* unsigned: one more each time */
	OPTION_CHOICE, /* enum: set to the option's "choice" */
	OPTION_NUMBER, /* unsigned: from "min" to "max" */
	OPTION_TEXT,   /* const char *: valid until the program ends */
	OPTION_KEY,    /* uint64_t: never echoed, and prompted for if not a number */
	OPTION_PARSED, /* whatever the option's "parse" stores */
	OPTION_LACKED, /* another tool's: left out of --help, and refused with "help" as reason */
	OPTION_CONFIG,
	OPTION_HELP,
	OPTION_VERSION,
};

struct option_spec {
	const char *name;
	char letter;	   /* 0 for none */
	const char *value; /* as --help shows it, or NULL for none; "[=X]" is optional */
	const char *help;
	enum option_type type;
	size_t offset;
	unsigned min, max, choice;
	const char *config_key;
	bool (*parse)(const char *argument, void *member, GError **error);
};

/* Options and the structure that they fill. The specs end with an empty one. */
struct option_group {
	const char *title;
	const struct option_spec *specs;
	void *values;
};

struct command {
	const char *name;
	const char *usage; /* the lines of --help above the options */
	const char *examples;
	/* Ends with an empty group. Where two options share a letter, the first has it. */
	const struct option_group *groups;
	int bad_input_status; /* for a command that cannot exit with the usual one; else 0 */
};

enum options_result { OPTIONS_RUN, OPTIONS_ANSWERED, OPTIONS_FAILED };

/*
 * Applies the default configuration files, those named with -z, then the command line, or answers
 * -h or -V. The operands are the NULL-ended tail of argv.
 */
enum options_result options_parse(const struct command *command, int argc, char **argv,
				  char ***operands, GError **error);

/* The error says what was expected; the caller adds where. */
bool option_apply(const struct option_spec *spec, void *values, const char *argument,
		  GError **error);
