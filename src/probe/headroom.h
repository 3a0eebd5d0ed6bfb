/* How much memory can be taken without waking the OOM killer. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { ANY_NODE = -1 };

/* The least left under the limit of this process's cgroup, or any above it. The root is "/". */
uint64_t headroom_in_cgroup(const char *root);

/* Checks the host, the cgroup, and that node or else those that the process is bound to. */
bool headroom_check(uint64_t bytes, int node, const char *purpose, GError **error);
