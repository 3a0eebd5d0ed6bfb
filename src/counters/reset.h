/* Clearing the counters that a query has just read: the only Sets that ibscope sends. */
#pragma once

#include "counters/query.h"

/* Whether the selection has any counter of the block's device. */
bool block_has_resettable(const struct query *query, const struct block *block);

/*
 * False if the reading showed that the request is not what the user can have meant: an address
 * or a port is wrong, or a selection is empty. A node that is merely silent is no such sign.
 */
bool reset_is_sound(const struct query *query);

/* Clears every block that was read without trouble. Each part's "reset" has the outcome. */
bool query_reset(struct query *query, struct fabric *fabric, GError **error);
