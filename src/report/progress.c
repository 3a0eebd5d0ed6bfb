#include "report/progress.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { FIRST_AFTER_US = 400 * 1000, EVERY_US = 100 * 1000 };

void progress_init(struct progress *progress, bool wanted)
{
	*progress = (struct progress){
		.is_enabled =
			wanted && isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb"),
		.next_at = g_get_monotonic_time() + FIRST_AFTER_US,
	};
}

void progress_show(struct progress *progress, const char *format, ...)
{
	if (!progress->is_enabled || g_get_monotonic_time() < progress->next_at)
		return;

	va_list args;

	va_start(args, format);
	g_autofree char *text = g_strdup_vprintf(format, args);
	va_end(args);
	fprintf(stderr, ERASE_LINE "%s", text);
	progress->is_shown = true;
	progress->next_at = g_get_monotonic_time() + EVERY_US;
}

void progress_erase(struct progress *progress)
{
	if (progress->is_shown)
		fputs(ERASE_LINE, stderr);
	progress->is_shown = false;
}

void progress_wait(struct progress *progress, gint64 microseconds)
{
	gint64 due = g_get_monotonic_time() + microseconds;

	for (gint64 left; (left = due - g_get_monotonic_time()) > 0;) {
		progress_show(progress, "sampling: %.0f s to go", (double)left / G_USEC_PER_SEC);
		g_usleep(MIN(left, G_USEC_PER_SEC / 4));
	}
}
