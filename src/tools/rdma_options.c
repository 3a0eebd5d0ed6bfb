#include "tools/rdma_options.h"

#include "common/status.h"
#include "probe/quantity.h"

#define ARGUMENT(member) .offset = offsetof(struct probe_arguments, member)

enum { MAX_CPU = 65535, MAX_NODE = 1023 };

const struct option_spec probe_device_options[] = {
	{"ib-dev", 'd', "NAME", "use this device (the first with an Active port)", OPTION_TEXT,
	 ARGUMENT(device.name)},
	{"ib-port", 'i', "NUMBER", "use this port of the device", OPTION_NUMBER,
	 ARGUMENT(device.port), .min = 1, .max = MAX_PORTS},
	{0},
};

const struct option_spec probe_placement_options[] = {
	{"cpu", 0, "NUMBER", "run on this CPU", OPTION_NUMBER, ARGUMENT(placement.cpu),
	 .max = MAX_CPU},
	{"cpu-node", 0, "NODE", "run on this NUMA node (the adapter's)", OPTION_NUMBER,
	 ARGUMENT(placement.cpu_node), .max = MAX_NODE},
	{"mem-node", 0, "NODE", "put the buffer on this NUMA node (the adapter's)", OPTION_NUMBER,
	 ARGUMENT(placement.memory_node), .max = MAX_NODE},
	{0},
};

const struct option_spec probe_output_options[] = {
	{"report-histogram", 'H', NULL, "list every sample, sorted", OPTION_FLAG,
	 ARGUMENT(report.lists_sorted)},
	{"report-unsorted", 'U', NULL, "list every sample, in the order taken", OPTION_FLAG,
	 ARGUMENT(report.lists_unsorted)},
	{"histogram", 0, NULL, "draw a histogram", OPTION_FLAG, ARGUMENT(report.draws_histogram)},
	{"json", 0, NULL, "write JSON Lines", OPTION_FLAG, ARGUMENT(json)},
	{"csv", 0, NULL, "write the figures as CSV", OPTION_FLAG, ARGUMENT(csv)},
	{0},
};

const struct option_spec probe_general_options[] = {
	{"config", 'z', "FILE", "read this file after the default ibdiag.conf",
	 .type = OPTION_CONFIG},
	{"help", 'h', NULL, "show this help", .type = OPTION_HELP},
	{"version", 'V', NULL, "show the version", .type = OPTION_VERSION},
	{0},
};

bool parse_size_option(const char *argument, void *member, GError **error)
{
	uint64_t *bytes = member;

	return (quantity_parse_size(argument, bytes) && *bytes) ||
	       fail(error, STATUS_BAD_INPUT,
		    "takes a size of 1 byte or more, such as 512, 4k or 2GiB, not \"%.80s\"",
		    argument);
}

bool parse_count_option(const char *argument, void *member, GError **error)
{
	uint64_t count;

	if (!quantity_parse_count(argument, &count) || !count || count > MAX_SAMPLES)
		return fail(error, STATUS_BAD_INPUT,
			    "takes a count of up to 10 million, such as 500 or 10k, not \"%.80s\"",
			    argument);
	*(unsigned *)member = count;
	return true;
}

bool probe_arguments_settle(struct probe_arguments *arguments, struct output *output,
			    GError **error)
{
	struct probe_report *report = &arguments->report;

	if (arguments->json && arguments->csv)
		return fail(error, STATUS_BAD_INPUT, "give either --json or --csv, not both");
	if (arguments->csv && (probe_report_lists_samples(report) || report->draws_histogram))
		return fail(error, STATUS_BAD_INPUT,
			    "--csv holds only the figures; for -H, -U or --histogram use --json");
	if (arguments->placement.cpu != UNSET && arguments->placement.cpu_node != UNSET)
		return fail(error, STATUS_BAD_INPUT, "give either --cpu or --cpu-node, not both");
	if (!arguments->device.name)
		arguments->device.name = arguments->settings.ca;
	if (!arguments->device.port)
		arguments->device.port = arguments->settings.port;
	report->output = output;
	report->format = arguments->json ? FORMAT_JSON : arguments->csv ? FORMAT_CSV : FORMAT_TEXT;
	return true;
}
