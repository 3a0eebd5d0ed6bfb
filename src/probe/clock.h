/* The cheapest clock that can be trusted: the CPU's counter if the kernel keeps time by it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#if defined(__x86_64__)
#define COUNTER_NAME "tsc"
static inline uint64_t clock_read_counter(void)
{
	return __builtin_ia32_rdtsc();
}
#elif defined(__aarch64__)
#define COUNTER_NAME "arch_sys_counter"
static inline uint64_t clock_read_counter(void)
{
	uint64_t ticks;

	__asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
}
#else
#define COUNTER_NAME "none"
static inline uint64_t clock_read_counter(void)
{
	return 0;
}
#endif

struct clock {
	bool is_counter;
	double ticks_per_second;
};

/* Takes 10 ms the first time, to find the counter's rate. */
struct clock clock_get(void);

uint64_t clock_read_nanoseconds(void);

static inline uint64_t clock_now(const struct clock *clock)
{
	return G_LIKELY(clock->is_counter) ? clock_read_counter() : clock_read_nanoseconds();
}

static inline uint64_t clock_ticks(const struct clock *clock, double seconds)
{
	return seconds * clock->ticks_per_second;
}

static inline double clock_tick_microseconds(const struct clock *clock)
{
	return 1e6 / clock->ticks_per_second;
}

static inline const char *clock_name(const struct clock *clock)
{
	return clock->is_counter ? COUNTER_NAME : "CLOCK_MONOTONIC_RAW";
}
