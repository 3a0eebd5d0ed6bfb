#include "common/host_list.h"

#include <inttypes.h>
#include <string.h>

#include "common/status.h"
#include "common/text.h"

#define COMMAS "," HOST_LIST_COMMA

enum { LONGEST_LIST = 4096, MOST_RANGES = 8 };

/* Returns the opening bracket of the first range, and the length of what it holds. */
static char *find_range(const char *text, size_t *length)
{
	for (char *open = strchr(text, '['); open; open = strchr(open + 1, '[')) {
		*length = strspn(open + 1, DIGITS "-" COMMAS);
		if (*length && open[1 + *length] == ']')
			return open;
	}
	return NULL;
}

void host_list_protect(char *line)
{
	for (size_t length; (line = find_range(line, &length));)
		for (line++; length--; line++)
			*line = *line == ',' ? *HOST_LIST_COMMA : *line;
}

static bool parse_item(char *item, uint64_t *first, uint64_t *last)
{
	char *dash = strchr(item, '-');

	if (dash)
		*dash = '\0';
	return text_to_number(item, 0, UINT32_MAX, first) &&
	       text_to_number(dash ? dash + 1 : item, *first, UINT32_MAX, last);
}

/* Adds the names that the text's first range stands for, or the text itself. */
static bool expand_first(const char *text, GPtrArray *names, unsigned most, GError **error)
{
	size_t length;
	const char *open = find_range(text, &length);

	if (!open) {
		g_ptr_array_add(names, g_strdup(text));
		return true;
	}

	g_autofree char *range = g_strndup(open + 1, length);
	g_auto(GStrv) items = g_strsplit_set(range, COMMAS, -1);
	uint64_t first;
	uint64_t last;

	for (char **item = items; *item; item++) {
		if (!parse_item(*item, &first, &last))
			return fail(error, STATUS_BAD_INPUT,
				    "\"%.80s\" is not a list of hosts, such as node[01-04,17]",
				    text);
		if (names->len + last - first >= most)
			return fail(error, STATUS_BAD_INPUT,
				    "\"%.80s\" is over the limit of 100,000 targets", text);
		for (uint64_t number = first; number <= last; number++)
			g_ptr_array_add(names,
					g_strdup_printf("%.*s%0*" PRIu64 "%s", (int)(open - text),
							text, (int)strlen(*item), number,
							open + length + 2));
	}
	return true;
}

bool host_list_expand(const char *text, GPtrArray *names, unsigned most, GError **error)
{
	size_t length;

	if (!most)
		return fail(error, STATUS_BAD_INPUT,
			    "\"%.80s\" is over the limit of 100,000 targets", text);
	if (strlen(text) > LONGEST_LIST)
		return fail(
			error, STATUS_BAD_INPUT,
			"a pattern may have 4,096 bytes; put one on each line of a targets file");
	g_ptr_array_add(names, g_strdup(text));
	for (int round = 0; round < MOST_RANGES && find_range(names->pdata[0], &length); round++) {
		g_ptr_array_add(names, NULL);

		g_auto(GStrv) earlier = (char **)g_ptr_array_steal(names, NULL);

		for (char **name = earlier; *name; name++)
			if (!expand_first(*name, names, most, error))
				return false;
	}
	return !find_range(names->pdata[0], &length) ||
	       fail(error, STATUS_BAD_INPUT, "\"%.80s\" has more than 8 ranges", text);
}
