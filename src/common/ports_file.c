#include "common/ports_file.h"

#include <string.h>

#include "common/ports_row.h"
#include "common/status.h"
#include "common/text.h"
#include "common/typed_file.h"

enum { MAX_TITLE_ROWS = 4 };

struct reader {
	struct pair_list *list;
	struct ports_row row;
	struct ports_header header; /* no columns until there is one */
	/* The first rows wait here: they are a title if a header follows, and pairs if not. */
	struct typed_line held[MAX_TITLE_ROWS];
	unsigned held_count;
	bool past_title;
	struct typed_line first_long_row;
	size_t long_rows;
};

static void split(struct reader *reader, const struct typed_line *line)
{
	ports_row_split(&reader->row, line->text, reader->list->expected == ADDRESS_PATH);
}

static bool add_pair(struct reader *reader, const struct typed_line *line, GError **error)
{
	const struct ports_row *row = &reader->row;
	const struct ports_header *header = &reader->header;
	unsigned source = header->columns ? header->source : row->first;
	unsigned destination = header->columns ? header->destination : row->first + 1;

	if (row->open_quote)
		return fail(error, STATUS_BAD_INPUT, "a closing quote is missing");
	if (row->filled < 2)
		return fail(error, STATUS_BAD_INPUT,
			    "\"%.80s\" stands alone: give a source and a destination",
			    ports_row_cell(row, row->first));
	if (MAX(source, destination) > 1 && row->cells->len < header->columns)
		return fail(error, STATUS_BAD_INPUT,
			    "%u cells under a header of %u, so the addresses could be any of them; "
			    "fill in the empty cells",
			    row->cells->len, header->columns);
	if (!pair_list_add(reader->list, ports_row_cell(row, source),
			   ports_row_cell(row, destination), line->number, error))
		return false;
	if (row->filled > MAX(2, header->columns) && !reader->long_rows++)
		reader->first_long_row = *line;
	return true;
}

static void take_pair(struct reader *reader, const struct typed_line *line)
{
	g_autoptr(GError) error = NULL;

	if (add_pair(reader, line, &error))
		return;
	typed_line_complain(line, "%s", error->message);
	reader->list->bad_lines++;
}

static void release_held_rows(struct reader *reader, bool as_title)
{
	for (unsigned i = 0; i < reader->held_count; i++) {
		struct typed_line *line = &reader->held[i];

		split(reader, line);
		if (!as_title)
			take_pair(reader, line);
		else if (reader->row.filled == 2)
			typed_line_complain(line, "above the header, so taken for a title");
		g_free(line->text);
	}
	reader->held_count = 0;
	reader->past_title = true;
}

/* Titles hold dates and job numbers, but hardly start with a LID, or with two names like node1. */
static bool looks_like_pair(const struct reader *reader)
{
	const char *first = ports_row_cell(&reader->row, reader->row.first);
	const char *second = ports_row_cell(&reader->row, reader->row.first + 1);
	struct address *address = address_parse(first, reader->list->expected, NULL);
	bool is_pair = address && (address->kind != ADDRESS_NAME ||
				   (strpbrk(first, DIGITS) && strpbrk(second, DIGITS)));

	g_clear_pointer(&address, address_free);
	return is_pair;
}

static bool read_row(void *context, struct typed_line *line, GError **error)
{
	struct reader *reader = context;
	struct ports_row *row = &reader->row;

	split(reader, line);
	if (!row->filled || *ports_row_cell(row, row->first) == '#')
		return true;
	if (ports_row_is_header(row, &reader->header)) {
		release_held_rows(reader, true);
		if (reader->header.has_rivals)
			typed_line_complain(line,
					    "several columns could hold the addresses; "
					    "using %u for the source and %u for the destination",
					    reader->header.source + 1,
					    reader->header.destination + 1);
		return true;
	}
	if (!reader->past_title) {
		if (reader->held_count < MAX_TITLE_ROWS && !looks_like_pair(reader)) {
			reader->held[reader->held_count++] =
				(struct typed_line){line->file, line->number, g_strdup(line->text)};
			return true;
		}
		release_held_rows(reader, false);
		split(reader, line);
	}
	if (reader->list->pairs->len + reader->list->bad_lines == MAX_PAIRS)
		return fail(error, STATUS_BAD_INPUT,
			    "%s:%u: over the limit of 10 million pairs; split the file", line->file,
			    line->number);
	take_pair(reader, line);
	return true;
}

bool ports_file_read(const char *path, struct pair_list *list, GError **error)
{
	struct reader reader = {.list = list};

	ports_row_init(&reader.row);

	bool read = typed_file_read(path, "ports file", read_row, &reader, error);

	release_held_rows(&reader, false);
	ports_row_clear(&reader.row);
	if (!read)
		return false;
	if (reader.long_rows)
		typed_line_complain(&reader.first_long_row,
				    "ignoring the extra columns of %zu line%s from here on; put # "
				    "before a remark, and quotes around a name with spaces",
				    reader.long_rows, plural(reader.long_rows));
	if (!list->pairs->len)
		return fail(
			error, STATUS_BAD_INPUT,
			"%s holds no pair to check: give a source and a destination on each line",
			typed_file_name(path));
	return true;
}
