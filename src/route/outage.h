/*
 * Ports that lead nowhere, grouped by what was behind them. A dead switch cannot be seen, but
 * its neighbours' tables still send its LID, and those of its hosts, towards it.
 */
#pragma once

#include "route/roster.h"

struct outage {
	GPtrArray *ports;
	GArray *missing_lids; /* uint16_t: routed there, and no port has them */
	bool is_one_cable;    /* the two ports route each other's switch */
};

struct outages {
	GPtrArray *all;
	GArray *missing_lids;
};

/* Leaves out the ports that are down and in no table: those are simply unused. */
void outages_find(struct outages *outages, struct fabric *fabric, const struct roster *roster);
void outages_clear(struct outages *outages);
