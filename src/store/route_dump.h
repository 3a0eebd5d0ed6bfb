/* Unicast tables as dump_fts, ibroute, OpenSM and ibdiagnet write them. */
#pragma once

#include "fabric/facts.h"

/* Into a fabric that has its nodes and links. What the files leave in doubt stays unknown. */
bool route_dumps_load(struct fabric *fabric, const GPtrArray *paths, GError **error);
