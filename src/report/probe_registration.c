#include "report/probe_registration.h"

#include <inttypes.h>

#include "probe/quantity.h"

static uint64_t alignment(const struct memory *memory)
{
	return MAX(memory->wish.alignment, memory->page_size);
}

static json_object *settings_record(const struct registration *probe,
				    const struct locality *locality)
{
	const struct registration_options *options = probe->options;
	json_object *record = probe_settings_record(&probe->device, &probe->clock, locality);

	json_put_count(record, "page_bytes", probe->memory.page_size);
	json_put_count(record, "alignment", alignment(&probe->memory));
	json_put_flag(record, "huge_pages", options->huge);
	json_put_flag(record, "on_demand", options->on_demand);
	json_put_flag(record, "cold", options->cold);
	json_put(record, "pattern",
		 options->pattern == UNSET ? NULL : json_object_new_int(options->pattern));
	json_put_count(record, "warmup", options->warmup);
	return record;
}

static void append_settings(GString *text, const struct registration *probe,
			    const struct locality *locality)
{
	const struct registration_options *options = probe->options;

	probe_text_setting(text, "Device", "%s", probe->device.name);
	probe_text_setting(text, "Pages", "%s%s, %s", quantity_size(probe->memory.page_size).text,
			   options->huge ? " (huge)" : "",
			   options->on_demand ? "paged on demand" : "pinned");
	probe_text_setting(
		text, "Buffer", "aligned to %s, %s", quantity_size(alignment(&probe->memory)).text,
		options->cold ? "cold: page faults are timed too" : "faulted in beforehand");
	if (options->pattern != UNSET)
		probe_text_setting(text, "Pattern", "0x%02x", options->pattern);
	probe_text_setting(text, "Samples", "one for each call, after a warm-up of %u",
			   options->warmup);
	probe_text_surroundings(text, &probe->clock, locality);
}

static void append_heading(GString *text)
{
	g_string_append_printf(text,
			       "\n%11s %-10s %8s %10s %10s %10s %10s %10s %10s %10s %9s %9s\n",
			       "#bytes", "call", "#calls", "min[us]", "max[us]", "median[us]",
			       "mean[us]", "stdev[us]", "99%[us]", "99.9%[us]", "GB/s", "ns/page");
}

static void write_settings(struct probe_report *report, const struct registration *probe,
			   uint64_t size)
{
	const struct memory *memory = &probe->memory;
	/* Of a cold buffer, only what was just registered is present. */
	int node = memory_node(memory, probe->options->cold ? size : memory->length);
	struct locality locality = locality_observe(probe->device.numa_node, node);

	if (report->format == FORMAT_JSON)
		probe_report_record(report, settings_record(probe, &locality));
	if (report->format == FORMAT_TEXT) {
		append_settings(report->output->text, probe, &locality);
		if (!probe_report_lists_samples(report))
			append_heading(report->output->text);
	}
}

static void write_figures(struct probe_report *report, const struct probe_result *result,
			  uint64_t pages)
{
	const struct statistics *figures = &result->statistics;
	double gigabytes_per_second = result->bytes / figures->median / 1e3;
	double nanoseconds_per_page = figures->median * 1e3 / pages;

	if (report->format != FORMAT_TEXT) {
		json_object *record = probe_result_record("registration", result);

		json_put_count(record, "pages", pages);
		json_put_real(record, "gb_per_s", gigabytes_per_second);
		json_put_real(record, "ns_per_page", nanoseconds_per_page);
		probe_report_record(report, record);
		return;
	}
	if (probe_report_lists_samples(report))
		append_heading(report->output->text);
	g_string_append_printf(report->output->text,
			       "%11" PRIu64 " %-10s %8" PRIu64
			       " %10.2f %10.2f %10.2f %10.2f %10.2f %10.2f %10.2f %9.3f %9.1f\n",
			       result->bytes, result->operation, figures->count, figures->min,
			       figures->max, figures->median, figures->mean, figures->deviation,
			       figures->p99.value, figures->p99_9.value, gigabytes_per_second,
			       nanoseconds_per_page);
}

static void write_size(struct probe_report *report, const struct registration *probe, uint64_t size)
{
	const struct samples *samples[] = {&probe->registering, &probe->deregistering};
	struct probe_result results[] = {{"register", .bytes = size},
					 {"deregister", .bytes = size}};

	for (unsigned i = 0; i < G_N_ELEMENTS(results); i++) {
		statistics_compute(&results[i].statistics, samples[i],
				   clock_tick_microseconds(&probe->clock));
		probe_report_samples(report, &results[i]);
		write_figures(report, &results[i], divide_up(size, probe->memory.page_size));
	}
	for (unsigned i = 0; i < G_N_ELEMENTS(results); i++)
		probe_report_histogram(report, &results[i]);
	output_flush(report->output);
	/* The last size is the slowest, so it has the fewest samples. */
	if (size == probe->options->size)
		probe_report_note_few_samples(report, &results[0].statistics);
	for (unsigned i = 0; i < G_N_ELEMENTS(results); i++)
		statistics_clear(&results[i].statistics);
}

bool registration_report(struct probe_report *report, struct registration *probe, GError **error)
{
	uint64_t first = registration_next_size(probe, 0);

	for (uint64_t size = first; size; size = registration_next_size(probe, size)) {
		if (!registration_measure(probe, size, error))
			return false;
		if (size == first)
			write_settings(report, probe, size);
		write_size(report, probe, size);
	}
	probe_report_complete(report);
	return true;
}
