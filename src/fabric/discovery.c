#include "fabric/discovery.h"

void discover_port(struct fabric *fabric, G_GNUC_UNUSED void *unused, size_t port_index)
{
	struct port *port = fabric->ports->pdata[port_index];

	if (port_is_addressable(port))
		need_port_info(fabric, port);
	/* Only switches pass SMPs on, so an adapter's other ports are found from their far ends. */
	if (!port->number || (!node_is_switch(port->node) && port != fabric->origin))
		return;
	/* The state comes first, since a probe through an uncabled port would cost a time-out. */
	if (!port->peer && need_port_info(fabric, port) == FACT_ASKED)
		return;
	if (need_peer(fabric, port) == FACT_KNOWN)
		need_port_info(fabric, port_addressed(port->peer));
}

void describe_node(struct fabric *fabric, G_GNUC_UNUSED void *unused, size_t node_index)
{
	struct node *node = fabric->nodes->pdata[node_index];

	for (unsigned number = !node_is_switch(node); number <= node->port_count; number++) {
		if (port_is_addressable(&node->ports[number])) {
			need_description(fabric, &node->ports[number]);
			return;
		}
	}
}

bool port_hides_peer(const struct port *port)
{
	return fact_is_unobtainable(port->peer_fact) && port->peer_fact != FACT_ABSENT;
}

static bool is_blind_spot(const struct port *port)
{
	if (port_hides_peer(port))
		return true;
	return port_is_addressable(port) && (fact_is_unobtainable(port->info_fact) ||
					     fact_is_unobtainable(port->node->description_fact));
}

static void find_shared_lids(struct fabric *fabric)
{
	g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < fabric->ports->len; i++) {
		struct port *port = fabric->ports->pdata[i];
		unsigned lid = port_is_addressable(port) ? port_known_lid(port) : 0;

		for (; lid && port_owns_lid(port, lid); lid++) {
			struct port *other = g_hash_table_lookup(owners, GUINT_TO_POINTER(lid));

			if (other)
				other->shares_lid = port->shares_lid = true;
			g_hash_table_insert(owners, GUINT_TO_POINTER(lid), port);
		}
	}
}

void conclude_discovery(struct fabric *fabric)
{
	find_shared_lids(fabric);
	g_ptr_array_set_size(fabric->blind_spots, 0);
	for (unsigned i = 0; i < fabric->ports->len; i++)
		if (is_blind_spot(fabric->ports->pdata[i]))
			g_ptr_array_add(fabric->blind_spots, fabric->ports->pdata[i]);
	ports_sort(fabric->blind_spots);
}

bool fabric_hides_only_labels(const struct fabric *fabric)
{
	for (unsigned i = 0; i < fabric->blind_spots->len; i++)
		if (port_hides_peer(fabric->blind_spots->pdata[i]))
			return false;
	return fabric->blind_spots->len;
}
