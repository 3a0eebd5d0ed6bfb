/* Discovery is the model asked for every neighbour: one job for each port, as ports appear. */
#pragma once

#include "fabric/facts.h"

void discover_port(struct fabric *fabric, void *unused, size_t port_index);
void describe_node(struct fabric *fabric, void *unused, size_t node_index);

/* Whether its link may be up, though what lies behind it could not be seen. */
bool port_hides_peer(const struct port *port);

/* After a sweep: lists the fabric's blind spots anew, and marks the ports that share a LID. */
void conclude_discovery(struct fabric *fabric);

/* Whether there are blind spots, but all are nodes that are there and withhold a name or LID. */
bool fabric_hides_only_labels(const struct fabric *fabric);
