#include "common/typed_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/status.h"
#include "common/text.h"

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

bool typed_line_refuse(const struct typed_line *line, GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *message = g_strdup_vprintf(format, args);
	va_end(args);
	return fail(error, STATUS_BAD_INPUT, "%s:%u: %s", line->file, line->number, message);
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

/* Colours and other control sequences, as "script" and tmux capture them. */
static void strip_escapes(GString *text)
{
	char *out = text->str;

	for (const char *in = text->str; *in;) {
		if (in[0] != '\033' || in[1] != '[') {
			*out++ = *in++;
			continue;
		}
		in += 2 + strspn(in + 2, DIGITS ";:?");
		in += *in != '\0';
	}
	g_string_truncate(text, out - text->str);
}

enum { BLOCK_BYTES = 16 * 1024 };

struct reader {
	FILE *stream;
	bool is_dump;
	uint64_t bytes_read;
	const char *next, *end;
	char block[BLOCK_BYTES + 1];
};

static int peek(struct reader *reader)
{
	if (reader->next == reader->end) {
		size_t length = fread(reader->block, 1, BLOCK_BYTES, reader->stream);

		reader->block[length] = '\0';
		reader->bytes_read += length;
		reader->next = reader->block;
		reader->end = reader->block + length;
	}
	return reader->next == reader->end ? EOF : (unsigned char)*reader->next;
}

/* Returns what ended the line: a newline, EOF or a NUL. It gives up once past the limit. */
static int read_line(struct reader *reader, GString *text)
{
	int byte;

	g_string_truncate(text, 0);
	while ((byte = peek(reader)) > 0 && byte != '\r' && byte != '\n' &&
	       text->len <= MAX_LINE_BYTES) {
		size_t length = strcspn(reader->next, "\r\n");

		g_string_append_len(text, reader->next, (gssize)length);
		reader->next += length;
	}
	if (byte <= 0)
		return byte;
	reader->next++;
	if (byte == '\r' && peek(reader) == '\n')
		reader->next++;
	return '\n';
}

static bool refuse_size(const char *name, GError **error)
{
	return fail(error, STATUS_BAD_INPUT, "%s is over the limit of 4 GiB; split it", name);
}

static bool check_line(const struct reader *reader, const struct typed_line *line, size_t length,
		       int end, GError **error)
{
	if (ferror_unlocked(reader->stream))
		return fail(error, STATUS_BAD_INPUT, "cannot read %s: %s", line->file,
			    g_strerror(errno));
	if (reader->bytes_read > MAX_FILE_BYTES)
		return refuse_size(line->file, error);
	if (length > MAX_LINE_BYTES)
		return typed_line_refuse(line, error,
					 "the line is over the limit of 64 KiB; "
					 "put each entry on a line of its own");
	return end || typed_line_refuse(line, error,
					"a NUL byte, so this is UTF-16 or not text at all; "
					"save it as plain text%s in UTF-8%s",
					reader->is_dump ? "" : " or CSV",
					reader->is_dump ? ". Pipe a compressed file through zcat, "
							  "and give a snapshot with --load"
							: "");
}

static bool is_ascii(const GString *text)
{
	uint64_t bits = 0;
	size_t i = 0;

	/* By words, since a dump may have gigabytes. */
	for (uint64_t word; i + sizeof(word) <= text->len; i += sizeof(word)) {
		memcpy(&word, text->str + i, sizeof(word));
		bits |= word;
	}
	return !(bits & UINT64_C(0x8080808080808080)) && g_str_is_ascii(text->str + i);
}

static bool read_lines(struct reader *reader, const char *name, typed_line_handler *handle,
		       void *context, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct typed_line line = {.file = name};
	struct stat status;

	if (!fstat(fileno(reader->stream), &status) && (uint64_t)status.st_size > MAX_FILE_BYTES)
		return refuse_size(name, error);
	for (int end = '\n'; end != EOF;) {
		end = read_line(reader, text);
		line.number++;
		if (!check_line(reader, &line, text->len, end, error))
			return false;
		if (reader->is_dump && strchr(text->str, '\033'))
			strip_escapes(text);
		if (!is_ascii(text))
			straighten(text);
		line.text = g_strstrip(text->str);
		if (*line.text && (*line.text != '#' || reader->is_dump) &&
		    !handle(context, &line, error))
			return false;
	}
	return true;
}

static bool read_file(const char *path, const char *what, bool is_dump, typed_line_handler *handle,
		      void *context, GError **error)
{
	FILE *stream = strcmp(path, "-") ? fopen(path, "r") : stdin;

	if (!stream)
		return fail(error, STATUS_BAD_INPUT, "cannot open the %s %s: %s", what, path,
			    g_strerror(errno));

	struct reader reader = {stream, .is_dump = is_dump};
	bool read = read_lines(&reader, typed_file_name(path), handle, context, error);

	if (stream != stdin)
		fclose(stream);
	return read;
}

bool typed_file_read(const char *path, const char *what, typed_line_handler *handle, void *context,
		     GError **error)
{
	return read_file(path, what, false, handle, context, error);
}

bool dump_file_read(const char *path, const char *what, typed_line_handler *handle, void *context,
		    GError **error)
{
	return read_file(path, what, true, handle, context, error);
}
