/* Placing the CPU and the buffer relative to the adapter, whose socket link costs latency. */
#pragma once

#include <glib.h>
#include <limits.h>
#include <stdbool.h>

/* For a numeric option that was not given. */
#define UNSET UINT_MAX

enum { NODE_UNKNOWN = -1, NODE_SEVERAL = -2 };

struct placement {
	unsigned cpu, cpu_node, memory_node;
};

#define DEFAULT_PLACEMENT ((struct placement){UNSET, UNSET, UNSET})

struct locality {
	int adapter_node, cpu, cpu_node, buffer_node;
};

enum nearness { NEARNESS_UNKNOWN, NEARNESS_LOCAL, NEARNESS_REMOTE };

/*
 * Checks the placement, and confines the calling thread as it says, or else to the adapter's node.
 * It never leaves the CPUs that the process was started on.
 */
bool locality_place_thread(const struct placement *placement, int adapter_node, GError **error);

/* Where the calling thread is now. */
struct locality locality_observe(int adapter_node, int buffer_node);

enum nearness locality_nearness(const struct locality *locality);
