/* Tracing a list of pairs: all of them at once to fetch the facts, then in order to report. */
#pragma once

#include "common/pairs.h"
#include "common/status.h"
#include "route/causes.h"
#include "route/trace.h"

struct batch_options {
	unsigned mlid; /* 0 for unicast */
	bool force, both, all_lids;
	bool labels_hops, identifies_end;
};

/* "pairs" are ordered: with both directions, a line has two. */
struct batch_totals {
	size_t pairs;
	size_t failed;	   /* by a fault, or because they could not be checked */
	size_t unchecked;  /* the latter */
	size_t unanswered; /* traces that ended at something silent or unreadable */
	size_t unlabelled; /* good traces with a name or a LID that could not be read */
	size_t refused_lines;
	struct causes causes; /* ranked */
};

struct batch_observer {
	void (*show_progress)(void *context, const struct fabric *fabric, size_t done, size_t all);
	/* Optional: an analysis of each path so far, and a last step before anything is reported.
	 */
	void (*inspect)(void *context, struct fabric *fabric, const struct path *path);
	bool (*gather)(void *context, struct fabric *fabric, GError **error);
	/* These come in the list's order, once the facts are in. False stops the batch. */
	bool (*trace)(void *context, const struct trace *trace, uint32_t line);
	void (*refusal)(void *context, const struct endpoint *endpoint, uint32_t line);
	void *context;
};

/* The totals' causes must be initialised. Fails only if the fabric's source does. */
bool batch_run(struct fabric *fabric, const struct pair_list *list,
	       const struct batch_options *options, const struct batch_observer *observer,
	       struct batch_totals *totals, GError **error);

enum status batch_status(const struct batch_totals *totals);
