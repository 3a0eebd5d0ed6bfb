#include "common/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "build_config.h"
#include "common/config.h"
#include "common/status.h"
#include "common/text.h"

/* getopt_long() returns this plus an option's index for a long option. */
enum { FIRST_LONG_CODE = 256 };

struct use {
	const struct option_spec *spec;
	const struct option_group *group;
	char letter; /* the spec's, unless an earlier option has it */
	const char *argument;
};

bool option_apply(const struct option_spec *spec, void *values, const char *argument,
		  GError **error)
{
	void *member = (char *)values + spec->offset;
	uint64_t number;

	switch (spec->type) {
	case OPTION_FLAG:
		*(bool *)member = true;
		break;
	case OPTION_COUNT:
		++*(unsigned *)member;
		break;
	case OPTION_CHOICE:
		*(unsigned *)member = spec->choice;
		break;
	case OPTION_NUMBER:
		if (!text_to_number(argument, spec->min, spec->max, &number))
			return fail(error, STATUS_BAD_INPUT,
				    spec->min > 255
					    ? "takes a number from 0x%x to 0x%x, not \"%.80s\""
					    : "takes a number from %u to %u, not \"%.80s\"",
				    spec->min, spec->max, argument);
		*(unsigned *)member = number;
		break;
	case OPTION_TEXT:
		if (!*argument)
			return fail(error, STATUS_BAD_INPUT, "needs a value that is not empty");
		if (g_str_has_prefix(argument, "--"))
			return fail(error, STATUS_BAD_INPUT,
				    "needs a value, and is followed by another option");
		*(const char **)member = g_intern_string(argument);
		break;
	case OPTION_KEY:
		if (!text_to_number(argument, 0, UINT64_MAX, member))
			return fail(error, STATUS_BAD_INPUT,
				    "takes a 64-bit number, decimal or hexadecimal with 0x");
		break;
	case OPTION_PARSED:
		return spec->parse(argument, member, error);
	default:
		break;
	}
	return true;
}

static const struct use *find_by_code(const GArray *known, int code)
{
	if (code >= FIRST_LONG_CODE)
		return &g_array_index(known, struct use, code - FIRST_LONG_CODE);
	for (unsigned i = 0; code && i < known->len; i++)
		if (g_array_index(known, struct use, i).letter == code)
			return &g_array_index(known, struct use, i);
	return NULL;
}

static GArray *list_options(const struct command *command)
{
	GArray *known = g_array_new(FALSE, FALSE, sizeof(struct use));

	for (const struct option_group *group = command->groups; group->specs; group++) {
		for (const struct option_spec *spec = group->specs; spec->name; spec++) {
			struct use use = {.spec = spec, .group = group};

			if (!find_by_code(known, spec->letter))
				use.letter = spec->letter;
			g_array_append_val(known, use);
		}
	}
	return known;
}

static int argument_kind(const struct option_spec *spec)
{
	if (!spec->value)
		return no_argument;
	return *spec->value == '[' ? optional_argument : required_argument;
}

static void print_help(const struct command *command, const GArray *known)
{
	const struct option_group *group = NULL;

	fputs(command->usage, stdout);
	for (unsigned i = 0; i < known->len; i++) {
		const struct use *use = &g_array_index(known, struct use, i);
		const char *gap = argument_kind(use->spec) == optional_argument ? "" : " ";
		g_autofree char *form = g_strjoin(gap, use->spec->name, use->spec->value, NULL);

		if (use->spec->type == OPTION_LACKED)
			continue;
		if (use->group != group)
			printf("\n%s:\n", use->group->title);
		group = use->group;
		if (use->letter)
			printf("  -%c,", use->letter);
		printf("%*s--%-20s %s\n", use->letter ? 1 : 6, "", form, use->spec->help);
	}
	printf("\nExamples:\n%s\nSee %s(8) for more.\n", command->examples, command->name);
}

static bool refuse_lacked(const struct use *use, GError **error)
{
	const struct option_spec *spec = use->spec;

	if (use->letter)
		return fail(error, STATUS_BAD_INPUT, "-%c (--%s) %s", use->letter, spec->name,
			    spec->help);
	return fail(error, STATUS_BAD_INPUT, "--%s %s", spec->name, spec->help);
}

static bool refuse(const GArray *known, int code, const char *word, GError **error)
{
	const struct use *use = find_by_code(known, optopt);

	if (use && use->spec->type == OPTION_LACKED)
		return refuse_lacked(use, error);
	if (use)
		return fail(error, STATUS_BAD_INPUT, "--%s %s; see --help", use->spec->name,
			    code == ':' ? "needs a value" : "takes no value");
	if (optopt)
		return fail(error, STATUS_BAD_INPUT, "unknown option -%c; see --help", optopt);
	/* What follows "=" could be a key. */
	return fail(error, STATUS_BAD_INPUT, "unknown or ambiguous option %.*s; see --help",
		    (int)strcspn(word, "="), word);
}

static bool scan(const GArray *known, int argc, char **argv, GArray *given, GError **error)
{
	g_autoptr(GArray) longs = g_array_new(TRUE, TRUE, sizeof(struct option));
	g_autoptr(GString) shorts = g_string_new(":");

	for (unsigned i = 0; i < known->len; i++) {
		const struct use *use = &g_array_index(known, struct use, i);
		struct option option = {use->spec->name, argument_kind(use->spec), NULL,
					FIRST_LONG_CODE + (int)i};

		g_array_append_val(longs, option);
		if (use->letter)
			g_string_append_printf(shorts, "%c%s", use->letter,
					       use->spec->value ? ":" : "");
	}
	optind = 0;
	for (int code;
	     (code = getopt_long(argc, argv, shorts->str, (void *)longs->data, NULL)) != -1;) {
		if (code == '?' || code == ':')
			return refuse(known, code, argv[optind - 1], error);

		struct use use = *find_by_code(known, code);

		if (use.spec->type == OPTION_LACKED)
			return refuse_lacked(&use, error);
		use.argument = optarg;
		g_array_append_val(given, use);
	}
	return true;
}

static bool apply_given(const struct use *use, GError **error)
{
	const struct option_spec *spec = use->spec;
	void *values = use->group->values;
	bool applied;

	if (spec->type == OPTION_KEY && !option_apply(spec, values, use->argument, NULL)) {
		char *typed = getpass("M_Key: ");

		applied = option_apply(spec, values, typed ? g_strstrip(typed) : "", error);
	} else {
		applied = option_apply(spec, values, use->argument, error);
	}
	if (!applied && use->letter)
		g_prefix_error(error, "-%c (--%s) ", use->letter, spec->name);
	else if (!applied)
		g_prefix_error(error, "--%s ", spec->name);
	return applied;
}

static bool apply_all(const struct command *command, const GArray *given, GError **error)
{
	if (!config_read_defaults(command->groups, error))
		return false;
	for (unsigned i = 0; i < given->len; i++) {
		const struct use *use = &g_array_index(given, struct use, i);

		if (use->spec->type == OPTION_CONFIG &&
		    !config_read(use->argument, command->groups, error))
			return false;
	}
	for (unsigned i = 0; i < given->len; i++)
		if (!apply_given(&g_array_index(given, struct use, i), error))
			return false;
	return true;
}

enum options_result options_parse(const struct command *command, int argc, char **argv,
				  char ***operands, GError **error)
{
	g_autoptr(GArray) known = list_options(command);
	g_autoptr(GArray) given = g_array_new(FALSE, FALSE, sizeof(struct use));

	g_set_prgname(command->name);
	if (!scan(known, argc, argv, given, error))
		return OPTIONS_FAILED;
	*operands = argv + optind;
	for (unsigned i = 0; i < given->len; i++) {
		enum option_type type = g_array_index(given, struct use, i).spec->type;

		if (type == OPTION_HELP)
			print_help(command, known);
		else if (type == OPTION_VERSION)
			printf("%s (ibscope) %s\n", command->name, IBSCOPE_VERSION);
		else
			continue;
		return OPTIONS_ANSWERED;
	}
	return apply_all(command, given, error) ? OPTIONS_RUN : OPTIONS_FAILED;
}
