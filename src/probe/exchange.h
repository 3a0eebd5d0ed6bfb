/* The timed loops. They allocate nothing, and make no system call unless the peer stalls. */
#pragma once

#include "probe/watch.h"

/*
 * Warms up, then replaces the side's samples with those for messages of that size. A sample is a
 * whole round trip: from one arrival or completion to the next, so that no time goes uncounted.
 */
bool exchange_measure(struct watch *watch, unsigned size);
