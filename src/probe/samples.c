#include "probe/samples.h"

#include <math.h>

#include "probe/headroom.h"

/* Sorting and summing take up to three more words for each one here. */
enum { WORKING_COPIES = 4 };

static bool init(struct samples *samples, uint64_t counted_below, uint64_t logged, GError **error)
{
	uint64_t bytes = (counted_below + logged) * sizeof(uint64_t);

	if (!headroom_check(WORKING_COPIES * bytes, ANY_NODE, "the samples", error))
		return false;
	samples->counts = g_malloc(bytes);
	samples->counted_below = counted_below;
	samples->log = samples->counts + counted_below;
	samples->log_end = samples->log + logged;
	samples_reset(samples);
	return true;
}

bool samples_init_for_count(struct samples *samples, uint64_t count, GError **error)
{
	return init(samples, 0, count, error);
}

bool samples_init_for_ticks(struct samples *samples, uint64_t ticks, GError **error)
{
	uint64_t root = sqrt(ticks) + 1;

	/* The last sample may end after the time is up. */
	return init(samples, root, ticks / root + 1, error);
}

void samples_reset(struct samples *samples)
{
	/* Writing to every page now keeps page faults out of the timed loop. */
	explicit_bzero(samples->counts, (samples->log_end - samples->counts) * sizeof(uint64_t));
	samples->log_next = samples->log;
}

void samples_free(struct samples *samples)
{
	g_free(samples->counts);
	*samples = (struct samples){0};
}
