#include "store/scan.h"

#include <glib.h>
#include <string.h>

#include "common/text.h"

static const char *skip_blanks(const char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

bool scan_word(const char **at, const char *word)
{
	const char *text = skip_blanks(*at);

	for (; *word; text++, word++)
		if (*text != *word && g_ascii_tolower(*text) != g_ascii_tolower(*word))
			return false;
	*at = text;
	return true;
}

bool scan_number(const char **at, unsigned base, uint64_t max, uint64_t *number)
{
	const char *text = skip_blanks(*at);
	bool has_prefix = base != 10 && text_has_hex_prefix(text);
	const char *first = text + (has_prefix ? 2 : 0);
	uint64_t value = 0;
	int digit;

	base = has_prefix ? 16 : MAX(base, 10);
	for (text = first; (digit = g_ascii_xdigit_value(*text)) >= 0 && digit < (int)base; text++)
		if (__builtin_mul_overflow(value, base, &value) ||
		    __builtin_add_overflow(value, digit, &value))
			return false;
	if (text == first || value > max)
		return false;
	*number = value;
	*at = text;
	return true;
}

bool scan_past(const char **at, const char *words)
{
	const char *found = strstr(*at, words);

	if (found)
		*at = found + strlen(words);
	return found;
}
