#include "doctor/balance.h"
#include "report/advice.h"
#include "report/doctor_overview.h"
#include "report/doctor_report.h"
#include "report/doctor_sentence.h"
#include "report/json_fabric.h"

static json_object *json_ends(const struct fabric *fabric, const GPtrArray *ports)
{
	json_object *ends = json_object_new_array_ext((int)ports->len);

	for (unsigned i = 0; i < ports->len; i++)
		json_object_array_add(ends, json_end(fabric, ports->pdata[i]));
	return ends;
}

static json_object *json_at(const struct exam *exam, const struct diagnosis *diagnosis)
{
	const struct port *port = diagnosis_port(diagnosis);
	json_object *at = json_end(exam->fabric, port);
	const struct finding *finding = diagnosis->cause ? &diagnosis->cause->finding : NULL;

	/* A whole node is to blame. */
	if (diagnosis->ailment == AILMENT_SWITCH_NOT_ACTIVE ||
	    (finding && finding->culprit == port->node && node_is_switch(port->node)))
		json_put(at, "port", NULL);
	return at;
}

static json_object *json_diagnosis(const struct exam *exam, const struct diagnosis *diagnosis)
{
	json_object *record = json_record("finding");
	g_autofree char *detail = diagnosis_sentence(exam, diagnosis);

	json_put_finding(record, diagnosis_kind(diagnosis), json_at(exam, diagnosis),
			 json_end(exam->fabric, diagnosis->peer), detail);
	json_put_harm(record, diagnosis->severity == SEVERITY_ERROR,
		      &(struct tally){.pairs = diagnosis->pairs});
	if (!exam_covers(exam, TOPIC_ROUTES))
		json_put(record, "pairs", NULL);
	json_put_flag(record, "unchecked", diagnosis->severity == SEVERITY_UNCHECKED);
	json_put_count(record, "switch_routes", diagnosis->switch_routes);
	json_put_count(record, "multicast_members", diagnosis->multicast_members);
	json_put_text(record, "advice", diagnosis_advice(exam, diagnosis));
	json_put(record, "ports", json_ends(exam->fabric, diagnosis->ports));
	if (diagnosis->before->len)
		json_put(record, "before", json_ends(exam->fabric, diagnosis->before));
	return record;
}

static json_object *json_hops(const struct all_pairs *routes)
{
	json_object *hops = json_object_new_object();

	for (unsigned count = 0; count <= MAX_HOPS; count++) {
		g_autofree char *key = g_strdup_printf("%u", count);

		if (routes->by_hops[count])
			json_object_object_add(hops, key,
					       json_object_new_uint64(routes->by_hops[count]));
	}
	return hops;
}

static void put_if_known(json_object *object, const char *key, bool is_known, uint64_t count)
{
	json_put(object, key, is_known ? json_object_new_uint64(count) : NULL);
}

static json_object *json_balance(const struct exam *exam)
{
	struct balance balance = balance_of(exam);
	json_object *object = json_object_new_object();
	json_object *busiest = json_object_new_array();

	json_put(object, "pairs_by_hops", json_hops(&exam->routes));
	json_put_count(object, "trunk_directions", balance.trunks);
	json_put_count(object, "unused", balance.unused);
	put_if_known(object, "fewest_lids", balance.busiest_count, balance.fewest_lids);
	put_if_known(object, "median_lids", balance.busiest_count, balance.median_lids);
	put_if_known(object, "most_lids", balance.busiest_count, balance.most_lids);
	for (unsigned i = 0; i < balance.busiest_count; i++) {
		const struct port *port = balance.busiest[i];
		json_object *trunk = json_object_new_object();

		json_put(trunk, "at", json_end(exam->fabric, port));
		json_put(trunk, "peer", json_end(exam->fabric, port->peer));
		json_put_count(trunk, "pairs", exam_pairs_leaving(exam, port));
		json_object_array_add(busiest, trunk);
	}
	json_put(object, "busiest", busiest);
	return object;
}

static json_object *json_skipped(const struct exam *exam)
{
	g_autofree const char **names = skipped_checks(exam);
	json_object *list = json_object_new_array();

	for (const char **name = names; *name; name++)
		json_object_array_add(list, json_object_new_string(*name));
	return list;
}

static json_object *json_summary(const struct exam *exam)
{
	const struct all_pairs *routes = &exam->routes;
	bool has_routes = exam_covers(exam, TOPIC_ROUTES);
	json_object *summary = json_record("summary");

	json_put_count(summary, "nodes", exam->fabric->nodes->len);
	put_if_known(summary, "pairs", has_routes, routes->pairs);
	put_if_known(summary, "failed", has_routes, routes->failed);
	put_if_known(summary, "unchecked", has_routes, routes->unchecked);
	json_put_flag(summary, "complete", exam_is_complete(exam));
	json_put_count(summary, "errors", exam_count(exam, SEVERITY_ERROR));
	json_put_count(summary, "warnings",
		       exam->diagnoses.all->len - exam_count(exam, SEVERITY_ERROR));
	json_put(summary, "skipped", json_skipped(exam));
	json_put_count(summary, "hosts", exam->roster.hosts->len);
	json_put_count(summary, "switches", exam->roster.switches->len);
	json_put_count(summary, "aggregation_nodes", exam->roster.aggregators->len);
	json_put_count(summary, "links", exam->roster.links->len);
	put_if_known(summary, "switch_routes", has_routes, routes->switch_routes);
	put_if_known(summary, "failed_switch_routes", has_routes, routes->failed_switch_routes);
	put_if_known(summary, "multicast_groups", exam_covers(exam, TOPIC_MULTICAST),
		     exam->multicast_groups);
	json_put(summary, "master_sm", json_end(exam->fabric, exam->master_sm));
	json_put(summary, "balance", has_routes ? json_balance(exam) : NULL);
	return summary;
}

void doctor_json_append(const struct exam *exam, GString *to)
{
	for (unsigned i = 0; i < exam->diagnoses.all->len; i++)
		json_append_record(json_diagnosis(exam, exam->diagnoses.all->pdata[i]), to);
	json_append_record(json_summary(exam), to);
}
