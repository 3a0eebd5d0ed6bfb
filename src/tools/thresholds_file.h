/* The stock error_thresholds file: "CounterName=count" lines. */
#pragma once

#include "counters/health.h"

/* A NULL path means the default file, which may be absent. A counter that it lacks gets 0. */
bool thresholds_read(const char *path, struct thresholds *thresholds, GError **error);
