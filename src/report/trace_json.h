/* Traces as JSON Lines. */
#pragma once

#include "report/port_cache.h"
#include "route/batch.h"

struct trace_json {
	const struct fabric *fabric;
	unsigned mlid;
	struct port_cache ends;
};

/* Set the members above the cache first. */
void trace_json_init(struct trace_json *style);
void trace_json_clear(struct trace_json *style);

void trace_json_append(struct trace_json *style, const struct trace *trace, uint32_t line,
		       GString *to);
void trace_json_summarise(const struct trace_json *style, const struct batch_totals *totals,
			  GString *to);
