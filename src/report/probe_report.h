/* What both probes print: records as JSON or CSV, samples, histograms and locality. */
#pragma once

#include "probe/clock.h"
#include "probe/device.h"
#include "probe/locality.h"
#include "probe/statistics.h"
#include "report/json.h"
#include "report/output.h"

enum probe_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

struct probe_report {
	enum probe_format format;
	bool lists_sorted, lists_unsorted, draws_histogram;
	struct output *output;
	bool has_csv_header;
};

/* The samples of one operation at one size. */
struct probe_result {
	const char *operation;
	uint64_t bytes;
	struct statistics statistics;
};

/* A "settings" record with the fields that the probes share. */
json_object *probe_settings_record(const struct device *device, const struct clock *clock,
				   const struct locality *locality);
json_object *probe_result_record(const char *type, const struct probe_result *result);

/* Null unless the value is finite. */
void json_put_real(json_object *object, const char *key, double value);

/* Writes and releases a flat record: as JSON, or as CSV under a header of its keys. */
void probe_report_record(struct probe_report *report, json_object *record);

/* Each writes only what the options ask for, as text or as JSON. */
void probe_report_samples(struct probe_report *report, const struct probe_result *result);
void probe_report_histogram(struct probe_report *report, const struct probe_result *result);

/* On standard error: the percentiles that there are too few samples for. */
void probe_report_note_few_samples(const struct probe_report *report,
				   const struct statistics *statistics);

/* In JSON, the record that tells a whole test from one that broke off. */
void probe_report_complete(struct probe_report *report);

/* Lines of the settings block. */
void probe_text_setting(GString *text, const char *label, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
void probe_text_surroundings(GString *text, const struct clock *clock,
			     const struct locality *locality);

static inline bool probe_report_lists_samples(const struct probe_report *report)
{
	return report->lists_sorted || report->lists_unsorted;
}
