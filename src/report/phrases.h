/* Nodes, ports and counts, as parts of a sentence. */
#pragma once

#include "fabric/model.h"

void append_node(const struct fabric *fabric, const struct port *port, GString *to);
void append_port(const struct fabric *fabric, const struct port *port, GString *to);

/* Such as "leaf3, leaf4, leaf5 and 2 more". The ports of one node must be next to each other. */
void append_nodes(const struct fabric *fabric, const GPtrArray *ports, GString *to);
void append_ports(const struct fabric *fabric, const GPtrArray *ports, GString *to);

/* Such as "1 host", "2 hosts" and "2 switches". */
void append_amount(uint64_t count, const char *noun, GString *to);

/* Adds the separator unless the text is empty. */
void append_separator(const char *separator, GString *to);
