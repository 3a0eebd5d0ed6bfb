#include "probe/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <numa.h>
#include <numaif.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/status.h"
#include "common/sysfs.h"
#include "common/text.h"
#include "probe/headroom.h"
#include "probe/locality.h"
#include "probe/quantity.h"

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum { PAGES_SAMPLED = 64 };

struct huge_pool {
	char folder[128];
	uint64_t total, available;
};

static struct huge_pool read_pool(const struct memory *memory)
{
	unsigned node = memory->wish.bound_node;
	g_autofree char *parent =
		node == UNSET ? g_strdup("/sys/kernel/mm")
			      : g_strdup_printf("/sys/devices/system/node/node%u", node);
	struct huge_pool pool = {0};
	uint64_t reserved = 0;

	g_snprintf(pool.folder, sizeof(pool.folder), "%s/hugepages/hugepages-%" PRIu64 "kB", parent,
		   memory->page_size / 1024);
	sysfs_number(pool.folder, "nr_hugepages", &pool.total);
	sysfs_number(pool.folder, "free_hugepages", &pool.available);
	sysfs_number(pool.folder, "resv_hugepages", &reserved);
	pool.available -= MIN(pool.available, reserved);
	return pool;
}

static bool check_pool(const struct memory *memory, GError **error)
{
	uint64_t needed = divide_up(memory->wish.size, memory->page_size);
	struct huge_pool pool = read_pool(memory);

	return needed <= pool.available ||
	       fail(error, STATUS_UNCHECKED,
		    "%s needs %" PRIu64 " huge page%s of %s, but the pool has %" PRIu64
		    " free; as root, run: echo %" PRIu64 " > %s/nr_hugepages",
		    quantity_size(memory->wish.size).text, needed, plural(needed),
		    quantity_size(memory->page_size).text, pool.available,
		    pool.total + needed - pool.available, pool.folder);
}

static bool check_supply(struct memory *memory, GError **error)
{
	const struct memory_wish *wish = &memory->wish;

	if (!wish->huge) {
		memory->page_size = sysconf(_SC_PAGESIZE);
		return headroom_check(wish->size,
				      wish->bound_node == UNSET ? ANY_NODE : (int)wish->bound_node,
				      "the buffer", error);
	}
	if (!sysfs_field("/proc", "meminfo", "Hugepagesize", &memory->page_size))
		return fail(error, STATUS_UNCHECKED, "this kernel has no huge pages; leave out -u");
	return check_pool(memory, error);
}

static long set_policy(const struct memory *memory, uint64_t length, int policy, unsigned node)
{
	struct bitmask *nodes = numa_bitmask_setbit(numa_allocate_nodemask(), node);
	long result = mbind(memory->start, length, policy, nodes->maskp, nodes->size + 1, 0);

	numa_bitmask_free(nodes);
	return result;
}

static bool place(const struct memory *memory, uint64_t length, GError **error)
{
	const struct memory_wish *wish = &memory->wish;
	int inherited;

	if (wish->bound_node != UNSET)
		return !set_policy(memory, length, MPOL_BIND, wish->bound_node) ||
		       fail(error, STATUS_UNCHECKED, "cannot bind the buffer to NUMA node %u: %s",
			    wish->bound_node, g_strerror(errno));
	/* A policy from numactl stands. The report tells where the pages went in any case. */
	if (wish->adapter_node >= 0 && !get_mempolicy(&inherited, NULL, 0, NULL, 0) &&
	    inherited == MPOL_DEFAULT)
		set_policy(memory, length, MPOL_PREFERRED, wish->adapter_node);
	return true;
}

static bool cannot_map(const struct memory *memory, GError **error)
{
	return fail(
		error, STATUS_UNCHECKED,
		"cannot map %s: %s; ask for a smaller size or alignment, or raise \"ulimit -v\"",
		quantity_size(memory->length).text, g_strerror(errno));
}

static bool map_fresh_pages(struct memory *memory, uint64_t length, GError **error)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | (memory->wish.huge ? MAP_HUGETLB : 0);

	if (mmap(memory->start, length, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED)
		return cannot_map(memory, error);
	/* Transparent huge pages would make the page size a matter of luck. */
	if (!memory->wish.huge)
		madvise(memory->start, length, MADV_NOHUGEPAGE);
	return place(memory, length, error);
}

/* Takes more addresses than needed, and gives back those around the aligned part. */
static bool reserve_addresses(struct memory *memory, GError **error)
{
	uint64_t alignment = MAX(memory->wish.alignment, memory->page_size);
	uint8_t *area = mmap(NULL, memory->length + alignment, PROT_NONE,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (area == MAP_FAILED)
		return cannot_map(memory, error);

	uint64_t skipped = round_up((uintptr_t)area, alignment) - (uintptr_t)area;

	memory->start = area + skipped;
	if (skipped)
		munmap(area, skipped);
	munmap(memory->start + memory->length, alignment - skipped);
	return true;
}

bool memory_map(struct memory *memory, const struct memory_wish *wish, GError **error)
{
	*memory = (struct memory){.wish = *wish};
	if (!check_supply(memory, error))
		return false;
	memory->length = round_up(wish->size, memory->page_size);
	return reserve_addresses(memory, error) && map_fresh_pages(memory, memory->length, error);
}

bool memory_fault_in(struct memory *memory, GError **error)
{
	/* This reports a refused huge page, where a write would get SIGBUS. Linux 5.14 has it. */
	if (!madvise(memory->start, memory->length, MADV_POPULATE_WRITE))
		return true;
	if (errno != EINVAL)
		return fail(error, STATUS_UNCHECKED,
			    "the kernel did not supply %s of pages; check the cgroup's memory and "
			    "hugetlb limits, and any NUMA binding",
			    quantity_size(memory->length).text);
	memset(memory->start, 0, memory->length);
	return true;
}

bool memory_make_cold(struct memory *memory, uint64_t size, GError **error)
{
	uint64_t length = round_up(size, memory->page_size);

	/* Before Linux 5.18, only a new mapping drops huge pages. */
	return !madvise(memory->start, length, MADV_DONTNEED) ||
	       map_fresh_pages(memory, length, error);
}

int memory_node(const struct memory *memory, uint64_t size)
{
	uint64_t pages = divide_up(size, memory->page_size);
	/* An odd step cannot fall in with pages that alternate between nodes. */
	uint64_t step = pages / PAGES_SAMPLED | 1;
	int common = NODE_UNKNOWN;

	for (uint64_t page = 0; page < pages; page += step) {
		void *address = memory->start + page * memory->page_size;
		int node;

		if (move_pages(0, 1, &address, NULL, &node, 0) || node < 0)
			return NODE_UNKNOWN;
		if (page && node != common)
			return NODE_SEVERAL;
		common = node;
	}
	return common;
}

void memory_unmap(struct memory *memory)
{
	if (memory->start)
		munmap(memory->start, memory->length);
	memory->start = NULL;
}
