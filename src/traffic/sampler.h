/* The sampler behind ibtop and ibexporter: a frame for each interval, from either source. */
#pragma once

#include <stdatomic.h>

#include "fabric/wire.h"
#include "traffic/frame.h"

struct sampler_options {
	char *const *patterns; /* NULL-ended */
	int64_t interval_us, recheck_us, timeout_us;
	const atomic_int *stop; /* ends any wait once it is not 0 */
};

struct sampler {
	/* Fills a new frame's ports, and its count of MADs. NULL if the source has failed. */
	struct frame *(*read)(struct sampler *sampler, bool wants_all_errors, GError **error);
	/* Optional: does some of the work between samples, and says if there is more right now. */
	bool (*tend)(struct sampler *sampler, int64_t until, bool *is_busy, GError **error);
	void (*free)(struct sampler *sampler);

	struct sampler_options options;
	int64_t due_at, last_at;
	bool is_glancing;
	const char *unmatched; /* the first pattern that matched nothing at the start */
};

/* Discovers the fabric. Each later discovery replaces the model that "fabric" points to. */
struct sampler *wire_sampler_new(struct fabric **fabric, struct wire *wire,
				 const struct sampler_options *options, GError **error);

/* This host's ports, from sysfs. The patterns are of device names. */
struct sampler *local_sampler_new(const struct sampler_options *options, GError **error);

/* Returns when the next sample is due, or on a stop. The first is due at once. */
bool sampler_wait(struct sampler *sampler, GError **error);

/* The same, until that time on the monotonic clock. */
bool sampler_wait_until(struct sampler *sampler, int64_t until, GError **error);

/* The first frame has counts, but no rates. */
const struct frame *sampler_take(struct sampler *sampler, bool wants_all_errors, GError **error);

/* Reads every port without ending the interval, to see resets and changes. */
bool sampler_glance(struct sampler *sampler, GError **error);

/* What a source does with each port's counts. */
static inline meter_step *sampler_step(const struct sampler *sampler)
{
	return sampler->is_glancing ? meter_glance : meter_advance;
}

void sampler_free(struct sampler *sampler);
