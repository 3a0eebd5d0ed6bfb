/* A batch shows the same ports again and again, so each one's text is made once. */
#pragma once

#include "fabric/model.h"

struct port_cache {
	void (*render)(const void *context, const struct port *port, GString *text);
	const void *context;
	GPtrArray *texts; /* by port index; NULL at first */
};

void port_cache_append(struct port_cache *cache, const struct port *port, GString *to);
void port_cache_clear(struct port_cache *cache);
