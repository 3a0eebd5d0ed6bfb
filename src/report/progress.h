/* One line of progress on standard error, if that is a terminal and the run is long. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct progress {
	bool is_enabled, is_shown;
	gint64 next_at;
};

void progress_init(struct progress *progress, bool wanted);
void progress_show(struct progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);
void progress_erase(struct progress *progress);

/* Sleeps between two samples, and counts down. */
void progress_wait(struct progress *progress, gint64 microseconds);
