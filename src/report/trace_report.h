/* All that ibtracert says about a batch: traces, the summary, progress and notes. */
#pragma once

#include "counters/health.h"
#include "report/output.h"
#include "route/batch.h"

struct trace_report_options {
	const char *ports_file; /* NULL for a pair on the command line */
	bool json, terse, only_failed, shows_progress, is_verbose;
	const struct thresholds *thresholds; /* NULL unless the links' health is wanted */
};

/* Runs the batch and reports it. Sets the status unless it fails. */
bool trace_report(struct fabric *fabric, const struct pair_list *list, struct batch_options batch,
		  const struct trace_report_options *options, struct output *output,
		  enum status *status, GError **error);
