#include "common/text.h"

#include <glib.h>
#include <string.h>

bool text_consists_of(const char *text, const char *characters)
{
	return *text && !text[strspn(text, characters)];
}

bool text_has_hex_prefix(const char *text)
{
	return !g_ascii_strncasecmp(text, "0x", 2);
}

bool text_looks_octal(const char *text)
{
	return text[0] == '0' && g_ascii_isdigit(text[1]);
}

bool text_to_number(const char *text, uint64_t min, uint64_t max, uint64_t *number)
{
	bool hex = text_has_hex_prefix(text);
	guint64 value;

	if (!g_ascii_string_to_unsigned(hex ? text + 2 : text, hex ? 16 : 10, min, max, &value,
					NULL))
		return false;
	*number = value;
	return true;
}

static bool steers_terminal(gunichar character)
{
	GUnicodeType type = g_unichar_type(character);
	bool is_joiner = character == 0x200c || character == 0x200d;

	/* Format characters can reverse a line, but some scripts need the two joiners to spell. */
	return type == G_UNICODE_CONTROL || (type == G_UNICODE_FORMAT && !is_joiner) ||
	       type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *text_printable(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *printable = g_string_sized_new(strlen(valid));

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);

		g_string_append_unichar(printable, steers_terminal(character) ? ' ' : character);
	}
	return g_string_free(printable, FALSE);
}

char *text_folded(const char *text)
{
	g_autofree char *printable = g_strstrip(text_printable(text));
	g_autofree char *normal = g_utf8_normalize(printable, -1, G_NORMALIZE_ALL_COMPOSE);
	char *folded = g_utf8_casefold(normal, -1);
	char *out = folded;

	for (const char *at = folded; *at; at++)
		if (at[0] != ' ' || at[1] != ' ')
			*out++ = *at;
	*out = '\0';
	return folded;
}
