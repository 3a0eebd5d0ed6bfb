#include "route/all_pairs.h"

#include "route/descent.h"
#include "route/unicast.h"

enum verdict { ARRIVES, UNCHECKED, FAILS };

/* Hosts whose routes are the same: those of one switch, or one that is cabled to an adapter. */
struct senders {
	struct junction *leaf;
	struct port *first;
	unsigned count;
	uint32_t hosts_reached;
	/* For the current destination. */
	unsigned others; /* the count, less the destination itself */
	enum verdict verdict;
	struct cause_group *fault;
	unsigned hops;
};

struct sweep {
	struct all_pairs *result;
	const struct roster *roster;
	struct descent descent;
	GArray *senders;
	struct senders **by_port;
	bool leads_to_host;  /* of the current destination */
	GHashTable *counted; /* the causes and senders that this destination's LIDs have met */
};

static struct senders *senders_at(const struct sweep *sweep, unsigned index)
{
	return &g_array_index(sweep->senders, struct senders, index);
}

static void count_harm(const struct sweep *sweep, struct cause_group *group, size_t routes)
{
	*(sweep->leads_to_host ? &group->tally.pairs : &group->switch_routes) += routes;
}

static void count_verdict(struct all_pairs *result, const struct port *destination,
			  enum verdict verdict, uint64_t routes)
{
	if (verdict == FAILS)
		*(port_is_host(destination) ? &result->failed : &result->failed_switch_routes) +=
			routes;
	else if (verdict == UNCHECKED && port_is_host(destination))
		result->unchecked += routes;
}

static enum verdict verdict_of(const struct cause_group *fault)
{
	if (!fault)
		return ARRIVES;
	return finding_is_fault(&fault->finding) ? FAILS : UNCHECKED;
}

/* A host whose own link does not work reaches nothing. */
static void strand(struct sweep *sweep, struct port *host, const struct finding *obstacle)
{
	struct cause_group *group = causes_note(sweep->descent.causes, obstacle);
	const struct roster *roster = sweep->roster;
	unsigned switches = roster->switches->len + roster->aggregators->len;

	group->tally.pairs += roster->hosts->len - 1;
	group->switch_routes += switches;
	count_verdict(sweep->result, host, verdict_of(group), roster->hosts->len - 1);
	sweep->result->failed_switch_routes += verdict_of(group) == FAILS ? switches : 0;
}

static void gather_senders(struct sweep *sweep)
{
	struct descent *descent = &sweep->descent;
	const GPtrArray *hosts = sweep->roster->hosts;

	for (unsigned i = 0; i < hosts->len; i++) {
		struct port *host = hosts->pdata[i];
		struct finding obstacle = link_obstacle(descent->fabric, host);

		if (obstacle.cause) {
			strand(sweep, host, &obstacle);
			continue;
		}

		struct junction *leaf = descent->by_node[host->peer->node->index];

		if (leaf)
			descent_add_host(descent, host);
		if (leaf && leaf->first_host != host) {
			sweep->by_port[host->index] = sweep->by_port[leaf->first_host->index];
		} else {
			g_array_append_val(sweep->senders, ((struct senders){leaf, .first = host}));
			sweep->by_port[host->index] = senders_at(sweep, sweep->senders->len - 1);
		}
		sweep->by_port[host->index]->count++;
	}
}

static void find_route(struct sweep *sweep, struct senders *senders, uint16_t lid,
		       const struct port *owner)
{
	struct path path;

	if (senders->leaf && senders->leaf->hops < MAX_HOPS) {
		senders->fault = senders->leaf->fault;
		senders->hops = senders->leaf->hops + 1;
		return;
	}
	unicast_walk(sweep->descent.fabric, senders->first, lid, WALK_CHECK, &path);
	senders->fault = descent_judge(&sweep->descent, &path, owner);
	senders->hops = path.length;
}

static bool is_gap_in_table(const struct cause_group *fault)
{
	return fault && (fault->finding.cause == CAUSE_ENTRY_UNSET ||
			 fault->finding.cause == CAUSE_ABOVE_TOP);
}

/* When most leaves have no entry for a LID, it is the SM that left it out, and no switch. */
static void blame_omission(struct sweep *sweep, struct port *owner, uint16_t lid)
{
	enum { FEWEST_LEAVES = 3 };
	unsigned gaps = 0;

	for (unsigned i = 0; i < sweep->senders->len; i++) {
		const struct senders *senders = senders_at(sweep, i);

		gaps += is_gap_in_table(senders->fault) && senders->hops == 1;
	}
	if (gaps < FEWEST_LEAVES || 2 * gaps <= sweep->senders->len)
		return;

	struct cause_group *omission = causes_note(
		sweep->descent.causes,
		&(struct finding){CAUSE_UNROUTED, owner, .culprit = sweep->roster, .lid = lid});

	for (unsigned i = 0; i < sweep->senders->len; i++)
		if (is_gap_in_table(senders_at(sweep, i)->fault))
			senders_at(sweep, i)->fault = omission;
}

/* A pair counts once against a cause, however many LIDs of its range that breaks. */
static bool is_first_meeting(struct sweep *sweep, const struct port *owner, unsigned senders,
			     const struct cause_group *fault)
{
	if (!owner || !owner->info.lmc)
		return true;

	const uintptr_t key[] = {senders, (uintptr_t)fault};

	return g_hash_table_add(sweep->counted, g_bytes_new(key, sizeof(key)));
}

static void count_faults(struct sweep *sweep, struct port *owner, uint16_t lid)
{
	if (owner)
		blame_omission(sweep, owner, lid);
	for (unsigned i = 0; i < sweep->senders->len; i++) {
		struct senders *senders = senders_at(sweep, i);
		struct cause_group *fault = senders->fault;

		/* What a table does with a LID that nobody has matters only as a sign of a loss. */
		if (!fault || !senders->others || (!owner && !finding_is_obstacle(&fault->finding)))
			continue;
		senders->verdict = MAX(senders->verdict, verdict_of(fault));
		examples_add(&fault->lids, lid);
		if (is_first_meeting(sweep, owner, i, fault))
			count_harm(sweep, fault, senders->others);
	}
}

static void note_turn(struct sweep *sweep, const struct junction *junction, uint16_t lid)
{
	const struct junction *next = junction->next;
	uint64_t *seen = &junction->outlets[junction->exit].turns[next->exit / 64];
	uint64_t bit = UINT64_C(1) << next->exit % 64;

	if (*seen & bit)
		return;
	*seen |= bit;
	g_array_append_val(
		sweep->result->turns,
		((struct turn){junction->node->ports[junction->exit].index,
			       next->node->ports[next->exit].index, junction->first_source, lid}));
}

/* Pours the hosts' routes down the tree, from its far ends. */
static void measure_loads(struct sweep *sweep, uint16_t lid, bool is_base_lid)
{
	for (unsigned i = 0; is_base_lid && i < sweep->senders->len; i++) {
		struct senders *senders = senders_at(sweep, i);

		if (senders->fault)
			continue;
		senders->hosts_reached++;
		sweep->result->by_hops[senders->hops] += senders->others;
		if (senders->leaf)
			senders->leaf->flow = senders->others;
	}
	for (unsigned i = sweep->descent.visited; i-- > 0;) {
		struct junction *junction = sweep->descent.order[i];

		if (junction->fault)
			continue;
		junction->outlets[junction->exit].pairs += junction->flow;
		junction->outlets[junction->exit].lids++;
		if (junction->next)
			junction->next->flow += junction->flow;
		if (junction->next && junction->next->next)
			note_turn(sweep, junction, lid);
	}
}

static void check_lid(struct sweep *sweep, uint16_t lid, struct port *owner)
{
	bool has_fault = false;

	descent_follow(&sweep->descent, lid, owner);
	for (unsigned i = 0; i < sweep->senders->len; i++) {
		find_route(sweep, senders_at(sweep, i), lid, owner);
		has_fault |= senders_at(sweep, i)->fault != NULL;
	}
	if (has_fault)
		count_faults(sweep, owner, lid);
	if (owner && port_is_host(owner))
		measure_loads(sweep, lid, lid == owner->info.lid);
}

static void check_without_lid(struct sweep *sweep, struct port *destination)
{
	struct finding finding = lid_obstacle(sweep->descent.fabric, destination);
	struct cause_group *group = causes_note(sweep->descent.causes, &finding);

	for (unsigned i = 0; i < sweep->senders->len; i++) {
		senders_at(sweep, i)->verdict = verdict_of(group);
		count_harm(sweep, group, senders_at(sweep, i)->others);
	}
}

static void begin_destination(struct sweep *sweep, const struct port *destination)
{
	for (unsigned i = 0; i < sweep->senders->len; i++) {
		senders_at(sweep, i)->others = senders_at(sweep, i)->count;
		senders_at(sweep, i)->verdict = ARRIVES;
	}
	if (destination && sweep->by_port[destination->index])
		sweep->by_port[destination->index]->others--;
	g_hash_table_remove_all(sweep->counted);
}

static void check_destinations(struct sweep *sweep, const GPtrArray *destinations)
{
	for (unsigned i = 0; i < destinations->len; i++) {
		struct port *destination = destinations->pdata[i];
		const struct senders *own = sweep->by_port[destination->index];

		begin_destination(sweep, destination);
		sweep->leads_to_host = port_is_host(destination);
		if (!port_known_lid(destination))
			check_without_lid(sweep, destination);
		for (unsigned offset = 0; offset < port_known_lid_count(destination); offset++) {
			check_lid(sweep, destination->info.lid + offset, destination);
			/* Its neighbours reach it, and it is no destination of its own. */
			if (own && !offset && !own->fault)
				sweep->result->loads[destination->index].pairs--;
		}
		for (unsigned j = 0; j < sweep->senders->len; j++)
			count_verdict(sweep->result, destination, senders_at(sweep, j)->verdict,
				      senders_at(sweep, j)->others);
	}
}

static void check_missing(struct sweep *sweep, const GArray *lids, bool of_hosts)
{
	begin_destination(sweep, NULL);
	sweep->leads_to_host = of_hosts;
	for (unsigned i = 0; i < lids->len; i++)
		check_lid(sweep, g_array_index(lids, uint16_t, i), NULL);
}

static void collect_loads(const struct sweep *sweep)
{
	for (unsigned i = 0; i < sweep->roster->ports->len; i++) {
		const struct port *port = sweep->roster->ports->pdata[i];
		const struct junction *junction = sweep->descent.by_node[port->node->index];
		struct load *load = &sweep->result->loads[port->index];

		if (junction)
			*load = (struct load){junction->outlets[port->number].pairs,
					      junction->outlets[port->number].lids};
		else if (sweep->by_port[port->index])
			load->pairs += sweep->by_port[port->index]->hosts_reached;
	}
}

void all_pairs_check(struct all_pairs *result, struct fabric *fabric, const struct roster *roster,
		     const struct missing_lids *missing, struct causes *causes)
{
	uint64_t hosts = roster->hosts->len;
	struct sweep sweep = {
		.result = result,
		.roster = roster,
		/* At its full size, so that it never moves. */
		.senders = g_array_sized_new(FALSE, FALSE, sizeof(struct senders), hosts),
		.by_port = g_new0(struct senders *, fabric->ports->len),
		.counted = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
						 (GDestroyNotify)g_bytes_unref, NULL),
	};

	*result = (struct all_pairs){
		.pairs = hosts * (MAX(hosts, 1) - 1),
		.switch_routes = hosts * (roster->switches->len + roster->aggregators->len),
		.loads = g_new0(struct load, fabric->ports->len),
		.turns = g_array_new(FALSE, FALSE, sizeof(struct turn)),
	};
	descent_init(&sweep.descent, fabric, roster, causes);
	gather_senders(&sweep);
	check_destinations(&sweep, roster->hosts);
	check_destinations(&sweep, roster->switches);
	check_destinations(&sweep, roster->aggregators);
	check_missing(&sweep, missing->of_hosts, true);
	check_missing(&sweep, missing->of_switches, false);
	collect_loads(&sweep);
	descent_clear(&sweep.descent);
	g_array_unref(sweep.senders);
	g_free(sweep.by_port);
	g_hash_table_unref(sweep.counted);
}

void all_pairs_clear(struct all_pairs *result)
{
	g_clear_pointer(&result->loads, g_free);
	g_clear_pointer(&result->turns, g_array_unref);
}
