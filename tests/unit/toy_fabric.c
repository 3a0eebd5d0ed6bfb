#include "toy_fabric.h"

#include <string.h>

enum { IS_SM = 0x2 };

struct toy_fabric *toy_new(uint32_t seed)
{
	struct toy_fabric *toy = g_new0(struct toy_fabric, 1);

	toy->random = g_rand_new_with_seed(seed);
	toy->answered = g_hash_table_new(NULL, NULL);
	return toy;
}

void toy_free(struct toy_fabric *toy)
{
	g_rand_free(toy->random);
	g_hash_table_unref(toy->answered);
	g_free(toy);
}

struct toy_node *toy_add(struct toy_fabric *toy, bool is_switch)
{
	g_assert_cmpuint(toy->count, <, TOY_NODES);

	struct toy_node *node = &toy->nodes[toy->count++];

	node->lid = toy->count;
	node->guid = UINT64_C(0x0002c90300000000) + node->lid;
	node->is_switch = is_switch;
	node->top = TOY_NODES;
	node->mtu_code = TOY_MTU_CODE;
	memset(node->lft, LFT_NO_ROUTE, sizeof(node->lft));
	for (unsigned number = 1; number <= TOY_PORTS; number++)
		node->ports[number].state = PORT_DOWN;
	return node;
}

static unsigned free_port(const struct toy_node *node)
{
	for (unsigned number = 1; number <= TOY_PORTS; number++)
		if (!node->ports[number].peer)
			return number;
	return 0;
}

unsigned toy_link(struct toy_node *a, struct toy_node *b)
{
	unsigned at_a = free_port(a);
	unsigned at_b = free_port(b);

	if (!at_a || !at_b || a == b)
		return 0;
	a->ports[at_a] = (struct toy_port){b, at_b, PORT_ACTIVE};
	b->ports[at_b] = (struct toy_port){a, at_a, PORT_ACTIVE};
	return at_a;
}

void toy_set_link_state(struct toy_node *node, unsigned number, enum port_state state)
{
	struct toy_port *port = &node->ports[number];

	port->state = port->peer->ports[port->peer_number].state = state;
}

static void link_to_some_switch(struct toy_fabric *toy, struct toy_node *node, unsigned switches)
{
	while (!toy_link(node, &toy->nodes[g_rand_int_range(toy->random, 1, (int)switches + 1)]))
		continue;
}

void toy_generate(struct toy_fabric *toy, unsigned switches, unsigned hosts)
{
	struct toy_node *self = toy_add(toy, false);

	toy_link(self, toy_add(toy, true));
	for (unsigned made = 1; made < switches; made++)
		link_to_some_switch(toy, toy_add(toy, true), made);
	for (unsigned number = 1; switches > 1 && number <= switches; number++)
		link_to_some_switch(toy, &toy->nodes[number], switches);
	for (unsigned made = 1; made < hosts; made++)
		link_to_some_switch(toy, toy_add(toy, false), switches);
	toy_route(toy);
}

void toy_route(struct toy_fabric *toy)
{
	for (struct toy_node *goal = toy->nodes; goal < toy->nodes + toy->count; goal++) {
		struct toy_node *queue[TOY_NODES] = {goal};

		goal->lft[goal->lid] = 0;
		for (unsigned next = 0, end = 1; next < end; next++) {
			for (unsigned number = 1; number <= TOY_PORTS; number++) {
				const struct toy_port *port = &queue[next]->ports[number];

				if (!port->peer || port->peer->lft[goal->lid] != LFT_NO_ROUTE)
					continue;
				port->peer->lft[goal->lid] = port->peer_number;
				queue[end++] = port->peer;
			}
		}
	}
}

void toy_plant_fault(struct toy_fabric *toy, unsigned switches)
{
	struct toy_node *node = &toy->nodes[g_rand_int_range(toy->random, 1, (int)switches + 1)];
	unsigned port = g_rand_int_range(toy->random, 1, 5);
	unsigned lid = g_rand_int_range(toy->random, 1, (int)toy->count + 1);
	int kind = g_rand_int_range(toy->random, 0, 8);

	if (kind < 2 && node->ports[port].peer)
		toy_set_link_state(node, port, kind ? PORT_DOWN : PORT_INIT);
	else if (kind == 2)
		toy->nodes[lid - 1].is_mute = lid > 1;
	else if (kind == 3)
		node->top = lid;
	else
		node->lft[lid] = kind == 4 ? 250 + port + 1 : port - 1;
}

struct toy_fabric *toy_new_faulty(uint32_t seed)
{
	struct toy_fabric *toy = toy_new(seed);
	unsigned switches = g_rand_int_range(toy->random, 1, 16);

	toy_generate(toy, switches, g_rand_int_range(toy->random, 2, 4 * (int)switches + 2));
	for (int faults = g_rand_int_range(toy->random, 0, 8); faults; faults--)
		toy_plant_fault(toy, switches);
	return toy;
}

/* Returns the node at the end of the SMP's directed route, or NULL if it is lost on the way. */
static const struct toy_node *travel(const struct toy_fabric *toy, const uint8_t *smp,
				     unsigned *entry)
{
	const struct toy_node *node = toy->nodes;
	uint8_t path[MAX_HOPS + 1];

	mad_get_array((void *)smp, 0, IB_DRSMP_PATH_F, path);
	*entry = 1;
	for (unsigned hop = 1; hop <= field32(smp, IB_DRSMP_HOPCNT_F); hop++) {
		bool passes_on = node->is_switch ? path[hop] && path[hop] <= TOY_PORTS
						 : hop == 1 && path[hop] == 1;

		g_assert_true(passes_on || toy->tells_lies);
		if (!passes_on)
			return NULL;

		const struct toy_port *port = &node->ports[path[hop]];

		if (port->state == PORT_DOWN || port->peer->is_mute)
			return NULL;
		node = port->peer;
		*entry = port->peer_number;
	}
	return node;
}

/* False for a question that makes no sense. */
static bool answer(const struct toy_node *node, unsigned entry, unsigned attribute, size_t modifier,
		   uint8_t *data)
{
	unsigned type = node->is_switch ? NODE_SWITCH : NODE_ADAPTER;

	switch (attribute) {
	case IB_ATTR_NODE_INFO:
		mad_set_field(data, 0, IB_NODE_TYPE_F,
			      node->claimed_type ? node->claimed_type : type);
		mad_set_field(data, 0, IB_NODE_NPORTS_F, node->is_switch ? TOY_PORTS : 1);
		mad_set_field(data, 0, IB_NODE_LOCAL_PORT_F, entry);
		mad_set_field64(data, 0, IB_NODE_GUID_F, node->guid);
		mad_set_field64(data, 0, IB_NODE_PORT_GUID_F, node->guid);
		break;
	case IB_ATTR_NODE_DESC:
		g_snprintf((char *)data, DESCRIPTION_BYTES, "n%u", node->lid);
		break;
	case IB_ATTR_PORT_INFO:
		if (modifier > TOY_PORTS)
			return false;
		mad_set_field(data, 0, IB_PORT_LID_F,
			      (node->is_switch && modifier) || node->hides_lid ? 0 : node->lid);
		link_fields_encode(data, 4, SPEED_QDR);
		mad_set_field64(data, 0, IB_PORT_MKEY_F, TOY_KEY);
		mad_set_field(data, 0, IB_PORT_NEIGHBOR_MTU_F, node->mtu_code);
		mad_set_field(data, 0, IB_PORT_MTU_CAP_F, TOY_MTU_CODE);
		mad_set_field(data, 0, IB_PORT_CAPMASK_F, node->sm_state ? IS_SM : 0);
		mad_set_field(data, 0, IB_PORT_STATE_F, node->ports[modifier].state);
		mad_set_field(data, 0, IB_PORT_PHYS_STATE_F,
			      node->ports[modifier].state == PORT_DOWN ? PHYSICAL_POLLING
								       : PHYSICAL_LINK_UP);
		break;
	case IB_ATTR_SMINFO:
		mad_set_field64(data, 0, IB_SMINFO_KEY_F, TOY_KEY);
		mad_set_field(data, 0, IB_SMINFO_STATE_F, node->sm_state);
		break;
	case IB_ATTR_SWITCH_INFO:
		mad_set_field(data, 0, IB_SW_LINEAR_FDB_CAP_F, sizeof(node->lft));
		mad_set_field(data, 0, IB_SW_LINEAR_FDB_TOP_F, node->top);
		break;
	case IB_ATTR_LINEARFORWTBL:
		if (modifier >= sizeof(node->lft) / LFT_BLOCK_LIDS)
			return false;
		memcpy(data, node->lft + modifier * LFT_BLOCK_LIDS, LFT_BLOCK_LIDS);
		break;
	default:
		return false;
	}
	return true;
}

void toy_respond(void *fabric, struct exchange *exchange)
{
	struct toy_fabric *toy = fabric;
	unsigned attribute = field32(exchange->reply, IB_MAD_ATTRID_F);
	unsigned modifier = field32(exchange->reply, IB_MAD_ATTRMOD_F);
	unsigned entry;

	/* Its performance agents count nothing. */
	if (exchange->lane != LANE_SMP)
		return;

	const struct toy_node *node = travel(toy, exchange->reply, &entry);

	exchange->is_dropped = !node || g_rand_double(toy->random) < toy->loss;
	if (exchange->is_dropped)
		return;
	g_assert_true(answer(node, entry, attribute, modifier, exchange_payload(exchange)) ||
		      toy->tells_lies);
	if (attribute == IB_ATTR_NODE_INFO)
		modifier = entry;
	toy->answers++;
	g_hash_table_add(toy->answered,
			 GUINT_TO_POINTER(node->lid << 16 | attribute << 8 | modifier));
}
