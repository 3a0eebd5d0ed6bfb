#include "probe/locality.h"

#include <errno.h>
#include <numa.h>
#include <sched.h>

#include "common/status.h"

static bool has_numa(void)
{
	return numa_available() >= 0;
}

/* libnuma noted the affinity and the cpuset when the process started. */
static void keep_allowed(struct bitmask *cpus)
{
	for (unsigned cpu = 0; cpu < cpus->size; cpu++)
		if (!numa_bitmask_isbitset(numa_all_cpus_ptr, cpu))
			numa_bitmask_clearbit(cpus, cpu);
}

static bool find_on_node(int node, struct bitmask *cpus)
{
	if (node < 0 || !has_numa() || node > numa_max_node() || numa_node_to_cpus(node, cpus))
		return false;
	keep_allowed(cpus);
	return numa_bitmask_weight(cpus);
}

static bool choose_cpus(const struct placement *placement, int adapter_node, struct bitmask *cpus,
			GError **error)
{
	if (placement->cpu != UNSET) {
		keep_allowed(numa_bitmask_setbit(cpus, placement->cpu));
		return numa_bitmask_weight(cpus) ||
		       fail(error, STATUS_BAD_INPUT,
			    "CPU %u is not one that this process may use; see lscpu and taskset",
			    placement->cpu);
	}
	if (placement->cpu_node != UNSET)
		return find_on_node(placement->cpu_node, cpus) ||
		       fail(error, STATUS_BAD_INPUT,
			    "NUMA node %u has no CPU that this process may use; see lscpu and "
			    "taskset",
			    placement->cpu_node);
	if (!find_on_node(adapter_node, cpus))
		copy_bitmask_to_bitmask(numa_all_cpus_ptr, cpus);
	return true;
}

static bool check_memory_node(unsigned node, GError **error)
{
	return node == UNSET || (has_numa() && numa_bitmask_isbitset(numa_all_nodes_ptr, node)) ||
	       fail(error, STATUS_BAD_INPUT,
		    "NUMA node %u has no memory that this process may use; see numactl --hardware",
		    node);
}

bool locality_place_thread(const struct placement *placement, int adapter_node, GError **error)
{
	struct bitmask *cpus = numa_allocate_cpumask();
	bool placed = check_memory_node(placement->memory_node, error) &&
		      choose_cpus(placement, adapter_node, cpus, error) &&
		      (numa_sched_setaffinity(0, cpus) >= 0 ||
		       fail(error, STATUS_UNCHECKED, "cannot set the CPU affinity: %s",
			    g_strerror(errno)));

	numa_bitmask_free(cpus);
	return placed;
}

struct locality locality_observe(int adapter_node, int buffer_node)
{
	unsigned cpu = 0, node = 0;

	getcpu(&cpu, &node);
	return (struct locality){adapter_node, cpu, node, buffer_node};
}

enum nearness locality_nearness(const struct locality *locality)
{
	int adapter = locality->adapter_node;

	if (adapter == NODE_UNKNOWN)
		return NEARNESS_UNKNOWN;
	if (locality->cpu_node != adapter)
		return NEARNESS_REMOTE;
	if (locality->buffer_node == NODE_UNKNOWN)
		return NEARNESS_UNKNOWN;
	return locality->buffer_node == adapter ? NEARNESS_LOCAL : NEARNESS_REMOTE;
}
