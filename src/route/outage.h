/*
 * Ports that lead nowhere, grouped by what was behind them. A dead switch cannot be seen, but
 * its neighbours' tables still send its LID, and those of its hosts, towards it.
 */
#pragma once

#include "route/roster.h"

struct outage {
	GPtrArray *ports;
	GArray *missing_lids; /* uint16_t: routed there, and no port has them */
	bool has_several_switches;
	bool is_one_cable; /* the two ports route each other's switch */
};

/* Those that the tables route and no port has. */
struct missing_lids {
	GArray *of_hosts, *of_switches;
};

struct outages {
	GPtrArray *all;
	struct missing_lids missing;
};

/* Leaves out the ports that are down and in no table: those are simply unused. */
void outages_find(struct outages *outages, struct fabric *fabric, const struct roster *roster);
void outages_clear(struct outages *outages);
