#include "fabric/model.h"

#include <string.h>

#include "fabric/facts.h"

static void node_free(void *data)
{
	struct node *node = data;

	for (unsigned number = 0; number <= node->port_count; number++)
		g_free(node->ports[number].name);
	if (node->forwarding) {
		g_free(node->forwarding->lft);
		g_clear_pointer(&node->forwarding->mft, g_hash_table_unref);
		g_clear_pointer(&node->forwarding->vl_maps, g_hash_table_unref);
		g_free(node->forwarding);
	}
	g_free(node);
}

struct fabric *fabric_new(void)
{
	struct fabric *fabric = g_new0(struct fabric, 1);

	fabric->nodes = g_ptr_array_new_with_free_func(node_free);
	fabric->ports = g_ptr_array_new();
	fabric->blind_spots = g_ptr_array_new();
	fabric->nodes_by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
	fabric->sa_answers = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
	fabric->agents = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	fabric->path_levels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return fabric;
}

void fabric_free(struct fabric *fabric)
{
	if (fabric->source && fabric->source->free)
		fabric->source->free(fabric->source);
	g_hash_table_unref(fabric->path_levels);
	g_hash_table_unref(fabric->agents);
	g_hash_table_unref(fabric->sa_answers);
	g_hash_table_unref(fabric->nodes_by_guid);
	g_ptr_array_unref(fabric->blind_spots);
	g_ptr_array_unref(fabric->ports);
	g_ptr_array_unref(fabric->nodes);
	g_free(fabric);
}

static struct node *add_node(struct fabric *fabric, const struct node_info *info)
{
	struct node *node = g_malloc0(sizeof(*node) + (info->port_count + 1) * sizeof(struct port));

	node->guid = info->guid;
	node->index = fabric->nodes->len;
	node->type = info->type;
	node->port_count = info->port_count;
	node->knows_fdr10 = info->knows_fdr10;
	node->is_aggregator = node_info_is_aggregator(info->raw);
	memcpy(node->raw_info, info->raw, sizeof(node->raw_info));
	if (node_is_switch(node))
		node->forwarding = g_new0(struct forwarding, 1);
	for (unsigned number = !node_is_switch(node); number <= node->port_count; number++) {
		node->ports[number] =
			(struct port){.node = node, .index = fabric->ports->len, .number = number};
		g_ptr_array_add(fabric->ports, &node->ports[number]);
	}
	g_ptr_array_add(fabric->nodes, node);
	g_hash_table_insert(fabric->nodes_by_guid, &node->guid, node);
	return node;
}

struct port *fabric_add(struct fabric *fabric, const struct node_info *info)
{
	struct node *node = g_hash_table_lookup(fabric->nodes_by_guid, &info->guid);

	if (!node)
		node = add_node(fabric, info);
	if (node->type != info->type || node->port_count != info->port_count)
		return NULL;

	struct port *port = &node->ports[info->entry_port];

	port_addressed(port)->guid = info->port_guid ? info->port_guid : info->guid;
	return port;
}

bool port_connect(struct port *a, struct port *b)
{
	if (a->peer != b && (a->peer || b->peer))
		return false;
	a->peer = b;
	b->peer = a;
	a->peer_fact = b->peer_fact = FACT_KNOWN;
	return true;
}

void port_set_info(struct port *port, const struct port_info *info)
{
	port->info = *info;
	port->info_fact = FACT_KNOWN;
	if (info->state == PORT_DOWN && !port->peer)
		port->peer_fact = FACT_ABSENT;
}

uint8_t *node_lft_block(struct node *node, unsigned block)
{
	/* Not cleared, so that the pages of blocks that are never read cost no memory. */
	if (!node->forwarding->lft)
		node->forwarding->lft = g_malloc(MAX_UNICAST_LID + 1);
	return node->forwarding->lft + (size_t)block * LFT_BLOCK_LIDS;
}

static void *place_in(GHashTable **table, uint32_t key, size_t size)
{
	if (!*table)
		*table = g_hash_table_new_full(NULL, NULL, NULL, g_free);

	void *place = g_hash_table_lookup(*table, GUINT_TO_POINTER(key));

	if (!place) {
		place = g_malloc0(size);
		g_hash_table_insert(*table, GUINT_TO_POINTER(key), place);
	}
	return place;
}

struct mft_block *node_mft_block(struct node *node, uint32_t modifier)
{
	return place_in(&node->forwarding->mft, modifier, sizeof(struct mft_block));
}

struct vl_map *node_vl_map(struct node *node, uint32_t modifier)
{
	return place_in(&node->forwarding->vl_maps, modifier, sizeof(struct vl_map));
}

struct path_level *fabric_path_level(struct fabric *fabric, uint32_t lids)
{
	return place_in(&fabric->path_levels, lids, sizeof(struct path_level));
}

struct sa_answer *fabric_sa_answer(struct fabric *fabric, uint64_t guid)
{
	struct sa_answer *answer = g_hash_table_lookup(fabric->sa_answers, &guid);

	if (!answer) {
		answer = g_new0(struct sa_answer, 1);
		answer->guid = guid;
		g_hash_table_insert(fabric->sa_answers, &answer->guid, answer);
	}
	return answer;
}

struct agent *fabric_agent(struct fabric *fabric, uint16_t lid)
{
	struct agent *agent = place_in(&fabric->agents, lid, sizeof(*agent));

	agent->lid = lid;
	return agent;
}

int port_compare(const struct port *a, const struct port *b)
{
	if (a->node != b->node)
		return a->node->guid < b->node->guid ? -1 : 1;
	return a->number - b->number;
}

static int compare_ports(const void *a, const void *b)
{
	return port_compare(*(struct port *const *)a, *(struct port *const *)b);
}

void ports_sort(GPtrArray *ports)
{
	g_ptr_array_sort(ports, compare_ports);
}

const char *node_type_name(const struct node *node)
{
	static const char *const names[] = {
		[NODE_ADAPTER] = "ca",
		[NODE_SWITCH] = "switch",
		[NODE_ROUTER] = "router",
	};

	return names[node->type];
}
