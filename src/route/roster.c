#include "route/roster.h"

unsigned port_known_lid_count(const struct port *port)
{
	unsigned lid = port_known_lid(port);

	return lid ? MIN(port_lid_count(port), MAX_UNICAST_LID + 1 - lid) : 0;
}

static void enrol(struct roster *roster, struct port *port)
{
	if (port_is_host(port))
		g_ptr_array_add(roster->hosts, port);
	else
		g_ptr_array_add(port->number ? roster->aggregators : roster->switches, port);
	for (unsigned i = 0; i < port_known_lid_count(port); i++)
		if (!roster->owners[port->info.lid + i])
			roster->owners[port->info.lid + i] = port;
}

void roster_init(struct roster *roster, const struct fabric *fabric)
{
	*roster = (struct roster){
		.ports = g_ptr_array_new(),
		.hosts = g_ptr_array_new(),
		.switches = g_ptr_array_new(),
		.aggregators = g_ptr_array_new(),
		.links = g_ptr_array_new(),
		.owners = g_new0(struct port *, MAX_UNICAST_LID + 1),
	};
	for (unsigned i = 0; i < fabric->ports->len; i++) {
		struct port *port = fabric->ports->pdata[i];

		if (node_is_switch(port->node) || port_is_addressable(port))
			g_ptr_array_add(roster->ports, port);
	}
	ports_sort(roster->ports);
	for (unsigned i = 0; i < roster->ports->len; i++) {
		struct port *port = roster->ports->pdata[i];

		if (port_is_addressable(port))
			enrol(roster, port);
		if (port->peer && port_leads_link(port))
			g_ptr_array_add(roster->links, port);
	}
}

void roster_clear(struct roster *roster)
{
	GPtrArray **lists[] = {&roster->ports, &roster->hosts, &roster->switches,
			       &roster->aggregators, &roster->links};

	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		g_clear_pointer(lists[i], g_ptr_array_unref);
	g_clear_pointer(&roster->owners, g_free);
}

bool port_leads_link(const struct port *port)
{
	if (node_is_switch(port->node) != node_is_switch(port->peer->node))
		return node_is_switch(port->node);
	return port_compare(port, port->peer) <= 0;
}
