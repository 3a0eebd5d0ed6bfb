#include "route/unicast.h"

static unsigned path_cycle_start(const struct path *path)
{
	const struct node *node = path_end(path)->node;
	unsigned hop = 0;

	while (hop < path->length && path->exits[hop]->node != node)
		hop++;
	return hop;
}

static bool check_no_loop(struct path *path)
{
	unsigned start = path_cycle_start(path);

	if (start == path->length)
		return true;

	/* Packets enter a cycle at different places, and are all lost to the same one. */
	struct port *culprit = path->exits[start];

	for (unsigned hop = start; hop < path->length; hop++)
		if (path->exits[hop]->index < culprit->index)
			culprit = path->exits[hop];
	return path_fail(path, (struct finding){CAUSE_LOOP, path->exits[path->length - 1], culprit,
						.value = path->length - start});
}

static bool drop(struct path *path, enum cause cause, unsigned value)
{
	struct port *entry = path_end(path);

	return path_fail(path, (struct finding){cause, entry, entry->node, .value = value});
}

unsigned unicast_top(const struct switch_info *info)
{
	return MIN(MIN(info->unicast_top, MAX(info->unicast_capacity, 1) - 1), MAX_UNICAST_LID);
}

static bool check_top(struct fabric *fabric, struct path *path)
{
	struct port *entry = path_end(path);
	const struct switch_info *info = &entry->node->forwarding->info;
	enum fact fact = need_switch_info(fabric, entry->node);

	if (fact != FACT_KNOWN)
		return path_expect(path, fact, SUBJECT_SWITCH_INFO, entry);

	unsigned top = unicast_top(info);

	return path->lid <= top || drop(path, CAUSE_ABOVE_TOP, top);
}

/* Where the switch at the path's end sends the LID; NULL if the walk stops. */
static struct port *look_up(struct fabric *fabric, struct path *path, enum walk_purpose purpose)
{
	struct port *entry = path_end(path);
	struct node *node = entry->node;
	uint8_t number = LFT_NO_ROUTE;
	/* The table is asked for first, since the next hop waits for nothing else. */
	enum fact fact = need_lft_entry(fabric, node, path->lid, &number);

	if ((purpose == WALK_CHECK || fact == FACT_REFUSED) && !check_top(fabric, path))
		return NULL;
	if (!path_require(path, fact, SUBJECT_LFT, entry))
		return NULL;
	if (number <= node->port_count)
		return &node->ports[number];
	drop(path, number == LFT_NO_ROUTE ? CAUSE_ENTRY_UNSET : CAUSE_ENTRY_INVALID, number);
	return NULL;
}

static void deliver(struct fabric *fabric, struct path *path, enum walk_purpose purpose)
{
	struct port *port = port_addressed(path_end(path));

	if (!path_require(path, need_port_info(fabric, port), SUBJECT_PORT_INFO, port))
		return;

	bool owns = port_owns_lid(port, path->lid);

	/* A port that has lost its LID along with its link is not the table's fault. */
	if ((purpose == WALK_CHECK || !owns) && !path_check_end(fabric, path, port))
		return;
	if (!owns)
		path_misdeliver(path);
}

/* Returns whether the walk goes on; a packet for the adapter's own LID never leaves it. */
static bool leave_adapter(struct fabric *fabric, struct path *path, enum walk_purpose purpose)
{
	struct port *port = path->start;
	enum fact fact = need_port_info(fabric, port);

	if (fact == FACT_KNOWN && port_owns_lid(port, path->lid)) {
		deliver(fabric, path, purpose);
		return false;
	}
	return path_expect(path, fact, SUBJECT_PORT_INFO, port) &&
	       path_cross(fabric, path, port, purpose == WALK_CHECK);
}

void unicast_walk(struct fabric *fabric, struct port *start, uint16_t lid,
		  enum walk_purpose purpose, struct path *path)
{
	path_begin(path, start, lid);
	if (!node_is_switch(start->node) && !leave_adapter(fabric, path, purpose))
		return;
	if (node_is_switch(start->node) && purpose == WALK_CHECK &&
	    !path_check_end(fabric, path, start))
		return;
	unicast_continue(fabric, purpose, path);
}

void unicast_continue(struct fabric *fabric, enum walk_purpose purpose, struct path *path)
{
	while (node_is_switch(path_end(path)->node)) {
		struct port *exit = check_no_loop(path) ? look_up(fabric, path, purpose) : NULL;

		if (exit && !exit->number)
			break;
		if (!exit || !path_cross(fabric, path, exit, purpose == WALK_CHECK))
			return;
	}
	deliver(fabric, path, purpose);
}
