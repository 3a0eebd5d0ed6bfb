#include "route/outage.h"

#include "route/unicast.h"

struct dead_end {
	struct port *port;
	struct dead_end *leader; /* of a union-find */
	bool is_routed;
	bool is_transit; /* the way to hosts that can be seen, so not to a dead leaf or host */
	GArray *missing_lids;
	struct dead_end *partner; /* the other end of its cable, if there is only one candidate */
	unsigned candidates;
	struct outage *outage;
};

struct survey {
	struct fabric *fabric;
	const struct roster *roster;
	GPtrArray *dead_ends;
	struct dead_end **by_port;
	struct dead_end **by_lid; /* the first that a missing LID is routed to */
};

static GArray *lid_list_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(uint16_t));
}

static void dead_end_free(void *dead_end)
{
	g_array_unref(((struct dead_end *)dead_end)->missing_lids);
	g_free(dead_end);
}

static struct dead_end *leader_of(struct dead_end *dead_end)
{
	while (dead_end->leader != dead_end)
		dead_end = dead_end->leader = dead_end->leader->leader;
	return dead_end;
}

static struct dead_end *routed_to(const struct survey *survey, struct node *node, uint16_t lid)
{
	uint8_t number;

	if (!lid || need_switch_info(survey->fabric, node) != FACT_KNOWN ||
	    lid > unicast_top(&node->forwarding->info) ||
	    need_lft_entry(survey->fabric, node, lid, &number) != FACT_KNOWN ||
	    number > node->port_count)
		return NULL;
	return survey->by_port[node->ports[number].index];
}

static void survey_switch(struct survey *survey, struct node *node)
{
	unsigned before = survey->dead_ends->len;

	for (unsigned number = 1; number <= node->port_count; number++) {
		struct port *port = &node->ports[number];

		if (port->peer)
			continue;

		struct dead_end *dead_end = g_new(struct dead_end, 1);

		*dead_end = (struct dead_end){port, dead_end, .missing_lids = lid_list_new()};
		survey->by_port[port->index] = dead_end;
		g_ptr_array_add(survey->dead_ends, dead_end);
	}
	if (survey->dead_ends->len == before || survey->fabric->lacks & TOPIC_ROUTES)
		return;

	unsigned top = unicast_top(&node->forwarding->info);

	for (unsigned lid = 1; lid <= top; lid++) {
		struct dead_end *dead_end = routed_to(survey, node, lid);
		const struct port *owner = survey->roster->owners[lid];

		if (!dead_end)
			continue;
		dead_end->is_routed = true;
		dead_end->is_transit |= owner && port_is_host(owner);
		if (!owner)
			g_array_append_val(dead_end->missing_lids, (uint16_t){lid});
	}
}

/* A pulled trunk may be on the way to a dead host, which does not make them one fault. */
static void join_by_missing_lids(struct survey *survey, bool transit)
{
	for (unsigned i = 0; i < survey->dead_ends->len; i++) {
		struct dead_end *dead_end = survey->dead_ends->pdata[i];

		for (unsigned j = 0;
		     dead_end->is_transit == transit && j < dead_end->missing_lids->len; j++) {
			struct dead_end **first =
				&survey->by_lid[g_array_index(dead_end->missing_lids, uint16_t, j)];

			if (!*first)
				*first = dead_end;
			else if ((*first)->is_transit == transit &&
				 (*first)->port->peer_fact == dead_end->port->peer_fact)
				leader_of(dead_end)->leader = leader_of(*first);
		}
	}
}

static bool hides_nothing(const struct survey *survey, struct dead_end *dead_end)
{
	for (unsigned i = 0; i < dead_end->missing_lids->len; i++)
		if (leader_of(survey->by_lid[g_array_index(dead_end->missing_lids, uint16_t, i)]) ==
		    leader_of(dead_end))
			return false;
	return dead_end->is_routed && dead_end->port->peer_fact == FACT_ABSENT;
}

/* The switches at the ends of a pulled cable still send each other's LID into it. */
static void pair_cable_ends(struct survey *survey)
{
	g_autoptr(GPtrArray) loose = g_ptr_array_new();

	for (unsigned i = 0; i < survey->dead_ends->len; i++)
		if (hides_nothing(survey, survey->dead_ends->pdata[i]))
			g_ptr_array_add(loose, survey->dead_ends->pdata[i]);
	for (unsigned i = 0; i < loose->len; i++) {
		struct dead_end *near = loose->pdata[i];

		for (unsigned j = 0; j < loose->len; j++) {
			struct dead_end *far = loose->pdata[j];

			if (routed_to(survey, near->port->node, port_known_lid(far->port)) ==
				    near &&
			    routed_to(survey, far->port->node, port_known_lid(near->port)) == far &&
			    near != far) {
				near->partner = far;
				near->candidates++;
			}
		}
	}
	for (unsigned i = 0; i < loose->len; i++) {
		struct dead_end *near = loose->pdata[i];

		if (near->candidates == 1 && near->partner->candidates == 1)
			leader_of(near->partner)->leader = leader_of(near);
	}
}

static void outage_free(void *data)
{
	struct outage *outage = data;

	g_ptr_array_unref(outage->ports);
	g_array_unref(outage->missing_lids);
	g_free(outage);
}

/* Every neighbour sends a switch's own LID straight to it. Any that ties would count the same. */
static uint16_t guess_switch_lid(const struct survey *survey, const struct outage *outage)
{
	unsigned most_votes = 0;
	uint16_t best = 0;

	for (unsigned i = 0; outage->ports->len > 1 && i < outage->missing_lids->len; i++) {
		uint16_t lid = g_array_index(outage->missing_lids, uint16_t, i);
		unsigned votes = 0;

		for (unsigned j = 0; j < outage->ports->len; j++)
			votes += !!routed_to(survey, ((struct port *)outage->ports->pdata[j])->node,
					     lid);
		best = votes > most_votes ? lid : best;
		most_votes = MAX(most_votes, votes);
	}
	return best;
}

/* Routes between hosts crossed it, and it lay among switches without hosts, as spines do. */
static bool seems_hostless(const struct survey *survey, const struct outage *outage)
{
	for (unsigned i = 0; outage->ports->len > 1 && i < outage->ports->len; i++) {
		const struct port *port = outage->ports->pdata[i];
		bool has_host = false;

		for (unsigned number = 1; number <= port->node->port_count; number++)
			has_host |= port->node->ports[number].peer &&
				    port_is_host(port->node->ports[number].peer);
		if (!has_host && survey->by_port[port->index]->is_transit)
			return true;
	}
	return false;
}

/* The missing hosts are taken to have the LMC of the others, and count by their base LIDs. */
static void sort_missing_lids(const struct survey *survey, struct outage *outage,
			      struct missing_lids *missing)
{
	const GPtrArray *hosts = survey->roster->hosts;
	unsigned range = hosts->len ? port_lid_count(hosts->pdata[0]) : 1;
	uint16_t switch_lid = guess_switch_lid(survey, outage);
	bool is_hostless = seems_hostless(survey, outage);

	outage->has_several_switches = is_hostless && outage->missing_lids->len > 1;
	for (unsigned i = 0; i < outage->missing_lids->len; i++) {
		uint16_t lid = g_array_index(outage->missing_lids, uint16_t, i);

		if (lid == switch_lid || is_hostless)
			g_array_append_val(missing->of_switches, lid);
		else if (lid % range == 0 || !survey->by_lid[lid - lid % range])
			g_array_append_val(missing->of_hosts, lid);
	}
}

static void collect(const struct survey *survey, struct outages *outages)
{
	for (unsigned i = 0; i < survey->dead_ends->len; i++) {
		struct dead_end *dead_end = survey->dead_ends->pdata[i];
		struct dead_end *leader = leader_of(dead_end);

		if (!dead_end->is_routed && dead_end->port->peer_fact == FACT_ABSENT)
			continue;
		if (!leader->outage) {
			leader->outage = g_new(struct outage, 1);
			*leader->outage =
				(struct outage){g_ptr_array_new(), .missing_lids = lid_list_new()};
			g_ptr_array_add(outages->all, leader->outage);
		}
		leader->outage->is_one_cable = leader->outage->ports->len && dead_end->partner;
		g_ptr_array_add(leader->outage->ports, dead_end->port);
	}
	for (unsigned lid = 1; lid <= MAX_UNICAST_LID; lid++) {
		if (!survey->by_lid[lid])
			continue;
		g_array_append_val(leader_of(survey->by_lid[lid])->outage->missing_lids,
				   (uint16_t){lid});
	}
	for (unsigned i = 0; i < outages->all->len; i++)
		sort_missing_lids(survey, outages->all->pdata[i], &outages->missing);
}

void outages_find(struct outages *outages, struct fabric *fabric, const struct roster *roster)
{
	struct survey survey = {fabric, roster, g_ptr_array_new_with_free_func(dead_end_free),
				g_new0(struct dead_end *, fabric->ports->len),
				g_new0(struct dead_end *, MAX_UNICAST_LID + 1)};

	*outages = (struct outages){g_ptr_array_new_with_free_func(outage_free),
				    {lid_list_new(), lid_list_new()}};
	for (unsigned i = 0; i < roster->switches->len; i++)
		survey_switch(&survey, ((struct port *)roster->switches->pdata[i])->node);
	join_by_missing_lids(&survey, false);
	join_by_missing_lids(&survey, true);
	pair_cable_ends(&survey);
	collect(&survey, outages);
	g_ptr_array_unref(survey.dead_ends);
	g_free(survey.by_port);
	g_free(survey.by_lid);
}

void outages_clear(struct outages *outages)
{
	g_clear_pointer(&outages->all, g_ptr_array_unref);
	g_clear_pointer(&outages->missing.of_hosts, g_array_unref);
	g_clear_pointer(&outages->missing.of_switches, g_array_unref);
}
