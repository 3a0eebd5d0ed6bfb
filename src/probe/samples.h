/*
 * Where a timed loop puts its samples, in clock ticks, exactly and without allocating.
 *
 * A run of known length logs every sample in order. A run of T ticks may take any number, but at
 * most T / L of them can last L ticks or more. So it logs only those, and counts the shorter ones
 * by value; with L the root of T that is 16 sqrt(T) bytes, or 3 MB for ten seconds at 3 GHz.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_SAMPLES = 10 * 1000 * 1000 };

struct samples {
	uint64_t *counts; /* by value, for those below counted_below */
	uint64_t counted_below;
	uint64_t *log, *log_next, *log_end;
};

bool samples_init_for_count(struct samples *samples, uint64_t count, GError **error);
bool samples_init_for_ticks(struct samples *samples, uint64_t ticks, GError **error);
void samples_reset(struct samples *samples);
void samples_free(struct samples *samples);

static inline void samples_add(struct samples *samples, uint64_t ticks)
{
	if (ticks < samples->counted_below)
		samples->counts[ticks]++;
	else if (G_LIKELY(samples->log_next < samples->log_end))
		*samples->log_next++ = ticks;
}
