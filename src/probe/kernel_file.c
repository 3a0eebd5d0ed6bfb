#include "probe/kernel_file.h"

#include <glib.h>

#include "common/text.h"

char *kernel_file_text(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

bool kernel_file_number(const char *folder, const char *name, uint64_t *number)
{
	g_autofree char *text = kernel_file_text(folder, name);

	return text && text_to_number(text, 0, UINT64_MAX, number);
}

bool kernel_file_field(const char *folder, const char *name, const char *key, uint64_t *number)
{
	g_autofree char *text = kernel_file_text(folder, name);
	size_t length = strlen(key);

	for (char *at = text; at && (at = strstr(at, key)); at += length) {
		char *unit;

		if ((at > text && !g_ascii_isspace(at[-1])) || !strchr(": ", at[length]) ||
		    !at[length])
			continue;
		*number = g_ascii_strtoull(at + length + 1, &unit, 10);
		if (g_str_has_prefix(unit, " kB"))
			*number *= 1024;
		return true;
	}
	return false;
}
