/* Asks for all that the checks will read, so that tables and counters arrive side by side. */
#include "doctor/checks.h"
#include "fabric/names.h"
#include "fabric/solve.h"
#include "route/all_groups.h"
#include "route/unicast.h"

/* Enough switches at a time to fill the window, and few enough to leave room for the links. */
enum { TABLE_READERS = 64 };

struct gathering {
	struct exam *exam;
	unsigned switches_done[TABLE_READERS];
	unsigned tables_read;
	bool may_have_more_groups;
};

static void discover(struct fabric *fabric, G_GNUC_UNUSED void *context, G_GNUC_UNUSED size_t job)
{
	need_descriptions(fabric);
}

/* The SM gives out the lowest free MLID, so a table with no top is read up to an empty block. */
static void read_multicast_table(struct gathering *gathering, struct node *node)
{
	const struct exam *exam = gathering->exam;
	unsigned blocks = multicast_blocks(node, exam->multicast_guess);
	uint32_t groups = 0;

	for (unsigned block = 0; block < blocks; block++)
		need_groups_in_block(exam->fabric, node, block, &groups);
	if (groups && multicast_blocks(node, exam->multicast_guess + 1) > blocks)
		gathering->may_have_more_groups = true;
}

static void read_switch(struct gathering *gathering, struct node *node)
{
	const struct exam *exam = gathering->exam;
	uint8_t entry;

	if (need_switch_info(exam->fabric, node) != FACT_KNOWN)
		return;
	if (exam_covers(exam, TOPIC_ROUTES))
		for (unsigned lid = 0; lid <= unicast_top(&node->forwarding->info);
		     lid += LFT_BLOCK_LIDS)
			need_lft_entry(exam->fabric, node, lid, &entry);
	if (exam_covers(exam, TOPIC_MULTICAST))
		read_multicast_table(gathering, node);
}

static void read_tables(struct fabric *fabric, void *context, size_t reader)
{
	struct gathering *gathering = context;
	const GPtrArray *switches = gathering->exam->roster.switches;
	size_t mark = fabric->misses;

	for (size_t i; (i = reader + (size_t)gathering->switches_done[reader] * TABLE_READERS) <
		       switches->len;) {
		read_switch(gathering, ((struct port *)switches->pdata[i])->node);
		if (facts_missed_since(fabric, mark))
			return;
		gathering->switches_done[reader]++;
		gathering->tables_read++;
	}
}

static void read_port(struct fabric *fabric, void *context, size_t job)
{
	const struct exam *exam = ((struct gathering *)context)->exam;
	struct port *port = exam->roster.ports->pdata[job];
	struct link_health *link = health_link(&exam->health, port);

	if (need_port_info(fabric, port) == FACT_KNOWN && port_is_addressable(port) &&
	    port->info.runs_sm && exam_covers(exam, TOPIC_SM))
		need_sm(fabric, port);
	if (link && link->ends[0].port == port)
		health_inspect_link(&exam->health, fabric, link);
}

static void read_everything(struct fabric *fabric, void *context, size_t job)
{
	if (job < TABLE_READERS)
		read_tables(fabric, context, job);
	else
		read_port(fabric, context, job - TABLE_READERS);
}

static void show_progress(G_GNUC_UNUSED const struct fabric *fabric, void *context, size_t finished)
{
	const struct gathering *gathering = context;
	const struct exam *exam = gathering->exam;
	const struct roster *roster = &exam->roster;
	/* A switch's tables take about as long as this many ports. */
	const size_t weight = 100;

	if (exam->show_progress)
		exam->show_progress(exam->observer, finished + weight * gathering->tables_read,
				    roster->ports ? TABLE_READERS + roster->ports->len +
							    weight * roster->switches->len
						  : 0);
}

/* An aggregation node's link is inside a switch: it has no cable, and need have no counters. */
static void add_links(struct health *health, const struct fabric *fabric,
		      const struct roster *roster)
{
	for (unsigned i = 0; i < roster->links->len; i++) {
		struct port *port = roster->links->pdata[i];

		if (!node_is_aggregator(port->peer->node))
			health_add_link(health, fabric, port);
	}
}

static void recall_counters(struct exam *exam)
{
	struct baseline *baseline = &exam->baseline;

	need_descriptions(baseline->fabric);
	/* So that it gives the later of two samples. */
	baseline->fabric->interval_us = 0;
	baseline->health.thresholds = exam->thresholds;
	roster_init(&baseline->roster, baseline->fabric);
	add_links(&baseline->health, baseline->fabric, &baseline->roster);
	for (unsigned i = 0; baseline->health.links && i < baseline->health.links->len; i++) {
		struct link_health *then = baseline->health.links->pdata[i];

		health_inspect_link(&baseline->health, baseline->fabric, then);
		for (const struct link_end *end = then->ends; end < then->ends + 2; end++) {
			const struct port *port = port_counterpart(exam->fabric, end->port);
			struct link_health *now = port ? health_link(&exam->health, port) : NULL;

			if (now)
				now->ends[now->ends[0].port != port].before = end;
		}
	}
}

bool exam_gather(struct exam *exam, GError **error)
{
	struct fabric *fabric = exam->fabric;
	struct gathering gathering = {.exam = exam};

	if (!fabric_solve(fabric, &(struct jobs){1, discover, show_progress, &gathering}, error))
		return false;
	roster_init(&exam->roster, fabric);
	exam->health = (struct health){exam->thresholds, .has_interval = fabric->interval_us,
				       .checks_routes = exam_covers(exam, TOPIC_ROUTES)};
	add_links(&exam->health, fabric, &exam->roster);
	if (exam->baseline.fabric)
		recall_counters(exam);
	do {
		const struct jobs jobs = {TABLE_READERS + exam->roster.ports->len, read_everything,
					  show_progress, &gathering};

		gathering = (struct gathering){.exam = exam};
		exam->multicast_guess++;
		if (!fabric_solve(fabric, &jobs, error))
			return false;
	} while (gathering.may_have_more_groups);
	return true;
}
