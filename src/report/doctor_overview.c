#include "report/doctor_overview.h"

#include <inttypes.h>

#include "doctor/balance.h"
#include "report/phrases.h"

const char *verdict_word(const struct exam *exam)
{
	static const char *const words[] = {[STATUS_OK] = "HEALTHY",
					    [STATUS_FAULT] = "FAULTY",
					    [STATUS_UNCHECKED] = "INCOMPLETE"};

	return words[exam_status(exam)];
}

char *verdict_reason(const struct exam *exam)
{
	GString *reason = g_string_new(NULL);
	unsigned unchecked = exam_count(exam, SEVERITY_UNCHECKED);

	append_amount(exam_count(exam, SEVERITY_ERROR), "error", reason);
	g_string_append(reason, ", ");
	append_amount(exam_count(exam, SEVERITY_WARNING), "warning", reason);
	if (unchecked) {
		g_string_append(reason, ", ");
		append_amount(unchecked, "thing", reason);
		g_string_append(reason, " that could not be checked");
	}
	if (exam->fabric->lacks)
		g_string_append(reason, " (some checks were skipped)");
	return g_string_free(reason, FALSE);
}

const char *severity_heading(enum severity severity)
{
	static const char *const headings[] = {"Errors", "Not checked", "Warnings"};

	return headings[severity];
}

const char **skipped_checks(const struct exam *exam)
{
	static const struct {
		enum topic topic;
		const char *check;
	} checks[] = {
		{TOPIC_ROUTES, "routes"},	{TOPIC_ROUTES, "credit loops"},
		{TOPIC_MULTICAST, "multicast"}, {TOPIC_STATES, "link states"},
		{TOPIC_STATES, "link speeds"},	{TOPIC_STATES, "MTUs"},
		{TOPIC_COUNTERS, "counters"},	{TOPIC_SM, "subnet manager"},
	};
	const struct fabric *baseline = exam->baseline.fabric;
	GPtrArray *names = g_ptr_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
		if (!exam_covers(exam, checks[i].topic))
			g_ptr_array_add(names, (void *)checks[i].check);
	if (baseline && (baseline->lacks | exam->fabric->lacks) & TOPIC_ROUTES)
		g_ptr_array_add(names, "changes of route");
	g_ptr_array_add(names, NULL);
	return (const char **)g_ptr_array_free(names, FALSE);
}

static void describe_nodes(const struct exam *exam, GString *to)
{
	const struct roster *roster = &exam->roster;

	append_amount(roster->hosts->len, "host port", to);
	g_string_append(to, ", ");
	append_amount(roster->switches->len, "switch", to);
	if (roster->aggregators->len) {
		g_string_append(to, ", ");
		append_amount(roster->aggregators->len, "SHARP aggregation node", to);
	}
}

static void describe_links(const struct exam *exam, GString *to)
{
	enum { MOST_LANES = 12 };
	const GPtrArray *links = exam->health.links;
	unsigned counts[SPEED_XDR + 1][MOST_LANES + 1] = {{0}};

	for (unsigned i = 0; links && i < links->len; i++) {
		const struct link_health *link = links->pdata[i];

		counts[link->rate.speed][link->rate.lanes]++;
	}
	for (int speed = SPEED_XDR; speed > SPEED_UNKNOWN; speed--) {
		for (int lanes = MOST_LANES; lanes; lanes--) {
			if (!counts[speed][lanes])
				continue;
			append_separator(", ", to);
			g_string_append_printf(to, "%u at %dX %s", counts[speed][lanes], lanes,
					       link_speed_name(speed));
		}
	}
	if (counts[SPEED_UNKNOWN][0]) {
		append_separator(", ", to);
		g_string_append_printf(to, "%u at an unknown rate", counts[SPEED_UNKNOWN][0]);
	}
}

static void describe_manager(const struct exam *exam, GString *to)
{
	if (!exam->master_sm)
		return;
	g_string_append(to, "master on ");
	append_node(exam->fabric, exam->master_sm, to);
	g_string_append_printf(to, " (LID %u), %u on standby", port_known_lid(exam->master_sm),
			       exam->standby_sms);
}

static void describe_routes(const struct exam *exam, GString *to)
{
	const struct all_pairs *routes = &exam->routes;

	if (!exam_covers(exam, TOPIC_ROUTES))
		return;
	g_string_append_printf(to, "%" PRIu64 " of %" PRIu64 " host pairs work",
			       routes->pairs - routes->failed - routes->unchecked, routes->pairs);
	if (routes->failed)
		g_string_append_printf(to, ", %" PRIu64 " fail", routes->failed);
	if (routes->unchecked)
		g_string_append_printf(to, ", %" PRIu64 " are unchecked", routes->unchecked);
	if (exam->outages.missing.of_hosts->len) {
		g_string_append(to, ", not counting ");
		append_amount(exam->outages.missing.of_hosts->len, "missing host", to);
	}
	if (!exam->credit_loop && routes->pairs > routes->failed + routes->unchecked)
		g_string_append(to, "; no credit loop");
	if (exam_covers(exam, TOPIC_MULTICAST)) {
		g_string_append(to, "; ");
		append_amount(exam->multicast_groups, "multicast tree", to);
	}
}

static void describe_hops(const struct exam *exam, GString *to)
{
	for (unsigned hops = 0; hops <= MAX_HOPS; hops++) {
		if (!exam->routes.by_hops[hops])
			continue;
		append_separator(", ", to);
		g_string_append_printf(to, "%u: %" PRIu64, hops, exam->routes.by_hops[hops]);
	}
	if (to->len)
		g_string_append(to, " pairs");
}

static void describe_balance(const struct balance *balance, GString *to)
{
	if (!balance->busiest_count)
		return;
	g_string_append_printf(to, "%u to %u LIDs a trunk each way, median %u",
			       balance->fewest_lids, balance->most_lids, balance->median_lids);
	if (balance->unused)
		g_string_append_printf(to, "; %u of %u directions unused", balance->unused,
				       balance->trunks);
}

static void describe_busiest(const struct exam *exam, const struct balance *balance, GString *to)
{
	for (unsigned i = 0; i < balance->busiest_count; i++) {
		append_separator(", ", to);
		append_port(exam->fabric, balance->busiest[i], to);
		g_string_append_printf(to, " (%" PRIu64 "%s)",
				       exam_pairs_leaving(exam, balance->busiest[i]),
				       i ? "" : " pairs");
	}
}

static void describe_time(int64_t seconds, GString *to)
{
	g_autoptr(GDateTime) time = seconds ? g_date_time_new_from_unix_utc(seconds) : NULL;
	g_autofree char *text = time ? g_date_time_format(time, "%F %T UTC") : NULL;

	g_string_append(to, text ? text : "");
}

static void describe_baseline(const struct exam *exam, GString *to)
{
	if (!exam->baseline.fabric)
		return;
	describe_time(exam->baseline.fabric->taken_at, to);
	append_separator(", ", to);
	append_amount(exam->baseline.fabric->nodes->len, "node", to);
}

static void describe_skipped(const struct exam *exam, GString *to)
{
	g_autofree const char **names = skipped_checks(exam);
	g_autofree char *list = g_strjoinv(", ", (char **)names);

	g_string_append(to, list);
}

static GString *add_row(GArray *rows, const char *label)
{
	struct overview_row row = {label, g_string_new(NULL)};

	g_array_append_val(rows, row);
	return row.text;
}

static void clear_row(void *row)
{
	g_string_free(((struct overview_row *)row)->text, TRUE);
}

GArray *overview_rows(const struct exam *exam)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct overview_row));
	struct balance balance =
		exam_covers(exam, TOPIC_ROUTES) ? balance_of(exam) : (struct balance){0};

	g_array_set_clear_func(rows, clear_row);
	describe_time(exam->fabric->taken_at, add_row(rows, "Read"));
	describe_baseline(exam, add_row(rows, "Against"));
	describe_nodes(exam, add_row(rows, "Nodes"));
	describe_links(exam, add_row(rows, "Links"));
	describe_manager(exam, add_row(rows, "SM"));
	describe_routes(exam, add_row(rows, "Routes"));
	describe_hops(exam, add_row(rows, "Hops"));
	describe_balance(&balance, add_row(rows, "Balance"));
	describe_busiest(exam, &balance, add_row(rows, "Busiest"));
	describe_skipped(exam, add_row(rows, "Skipped"));
	for (unsigned i = rows->len; i-- > 0;)
		if (!g_array_index(rows, struct overview_row, i).text->len)
			g_array_remove_index(rows, i);
	return rows;
}
