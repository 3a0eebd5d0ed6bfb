/* Every metric, and how one port, one node or the fabric is written in it. */
#pragma once

#include "report/traffic_words.h"

enum scope { SCOPE_PORT, SCOPE_NODE, SCOPE_FABRIC };

struct family;

/* One port, one node or the fabric, as a family writes it. */
struct item {
	const struct family *family;
	const struct frame *frame;
	const char *labels;
	const struct figures *figures;
	const struct census_port *port;
	const struct port_sample *sample;
	GString *to;
};

struct family {
	const char *name, *help;
	enum scope scope;
	void (*write)(const struct item *item);
	unsigned which; /* a slot or a figure */
};

/* It ends with an empty one. The sample's age comes first. */
extern const struct family metric_families[];
