#include "report/latency_report.h"

#include "probe/gid.h"
#include "report/latency_text.h"

static const char *round_trip_name(const struct side *side)
{
	return operation_is_echoed(side->plan.operation) ? "half" : "whole";
}

static json_object *address_object(const struct qp_address *address)
{
	json_object *object = json_object_new_object();
	struct gid_text gid = gid_to_text(&address->gid);

	json_put(object, "lid", address->lid ? json_object_new_int(address->lid) : NULL);
	json_put_text(object, "gid", gid_is_zero(&address->gid) ? NULL : gid.text);
	json_put_count(object, "qpn", address->qpn);
	json_put_count(object, "psn", address->psn);
	json_put_count(object, "rkey", address->rkey);
	json_put_count(object, "vaddr", address->buffer);
	return object;
}

static json_object *settings_record(const struct side *side, const struct locality *locality)
{
	json_object *record = probe_settings_record(&side->device, &side->clock, locality);
	const struct qp_path *path = &side->path;

	json_put_count(record, "port", side->device.port);
	json_put_text(record, "role", side->is_server ? "server" : "client");
	json_put_text(record, "peer", side->peer_is_stock ? "perftest" : "ibscope");
	json_put_text(record, "operation", operation_name(side->plan.operation));
	json_put_text(record, "link_type", link_type_name(&side->device));
	json_put_count(record, "mtu", mtu_bytes(path->mtu));
	json_put_count(record, "service_level", path->service_level);
	json_put(record, "gid_index",
		 path->gid_index == UNSET ? NULL : json_object_new_int(path->gid_index));
	json_put_count(record, "max_inline", side->pair.inline_size);
	json_put_flag(record, "rdma_cm", side->id);
	json_put_flag(record, "events", side->options->use_events);
	json_put_count(record, "warmup", side->plan.warmup);
	json_put(record, "local", address_object(&side->local));
	json_put(record, "remote", address_object(&side->remote));
	return record;
}

static void report_connected(void *context, const struct side *side)
{
	struct probe_report *report = context;
	const struct memory *memory = &side->pair.memory;
	struct locality locality =
		locality_observe(side->device.numa_node, memory_node(memory, memory->length));

	if (report->format == FORMAT_JSON)
		probe_report_record(report, settings_record(side, &locality));
	if (report->format == FORMAT_TEXT) {
		latency_text_settings(report->output->text, side, &locality);
		if (side_measures(side))
			latency_text_heading(report->output->text, side);
	}
	output_flush(report->output);
}

static void write_figures(struct probe_report *report, const struct side *side,
			  const struct probe_result *result)
{
	if (report->format == FORMAT_TEXT) {
		if (probe_report_lists_samples(report))
			latency_text_heading(report->output->text, side);
		latency_text_row(report->output->text, side, result);
		return;
	}

	json_object *record = probe_result_record("latency", result);

	json_put_text(record, "round_trip", round_trip_name(side));
	json_put_real(record, "round_trips_per_s",
		      latency_round_trips_per_second(side, &result->statistics));
	probe_report_record(report, record);
}

static void report_measured(void *context, const struct side *side, unsigned size)
{
	struct probe_report *report = context;
	struct probe_result result = {operation_name(side->plan.operation), .bytes = size};

	statistics_compute(&result.statistics, &side->samples,
			   clock_tick_microseconds(&side->clock) * latency_share(side));
	probe_report_samples(report, &result);
	write_figures(report, side, &result);
	probe_report_histogram(report, &result);
	output_flush(report->output);
	/* After the table, so that on a terminal it does not split it. */
	if (size == side->plan.last_size) {
		if (report->format == FORMAT_TEXT)
			latency_text_rule(report->output->text);
		output_flush(report->output);
		probe_report_note_few_samples(report, &result.statistics);
	}
	statistics_clear(&result.statistics);
}

static void report_finished(void *context, const struct side *side)
{
	struct probe_report *report = context;

	if (report->format == FORMAT_TEXT && !side_measures(side))
		latency_text_rule(report->output->text);
	probe_report_complete(report);
	output_flush(report->output);
}

struct latency_observer latency_report_observer(struct probe_report *report)
{
	return (struct latency_observer){report_connected, report_measured, report_finished,
					 report};
}

void latency_report_waiting(struct probe_report *report, const struct latency_options *options)
{
	if (report->format == FORMAT_TEXT)
		latency_text_waiting(report->output->text);
	if (report->format == FORMAT_JSON) {
		json_object *record = json_record("listening");

		json_put_count(record, "port", options->tcp_port);
		probe_report_record(report, record);
	}
	output_flush(report->output);
}
