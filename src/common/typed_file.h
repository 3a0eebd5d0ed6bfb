/* The one reader for files that people type: lines, comments, quotes and fields. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_LINE_BYTES = 64 * 1024 };
#define MAX_FILE_BYTES (UINT64_C(4) << 30)

struct typed_line {
	const char *file; /* its name for messages */
	uint32_t number;
	char *text; /* trimmed, and neither empty nor a comment; the handler may cut it up */
};

/* Returns false, with the error set, to give up on the whole file. */
typedef bool typed_line_handler(void *context, struct typed_line *line, GError **error);

/* "-" is standard input. "what" names the kind of file in errors. */
bool typed_file_read(const char *path, const char *what, typed_line_handler *handle, void *context,
		     GError **error);

/* For a command's saved output: comments are passed on too, and a terminal's colours are not. */
bool dump_file_read(const char *path, const char *what, typed_line_handler *handle, void *context,
		    GError **error);

/* A default file may be absent, and one that cannot be opened costs only a warning. */
bool typed_file_default_exists(const char *path);

const char *typed_file_name(const char *path);

/* Reports on a line as "file:number: message". */
void typed_line_complain(const struct typed_line *line, const char *format, ...)
	G_GNUC_PRINTF(2, 3);

/* Likewise, as an error. Returns false. */
bool typed_line_refuse(const struct typed_line *line, GError **error, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

struct field_cursor {
	char *rest;	/* NULL after the last field */
	char separator; /* what ended the last field: a space for any blank, 0 for the line's end */
	bool open_quote; /* a field's closing quote was missing */
};

/*
 * Cuts the next field out of the line, trimmed and unquoted. An unquoted field ends at one of
 * the separators or at a comment. Past the line's end every field is empty.
 */
const char *field_take(struct field_cursor *cursor, const char *separators);
