#include "route/path.h"

void path_begin(struct path *path, struct port *start, uint16_t lid)
{
	path->start = start;
	path->length = 0;
	path->fault = (struct finding){0};
	path->lid = lid;
}

struct port *path_end(const struct path *path)
{
	return path->length ? path->exits[path->length - 1]->peer : path->start;
}

bool path_fail(struct path *path, struct finding fault)
{
	path->fault = fault;
	path->fault.lid = path->lid;
	return false;
}

void path_misdeliver(struct path *path)
{
	struct port *end = port_addressed(path_end(path));

	path_fail(path, (struct finding){CAUSE_MISDELIVERED,
					 .at = end->number && path->length ? end->peer : end});
}

bool path_expect(struct path *path, enum fact fact, enum subject subject, struct port *at)
{
	return !fact_is_unobtainable(fact) ||
	       path_fail(path, (struct finding){CAUSE_UNREADABLE, at, .culprit = at->node,
						.subject = subject, .why = fact});
}

bool path_require(struct path *path, enum fact fact, enum subject subject, struct port *at)
{
	return path_expect(path, fact, subject, at) && fact == FACT_KNOWN;
}

static bool is_known_inactive(const struct port *port)
{
	return port->info_fact == FACT_KNOWN && port->info.state < PORT_ACTIVE;
}

static bool fail_inactive(struct path *path, struct port *port)
{
	struct finding fault = {.cause = CAUSE_NOT_ACTIVE, .at = port};

	if (port->info.state == PORT_DOWN)
		fault.cause = CAUSE_LINK_DOWN;
	/* Both directions of a link are one cause. */
	if (port->peer && port->peer->index < port->index)
		fault.culprit = port->peer;
	return path_fail(path, fault);
}

bool path_check_end(struct fabric *fabric, struct path *path, struct port *port)
{
	struct node *node = port->node;

	if (!path_expect(path, need_port_info(fabric, port), SUBJECT_PORT_INFO, port))
		return false;
	if (!is_known_inactive(port))
		return true;
	if (node_is_switch(node)) {
		enum fact fact = need_switch_info(fabric, node);

		/* A base port 0 has no state. */
		if (fact != FACT_KNOWN || !node->forwarding->info.enhanced_port0)
			return path_expect(path, fact, SUBJECT_SWITCH_INFO, port);
	}
	return fail_inactive(path, port);
}

/*
 * The sending port's state decides. A port cannot become Active before its peer is Armed, and an
 * Armed port receives.
 */
bool path_cross(struct fabric *fabric, struct path *path, struct port *exit, bool needs_active)
{
	if (path->length == MAX_HOPS)
		return path_fail(path, (struct finding){CAUSE_TOO_MANY_HOPS, .at = path_end(path)});

	enum fact peer = need_peer(fabric, exit);

	if (needs_active || fact_is_unobtainable(peer)) {
		if (!path_expect(path, need_port_info(fabric, exit), SUBJECT_PORT_INFO, exit))
			return false;
		if (is_known_inactive(exit) && (needs_active || exit->info.state == PORT_DOWN))
			return fail_inactive(path, exit);
	}
	if (fact_is_unobtainable(peer))
		return path_fail(path, (struct finding){CAUSE_NO_PEER, exit, .why = peer});
	if (peer != FACT_KNOWN)
		return false;
	path->exits[path->length++] = exit;
	return true;
}

struct finding link_obstacle(struct fabric *fabric, struct port *exit)
{
	struct path path;

	path_begin(&path, port_addressed(exit), 0);
	path_cross(fabric, &path, exit, true);
	return path.fault;
}

struct finding lid_obstacle(struct fabric *fabric, struct port *port)
{
	struct path path;

	path_begin(&path, port, 0);
	if (path_check_end(fabric, &path, port))
		path_fail(&path, (struct finding){CAUSE_NO_LID, .at = port});
	return path.fault;
}
