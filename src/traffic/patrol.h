/*
 * Notices that a fabric is no longer as it was discovered, which counters cannot always tell. It
 * reads PortInfo again: soon for a port under suspicion, and at a slow pace for all the others.
 */
#pragma once

#include "fabric/facts.h"

enum { PATROL_CHECKS_AT_ONCE = 32, PATROL_SMPS_PER_SECOND = 500 };

struct patrol_check {
	struct port *port;
	uint64_t was;
};

struct patrol {
	GPtrArray *ports;
	GHashTable *suspects;
	int64_t lap_us, lap_began_at;
	unsigned next;
	struct patrol_check checks[PATROL_CHECKS_AT_ONCE];
	unsigned check_count;
	bool saw_change;
};

/* Takes the array over. A lap begins every "lap_us", or when the one before has ended. */
void patrol_init(struct patrol *patrol, GPtrArray *ports, int64_t lap_us, int64_t now);
void patrol_clear(struct patrol *patrol);

void patrol_suspect(struct patrol *patrol, struct port *port);

/* Call it before each wait on the fabric's source. Returns whether it awaits a reply. */
bool patrol_advance(struct patrol *patrol, struct fabric *fabric, int64_t now);
