#include "route/trace.h"

#include "fabric/names.h"
#include "route/multicast.h"
#include "route/unicast.h"

/* A destination given by its LID need not be looked for first: the walk will come to it. */
static bool walk_finds_destination(const struct tracer *tracer, const struct trace *trace)
{
	return trace->destination->address->kind == ADDRESS_LID && !tracer->tree &&
	       trace->lid_offset == THE_GIVEN_LID;
}

static bool resolve_ends(struct tracer *tracer, struct fabric *fabric, struct trace *trace)
{
	bool has_source = endpoint_resolve(trace->source, fabric, &tracer->directory);

	if (walk_finds_destination(tracer, trace)) {
		trace->is_refused = endpoint_is_refused(trace->source);
		return has_source;
	}

	bool has_destination = endpoint_resolve(trace->destination, fabric, &tracer->directory);

	trace->is_refused =
		endpoint_is_refused(trace->source) || endpoint_is_refused(trace->destination);
	trace->target = trace->destination->port;
	return has_source && has_destination;
}

static void fail_without_lid(struct fabric *fabric, struct trace *trace)
{
	struct path *path = &trace->path;

	if (!trace->target)
		path->fault = trace->destination->fault;
	else if (path_check_end(fabric, path, path->start) &&
		 path_check_end(fabric, path, trace->target))
		path_fail(path, (struct finding){CAUSE_NO_LID, .at = trace->target});
}

static void walk_unicast(struct tracer *tracer, struct fabric *fabric, struct trace *trace)
{
	struct path *path = &trace->path;
	struct endpoint *destination = trace->destination;
	size_t mark = fabric->misses;

	unicast_walk(fabric, path->start, trace->destination_lid, WALK_CHECK, path);
	if (facts_missed_since(fabric, mark))
		return;
	if (trace_is_ok(trace)) {
		struct port *end = port_addressed(path_end(path));

		/* Two ports have the LID, and the packets go to the other. */
		if (trace->target && trace->target != end)
			path_misdeliver(path);
		else
			trace->target = end;
	}
	/* No table is to blame for having no route to a LID that nobody has. */
	if (!trace_is_ok(trace) && !finding_is_obstacle(&path->fault) && !tracer->force &&
	    endpoint_resolve(destination, fabric, &tracer->directory) &&
	    destination->fault.cause == CAUSE_UNKNOWN_ADDRESS)
		path->fault = destination->fault;
}

static void walk(struct tracer *tracer, struct fabric *fabric, struct trace *trace)
{
	struct path *path = &trace->path;
	const struct endpoint *destination = trace->destination;
	bool is_foreign = destination->address->gid_prefix &&
			  destination->fault.cause == CAUSE_UNKNOWN_ADDRESS;

	trace->destination_lid = is_foreign ? 0 : destination->lid;
	if (trace->lid_offset != THE_GIVEN_LID && trace->target)
		trace->destination_lid = trace->target->info.lid + trace->lid_offset;
	path_begin(path, trace->source->port, 0);
	if (!path->start)
		path->fault = trace->source->fault;
	else if (tracer->tree && trace->target)
		multicast_walk(fabric, tracer->tree, path->start, trace->target, path);
	else if (tracer->tree || !trace->destination_lid)
		fail_without_lid(fabric, trace);
	else
		walk_unicast(tracer, fabric, trace);
}

static void label(struct fabric *fabric, struct trace *trace, struct port *port)
{
	if (port && !need_label(fabric, port))
		trace->lacks_labels = true;
}

void trace_run(struct tracer *tracer, struct fabric *fabric, struct trace *trace)
{
	const struct path *path = &trace->path;
	size_t mark = fabric->misses;

	trace->path.length = 0;
	trace->target = NULL;
	trace->lacks_labels = false;
	if (!resolve_ends(tracer, fabric, trace) || trace->is_refused)
		return;
	walk(tracer, fabric, trace);

	bool has_failed = !trace_is_ok(trace) && !facts_missed_since(fabric, mark);

	if (has_failed)
		finding_need_labels(fabric, &path->fault);
	if (has_failed && tracer->identifies_end &&
	    endpoint_resolve(trace->destination, fabric, &tracer->directory))
		trace->target = trace->destination->port;
	if (!tracer->labels_hops && !has_failed)
		return;
	label(fabric, trace, path->start);
	for (unsigned hop = 0; hop < path->length; hop++)
		label(fabric, trace, path->exits[hop]->peer);
	label(fabric, trace, trace->target);
}
