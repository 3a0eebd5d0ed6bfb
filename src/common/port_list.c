#include "common/port_list.h"

#include <string.h>

#include "common/address.h"
#include "common/status.h"
#include "common/text.h"

bool port_list_has(const struct port_list *list, unsigned number)
{
	return memchr(list->numbers, (int)number, list->count);
}

static bool parse_port(char *text, unsigned max, uint64_t *number)
{
	return !text_looks_octal(g_strstrip(text)) && text_to_number(text, 0, max, number);
}

static bool add_item(struct port_list *list, char *item)
{
	char *dash = strchr(item, '-');
	uint64_t first;
	uint64_t last;

	if (dash)
		*dash = '\0';
	if (!parse_port(item, UINT8_MAX, &first))
		return false;
	last = first;
	if (dash && (!parse_port(dash + 1, MAX_PORTS, &last) || last < first))
		return false;
	for (uint64_t number = first; number <= last; number++)
		if (!port_list_has(list, number))
			list->numbers[list->count++] = number;
	return true;
}

bool port_list_parse(const char *text, struct port_list *list, GError **error)
{
	g_auto(GStrv) items = g_strsplit(text, ",", -1);
	bool is_valid = *items;

	*list = (struct port_list){.is_single = !strpbrk(text, ",-")};
	for (char **item = items; is_valid && *item; item++)
		is_valid = add_item(list, *item);
	if (is_valid)
		return true;
	list->count = 0;
	return fail(error, STATUS_BAD_INPUT,
		    "\"%.80s\" is not a list of ports: write them as 1-3,5, from 0 to 254 and "
		    "without leading zeros, or 255 for all",
		    text);
}
