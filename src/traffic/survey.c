#include "traffic/survey.h"

#include "fabric/directory.h"
#include "fabric/discovery.h"
#include "fabric/names.h"

static void discover(struct fabric *fabric, G_GNUC_UNUSED void *context, G_GNUC_UNUSED size_t job)
{
	if (need_origin(fabric) == FACT_KNOWN)
		need_descriptions(fabric);
}

static void inspect(struct fabric *fabric, void *ports, size_t job)
{
	struct port *port = ((GPtrArray *)ports)->pdata[job];
	struct link_rate rate;

	if (need_port_info(fabric, port) == FACT_KNOWN && port->number &&
	    port->info.state != PORT_DOWN)
		need_link_rate(fabric, port, &rate);
}

void survey_clear(struct survey *survey)
{
	g_clear_pointer(&survey->solver, solver_free);
	g_clear_pointer(&survey->ports, g_ptr_array_unref);
	survey->unmatched = NULL;
}

void survey_begin(struct survey *survey)
{
	survey_clear(survey);
	survey->solver = solver_new(&(struct jobs){.count = 1, .run = discover});
}

static void choose_ports(struct survey *survey, struct fabric *fabric)
{
	g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
	struct directory directory = {0};

	for (char *const *pattern = survey->patterns; fabric->origin && *pattern; pattern++) {
		g_autoptr(GPtrArray) matches = directory_match(&directory, fabric, *pattern);

		if (!matches->len && !survey->unmatched)
			survey->unmatched = *pattern;
		for (unsigned i = 0; i < matches->len; i++)
			g_hash_table_add(nodes, ((struct port *)matches->pdata[i])->node);
	}
	directory_clear(&directory);
	survey->ports = g_ptr_array_new();
	for (unsigned i = 0; i < fabric->ports->len; i++) {
		struct port *port = fabric->ports->pdata[i];

		if ((node_is_switch(port->node) || port_is_addressable(port)) &&
		    (!*survey->patterns || g_hash_table_contains(nodes, port->node)))
			g_ptr_array_add(survey->ports, port);
	}
}

bool survey_advance(struct survey *survey, struct fabric *fabric, bool stalled)
{
	while (survey->solver && solver_advance(survey->solver, fabric, stalled)) {
		g_clear_pointer(&survey->solver, solver_free);
		if (survey->ports)
			break;
		choose_ports(survey, fabric);
		survey->solver = solver_new(
			&(struct jobs){survey->ports->len, inspect, .context = survey->ports});
	}
	return !survey->solver;
}

struct port *survey_port(const struct fabric *fabric, const struct census_end *end)
{
	struct node *node = g_hash_table_lookup(fabric->nodes_by_guid, &end->guid);

	return end->role && node && end->number <= node->port_count ? &node->ports[end->number]
								    : NULL;
}

static struct census_end end_of(const struct fabric *fabric, const struct port *port)
{
	const struct node *node = port->node;
	enum role role = node_is_aggregator(node) ? ROLE_AGGREGATOR : ROLE_HOST;

	return (struct census_end){
		.key = node->guid,
		.guid = node->guid,
		.name = port_name(fabric, port),
		.lid = port_known_lid(port),
		.number = port->number,
		.role = node_is_switch(node) ? ROLE_SWITCH : role,
	};
}

static bool is_down(const struct port *port)
{
	return port && port->info_fact == FACT_KNOWN && port->info.state == PORT_DOWN;
}

static bool has_link(const struct port *port)
{
	return port && port->number && !is_down(port) &&
	       (port->peer || port->info_fact == FACT_KNOWN);
}

static void add_link_end(struct census *census, struct fabric *fabric, struct port *port,
			 const struct census *former)
{
	struct port *witness = port->info_fact == FACT_KNOWN ? port : port->peer;
	struct census_port entry = {end_of(fabric, port),
				    .shares_lid = port_addressed(port)->shares_lid};
	const struct census_port *before = census_find(former, &entry.at);

	if (port->peer)
		entry.peer = end_of(fabric, port->peer);
	else if (before)
		entry.peer = before->peer;
	if (witness->info_fact == FACT_KNOWN) {
		entry.state = witness->info.state;
		if (need_link_rate(fabric, witness, &entry.rate) != FACT_KNOWN)
			entry.rate = (struct link_rate){0};
	}
	entry.bytes_per_second = rate_gbps(entry.rate) * 1e9 / 8;
	census_add(census, &entry);
}

static void add_if_lost(struct census *census, const struct fabric *fabric,
			const struct census_port *before, int64_t now)
{
	const struct port *port = survey_port(fabric, &before->at);
	const struct port *peer = survey_port(fabric, &before->peer);
	struct census_port entry = {
		.at = port && port_addressed(port)->guid ? end_of(fabric, port) : before->at,
		.peer = before->peer,
		.state = is_down(port) || is_down(peer) ? PORT_DOWN : PORT_UNREACHABLE,
		.lost_at = before->lost_at ? before->lost_at : now,
	};
	bool is_recabled = peer && peer->peer;

	if (!has_link(port) && !is_recabled && now - entry.lost_at < LOST_LINKS_STAY)
		census_add(census, &entry);
}

struct census *survey_census(const struct survey *survey, struct fabric *fabric,
			     const struct census *former, int64_t now)
{
	struct census *census = census_new();

	for (unsigned i = 0; i < survey->ports->len; i++) {
		struct port *port = survey->ports->pdata[i];

		if (has_link(port))
			add_link_end(census, fabric, port, former);
		census->blind_spots += port_hides_peer(port);
	}
	for (unsigned i = 0; former && i < former->ports->len; i++)
		add_if_lost(census, fabric, census_port(former, i), now);
	census->unmatched = survey->unmatched;
	census->is_selection = *survey->patterns;
	census_finish(census);
	return census;
}
