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

/* The parts that the table of links shares. */
void trace_text_append_pair(const struct trace_text *style, const struct trace *trace,
			    uint32_t line, GString *to);
void trace_text_append_failure(const struct trace_text *style, const struct trace *trace,
			       uint32_t line, GString *to);
void trace_text_append_cause(const char *sentence, const struct port *at, const struct tally *tally,
			     GString *to);
