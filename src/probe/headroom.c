#include "probe/headroom.h"

#include <numa.h>

#include "common/status.h"
#include "common/sysfs.h"
#include "probe/quantity.h"

/* Page tables and the adapter's page lists grow with a buffer, and the process needs a little. */
enum { OVERHEAD_SHARE = 32, RESERVE_BYTES = 8 << 20 };

struct cgroup_version {
	const char *controller, *mount, *limit, *usage, *cache;
};

static const struct cgroup_version cgroup_versions[] = {
	{"", "sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"},
	{"memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
	 "total_inactive_file"},
};

static uint64_t left_in_group(const char *folder, const struct cgroup_version *version)
{
	uint64_t limit, usage, cache = 0;

	if (!sysfs_number(folder, version->limit, &limit) ||
	    !sysfs_number(folder, version->usage, &usage))
		return UINT64_MAX;
	sysfs_field(folder, "memory.stat", version->cache, &cache);
	usage -= MIN(usage, cache);
	return limit - MIN(limit, usage);
}

static uint64_t left_along_path(const char *root, const struct cgroup_version *version, char *path)
{
	uint64_t least = UINT64_MAX;

	for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
		*end = '\0';

		g_autofree char *folder = g_build_filename(root, version->mount, path, NULL);
		uint64_t left = left_in_group(folder, version);

		least = MIN(least, left);
	}
	return least;
}

uint64_t headroom_in_cgroup(const char *root)
{
	g_autofree char *text = sysfs_text(root, "proc/self/cgroup");
	g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
	uint64_t least = UINT64_MAX;

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, ":", 3);

		for (unsigned i = 0; i < G_N_ELEMENTS(cgroup_versions); i++) {
			if (g_strv_length(fields) < 3 ||
			    strcmp(fields[1], cgroup_versions[i].controller) != 0)
				continue;

			uint64_t left = left_along_path(root, &cgroup_versions[i], fields[2]);

			least = MIN(least, left);
		}
	}
	return least;
}

static uint64_t left_on_node(int node)
{
	g_autofree char *folder = g_strdup_printf("/sys/devices/system/node/node%d", node);
	uint64_t unused = 0, active_cache = 0, inactive_cache = 0;

	sysfs_field(folder, "meminfo", "MemFree", &unused);
	sysfs_field(folder, "meminfo", "Active(file)", &active_cache);
	sysfs_field(folder, "meminfo", "Inactive(file)", &inactive_cache);
	/* The kernel holds a few percent of a node back, and cannot drop all of its cache. */
	return unused - unused / 16 + (active_cache + inactive_cache) / 2;
}

static uint64_t left_on_bound_nodes(void)
{
	if (numa_available() < 0)
		return UINT64_MAX;

	struct bitmask *bound = numa_get_membind();
	bool is_confined = (int)numa_bitmask_weight(bound) < numa_num_configured_nodes();
	uint64_t left = 0;

	for (int node = 0; is_confined && node <= numa_max_node(); node++)
		if (numa_bitmask_isbitset(bound, node))
			left += left_on_node(node);
	numa_bitmask_free(bound);
	return is_confined ? left : UINT64_MAX;
}

static uint64_t left_on_host(void)
{
	uint64_t available;

	return sysfs_field("/proc", "meminfo", "MemAvailable", &available) ? available : UINT64_MAX;
}

bool headroom_check(uint64_t bytes, int node, const char *purpose, GError **error)
{
	const struct {
		uint64_t left;
		const char *where, *remedy;
	} limits[] = {
		{left_on_host(), "on this host", "free some memory"},
		{headroom_in_cgroup("/"), "under the cgroup's limit",
		 "give the job or container more memory"},
		{node == ANY_NODE ? left_on_bound_nodes() : left_on_node(node),
		 "where NUMA binding allows", "allow another node"},
	};

	for (unsigned i = 0; i < G_N_ELEMENTS(limits); i++) {
		uint64_t usable = limits[i].left - limits[i].left / OVERHEAD_SHARE;

		usable -= MIN(usable, RESERVE_BYTES);
		if (bytes > usable)
			return fail(error, STATUS_UNCHECKED,
				    "%s would take %s, but only %s is available %s; "
				    "ask for less, or %s",
				    purpose, quantity_size(bytes).text, quantity_size(usable).text,
				    limits[i].where, limits[i].remedy);
	}
	return true;
}
