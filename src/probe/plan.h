/* What a latency test does. Both ends need the same plan. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* These values are sent to the peer. */
enum operation { OPERATION_WRITE, OPERATION_SEND, OPERATION_READ, OPERATION_ATOMIC, OPERATIONS };

enum {
	MIN_ITERATIONS = 5,
	MAX_SECONDS = 24 * 3600,
	ATOMIC_BYTES = 8,
	SWEEP_FIRST_BYTES = 2,
	SWEEP_LAST_BYTES = 8 << 20,
	MAX_MESSAGE_BYTES = 1 << 30,
};

struct plan {
	enum operation operation;
	unsigned first_size, last_size; /* each size is twice the one before */
	unsigned iterations;		/* at each size; 0 if timed by the seconds */
	unsigned seconds;
	unsigned warmup; /* untimed exchanges before each size */
};

const char *operation_name(enum operation operation);

/* Write and send go there and back, so both ends take part, and report half of the time. */
static inline bool operation_is_echoed(enum operation operation)
{
	return operation == OPERATION_WRITE || operation == OPERATION_SEND;
}

unsigned plan_default_warmup(const struct plan *plan);

/* Holds a plan from the command line and one from a peer to the same rules. */
bool plan_check(const struct plan *plan, GError **error);
