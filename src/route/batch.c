#include "route/batch.h"

#include "fabric/solve.h"

struct batch {
	const struct pair_list *list;
	const struct batch_options *options;
	const struct batch_observer *observer;
	struct batch_totals *totals;
	struct tracer tracer;
	struct endpoint *endpoints; /* one for each of the list's addresses */
	unsigned directions;
	struct trace trace;
	bool is_stopped;
};

static const struct pair *pair_of(const struct batch *batch, size_t job)
{
	return &g_array_index(batch->list->pairs, struct pair, job / batch->directions);
}

static void aim(struct batch *batch, size_t job)
{
	const struct pair *pair = pair_of(batch, job);
	bool is_return = job % batch->directions;

	batch->trace.pair = job;
	batch->trace.source = &batch->endpoints[is_return ? pair->destination : pair->source];
	batch->trace.destination = &batch->endpoints[is_return ? pair->source : pair->destination];
	batch->trace.lid_offset = batch->options->all_lids ? 0 : THE_GIVEN_LID;
}

static bool aim_at_next_lid(struct trace *trace)
{
	return trace->lid_offset != THE_GIVEN_LID && !trace->is_refused && trace->source->port &&
	       trace->destination->port && trace->destination->lid &&
	       ++trace->lid_offset < port_lid_count(trace->destination->port);
}

static void run_trace(struct fabric *fabric, void *context, G_GNUC_UNUSED size_t job)
{
	struct batch *batch = context;

	trace_run(&batch->tracer, fabric, &batch->trace);
	if (batch->trace.is_refused) {
		endpoint_label_candidates(batch->trace.source, fabric);
		endpoint_label_candidates(batch->trace.destination, fabric);
	} else if (batch->observer->inspect) {
		batch->observer->inspect(batch->observer->context, fabric, &batch->trace.path);
	}
}

static void fetch_for_pair(struct fabric *fabric, void *context, size_t job)
{
	struct batch *batch = context;

	aim(batch, job);
	do
		run_trace(fabric, batch, job);
	while (aim_at_next_lid(&batch->trace));
}

static void show_progress(const struct fabric *fabric, void *context, size_t finished)
{
	const struct batch *batch = context;

	batch->observer->show_progress(batch->observer->context, fabric, finished,
				       (size_t)batch->list->pairs->len * batch->directions);
}

static void refuse_line(struct batch *batch, uint32_t line)
{
	const struct trace *trace = &batch->trace;

	batch->totals->refused_lines++;
	batch->observer->refusal(
		batch->observer->context,
		endpoint_is_refused(trace->source) ? trace->source : trace->destination, line);
}

/* Returns what the trace says of its pair. */
static enum status count_trace(const struct fabric *fabric, struct batch *batch, size_t job)
{
	const struct trace *trace = &batch->trace;
	const struct finding *fault = &trace->path.fault;

	if (trace_is_ok(trace)) {
		batch->totals->unlabelled += trace->lacks_labels;
		return STATUS_OK;
	}
	causes_add(&batch->totals->causes, fault, job, pair_of(batch, job)->line);
	batch->totals->unanswered += finding_hides_rest(fabric, fault);
	return finding_is_fault(fault) ? STATUS_FAULT : STATUS_UNCHECKED;
}

static bool report_pair(struct fabric *fabric, struct batch *batch, size_t job, size_t *refused_job,
			GError **error)
{
	/* Seldom lacks a fact: only where a link that was given up on was since seen from afar. */
	const struct jobs one_trace = {.count = 1, .run = run_trace, .context = batch};
	uint32_t line = pair_of(batch, job)->line;
	enum status status = STATUS_OK;

	aim(batch, job);
	do {
		if (!fabric_solve(fabric, &one_trace, error))
			return false;
		if (batch->trace.is_refused) {
			if (*refused_job != job / batch->directions)
				refuse_line(batch, line);
			*refused_job = job / batch->directions;
			return true;
		}
		status = status_worst(status, count_trace(fabric, batch, job));
		batch->is_stopped =
			!batch->observer->trace(batch->observer->context, &batch->trace, line);
	} while (aim_at_next_lid(&batch->trace));
	batch->totals->pairs++;
	batch->totals->failed += status != STATUS_OK;
	batch->totals->unchecked += status == STATUS_UNCHECKED;
	return true;
}

static bool fetch_and_report(struct fabric *fabric, struct batch *batch, GError **error)
{
	const struct jobs jobs = {(size_t)batch->list->pairs->len * batch->directions,
				  fetch_for_pair,
				  batch->observer->show_progress ? show_progress : NULL, batch};
	size_t refused_job = SIZE_MAX;

	if (!fabric_solve(fabric, &jobs, error) ||
	    (batch->observer->gather &&
	     !batch->observer->gather(batch->observer->context, fabric, error)))
		return false;
	for (size_t job = 0; job < jobs.count && !batch->is_stopped; job++)
		if (!report_pair(fabric, batch, job, &refused_job, error))
			return false;
	causes_rank(&batch->totals->causes);
	return true;
}

bool batch_run(struct fabric *fabric, const struct pair_list *list,
	       const struct batch_options *options, const struct batch_observer *observer,
	       struct batch_totals *totals, GError **error)
{
	struct batch batch = {
		.list = list,
		.options = options,
		.observer = observer,
		.totals = totals,
		.tracer.tree = options->mlid ? tree_new(options->mlid) : NULL,
		.tracer.force = options->force,
		.tracer.labels_hops = options->labels_hops,
		.tracer.identifies_end = options->identifies_end,
		.endpoints = g_new(struct endpoint, list->addresses->len),
		.directions = options->both ? 2 : 1,
	};

	totals->refused_lines = list->bad_lines;
	for (unsigned i = 0; i < list->addresses->len; i++)
		endpoint_init(&batch.endpoints[i], list->addresses->pdata[i]);

	bool done = fetch_and_report(fabric, &batch, error);

	for (unsigned i = 0; i < list->addresses->len; i++)
		endpoint_clear(&batch.endpoints[i]);
	g_free(batch.endpoints);
	directory_clear(&batch.tracer.directory);
	g_clear_pointer(&batch.tracer.tree, tree_free);
	return done;
}

enum status batch_status(const struct batch_totals *totals)
{
	if (totals->refused_lines)
		return STATUS_BAD_INPUT;
	if (totals->failed > totals->unchecked)
		return STATUS_FAULT;
	return totals->unchecked || totals->unlabelled ? STATUS_UNCHECKED : STATUS_OK;
}
