/* Following a multicast group's tree from one port to another. */
#pragma once

#include "route/tree.h"

/* A switch counts as reached when the tree passes through it. */
void multicast_walk(struct fabric *fabric, struct tree *tree, struct port *source,
		    struct port *destination, struct path *path);
