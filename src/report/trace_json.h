/* Traces as JSON Lines. */
#pragma once

#include "counters/health.h"
#include "report/port_cache.h"
#include "route/batch.h"

struct trace_json {
	const struct fabric *fabric;
	const struct health *health; /* NULL if it is not wanted */
	unsigned mlid;
	struct port_cache ends, links, link_findings; /* the last two by the port that is left by */
};

/* Set the members above the caches first. */
void trace_json_init(struct trace_json *style);
void trace_json_clear(struct trace_json *style);

void trace_json_append(struct trace_json *style, const struct trace *trace, uint32_t line,
		       GString *to);
void trace_json_summarise(const struct trace_json *style, const struct batch_totals *totals,
			  GString *to);
