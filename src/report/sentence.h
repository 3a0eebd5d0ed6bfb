/* Findings in plain words. Each function returns a new string. */
#pragma once

#include "route/causes.h"
#include "route/endpoint.h"

/* One sentence that names the node, the port and the cause. */
char *finding_sentence(const struct fabric *fabric, const struct finding *finding);
char *group_sentence(const struct fabric *fabric, const struct cause_group *group);

/* "leaf3", and "leaf3 port 4". A node without a name goes by its GUID. */
char *node_phrase(const struct fabric *fabric, const struct port *port);
char *port_phrase(const struct fabric *fabric, const struct port *port);

/* Such as "switch 0x0002c90300080e84, LID 9": what tells it from nodes of the same name. */
char *node_identity(const struct port *port);

/* Such as "lines 3, 17 and more". */
char *examples_phrase(const char *noun, const struct examples *examples);

/* Why an ambiguous or mistyped address was not traced. */
char *refusal_sentence(const struct fabric *fabric, const struct endpoint *endpoint);
