/* A trace as a table of its links, and the batch's bad links. */
#pragma once

#include "counters/health.h"
#include "report/trace_text.h"

/* In a batch, a pair with nothing wrong takes one line. */
void health_text_append(const struct trace_text *style, const struct health *health,
			const struct trace *trace, bool is_healthy, uint32_t line, GString *to);
void health_text_summarise(const struct fabric *fabric, const struct health *health, GString *to);
