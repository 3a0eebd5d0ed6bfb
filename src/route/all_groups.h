/* Every multicast group of a fabric. A member is a host that its switch forwards the group to. */
#pragma once

#include "route/causes.h"
#include "route/roster.h"

/* How many blocks of its table a switch uses, or else "guess" if it does not say. */
unsigned multicast_blocks(const struct node *node, unsigned guess);

/* An analysis. Sets a bit for each group of the block that the switch forwards anywhere. */
enum fact need_groups_in_block(struct fabric *fabric, struct node *node, unsigned block,
			       uint32_t *groups);

/* Needs those blocks to have been asked for. Adds to the causes, and returns the group count. */
unsigned all_groups_check(struct fabric *fabric, const struct roster *roster, unsigned guess,
			  struct causes *causes);
