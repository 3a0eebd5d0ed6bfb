/* The second sample of the links' counters, and the wait for it. */
#pragma once

#include "counters/health.h"
#include "report/progress.h"

/* Waits out the fabric's interval, unless that passed before the fabric was stored. */
bool resample(struct health *health, struct fabric *fabric, struct progress *progress,
	      bool is_verbose, GError **error);
