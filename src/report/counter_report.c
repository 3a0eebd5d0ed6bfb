#include "report/counter_report.h"

#include "common/text.h"
#include "counters/reset.h"
#include "report/counter_notes.h"
#include "report/figures.h"
#include "report/sentence.h"

struct report {
	struct fabric *fabric;
	const struct counter_report_options *options;
	struct output *output;
	struct query query;
	struct counter_notes notes;
	enum status status;
};

static void worsen(struct report *report, enum status status)
{
	report->status = status_worst(report->status, status);
}

/* A counter that was asked for by name, and does not exist, went unchecked. */
static void check_named(struct report *report, const struct counter_view *view,
			const enum value_state *states)
{
	unsigned count = counter_layout(block_group(view->block))->count;

	for (unsigned i = 0; report->query.options->selection.has_names && i < count; i++)
		if (states[i] == VALUE_UNSUPPORTED && view_shows(view, i))
			worsen(report, STATUS_UNCHECKED);
}

static void print_block(struct report *report, const struct counter_view *view)
{
	const struct counter_format *format = report->options->format;
	struct counter_values values;
	struct counter_rates rates;

	if (!report->options->interval_us) {
		block_values(view->block, &values);
		format->values(view, &values, report->output->text);
		note_values(&report->notes, view, &values);
		check_named(report, view, values.states);
	} else if (block_rates(view->block, &rates)) {
		format->rates(view, &rates, report->output->text);
		check_named(report, view, rates.states);
	}
	output_drain(report->output);
}

static void print_target(struct report *report, const struct target *target, const char *time)
{
	struct counter_view view = {report->fabric, &report->query.options->selection, target,
				    .time = time};

	/* The stock headings give only a LID, which means little for one name among many. */
	if (report->options->format == &counter_text && target->spec->address->name &&
	    (target->spec->is_pattern || target->spec->line)) {
		g_autofree char *name = node_phrase(report->fabric, target->endpoint.port);
		g_autofree char *identity = node_identity(target->endpoint.port);

		g_string_append_printf(report->output->text, "# Node: %s (%s)\n", name, identity);
	}
	for (unsigned i = 0; i < target->blocks->len; i++) {
		view.block = target->blocks->pdata[i];
		if (!view.block->trouble)
			print_block(report, &view);
	}
}

static void note_first_reading(struct report *report, const struct target *target)
{
	if (report->options->is_verbose && !target->trouble)
		note_capabilities(report->fabric, target,
				  fabric_agent(report->fabric, target->lid)->capabilities);
	note_target(&report->notes, report->fabric, target);
}

static bool read_and_print(struct report *report, unsigned round, GError **error)
{
	const GPtrArray *targets = report->query.targets;
	bool prints = report->options->prints && (round || !report->options->interval_us);

	if (!query_read(&report->query, report->fabric, error))
		return false;

	g_autofree char *time = report->options->format == &counter_text ? NULL : time_stamp();

	for (unsigned i = 0; i < targets->len; i++) {
		const struct target *target = targets->pdata[i];

		if (!round)
			note_first_reading(report, target);
		if (!round || !target->trouble)
			worsen(report, note_troubles(report->fabric, target));
		if (prints && !target->trouble)
			print_target(report, target, time);
	}
	output_flush(report->output);
	return true;
}

static bool has_anything_to_watch(const struct query *query)
{
	for (unsigned i = 0; i < query->targets->len; i++) {
		const struct target *target = query->targets->pdata[i];

		for (unsigned j = 0; !target->trouble && j < target->blocks->len; j++)
			if (!((struct block *)target->blocks->pdata[j])->trouble)
				return true;
	}
	return false;
}

static bool watch(struct report *report, GError **error)
{
	const struct counter_report_options *options = report->options;
	gint64 due = g_get_monotonic_time();

	for (unsigned round = 1; round <= options->reports; round++) {
		if (report->output->error || !has_anything_to_watch(&report->query))
			break;
		/* After a slow round the beat starts anew, in place of a burst to catch up. */
		due = MAX(due + options->interval_us,
			  g_get_monotonic_time() + options->interval_us / 2);
		g_usleep(due - g_get_monotonic_time());
		if (!read_and_print(report, round, error))
			return false;
	}
	return true;
}

static bool reset(struct report *report, const struct target_list *list, GError **error)
{
	worsen(report, note_empty_resets(report->fabric, &report->query));
	if (list->bad_lines || report->output->error || !reset_is_sound(&report->query)) {
		complain("nothing was cleared");
		worsen(report, STATUS_UNCHECKED);
		return true;
	}

	bool done = query_reset(&report->query, report->fabric, error);

	worsen(report, note_resets(report->fabric, &report->query, report->options->is_verbose));
	return done;
}

static bool run(struct report *report, const struct target_list *list, GError **error)
{
	const struct counter_report_options *options = report->options;
	unsigned blind_spots = report->query.has_patterns ? report->fabric->blind_spots->len : 0;

	if (blind_spots) {
		complain("%u silent port%s may hide more nodes that match; -e shows which",
			 blind_spots, plural(blind_spots));
		worsen(report, STATUS_UNCHECKED);
	}
	if (options->prints && options->format->begin)
		options->format->begin(&report->query.options->selection, options->interval_us,
				       report->output->text);
	if (!read_and_print(report, 0, error))
		return false;
	if (options->interval_us)
		return watch(report, error);
	return !options->resets || reset(report, list, error);
}

bool counter_report(struct fabric *fabric, const struct target_list *list,
		    const struct query_options *query_options,
		    const struct counter_report_options *options, struct output *output,
		    enum status *status, GError **error)
{
	struct report report = {fabric, options, output,
				.status = list->bad_lines ? STATUS_BAD_INPUT : STATUS_OK};
	bool done = query_init(&report.query, fabric, list, query_options, error) &&
		    run(&report, list, error);

	query_clear(&report.query);
	*status = report.status;
	return done;
}
