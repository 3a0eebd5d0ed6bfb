/* A discovered fabric's ports by role, in the order of their GUIDs, and the owner of each LID. */
#pragma once

#include "fabric/facts.h"

struct roster {
	GPtrArray *ports;	/* all that have been seen */
	GPtrArray *hosts;	/* of adapters and routers */
	GPtrArray *switches;	/* port 0 of each */
	GPtrArray *aggregators; /* of SHARP aggregation nodes */
	GPtrArray *links;	/* one end of each */
	struct port **owners;	/* by LID; the first, if several claim it */
};

void roster_init(struct roster *roster, const struct fabric *fabric);
void roster_clear(struct roster *roster);

static inline bool port_is_host(const struct port *port)
{
	return !node_is_switch(port->node) && !node_is_aggregator(port->node);
}

/* How many LIDs of the unicast range an addressable port is known to have. */
unsigned port_known_lid_count(const struct port *port);

/* A link is named by its switch's end, or else the lower GUID's, whichever way it is crossed. */
bool port_leads_link(const struct port *port);
