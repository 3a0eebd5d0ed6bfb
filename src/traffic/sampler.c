#include "traffic/sampler.h"

#include <time.h>

/* How long a stop may go unseen, since another thread may be the one to get the signal. */
enum { NAP_US = 20 * 1000 };

bool sampler_wait_until(struct sampler *sampler, int64_t until, GError **error)
{
	for (;;) {
		bool is_busy = false;

		if (sampler->tend && !sampler->tend(sampler, until, &is_busy, error))
			return false;

		int64_t left = until - g_get_monotonic_time();

		if (left <= 0 || *sampler->options.stop)
			return true;
		if (!is_busy)
			nanosleep(&(struct timespec){.tv_nsec = MIN(left, NAP_US) * 1000}, NULL);
	}
}

bool sampler_wait(struct sampler *sampler, GError **error)
{
	return sampler_wait_until(sampler, sampler->due_at, error);
}

/* The schedule does not drift; but after a late sample it starts anew, and does not catch up. */
static void schedule(struct sampler *sampler, int64_t started_at)
{
	int64_t interval = sampler->options.interval_us;
	bool is_late = !sampler->last_at || started_at - sampler->due_at > interval / 10;

	sampler->due_at = (is_late ? started_at : sampler->due_at) + interval;
	sampler->last_at = started_at;
}

const struct frame *sampler_take(struct sampler *sampler, bool wants_all_errors, GError **error)
{
	int64_t started_at = g_get_monotonic_time();
	int64_t real_time_us = g_get_real_time();
	struct frame *frame = sampler->read(sampler, wants_all_errors, error);

	if (!frame)
		return NULL;
	frame->real_time_us = real_time_us;
	frame->started_at = started_at;
	if (sampler->last_at)
		frame->seconds = (double)(started_at - sampler->last_at) / G_USEC_PER_SEC;
	frame_sum(frame);
	frame->reading_seconds = (double)(g_get_monotonic_time() - started_at) / G_USEC_PER_SEC;
	schedule(sampler, started_at);
	return frame;
}

bool sampler_glance(struct sampler *sampler, GError **error)
{
	sampler->is_glancing = true;

	const struct frame *frame = sampler->read(sampler, true, error);

	sampler->is_glancing = false;
	frame_unref(frame);
	return !*error;
}

void sampler_free(struct sampler *sampler)
{
	if (sampler)
		sampler->free(sampler);
}
