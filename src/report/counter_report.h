/* A whole run of perfquery: read, print, and only then reset. */
#pragma once

#include "report/counter_format.h"
#include "report/output.h"

struct counter_report_options {
	const struct counter_format *format;
	bool prints, resets, is_verbose;
	int64_t interval_us; /* 0 for the counters as they stand */
	unsigned reports;    /* with an interval */
};

/* Sets the status, even if it fails. */
bool counter_report(struct fabric *fabric, const struct target_list *list,
		    const struct query_options *query_options,
		    const struct counter_report_options *options, struct output *output,
		    enum status *status, GError **error);
