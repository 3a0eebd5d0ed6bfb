/*
 * A credit loop: trunks in a circle, each of which holds packets that wait for room in the next.
 * Under load they can all fill, and stop for good.
 */
#pragma once

#include "route/all_pairs.h"

enum loop_certainty {
	LOOP_CERTAIN,	 /* its routes meet on one VL of each trunk */
	LOOP_SPREAD,	 /* they do not, though other routes round the circle might */
	LOOP_VLS_UNKNOWN /* their SLs or the SL-to-VL maps could not be read */
};

/* The turns of a short cycle, in order, or NULL. Without one, no choice of VLs can deadlock. */
GArray *credit_loop_find(const struct fabric *fabric, const GArray *turns);

/* An analysis: it asks the SA for a few SLs, and the cycle's switches for their maps. */
enum loop_certainty credit_loop_confirm(struct fabric *fabric, const GArray *cycle);
