/* Units, and choices on hosts unlike the test guest: other GID tables and other cgroups. */
#include <arpa/inet.h>
#include <ftw.h>
#include <stdio.h>

#include "probe/gid.h"
#include "probe/headroom.h"
#include "probe/locality.h"
#include "probe/memory.h"
#include "probe/quantity.h"

static void test_units(void)
{
	static const struct {
		const char *text;
		uint64_t size, count; /* 0 if refused */
	} cases[] = {
		{"010", 10, 10},
		{"0x1b", 27, 27},
		{"4k", 4096, 4000},
		{"3M", 3 << 20, 3000000},
		{"1g", 1 << 30, 1000000000},
		{"2T", UINT64_C(2) << 40, 2000000000000},
		{"4kB", 4096, 0},
		{"1gIb", 1 << 30, 0},
		{"16777216t", 0, UINT64_C(16777216000000000000)},
		{"k", 0, 0},
		{"", 0, 0},
		{"1.5k", 0, 0},
		{"4ki", 0, 0},
		{"4 k", 0, 0},
		{"-4k", 0, 0},
	};

	for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
		uint64_t size = 0, count = 0;

		g_assert_cmpint(quantity_parse_size(cases[i].text, &size), ==, cases[i].size != 0);
		g_assert_cmpint(quantity_parse_count(cases[i].text, &count), ==,
				cases[i].count != 0);
		g_assert_cmpuint(size, ==, cases[i].size);
		g_assert_cmpuint(count, ==, cases[i].count);
	}
	g_assert_cmpstr(quantity_size(1536).text, ==, "1.5 KiB");
	g_assert_cmpstr(quantity_size(UINT64_MAX).text, ==, "16 EiB");
}

static void test_gid_order(void)
{
	static const struct {
		const char *address;
		enum ibv_gid_type type;
	} worst_first[] = {
		{"fe80::1", IBV_GID_TYPE_ROCE_V1},
		{"::ffff:192.0.2.1", IBV_GID_TYPE_ROCE_V1},
		{"fe80::1", IBV_GID_TYPE_ROCE_V2},
		{"2001:db8::1", IBV_GID_TYPE_ROCE_V2},
		{"::ffff:198.51.100.1", IBV_GID_TYPE_ROCE_V2},
		{"::ffff:192.0.2.1", IBV_GID_TYPE_ROCE_V2},
	};
	struct in6_addr reaching;
	int previous = -1;

	inet_pton(AF_INET6, "::ffff:192.0.2.1", &reaching);
	for (unsigned i = 0; i < G_N_ELEMENTS(worst_first); i++) {
		struct ibv_gid_entry entry = {.gid_type = worst_first[i].type};

		inet_pton(AF_INET6, worst_first[i].address, entry.gid.raw);
		g_assert_cmpint(gid_merit(&entry, &reaching), >, previous);
		previous = gid_merit(&entry, &reaching);
	}
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
			G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
	return remove(path);
}

static void remove_tree(void *root)
{
	nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	g_free(root);
}

/* A folder that lasts for one test. G_TEST_OPTION_ISOLATE_DIRS would do, but it leaks. */
static const char *make_root(void)
{
	char *root = g_dir_make_tmp("ibscope-XXXXXX", NULL);

	g_assert_nonnull(root);
	g_test_queue_destroy(remove_tree, root);
	return root;
}

static void put(const char *root, const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(root, name, NULL);
	g_autofree char *folder = g_path_get_dirname(path);

	g_mkdir_with_parents(folder, 0700);
	g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void test_cgroup_v2(void)
{
	const char *root = make_root();

	g_assert_cmpuint(headroom_in_cgroup(root), ==, UINT64_MAX);
	put(root, "proc/self/cgroup", "0::/job/step\n");
	put(root, "sys/fs/cgroup/job/step/memory.max", "max\n");
	put(root, "sys/fs/cgroup/job/step/memory.current", "100\n");
	put(root, "sys/fs/cgroup/job/memory.max", "1000\n");
	put(root, "sys/fs/cgroup/job/memory.current", "700\n");
	put(root, "sys/fs/cgroup/job/memory.stat", "anon 500\ninactive_file 150\n");
	g_assert_cmpuint(headroom_in_cgroup(root), ==, 450);
}

/* A container sees its own group at the top, under a path that it cannot see. */
static void test_cgroup_v1_in_a_container(void)
{
	const char *root = make_root();

	put(root, "proc/self/cgroup", "5:cpu,cpuacct:/a\n4:memory:/docker/abc\n");
	put(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
	put(root, "sys/fs/cgroup/memory/memory.usage_in_bytes", "900\n");
	put(root, "sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 20\n");
	g_assert_cmpuint(headroom_in_cgroup(root), ==, 120);
}

static void test_buffer_is_aligned_and_zero_when_cold(void)
{
	for (uint64_t alignment = 1; alignment <= 1 << 30; alignment <<= 5) {
		const struct memory_wish wish = {5000, alignment, false, UNSET, NODE_UNKNOWN};
		struct memory memory;

		g_assert_true(memory_map(&memory, &wish, NULL) && memory_fault_in(&memory, NULL));
		g_assert_cmpuint((uintptr_t)memory.start % alignment, ==, 0);
		memory.start[4999] = 1;
		g_assert_true(memory_make_cold(&memory, 5000, NULL));
		g_assert_cmpuint(memory.start[4999], ==, 0);
		memory_unmap(&memory);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/host/units", test_units);
	g_test_add_func("/host/gid-order", test_gid_order);
	g_test_add_func("/host/cgroup-v2", test_cgroup_v2);
	g_test_add_func("/host/cgroup-v1", test_cgroup_v1_in_a_container);
	g_test_add_func("/host/buffer", test_buffer_is_aligned_and_zero_when_cold);
	return g_test_run();
}
