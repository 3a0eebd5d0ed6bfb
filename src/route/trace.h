/* One trace: two addresses resolved, the walk between them, and the names to show it with. */
#pragma once

#include "route/endpoint.h"
#include "route/tree.h"

struct tracer {
	struct directory directory;
	struct tree *tree;   /* NULL for unicast */
	bool force;	     /* report what the tables do even with a LID that no port has */
	bool labels_hops;    /* the report shows every hop's name and LID */
	bool identifies_end; /* it shows the destination of a trace that did not get there */
};

struct trace {
	size_t pair; /* its place among the ordered pairs of a batch */
	struct endpoint *source, *destination;
	unsigned lid_offset; /* into the destination's LMC range, or THE_GIVEN_LID */
	/* The results. */
	struct path path;	  /* it has no start if the source was not found */
	struct port *target;	  /* the destination's port, where known */
	uint16_t destination_lid; /* 0 if unknown */
	bool is_refused;	  /* an address is ambiguous or mistyped; nothing else is set */
	bool lacks_labels;	  /* a name or a LID could not be read */
};

#define THE_GIVEN_LID UINT_MAX

/* The results hold only if no fact was lacking. */
void trace_run(struct tracer *tracer, struct fabric *fabric, struct trace *trace);

static inline bool trace_is_ok(const struct trace *trace)
{
	return !trace->path.fault.cause;
}
