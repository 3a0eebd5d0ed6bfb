#include "route/multicast.h"

/* Extends the path, which ends where the flood from the source began, to a switch that it reached.
 */
static bool follow_to(struct fabric *fabric, const struct tree *tree, const struct node *node,
		      struct path *path)
{
	g_autoptr(GPtrArray) exits = g_ptr_array_new();

	while (node != path_end(path)->node) {
		struct port *exit = tree_entry(tree, FROM_SOURCE, node)->peer;

		g_ptr_array_add(exits, exit);
		node = exit->node;
	}
	for (unsigned i = exits->len; i-- > 0;)
		if (!path_cross(fabric, path, exits->pdata[i], true))
			return false;
	return true;
}

static bool check_member(const struct fork *fork, struct port *destination, struct path *path)
{
	if (!path_require(path, fork->fact, fork->unread, fork->node->ports))
		return false;
	if (!fork->forward_count && !node_is_switch(destination->node))
		return path_fail(path, (struct finding){CAUSE_OFF_TREE, fork->node->ports,
							.culprit = fork->node});
	return node_is_switch(destination->node) || fork->forwards[destination->peer->number] ||
	       path_fail(path, (struct finding){CAUSE_NOT_FORWARDED, .at = destination->peer});
}

/* Whether the unicast route from this port's switch to the other switch starts with this port. */
static bool heads_for(struct fabric *fabric, struct port *port, struct node *other)
{
	uint8_t entry;

	return need_port_info(fabric, other->ports) == FACT_KNOWN &&
	       need_lft_entry(fabric, port->node, other->ports->info.lid, &entry) == FACT_KNOWN &&
	       entry == port->number;
}

/*
 * A dead end may be only a member that is switched off. The one that cuts the tree in two is
 * best known by a switch on the far side that has a dead end too, and lies in its direction.
 */
static struct port *find_cut(struct fabric *fabric, const struct flood *near,
			     const struct flood *far)
{
	struct port *first = NULL;

	for (unsigned i = 0; i < near->forks->len; i++) {
		const GPtrArray *dead_ends = ((struct fork *)near->forks->pdata[i])->dead_ends;

		for (unsigned end = 0; end < dead_ends->len; end++) {
			first = first ? first : dead_ends->pdata[end];
			for (unsigned j = 0; j < far->forks->len; j++) {
				const struct fork *other = far->forks->pdata[j];

				if (other->dead_ends->len &&
				    heads_for(fabric, dead_ends->pdata[end], other->node))
					return dead_ends->pdata[end];
			}
		}
	}
	return first;
}

/* Says why the flood from the source did not reach the goal, a switch that is on the tree. */
static void find_break(struct fabric *fabric, struct tree *tree, struct node *goal,
		       struct path *path)
{
	const struct flood *near = &tree->floods[FROM_SOURCE];
	const struct flood *far = tree_flood(tree, fabric, FROM_DESTINATION, goal->ports, NULL);

	if (!far)
		return;
	for (unsigned i = 0; i < near->forks->len; i++) {
		const struct fork *fork = near->forks->pdata[i];
		/* If the destination's packets come in by a port, the source's should go out by it.
		 */
		struct port *way_back = tree_entry(tree, FROM_DESTINATION, fork->node);
		bool is_gap = way_back && !tree_entry(tree, FROM_SOURCE, way_back->peer->node);

		if (fork->fact == FACT_KNOWN && !is_gap)
			continue;
		if (follow_to(fabric, tree, fork->node, path) &&
		    path_require(path, fork->fact, fork->unread, path_end(path)))
			path_fail(path, (struct finding){CAUSE_NOT_FORWARDED, .at = way_back});
		return;
	}

	struct port *cut = find_cut(fabric, near, far);

	if (cut &&
	    !(follow_to(fabric, tree, cut->node, path) && path_cross(fabric, path, cut, true)))
		return;
	path_fail(path,
		  (struct finding){
			  CAUSE_OFF_TREE, path_end(path), path_end(path)->node,
			  .value = tree_fork(tree, fabric, path_end(path)->node)->forward_count});
}

/* From the first switch to the destination. */
static bool cross_switches(struct fabric *fabric, struct tree *tree, struct port *destination,
			   struct path *path)
{
	bool ends_at_switch = node_is_switch(destination->node);

	if (!ends_at_switch &&
	    !path_require(path, need_peer(fabric, destination), SUBJECT_PEER, destination))
		return false;

	struct node *goal = ends_at_switch ? destination->node : destination->peer->node;
	const struct flood *flood = tree_flood(tree, fabric, FROM_SOURCE, path_end(path), goal);

	if (!flood)
		return false;
	if (flood->loop)
		return follow_to(fabric, tree, flood->loop->node, path) &&
		       path_cross(fabric, path, flood->loop, true) &&
		       path_fail(path, (struct finding){CAUSE_LOOP, .at = flood->loop});

	bool is_reached = tree_entry(tree, FROM_SOURCE, goal);

	if ((is_reached && !follow_to(fabric, tree, goal, path)) ||
	    !check_member(tree_fork(tree, fabric, goal), destination, path))
		return false;
	if (!is_reached)
		find_break(fabric, tree, goal, path);
	return is_reached && (ends_at_switch || path_cross(fabric, path, destination->peer, true));
}

void multicast_walk(struct fabric *fabric, struct tree *tree, struct port *source,
		    struct port *destination, struct path *path)
{
	path_begin(path, source, tree->mlid);
	if (!path_check_end(fabric, path, source))
		return;
	if (!node_is_switch(source->node) && !path_cross(fabric, path, source, true))
		return;
	if (node_is_switch(path_end(path)->node) &&
	    !cross_switches(fabric, tree, destination, path))
		return;
	/* A member hears itself through its adapter, and not through the switch. */
	if (path_check_end(fabric, path, destination) && source == destination)
		path->length = 0;
}
