/* Traces as text. A good route reads exactly as the stock ibtracert prints it. */
#pragma once

#include "report/port_cache.h"
#include "route/batch.h"

struct trace_text {
	const struct fabric *fabric;
	bool is_terse, is_multicast, shows_lid;
	struct port_cache hops, ends; /* hops by the port that they leave */
};

/* Set the members above the caches first. */
void trace_text_init(struct trace_text *style);
void trace_text_clear(struct trace_text *style);

void trace_text_append(struct trace_text *style, const struct trace *trace, uint32_t line,
		       GString *to);
void trace_text_summarise(const struct trace_text *style, const struct batch_totals *totals,
			  GString *to);
