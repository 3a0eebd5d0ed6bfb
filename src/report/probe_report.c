#include "report/probe_report.h"

#include <inttypes.h>
#include <math.h>

#include "common/status.h"
#include "probe/quantity.h"

enum { BAR_WIDTH = 50 };

void json_put_real(json_object *object, const char *key, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(text, sizeof(text), "%.4f", value);
	json_put(object, key, isfinite(value) ? json_object_new_double_s(value, text) : NULL);
}

static void put_node(json_object *record, const char *key, int node)
{
	json_put(record, key, node >= 0 ? json_object_new_int(node) : NULL);
}

json_object *probe_settings_record(const struct device *device, const struct clock *clock,
				   const struct locality *locality)
{
	json_object *record = json_record("settings");
	enum nearness nearness = locality_nearness(locality);

	json_put_text(record, "device", device->name);
	json_put_text(record, "clock", clock_name(clock));
	json_put_count(record, "cpu", locality->cpu);
	put_node(record, "adapter_node", locality->adapter_node);
	put_node(record, "cpu_node", locality->cpu_node);
	put_node(record, "buffer_node", locality->buffer_node);
	json_put(record, "numa_local",
		 nearness ? json_object_new_boolean(nearness == NEARNESS_LOCAL) : NULL);
	return record;
}

static json_object *record_about(const char *type, const struct probe_result *result)
{
	json_object *record = json_record(type);

	json_put_text(record, "operation", result->operation);
	json_put_count(record, "bytes", result->bytes);
	return record;
}

static double if_known(const struct statistics *statistics, const struct percentile *percentile)
{
	return statistics->count >= percentile->samples_needed ? percentile->value : NAN;
}

json_object *probe_result_record(const char *type, const struct probe_result *result)
{
	const struct statistics *statistics = &result->statistics;
	json_object *record = record_about(type, result);

	json_put_count(record, "samples", statistics->count);
	json_put_real(record, "min_us", statistics->min);
	json_put_real(record, "max_us", statistics->max);
	json_put_real(record, "median_us", statistics->median);
	json_put_real(record, "mean_us", statistics->mean);
	json_put_real(record, "stdev_us", statistics->deviation);
	json_put_real(record, "p99_us", if_known(statistics, &statistics->p99));
	json_put_real(record, "p99_9_us", if_known(statistics, &statistics->p99_9));
	return record;
}

/* Every field is a number or a word of ours, so none needs quoting. */
static void append_csv_row(GString *text, json_object *record, bool of_keys)
{
	struct json_object_iterator end = json_object_iter_end(record);

	for (struct json_object_iterator field = json_object_iter_begin(record);
	     !json_object_iter_equal(&field, &end); json_object_iter_next(&field)) {
		const char *key = json_object_iter_peek_name(&field);
		const char *value = json_object_get_string(json_object_iter_peek_value(&field));

		if (strcmp(key, "type") != 0)
			g_string_append_printf(text, "%s,", of_keys ? key : value ? value : "");
	}
	text->str[text->len - 1] = '\n';
}

void probe_report_record(struct probe_report *report, json_object *record)
{
	GString *text = report->output->text;

	if (report->format == FORMAT_JSON) {
		json_append_record(record, text);
		return;
	}
	if (!report->has_csv_header)
		append_csv_row(text, record, true);
	report->has_csv_header = true;
	append_csv_row(text, record, false);
	json_object_put(record);
}

static bool list_sample(struct probe_report *report, const struct probe_result *result,
			uint64_t number, double value)
{
	if (report->format == FORMAT_TEXT) {
		g_string_append_printf(report->output->text, "%" PRIu64 ", %.4f\n", number, value);
	} else {
		json_object *record = record_about("sample", result);

		json_put_real(record, "us", value);
		probe_report_record(report, record);
	}
	return output_drain(report->output);
}

static void list_in_order_taken(struct probe_report *report, const struct probe_result *result)
{
	const struct samples *samples = result->statistics.samples;

	for (const uint64_t *ticks = samples->log; ticks < samples->log_next; ticks++)
		if (!list_sample(report, result, ticks - samples->log + 1,
				 *ticks * result->statistics.tick))
			return;
}

static void list_ascending(struct probe_report *report, const struct probe_result *result)
{
	const GArray *tallies = result->statistics.tallies;
	uint64_t number = 0;

	for (unsigned i = 0; i < tallies->len; i++) {
		const struct tally *tally = &g_array_index(tallies, struct tally, i);

		for (uint64_t copy = 0; copy < tally->count; copy++)
			if (!list_sample(report, result, ++number, tally->value))
				return;
	}
}

void probe_report_samples(struct probe_report *report, const struct probe_result *result)
{
	bool has_order = !result->statistics.samples->counted_below;

	if (!probe_report_lists_samples(report))
		return;
	if (report->lists_unsorted && !has_order)
		complain("the client chose -D, which does not keep the order; the samples are "
			 "sorted");
	if (report->format == FORMAT_TEXT)
		g_string_append(report->output->text, "#, usec\n");
	if (report->lists_unsorted && has_order)
		list_in_order_taken(report, result);
	else
		list_ascending(report, result);
}

static void draw_bins(GString *text, const struct probe_result *result, const struct bin *bins,
		      unsigned count)
{
	uint64_t tallest = 1;

	for (unsigned i = 0; i < count; i++)
		tallest = MAX(tallest, bins[i].count);
	g_string_append_printf(text, "\n %s, %s\n %12s %12s %10s\n", result->operation,
			       quantity_size(result->bytes).text, "from[usec]", "to[usec]",
			       "samples");
	for (unsigned i = 0; i < count; i++) {
		/* Rounded up, so that a lone outlier shows. */
		g_autofree char *bar =
			g_strnfill(divide_up(bins[i].count * BAR_WIDTH, tallest), '#');

		g_string_append_printf(text, " %12.3f %12.3f %10" PRIu64 " |%s\n", bins[i].from,
				       bins[i].to, bins[i].count, bar);
	}
	g_string_append_c(text, '\n');
}

void probe_report_histogram(struct probe_report *report, const struct probe_result *result)
{
	struct bin bins[MAX_BINS];

	if (!report->draws_histogram)
		return;

	unsigned count = statistics_histogram(&result->statistics, bins);

	if (report->format == FORMAT_TEXT) {
		draw_bins(report->output->text, result, bins, count);
		return;
	}
	for (unsigned i = 0; i < count; i++) {
		json_object *record = record_about("bin", result);

		json_put_real(record, "from_us", bins[i].from);
		json_put_real(record, "to_us", bins[i].to);
		json_put_count(record, "samples", bins[i].count);
		probe_report_record(report, record);
	}
}

void probe_report_note_few_samples(const struct probe_report *report,
				   const struct statistics *statistics)
{
	uint64_t count = statistics->count;

	if (count >= statistics->p99_9.samples_needed)
		return;
	complain("too few samples (%" PRIu64 ") for %s: %s", count,
		 count < statistics->p99.samples_needed
			 ? "the 99% and 99.9% percentiles, which need 100 and 1000"
			 : "the 99.9% percentile, which needs 1000",
		 report->format == FORMAT_TEXT ? "the worst sample is shown" : "no value is given");
}

void probe_report_complete(struct probe_report *report)
{
	if (report->format != FORMAT_JSON)
		return;

	json_object *record = json_record("summary");

	json_put_flag(record, "complete", true);
	probe_report_record(report, record);
}

void probe_text_setting(GString *text, const char *label, const char *format, ...)
{
	va_list args;

	g_string_append_printf(text, " %-16s: ", label);
	va_start(args, format);
	g_string_append_vprintf(text, format, args);
	va_end(args);
	g_string_append_c(text, '\n');
}

static char *describe_node(int node)
{
	if (node < 0)
		return g_strdup(node == NODE_SEVERAL ? "several" : "unknown");
	return g_strdup_printf("%d", node);
}

void probe_text_surroundings(GString *text, const struct clock *clock,
			     const struct locality *locality)
{
	static const char *const verdicts[] = {
		[NEARNESS_UNKNOWN] = "",
		[NEARNESS_LOCAL] = ": local",
		[NEARNESS_REMOTE] = ": NOT local",
	};
	g_autofree char *adapter = describe_node(locality->adapter_node);
	g_autofree char *buffer = describe_node(locality->buffer_node);

	probe_text_setting(text, "CPU", "%d", locality->cpu);
	probe_text_setting(text, "NUMA nodes", "adapter %s, CPU %d, buffer %s%s", adapter,
			   locality->cpu_node, buffer, verdicts[locality_nearness(locality)]);
	probe_text_setting(text, "Clock", "%s, %.1f MHz", clock_name(clock),
			   clock->ticks_per_second / 1e6);
}
