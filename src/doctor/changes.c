/* What differs from the baseline. Every difference is an error, as it is to diff(1). */
#include "doctor/checks.h"
#include "fabric/discovery.h"
#include "route/unicast.h"

struct port *port_counterpart(const struct fabric *other, const struct port *port)
{
	struct node *node = g_hash_table_lookup(other->nodes_by_guid, &port->node->guid);

	if (!node || node->type != port->node->type || port->number > node->port_count)
		return NULL;
	return &node->ports[port->number];
}

/* Nodes that hang together, and that the other state of the fabric has none of. */
struct island {
	GPtrArray *nodes;   /* an addressable port of each, the switches first */
	GPtrArray *shores;  /* the other fabric's ports that they would be attached to */
	bool may_be_hidden; /* there, behind a port that does not answer */
};

static int compare_switches_first(const void *first, const void *second)
{
	const struct port *a = *(struct port *const *)first;
	const struct port *b = *(struct port *const *)second;
	int order = node_is_switch(b->node) - node_is_switch(a->node);

	return order ? order : port_compare(a, b);
}

static struct island explore(struct port *start, const struct fabric *other, GHashTable *seen)
{
	struct island island = {g_ptr_array_new(), g_ptr_array_new(), false};

	g_ptr_array_add(island.nodes, start);
	for (unsigned i = 0; i < island.nodes->len; i++) {
		const struct node *node = ((struct port *)island.nodes->pdata[i])->node;

		for (unsigned number = 1; number <= node->port_count; number++) {
			struct port *peer = node->ports[number].peer;
			struct port *shore = peer ? port_counterpart(other, peer) : NULL;

			if (shore) {
				g_ptr_array_add(island.shores, shore);
				island.may_be_hidden |= port_hides_peer(shore);
			} else if (peer && g_hash_table_add(seen, peer->node)) {
				g_ptr_array_add(island.nodes, port_addressed(peer));
			}
		}
	}
	g_ptr_array_sort(island.nodes, compare_switches_first);
	ports_sort(island.shores);
	return island;
}

static void report_island(struct exam *exam, struct island island, bool is_new)
{
	enum ailment lost = island.may_be_hidden ? AILMENT_NODES_SILENT : AILMENT_NODES_GONE;
	struct diagnosis *diagnosis =
		diagnose(&exam->diagnoses, is_new ? AILMENT_NODES_NEW : lost,
			 is_new && island.may_be_hidden ? SEVERITY_WARNING : SEVERITY_ERROR, NULL);

	g_ptr_array_extend_and_steal(is_new ? diagnosis->ports : diagnosis->before, island.nodes);
	g_ptr_array_extend_and_steal(is_new ? diagnosis->before : diagnosis->ports, island.shores);
	for (unsigned i = 0; !is_new && i < diagnosis->ports->len; i++)
		if (!((struct port *)diagnosis->ports->pdata[i])->peer)
			diagnosis_claim(&exam->diagnoses, diagnosis, diagnosis->ports->pdata[i]);
}

static void compare_nodes(struct exam *exam, bool looks_for_new)
{
	const GPtrArray *ports = looks_for_new ? exam->roster.ports : exam->baseline.roster.ports;
	const struct fabric *other = looks_for_new ? exam->baseline.fabric : exam->fabric;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < ports->len; i++) {
		struct port *port = ports->pdata[i];

		if (port_is_addressable(port) && !port_counterpart(other, port) &&
		    g_hash_table_add(seen, port->node))
			report_island(exam, explore(port, other, seen), looks_for_new);
	}
}

static struct diagnosis *report_link(struct exam *exam, enum ailment ailment, struct port *port,
				     struct port *peer)
{
	struct diagnosis *diagnosis = diagnose(&exam->diagnoses, ailment, SEVERITY_ERROR, port);

	diagnosis->peer = peer;
	return diagnosis;
}

static void compare_rate(struct exam *exam, struct port *port, struct port *then)
{
	struct link_rate rate;
	struct link_rate earlier;

	if (need_link_rate(exam->fabric, port, &rate) != FACT_KNOWN ||
	    need_link_rate(exam->baseline.fabric, then, &earlier) != FACT_KNOWN ||
	    rate_gbps(rate) >= rate_gbps(earlier))
		return;
	/* A source that cannot tell FDR10 from QDR must not seem to have slowed it. */
	if (earlier.speed == SPEED_FDR10 && rate.speed == SPEED_QDR &&
	    rate.lanes >= earlier.lanes && port->fdr10_fact != FACT_KNOWN)
		return;

	struct diagnosis *diagnosis = report_link(exam, AILMENT_SLOWER, port, port->peer);

	g_ptr_array_add(diagnosis->before, then);
	diagnosis->pairs = exam_pairs_crossing(exam, port);
	diagnosis_claim(&exam->diagnoses, diagnosis, port);
}

/* For a link between two nodes that the baseline has too. */
static void compare_link(struct exam *exam, struct port *port, struct port *ends[2])
{
	if (ends[0]->peer == ends[1]) {
		compare_rate(exam, port, ends[0]);
		return;
	}
	if (!ends[0]->peer && !ends[1]->peer) {
		if (!port_hides_peer(ends[0]) && !port_hides_peer(ends[1]))
			report_link(exam, AILMENT_LINK_NEW, port, port->peer);
		return;
	}

	struct diagnosis *diagnosis = report_link(exam, AILMENT_RECABLED, port, port->peer);

	for (int i = 0; i < 2; i++) {
		struct port *left =
			ends[i]->peer ? port_counterpart(exam->fabric, ends[i]->peer) : NULL;

		if (ends[i]->peer)
			g_ptr_array_add(diagnosis->before, ends[i]);
		if (left && !left->peer && !port_hides_peer(left))
			diagnosis_claim(&exam->diagnoses, diagnosis, left);
	}
}

static bool find_both_ends(const struct fabric *other, const struct port *port,
			   struct port *ends[2])
{
	ends[0] = port_counterpart(other, port);
	ends[1] = port_counterpart(other, port->peer);
	return ends[0] && ends[1];
}

static void compare_links(struct exam *exam)
{
	const GPtrArray *earlier = exam->baseline.roster.links;
	struct port *ends[2];

	for (unsigned i = 0; i < exam->roster.links->len; i++)
		if (find_both_ends(exam->baseline.fabric, exam->roster.links->pdata[i], ends))
			compare_link(exam, exam->roster.links->pdata[i], ends);
	for (unsigned i = 0; i < earlier->len; i++) {
		if (!find_both_ends(exam->fabric, earlier->pdata[i], ends) || ends[0]->peer ||
		    ends[1]->peer || port_hides_peer(ends[0]) || port_hides_peer(ends[1]))
			continue;

		struct diagnosis *diagnosis =
			report_link(exam, AILMENT_LINK_GONE, ends[0], ends[1]);

		diagnosis_claim(&exam->diagnoses, diagnosis, ends[0]);
		diagnosis_claim(&exam->diagnoses, diagnosis, ends[1]);
	}
}

/* A destination's LID, now and in the baseline. */
struct lid_pair {
	uint16_t now, then;
};

static GArray *compare_lids(struct exam *exam)
{
	GArray *lids = g_array_new(FALSE, FALSE, sizeof(struct lid_pair));

	for (unsigned i = 0; i < exam->roster.ports->len; i++) {
		struct port *port = exam->roster.ports->pdata[i];
		struct port *then = port_counterpart(exam->baseline.fabric, port);

		if (!port_is_addressable(port) || !then || !port_known_lid(port) ||
		    !port_known_lid(then))
			continue;
		if (port->info.lid != then->info.lid)
			g_ptr_array_add(diagnose_together(&exam->diagnoses, AILMENT_LIDS_CHANGED,
							  SEVERITY_ERROR, port)
						->before,
					then);
		for (unsigned j = 0;
		     j < MIN(port_known_lid_count(port), port_known_lid_count(then)); j++)
			g_array_append_val(
				lids, ((struct lid_pair){port->info.lid + j, then->info.lid + j}));
	}
	return lids;
}

static bool find_entry(struct fabric *fabric, struct node *node, uint16_t lid, uint8_t *entry)
{
	*entry = LFT_NO_ROUTE;
	return need_switch_info(fabric, node) == FACT_KNOWN &&
	       (lid > unicast_top(&node->forwarding->info) ||
		need_lft_entry(fabric, node, lid, entry) == FACT_KNOWN);
}

static void compare_table(struct exam *exam, struct port *port, const GArray *lids)
{
	struct port *then = port_counterpart(exam->baseline.fabric, port);
	uint64_t changed = 0;
	bool has_gap = false;

	for (unsigned i = 0; then && i < lids->len; i++) {
		struct lid_pair lid = g_array_index(lids, struct lid_pair, i);
		uint8_t entry;
		uint8_t earlier;
		bool was_known = find_entry(exam->baseline.fabric, then->node, lid.then, &earlier);

		has_gap |= !was_known;
		changed += find_entry(exam->fabric, port->node, lid.now, &entry) && was_known &&
			   entry != earlier;
		if (changed && !exam->route_change.lid)
			exam->route_change = (struct route_change){lid.now, entry, earlier};
	}
	if (has_gap)
		diagnose_together(&exam->diagnoses, AILMENT_NOT_COMPARED, SEVERITY_UNCHECKED, port);
	if (changed)
		diagnose_together(&exam->diagnoses, AILMENT_ROUTES_CHANGED, SEVERITY_ERROR, port)
			->value += changed;
}

void check_changes(struct exam *exam)
{
	compare_nodes(exam, false);
	compare_nodes(exam, true);
	compare_links(exam);

	g_autoptr(GArray) lids = compare_lids(exam);

	if ((exam->fabric->lacks | exam->baseline.fabric->lacks) & TOPIC_ROUTES)
		return;
	for (unsigned i = 0; i < exam->roster.switches->len; i++)
		compare_table(exam, exam->roster.switches->pdata[i], lids);
}
