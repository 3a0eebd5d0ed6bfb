#include "common/ports_row.h"

#include <string.h>

#include "common/text.h"
#include "common/typed_file.h"

enum heading { HEADING_OTHER, HEADING_QUALIFIER, HEADING_SOURCE, HEADING_DESTINATION };

void ports_row_init(struct ports_row *row)
{
	*row = (struct ports_row){.storage = g_string_new(NULL), .cells = g_ptr_array_new()};
}

void ports_row_clear(struct ports_row *row)
{
	g_string_free(row->storage, TRUE);
	g_ptr_array_unref(row->cells);
}

const char *ports_row_cell(const struct ports_row *row, unsigned column)
{
	return column < row->cells->len ? row->cells->pdata[column] : "";
}

static void split_at(struct ports_row *row, const char *text, const char *separators)
{
	struct field_cursor cursor = {.rest = g_string_assign(row->storage, text)->str};

	g_ptr_array_set_size(row->cells, 0);
	row->first = row->filled = 0;
	while (cursor.rest) {
		const char *cell = field_take(&cursor, separators);

		if (*cell && !row->filled++)
			row->first = row->cells->len;
		g_ptr_array_add(row->cells, (char *)cell);
	}
	row->open_quote = cursor.open_quote;
	row->is_spaced = strchr(separators, ' ');
}

static bool is_number_and_more(const char *cell)
{
	return g_ascii_isdigit(*cell) && strchr(cell, ' ');
}

/* Spreadsheets do not quote "node1 HCA-1", so spaces separate only where nothing firmer does. */
void ports_row_split(struct ports_row *row, const char *text, bool holds_paths)
{
	const char *separators = holds_paths ? " \t;" : " \t;,";
	const char *firm = separators + 1;
	const char *punctuation = separators + 2;

	if (strpbrk(text, firm)) {
		split_at(row, text, firm);

		bool tab_only_aligns = !strpbrk(text, punctuation) &&
				       (is_number_and_more(ports_row_cell(row, 0)) ||
					is_number_and_more(ports_row_cell(row, 1)));

		if (row->filled >= 2 && !tab_only_aligns)
			return;
	}
	split_at(row, text, separators);
}

static bool take_word(const char **text, const char *const *words)
{
	for (; *words; words++) {
		if (!g_ascii_strncasecmp(*text, *words, strlen(*words))) {
			*text += strlen(*words);
			return true;
		}
	}
	return false;
}

/* A heading is made of these words alone, so that the hosts "src01" and "tokyo" are not one. */
static enum heading classify(const char *cell)
{
	static const char *const sources[] = {"source", "src",	  "from",  "origin",
					      "sender", "client", "start", "slid",
					      "sguid",	"sgid",	  NULL};
	static const char *const destinations[] = {"destination", "dest",     "dst",	"to",
						   "target",	  "receiver", "server", "end",
						   "dlid",	  "dguid",    "dgid",	NULL};
	static const char *const qualifiers[] = {"lid",	 "guid",    "gid",  "port", "node", "host",
						 "name", "address", "addr", "path", "id",   NULL};
	enum heading heading = HEADING_OTHER;

	while (*(cell += strspn(cell, " _-./():"))) {
		if (heading < HEADING_SOURCE && take_word(&cell, sources))
			heading = HEADING_SOURCE;
		else if (heading < HEADING_SOURCE && take_word(&cell, destinations))
			heading = HEADING_DESTINATION;
		else if (take_word(&cell, qualifiers))
			heading = MAX(heading, HEADING_QUALIFIER);
		else
			return HEADING_OTHER;
	}
	return heading;
}

/* "Source LID  Destination LID" comes as four cells when only spaces separate them. */
static bool is_spaced_out_header(const struct ports_row *row)
{
	return row->cells->len == 4 && classify(row->cells->pdata[1]) == HEADING_QUALIFIER &&
	       !g_ascii_strcasecmp(row->cells->pdata[1], row->cells->pdata[3]);
}

/* Beside "source host", "source port" holds the numbers of that host's ports. */
static bool is_port_number_heading(const char *cell)
{
	return strcasestr(cell, "port") && !strcasestr(cell, "id") && !strcasestr(cell, "name");
}

/* Returns how many columns have the heading. */
static unsigned find_column(const struct ports_row *row, unsigned stride, enum heading heading,
			    unsigned *column)
{
	unsigned count = 0;

	for (unsigned at = 0; at < row->cells->len; at += stride) {
		if (classify(ports_row_cell(row, at)) != heading)
			continue;
		if (!count++ || is_port_number_heading(ports_row_cell(row, *column * stride)))
			*column = at / stride;
	}
	return count;
}

bool ports_row_is_header(const struct ports_row *row, struct ports_header *header)
{
	/* Nearly every row is a pair, which shows at once. */
	if (strpbrk(ports_row_cell(row, row->first), DIGITS))
		return false;

	unsigned stride = is_spaced_out_header(row) ? 2 : 1;
	struct ports_header found = {.columns = row->cells->len / stride};
	unsigned sources = find_column(row, stride, HEADING_SOURCE, &found.source);
	unsigned destinations = find_column(row, stride, HEADING_DESTINATION, &found.destination);
	bool are_neighbours =
		found.source + 1 == found.destination || found.destination + 1 == found.source;

	/* "Routes from login to storage" is a title. */
	if (!sources || !destinations || (row->is_spaced && !are_neighbours))
		return false;
	found.has_rivals = sources + destinations > 2;
	*header = found;
	return true;
}
