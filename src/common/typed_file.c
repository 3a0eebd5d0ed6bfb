#include "common/typed_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/status.h"

#define BLANKS " \t"

/* Managed NVIDIA switches call themselves "MF0;name:model"; that semicolon separates nothing. */
#define MANAGED_SWITCH_PREFIX "MF0;"

const char *typed_file_name(const char *path)
{
	return strcmp(path, "-") ? path : "standard input";
}

bool typed_file_default_exists(const char *path)
{
	if (!access(path, R_OK))
		return true;
	if (errno != ENOENT && errno != ENOTDIR)
		complain("ignoring %s: %s", path, g_strerror(errno));
	return false;
}

void typed_line_complain(const struct typed_line *line, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *message = g_strdup_vprintf(format, args);
	va_end(args);
	complain("%s:%u: %s", line->file, line->number, message);
}

/* Undoes what editors and web pages put in unseen, or in place of plain spaces and quotes. */
static void straighten(GString *text)
{
	g_string_replace(text, "\uFEFF", "", 0);
	g_string_replace(text, "\u200B", "", 0);
	g_string_replace(text, "\u00A0", " ", 0);
	if (strchr(text->str, '"'))
		return;
	g_string_replace(text, "\u201C", "\"", 0);
	g_string_replace(text, "\u201D", "\"", 0);
}

/* Returns what ended the line: a newline, EOF, a NUL, or the first byte past the limit. */
static int read_line(FILE *stream, GString *text)
{
	g_string_truncate(text, 0);
	for (;;) {
		int byte = getc_unlocked(stream);

		if (byte == '\r') {
			byte = getc_unlocked(stream);
			if (byte != '\n')
				ungetc(byte, stream);
			return '\n';
		}
		if (byte == '\n' || byte == EOF || !byte || text->len == MAX_LINE_BYTES)
			return byte;
		g_string_append_c(text, (char)byte);
	}
}

static bool read_lines(FILE *stream, const char *name, typed_line_handler *handle, void *context,
		       GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct typed_line line = {.file = name};

	for (int end = '\n'; end != EOF;) {
		end = read_line(stream, text);
		line.number++;
		if (ferror_unlocked(stream))
			return fail(error, STATUS_BAD_INPUT, "cannot read %s: %s", name,
				    g_strerror(errno));
		if (!end)
			return fail(error, STATUS_BAD_INPUT,
				    "%s:%u: a NUL byte, so this is UTF-16 or not text at all; "
				    "save it as plain text or CSV in UTF-8",
				    name, line.number);
		if (end != '\n' && end != EOF)
			return fail(error, STATUS_BAD_INPUT,
				    "%s:%u: the line is over the limit of 64 KiB; "
				    "put each entry on a line of its own",
				    name, line.number);
		if (!g_str_is_ascii(text->str))
			straighten(text);
		line.text = g_strstrip(text->str);
		if (*line.text && *line.text != '#' && !handle(context, &line, error))
			return false;
	}
	return true;
}

bool typed_file_read(const char *path, const char *what, typed_line_handler *handle, void *context,
		     GError **error)
{
	FILE *stream = strcmp(path, "-") ? fopen(path, "r") : stdin;

	if (!stream)
		return fail(error, STATUS_BAD_INPUT, "cannot open the %s %s: %s", what, path,
			    g_strerror(errno));

	bool read = read_lines(stream, typed_file_name(path), handle, context, error);

	if (stream != stdin)
		fclose(stream);
	return read;
}

/* Moves a quoted field over its opening quote; a doubled quote stands for one. */
static char *unquote(struct field_cursor *cursor, char *field, char **end)
{
	char quote = *field;
	char *in = field + 1;

	for (*end = field; *in; in++) {
		if (*in == quote && *++in != quote)
			return in;
		*(*end)++ = *in;
	}
	cursor->open_quote = true;
	return in;
}

static char *skip_unquoted(char *field, const char *separators, char **end)
{
	char *after = field;

	if (!g_ascii_strncasecmp(field, MANAGED_SWITCH_PREFIX, strlen(MANAGED_SWITCH_PREFIX)))
		after += strlen(MANAGED_SWITCH_PREFIX);
	while (*after && *after != '#' && !strchr(separators, *after))
		after++;
	*end = after;
	while (*end > field && strchr(BLANKS, (*end)[-1]))
		--*end;
	return after;
}

const char *field_take(struct field_cursor *cursor, const char *separators)
{
	if (!cursor->rest)
		return "";

	char *field = cursor->rest + strspn(cursor->rest, BLANKS);
	bool quoted = *field == '"' || *field == '\'';
	char *end;
	char *after =
		quoted ? unquote(cursor, field, &end) : skip_unquoted(field, separators, &end);

	after += strspn(after, BLANKS);
	if (!*after || *after == '#') {
		cursor->separator = '\0';
		cursor->rest = NULL;
	} else if (strchr(separators, *after) || (quoted && strchr(",;", *after))) {
		cursor->separator = *after;
		cursor->rest = after + 1;
	} else {
		cursor->separator = ' ';
		cursor->rest = after;
	}
	*end = '\0';
	return field;
}
