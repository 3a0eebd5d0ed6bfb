/* Following the linear forwarding tables. */
#pragma once

#include "route/path.h"

enum walk_purpose {
	WALK_CHECK, /* would a packet arrive? */
	WALK_SEEK,  /* only to find the LID's owner: any link that is up will do */
};

/* Without a fault or a missing fact, the path ends at the port that owns the LID. */
void unicast_walk(struct fabric *fabric, struct port *start, uint16_t lid,
		  enum walk_purpose purpose, struct path *path);

/* The rest of a walk whose path has come to a switch, or to the end. */
void unicast_continue(struct fabric *fabric, enum walk_purpose purpose, struct path *path);

/* The highest LID that a switch forwards. */
unsigned unicast_top(const struct switch_info *info);
