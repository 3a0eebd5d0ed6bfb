/* From a target's address and port list to its LID and its blocks. */
#pragma once

#include "counters/query.h"

/* Sets the target's blocks or its trouble, once no fact is lacking. */
void plan_target(struct query *query, struct fabric *fabric, struct target *target);

/* Finds the target's node, if it can be found. Returns false while facts are lacking. */
bool locate_target(struct query *query, struct fabric *fabric, struct target *target);
