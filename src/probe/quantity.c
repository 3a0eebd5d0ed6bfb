#include "probe/quantity.h"

#include <glib.h>

#include "common/text.h"

static bool parse(const char *text, uint64_t base, const char *const *endings, uint64_t *value)
{
	static const char prefixes[] = "kmgt";

	if (text_to_number(text, 0, UINT64_MAX, value))
		return true;

	size_t digits = strspn(text, DIGITS);
	g_autofree char *number = g_strndup(text, digits);
	g_autofree char *unit = g_ascii_strdown(text + digits, -1);
	const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;
	uint64_t factor = base;

	if (!prefix || !g_strv_contains(endings, unit + 1))
		return false;
	for (; prefix > prefixes; prefix--)
		factor *= base;
	if (!text_to_number(number, 0, UINT64_MAX / factor, value))
		return false;
	*value *= factor;
	return true;
}

bool quantity_parse_size(const char *text, uint64_t *bytes)
{
	return parse(text, 1024, (const char *const[]){"", "b", "ib", NULL}, bytes);
}

bool quantity_parse_count(const char *text, uint64_t *count)
{
	return parse(text, 1000, (const char *const[]){"", NULL}, count);
}

struct size_text quantity_size(uint64_t bytes)
{
	static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
	struct size_text size;
	double value = bytes;
	unsigned unit = 0;

	for (; value >= 1024; unit++)
		value /= 1024;
	g_snprintf(size.text, sizeof(size.text), "%.4g %s", value, units[unit]);
	return size;
}
