#include "route/tree.h"

static void fork_free(void *data)
{
	struct fork *fork = data;

	if (!fork)
		return;
	g_ptr_array_unref(fork->trunks);
	g_ptr_array_unref(fork->dead_ends);
	g_free(fork);
}

struct tree *tree_new(uint16_t mlid)
{
	struct tree *tree = g_new0(struct tree, 1);

	tree->mlid = mlid;
	tree->forks = g_ptr_array_new_with_free_func(fork_free);
	for (int side = 0; side < FLOOD_SIDES; side++)
		tree->floods[side].forks = g_ptr_array_new();
	return tree;
}

void tree_free(struct tree *tree)
{
	for (int side = 0; side < FLOOD_SIDES; side++)
		g_ptr_array_unref(tree->floods[side].forks);
	g_ptr_array_unref(tree->forks);
	g_free(tree);
}

static struct fork *fork_of(struct tree *tree, struct node *node)
{
	if (node->index >= tree->forks->len)
		g_ptr_array_set_size(tree->forks, (int)node->index + 1);
	if (!tree->forks->pdata[node->index]) {
		struct fork *fork = g_new0(struct fork, 1);

		fork->node = node;
		fork->trunks = g_ptr_array_new();
		fork->dead_ends = g_ptr_array_new();
		tree->forks->pdata[node->index] = fork;
	}
	return tree->forks->pdata[node->index];
}

static bool table_holds(const struct switch_info *info, uint16_t mlid)
{
	/* A top of 0 means that the switch or its SM does not use one. */
	return mlid - FIRST_MULTICAST_LID < info->multicast_capacity &&
	       (!info->multicast_top || mlid <= info->multicast_top);
}

static enum fact read_mask(struct fork *fork, struct fabric *fabric, uint16_t mlid)
{
	struct node *node = fork->node;
	enum fact fact = need_switch_info(fabric, node);

	fork->unread = SUBJECT_SWITCH_INFO;
	if (fact != FACT_KNOWN || !table_holds(&node->forwarding->info, mlid))
		return fact;
	fork->unread = SUBJECT_MFT;
	fork->forward_count = 0;
	for (unsigned number = 1; number <= node->port_count; number++) {
		enum fact part =
			need_mft_entry(fabric, node, mlid, number, &fork->forwards[number]);

		fork->forward_count += fork->forwards[number];
		if (part != FACT_KNOWN)
			fact = part;
	}
	return fact;
}

static void follow_mask(struct fork *fork, struct fabric *fabric)
{
	g_ptr_array_set_size(fork->trunks, 0);
	g_ptr_array_set_size(fork->dead_ends, 0);
	for (unsigned number = 1; number <= fork->node->port_count; number++) {
		struct port *port = &fork->node->ports[number];

		if (!fork->forwards[number])
			continue;
		if (need_peer(fabric, port) != FACT_KNOWN)
			g_ptr_array_add(fork->dead_ends, port);
		else if (node_is_switch(port->peer->node))
			g_ptr_array_add(fork->trunks, port);
	}
}

struct fork *tree_fork(struct tree *tree, struct fabric *fabric, struct node *node)
{
	struct fork *fork = fork_of(tree, node);
	size_t mark = fabric->misses;

	if (fork->fact > FACT_ASKED)
		return fork;
	fork->fact = read_mask(fork, fabric, tree->mlid);
	if (fork->fact == FACT_KNOWN)
		follow_mask(fork, fabric);
	if (facts_missed_since(fabric, mark))
		fork->fact = FACT_ASKED;
	return fork;
}

struct port *tree_entry(const struct tree *tree, enum flood_side side, const struct node *node)
{
	const struct fork *fork =
		node->index < tree->forks->len ? tree->forks->pdata[node->index] : NULL;

	if (!fork || fork->visits[side].flood != tree->floods[side].serial)
		return NULL;
	return fork->visits[side].entry;
}

static void enter(struct tree *tree, enum flood_side side, struct port *entry)
{
	struct flood *flood = &tree->floods[side];
	struct fork *fork = fork_of(tree, entry->node);

	fork->visits[side] = (struct visit){flood->serial, entry};
	g_ptr_array_add(flood->forks, fork);
}

static void spread(struct tree *tree, enum flood_side side, const struct fork *fork)
{
	struct flood *flood = &tree->floods[side];

	for (unsigned i = 0; i < fork->trunks->len; i++) {
		struct port *exit = fork->trunks->pdata[i];

		if (exit == fork->visits[side].entry)
			continue;
		if (!tree_entry(tree, side, exit->peer->node))
			enter(tree, side, exit->peer);
		else if (!flood->loop)
			flood->loop = exit;
	}
}

const struct flood *tree_flood(struct tree *tree, struct fabric *fabric, enum flood_side side,
			       struct port *entry, const struct node *goal)
{
	struct flood *flood = &tree->floods[side];
	size_t mark = fabric->misses;
	bool has_goal = false;

	flood->serial++;
	flood->loop = NULL;
	g_ptr_array_set_size(flood->forks, 0);
	enter(tree, side, entry);
	for (unsigned next = 0; next < flood->forks->len && !has_goal;) {
		for (unsigned level_end = flood->forks->len; next < level_end; next++) {
			struct fork *fork = flood->forks->pdata[next];

			tree_fork(tree, fabric, fork->node);
			spread(tree, side, fork);
			has_goal |= fork->node == goal;
		}
	}
	return facts_missed_since(fabric, mark) ? NULL : flood;
}
