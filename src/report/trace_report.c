#include "report/trace_report.h"

#include "common/text.h"
#include "common/typed_file.h"
#include "report/health_text.h"
#include "report/resample.h"
#include "report/sentence.h"
#include "report/trace_json.h"
#include "report/trace_text.h"

struct report {
	const struct fabric *fabric;
	const struct trace_report_options *options;
	struct output *output;
	struct trace_text text;
	struct trace_json json;
	struct progress progress;
	struct health health;
	enum status health_status;
	size_t lines_refused_late;
	/* The first destination with several LIDs, of which the text does not show the one used. */
	const struct port *multi_lid_port;
	uint16_t lid_used;
};

static void show_progress(void *context, const struct fabric *fabric, size_t done, size_t all)
{
	struct report *report = context;

	progress_show(&report->progress, "%s: %zu of %zu pair%s done, %u nodes seen",
		      fabric->topology_fact == FACT_ASKED ? "discovering" : "tracing", done, all,
		      plural(all), fabric->nodes->len);
}

static void inspect(void *context, struct fabric *fabric, const struct path *path)
{
	health_inspect(&((struct report *)context)->health, fabric, path);
}

static bool sample_again(void *context, struct fabric *fabric, GError **error)
{
	struct report *report = context;

	return resample(&report->health, fabric, &report->progress, report->options->is_verbose,
			error);
}

static bool show_trace(void *context, const struct trace *trace, uint32_t line)
{
	struct report *report = context;
	bool has_health = report->options->thresholds;
	enum status links = has_health
				    ? health_count(&report->health, &trace->path, trace->pair, line)
				    : STATUS_OK;

	if (has_health && report->fabric->lacks & TOPIC_COUNTERS)
		links = status_worst(links, STATUS_UNCHECKED);

	bool is_healthy = trace_is_ok(trace) && links == STATUS_OK;

	report->health_status = status_worst(report->health_status, links);
	progress_erase(&report->progress);
	if (!report->multi_lid_port && trace->path.start && trace->target &&
	    trace->target->info.lmc) {
		report->multi_lid_port = trace->target;
		report->lid_used = trace->destination_lid;
	}
	if (report->options->only_failed && is_healthy)
		return true;
	if (report->options->json)
		trace_json_append(&report->json, trace, line, report->output->text);
	else if (has_health)
		health_text_append(&report->text, &report->health, trace, is_healthy, line,
				   report->output->text);
	else
		trace_text_append(&report->text, trace, line, report->output->text);
	return output_drain(report->output);
}

static void show_refusal(void *context, const struct endpoint *endpoint, uint32_t line)
{
	struct report *report = context;
	g_autofree char *sentence = refusal_sentence(report->fabric, endpoint);

	progress_erase(&report->progress);
	report->lines_refused_late++;
	if (line)
		complain("%s:%u: %s", typed_file_name(report->options->ports_file), line, sentence);
	else
		complain("%s", sentence);
}

static void add_notes(const struct report *report, const struct batch_options *batch,
		      const struct batch_totals *totals)
{
	const struct port *port = report->multi_lid_port;
	const char *file = report->options->ports_file;

	if (port && !batch->all_lids && !batch->mlid)
		complain("%sLID %u was traced, of the destination's %u-%u; each has its own route, "
			 "and --all-lids traces them all",
			 file ? "one LID of each port was used: first, " : "", report->lid_used,
			 port->info.lid, port->info.lid + port_lid_count(port) - 1);
	if (report->options->thresholds && report->fabric->lacks & TOPIC_COUNTERS)
		complain("the error counters were skipped: this source has none");
	if (totals->unlabelled)
		complain("%zu good route%s passed a node whose name or LID could not be read; "
			 "-e shows which",
			 totals->unlabelled, plural(totals->unlabelled));
	if (file && totals->refused_lines)
		complain("%zu bad line%s of %s went unchecked", totals->refused_lines,
			 plural(totals->refused_lines), typed_file_name(file));
}

static void summarise(struct report *report, const struct pair_list *list,
		      const struct batch_totals *totals)
{
	const char *file = report->options->ports_file;
	GString *to = report->output->text;

	if (report->options->json) {
		trace_json_summarise(&report->json, totals, to);
	} else if (file) {
		g_string_append_printf(to, "%zu lid/guid pairs processed from %s\n",
				       list->pairs->len - report->lines_refused_late, file);
		trace_text_summarise(&report->text, totals, to);
		if (report->options->thresholds)
			health_text_summarise(report->fabric, &report->health, to);
	}
	output_flush(report->output);
}

bool trace_report(struct fabric *fabric, const struct pair_list *list, struct batch_options batch,
		  const struct trace_report_options *options, struct output *output,
		  enum status *status, GError **error)
{
	struct report report = {
		.fabric = fabric,
		.options = options,
		.output = output,
		.text = {fabric, options->terse, batch.mlid != 0, .shows_lid = batch.all_lids},
		.json = {fabric, options->thresholds ? &report.health : NULL, .mlid = batch.mlid},
		.health = {options->thresholds, .has_interval = fabric->interval_us},
	};
	const struct batch_observer observer = {
		.show_progress = show_progress,
		.inspect = options->thresholds ? inspect : NULL,
		.gather = options->thresholds && fabric->interval_us ? sample_again : NULL,
		.trace = show_trace,
		.refusal = show_refusal,
		.context = &report,
	};
	struct batch_totals totals = {0};

	/* The stock tool names both ends of a multicast trace even with -n. */
	batch.labels_hops =
		!options->only_failed && (options->json || !options->terse || batch.mlid);
	batch.identifies_end = options->json;
	trace_text_init(&report.text);
	trace_json_init(&report.json);
	progress_init(&report.progress, options->shows_progress);
	causes_init(&totals.causes);

	bool done = batch_run(fabric, list, &batch, &observer, &totals, error);

	progress_erase(&report.progress);
	if (done) {
		summarise(&report, list, &totals);
		add_notes(&report, &batch, &totals);
		*status = status_worst(batch_status(&totals), report.health_status);
	}
	causes_clear(&totals.causes);
	health_clear(&report.health);
	trace_json_clear(&report.json);
	trace_text_clear(&report.text);
	return done;
}
