/*
 * Every route of a fabric. The routes to one LID form a tree, so each switch is asked once for
 * each LID, however many pairs pass through it.
 */
#pragma once

#include "route/causes.h"
#include "route/outage.h"

/* What leaves by one port, on the routes between hosts that arrive. */
struct load {
	uint64_t pairs; /* by the destinations' base LIDs */
	uint32_t lids;
};

/* Some route leaves by one trunk and then by the next. Ports go by their index. */
struct turn {
	uint32_t first, second;
	uint32_t source; /* with the LID, one such route */
	uint16_t lid;
};

struct all_pairs {
	/* Ordered pairs of host ports. One fails if the route to any LID of its range does. */
	uint64_t pairs, failed, unchecked;
	uint64_t switch_routes, failed_switch_routes; /* from hosts; aggregation nodes count too */
	uint64_t by_hops[MAX_HOPS + 1];
	struct load *loads; /* by port index */
	GArray *turns;
};

/*
 * Needs every table to have been asked for, and adds what breaks routes to the causes. Routes to
 * the missing LIDs, which no port has, count as pairs of the link that they end at.
 */
void all_pairs_check(struct all_pairs *result, struct fabric *fabric, const struct roster *roster,
		     const struct missing_lids *missing, struct causes *causes);
void all_pairs_clear(struct all_pairs *result);
