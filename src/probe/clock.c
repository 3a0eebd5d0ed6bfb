#include "probe/clock.h"

#include "common/sysfs.h"

enum { CALIBRATION_MICROSECONDS = 10000, READING_ATTEMPTS = 32 };

struct reading {
	uint64_t ticks, nanoseconds;
};

uint64_t clock_read_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

/* Both clocks at one instant. The quickest attempt is one that nothing interrupted. */
static struct reading read_both(void)
{
	struct reading best = {0};
	uint64_t quickest = UINT64_MAX;

	for (int i = 0; i < READING_ATTEMPTS; i++) {
		uint64_t before = clock_read_counter();
		uint64_t nanoseconds = clock_read_nanoseconds();
		uint64_t took = clock_read_counter() - before;

		if (took < quickest) {
			quickest = took;
			best = (struct reading){before + took / 2, nanoseconds};
		}
	}
	return best;
}

static struct clock calibrate(void)
{
	/* The kernel has checked that the counter is steady, and the same on every CPU. */
	g_autofree char *source =
		sysfs_text("/sys/devices/system/clocksource/clocksource0", "current_clocksource");

	if (g_strcmp0(source, COUNTER_NAME))
		return (struct clock){.ticks_per_second = 1e9};

	struct reading start = read_both();

	g_usleep(CALIBRATION_MICROSECONDS);

	struct reading end = read_both();

	return (struct clock){
		.is_counter = true,
		.ticks_per_second =
			1e9 * (end.ticks - start.ticks) / (end.nanoseconds - start.nanoseconds),
	};
}

struct clock clock_get(void)
{
	static GMutex lock;
	static struct clock clock;

	g_mutex_lock(&lock);
	if (!clock.ticks_per_second)
		clock = calibrate();
	g_mutex_unlock(&lock);
	return clock;
}
