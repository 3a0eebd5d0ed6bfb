/* Why a running test broke, and what to check. Each sets the error and returns false. */
#pragma once

#include "probe/side.h"

#define SAME_TEST "give perftest and rdma_lat the same operation and the same -s, -a, -n and -D"

/* What a completion status means here; NULL if there is nothing to add to its name. */
const char *completion_meaning(enum ibv_wc_status status);

bool diagnose_completion(const struct side *side, enum ibv_wc_status status, GError **error);
bool diagnose_departure(const struct side *side, GError **error);
bool diagnose_silence(const struct side *side, unsigned size, GError **error);
bool diagnose_size(unsigned theirs, unsigned ours, GError **error);
