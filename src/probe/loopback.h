/* Both ends of a latency test in one process. */
#pragma once

#include "probe/latency.h"

/* The options are the client's, and the observer hears from it. */
bool loopback_run(const struct latency_options *options, const struct device_wish *far_end,
		  const struct latency_observer *observer, GError **error);
