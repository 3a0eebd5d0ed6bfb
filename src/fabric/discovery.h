/* Discovery is the model asked for every neighbour: one job for each port, as ports appear. */
#pragma once

#include "fabric/facts.h"

void discover_port(struct fabric *fabric, void *unused, size_t port_index);
void describe_node(struct fabric *fabric, void *unused, size_t node_index);

/* Links that are up, or may be, and whose far side discovery could not see. */
size_t fabric_blind_spots(const struct fabric *fabric);
