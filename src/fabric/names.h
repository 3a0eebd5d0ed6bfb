/* What a port's node is called: its name in the map, or else its own description. */
#pragma once

#include "fabric/facts.h"

/* The map may key on the node's GUID or the port's. NULL if it has neither. */
const char *port_mapped_name(const struct fabric *fabric, const struct port *port);

enum fact need_name(struct fabric *fabric, struct port *port);

/* Printable UTF-8, or NULL while the name is not known. */
const char *port_name(const struct fabric *fabric, const struct port *port);

/* Asks for what a report shows of a port: its name and its LID. Returns whether both are known. */
bool need_label(struct fabric *fabric, struct port *port);
