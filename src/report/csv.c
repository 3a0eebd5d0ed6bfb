#include "report/csv.h"

#include <string.h>

void csv_append_text(const char *text, GString *to)
{
	if (!text || !*text)
		return;
	g_string_append_c(to, '"');
	if (strspn(text + strspn(text, " "), "=+-@"))
		g_string_append_c(to, '\'');
	for (; *text; text++) {
		if (*text == '"')
			g_string_append_c(to, '"');
		g_string_append_c(to, *text);
	}
	g_string_append_c(to, '"');
}
