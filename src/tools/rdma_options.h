/* The options that both probes have. */
#pragma once

#include "common/settings.h"
#include "report/probe_report.h"

struct probe_arguments {
	struct device_wish device; /* -d and -i, which outrank the settings */
	struct settings settings;
	struct placement placement;
	struct probe_report report;
	bool json, csv;
};

#define DEFAULT_PROBE_ARGUMENTS ((struct probe_arguments){.placement = DEFAULT_PLACEMENT})

/* Each fills a struct probe_arguments. */
extern const struct option_spec probe_device_options[];
extern const struct option_spec probe_placement_options[];
extern const struct option_spec probe_output_options[];
extern const struct option_spec probe_general_options[];

/* Into a uint64_t, and into an unsigned. */
bool parse_size_option(const char *argument, void *member, GError **error);
bool parse_count_option(const char *argument, void *member, GError **error);

/* Checks the options against each other, and completes the device and the report. */
bool probe_arguments_settle(struct probe_arguments *arguments, struct output *output,
			    GError **error);
