#include "common/status.h"

#include <stdio.h>

#include "common/text.h"

enum status status_worst(enum status a, enum status b)
{
	static const int rank[] = {
		[STATUS_OK] = 0,
		[STATUS_UNCHECKED] = 1,
		[STATUS_FAULT] = 2,
		[STATUS_BAD_INPUT] = 3,
	};

	return rank[a] > rank[b] ? a : b;
}

bool fail(GError **error, enum status status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_propagate_error(error, g_error_new_valist(g_quark_from_static_string("ibscope"),
						    (int)status, format, args));
	va_end(args);
	return false;
}

void complain(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *raw = g_strdup_vprintf(format, args);
	va_end(args);

	g_autofree char *message = text_printable(raw);

	fprintf(stderr, "%s: %s\n", g_get_prgname(), message);
}
