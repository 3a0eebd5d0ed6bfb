/* Examinations of a toy fabric: against single walks, against their snapshots, and rare faults. */
#include <string.h>
#include <unistd.h>

#include "report/doctor_report.h"
#include "route/unicast.h"
#include "store/cache.h"
#include "store/snapshot.h"
#include "store/stored_fabric.h"
#include "toy_exam.h"
#include "toy_fabric.h"

static struct exam examine_toy(struct toy_fabric *toy, struct witness *witness)
{
	struct exam exam = exam_of_new_fabric();

	exam.fabric->witness = witness;
	g_assert_true(examine_script(&exam, scripted_transport_new(toy_respond, toy), NULL, NULL));
	return exam;
}

struct walked {
	uint64_t failed, unchecked, by_hops[MAX_HOPS + 1];
	uint64_t *pairs_leaving; /* by port index */
};

static void walk_pair(struct fabric *fabric, struct port *source, struct port *destination,
		      struct walked *walked)
{
	struct path path;

	unicast_walk(fabric, source, port_known_lid(destination), WALK_CHECK, &path);
	if (path.fault.cause) {
		++*(finding_is_fault(&path.fault) ? &walked->failed : &walked->unchecked);
		return;
	}
	walked->by_hops[path.length]++;
	for (unsigned hop = 0; hop < path.length; hop++)
		walked->pairs_leaving[path.exits[hop]->index]++;
}

static void assert_like_single_walks(const struct exam *exam)
{
	const GPtrArray *hosts = exam->roster.hosts;
	g_autofree uint64_t *pairs_leaving = g_new0(uint64_t, exam->fabric->ports->len);
	struct walked walked = {.pairs_leaving = pairs_leaving};

	for (unsigned from = 0; from < hosts->len; from++)
		for (unsigned to = 0; to < hosts->len; to++)
			if (from != to)
				walk_pair(exam->fabric, hosts->pdata[from], hosts->pdata[to],
					  &walked);
	g_assert_cmpuint(exam->routes.failed, ==, walked.failed);
	g_assert_cmpuint(exam->routes.unchecked, ==, walked.unchecked);
	g_assert_cmpmem(exam->routes.by_hops, sizeof(walked.by_hops), walked.by_hops,
			sizeof(walked.by_hops));
	for (unsigned i = 0; i < exam->fabric->ports->len; i++)
		g_assert_cmpuint(exam_pairs_leaving(exam, exam->fabric->ports->pdata[i]), ==,
				 pairs_leaving[i]);
}

static void test_all_pairs_equal_single_walks(void)
{
	unsigned faulty = 0;

	for (uint32_t seed = 1; seed <= 300; seed++) {
		struct toy_fabric *toy = toy_new_faulty(seed);
		struct exam exam = examine_toy(toy, NULL);
		uint64_t explained = 0;

		assert_like_single_walks(&exam);
		for (unsigned i = 0; i < exam.diagnoses.all->len; i++) {
			const struct diagnosis *diagnosis = exam.diagnoses.all->pdata[i];

			if (diagnosis->severity == SEVERITY_ERROR &&
			    !diagnosis_still_carries(diagnosis))
				explained += diagnosis->pairs;
		}
		/* More where the tables still route to hosts that are gone. */
		g_assert_cmpuint(explained, >=, exam.routes.failed);
		g_assert_true(explained == exam.routes.failed ||
			      exam.outages.missing.of_hosts->len);
		faulty += exam.routes.failed > 0;
		exam_discard(&exam);
		toy_free(toy);
	}
	g_assert_cmpuint(faulty, >, 100);
}

static void test_snapshot_gives_the_same_report(void)
{
	g_autofree char *path = NULL;

	close(g_file_open_tmp(NULL, &path, NULL));
	for (uint32_t seed = 1; seed <= 60; seed++) {
		g_autoptr(GString) live_report = g_string_new(NULL);
		g_autoptr(GString) stored_report = g_string_new(NULL);
		struct toy_fabric *toy = toy_new_faulty(seed);
		struct exam stored = exam_of_new_fabric();
		struct transcript transcript;

		transcript_init(&transcript);

		struct exam live = examine_toy(toy, &transcript.witness);

		g_assert_true(snapshot_save(&transcript, live.fabric, path, NULL));
		g_assert_true(
			fabric_load(stored.fabric, &(struct fabric_files){.snapshot = path}, NULL));
		g_assert_true(examine(&stored, NULL));
		doctor_json_append(&live, live_report);
		doctor_json_append(&stored, stored_report);
		g_assert_cmpstr(stored_report->str, ==, live_report->str);
		exam_discard(&stored);
		exam_discard(&live);
		transcript_clear(&transcript);
		toy_free(toy);
	}
	unlink(path);
}

static void assert_only_finding(struct toy_fabric *toy, const char *kind, unsigned ports)
{
	struct exam exam = examine_toy(toy, NULL);
	const GPtrArray *all = exam.diagnoses.all;

	g_assert_cmpuint(exam_count(&exam, SEVERITY_ERROR), ==, kind != NULL);
	if (kind) {
		g_assert_cmpstr(diagnosis_kind(all->pdata[0]), ==, kind);
		g_assert_cmpuint(((struct diagnosis *)all->pdata[0])->ports->len, ==, ports);
	}
	exam_discard(&exam);
}

static void test_subnet_managers(void)
{
	struct toy_fabric *toy = toy_new(1);

	toy_generate(toy, 1, 4);
	assert_only_finding(toy, "no-sm", 0);
	toy->nodes[2].sm_state = SM_STANDBY;
	assert_only_finding(toy, "no-sm", 1);
	toy->nodes[1].sm_state = SM_MASTER;
	assert_only_finding(toy, NULL, 0);
	toy->nodes[3].sm_state = SM_MASTER;
	assert_only_finding(toy, "multiple-sm", 2);
	toy_free(toy);
}

static void test_ports_without_a_lid(void)
{
	struct toy_fabric *toy = toy_new(1);

	toy_generate(toy, 1, 4);
	toy->nodes[0].sm_state = SM_MASTER;
	toy->nodes[3].hides_lid = toy->nodes[4].hides_lid = true;
	assert_only_finding(toy, "no-lid", 2);
	toy_free(toy);
}

static void test_mtu_mismatch(void)
{
	struct toy_fabric *toy = toy_new(1);

	toy_generate(toy, 1, 4);
	toy->nodes[0].sm_state = SM_MASTER;
	toy->nodes[3].mtu_code--;
	assert_only_finding(toy, "mtu-mismatch", 1);
	toy_free(toy);
}

static void assert_no_key_in(const char *path)
{
	g_autofree char *bytes = NULL;
	gsize length;

	g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
	g_assert_nonnull(memmem(bytes, length, "n4", 2));
	g_assert_null(memmem(bytes, length, "secret", strlen("secret")));
}

static void test_no_key_is_stored(void)
{
	struct toy_fabric *toy = toy_new(1);
	struct transcript transcript;
	g_autofree char *path = NULL;

	close(g_file_open_tmp(NULL, &path, NULL));
	toy_generate(toy, 1, 4);
	toy->nodes[0].sm_state = SM_MASTER;
	transcript_init(&transcript);

	struct exam exam = examine_toy(toy, &transcript.witness);

	g_assert_true(snapshot_save(&transcript, exam.fabric, path, NULL));
	assert_no_key_in(path);
	g_assert_true(cache_save(exam.fabric, path, NULL));
	assert_no_key_in(path);
	unlink(path);
	exam_discard(&exam);
	transcript_clear(&transcript);
	toy_free(toy);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/exam/all-pairs", test_all_pairs_equal_single_walks);
	g_test_add_func("/exam/snapshot", test_snapshot_gives_the_same_report);
	g_test_add_func("/exam/subnet-managers", test_subnet_managers);
	g_test_add_func("/exam/no-lid", test_ports_without_a_lid);
	g_test_add_func("/exam/mtu", test_mtu_mismatch);
	g_test_add_func("/exam/keys", test_no_key_is_stored);
	return g_test_run();
}
