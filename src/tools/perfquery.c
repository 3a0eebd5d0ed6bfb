/* perfquery: read, sum and reset port counters. */
#include "common/text.h"
#include "report/counter_report.h"
#include "tools/command.h"
#include "tools/session.h"

struct arguments {
	struct settings settings;
	struct query_options query;
	struct counter_report_options report;
	const char *targets_file, *interval;
	bool read_and_reset, reset_only, json, csv;
};

#define ARGUMENT(member) .offset = offsetof(struct arguments, member)
#define ATTRIBUTE(name, letter, help, group)                                                       \
	{                                                                                          \
		name, letter, NULL, help, OPTION_FLAG, ARGUMENT(query.selection.groups[group])     \
	}

static const struct option_spec query_options[] = {
	{"all_ports", 'a', NULL, "sum the ports: all, unless some are given", OPTION_FLAG,
	 ARGUMENT(query.sums)},
	{"loop_ports", 'l', NULL, "with -a, show each port in place of the sum", OPTION_FLAG,
	 ARGUMENT(query.loops)},
	{"reset_after_read", 'r', NULL, "reset the counters once they are printed", OPTION_FLAG,
	 ARGUMENT(read_and_reset)},
	{"Reset_only", 'R', NULL, "reset the counters, and print nothing", OPTION_FLAG,
	 ARGUMENT(reset_only)},
	{"targets-file", 0, "FILE", "read each node in this file; - is standard input", OPTION_TEXT,
	 ARGUMENT(targets_file)},
	{"interval", 'i', "SECONDS", "sample twice, and show rates", OPTION_TEXT,
	 ARGUMENT(interval)},
	{"count", 0, "N", "show the rates of N intervals (1)", OPTION_NUMBER,
	 ARGUMENT(report.reports), .min = 1, .max = INT_MAX},
	{"json", 0, NULL, "write JSON Lines", OPTION_FLAG, ARGUMENT(json)},
	{"csv", 0, NULL, "write CSV", OPTION_FLAG, ARGUMENT(csv)},
	{0},
};

static const struct option_spec attribute_options[] = {
	ATTRIBUTE("extended", 'x', "64-bit counters", GROUP_EXTENDED),
	ATTRIBUTE("xmtsl", 'X', "data sent, by SL", GROUP_XMIT_SL),
	ATTRIBUTE("rcvsl", 'S', "data received, by SL", GROUP_RCV_SL),
	ATTRIBUTE("xmtdisc", 'D', "transmit discards, by cause", GROUP_XMIT_DISCARDS),
	ATTRIBUTE("rcverr", 'E', "receive errors, by cause", GROUP_RCV_ERRORS),
	ATTRIBUTE("extended_speeds", 'T', "lane errors and FEC, for FDR and faster", GROUP_SPEEDS),
	ATTRIBUTE("oprcvcounters", 0, "packets and data received, for one opcode", GROUP_OP_RCV),
	ATTRIBUTE("flowctlcounters", 0, "flow control packets", GROUP_FLOW_CONTROL),
	ATTRIBUTE("vloppackets", 0, "packets received for one opcode, by VL", GROUP_VL_OP_PACKETS),
	ATTRIBUTE("vlopdata", 0, "data received for one opcode, by VL", GROUP_VL_OP_DATA),
	ATTRIBUTE("vlxmitflowctlerrors", 0, "flow control update errors, by VL",
		  GROUP_VL_FLOW_ERRORS),
	ATTRIBUTE("vlxmitcounters", 0, "ticks spent waiting to send, by VL", GROUP_VL_XMIT_WAIT),
	ATTRIBUTE("swportvlcong", 0, "packets discarded for congestion, by VL",
		  GROUP_VL_CONGESTION),
	ATTRIBUTE("rcvcc", 0, "packets received with FECN or BECN", GROUP_RCV_CONGESTION),
	ATTRIBUTE("slrcvfecn", 0, "packets received with FECN, by SL", GROUP_SL_FECN),
	ATTRIBUTE("slrcvbecn", 0, "packets received with BECN, by SL", GROUP_SL_BECN),
	ATTRIBUTE("xmitcc", 0, "time spent congested", GROUP_XMIT_CONGESTION),
	ATTRIBUTE("vlxmittimecc", 0, "time spent congested, by VL", GROUP_VL_TIME_CONGESTED),
	ATTRIBUTE("smplctl", 'c', "the settings for sampling", GROUP_SAMPLES_CONTROL),
	{0},
};

static bool settle_options(struct arguments *arguments, const char *mask, GError **error)
{
	struct counter_report_options *report = &arguments->report;
	struct query_options *query = &arguments->query;

	report->resets = arguments->read_and_reset || arguments->reset_only;
	report->prints = !arguments->reset_only;
	report->is_verbose = arguments->settings.verbosity;
	report->format = arguments->json  ? &counter_json
			 : arguments->csv ? &counter_csv
					  : &counter_text;
	if (arguments->json && arguments->csv)
		return fail(error, STATUS_BAD_INPUT, "choose one of --json and --csv");
	if (!interval_parse(arguments->interval, &report->interval_us, error) ||
	    !selection_complete(&query->selection, mask,
				report->interval_us ? GROUP_EXTENDED : GROUP_BASIC, report->resets,
				error))
		return false;
	if (report->interval_us &&
	    (report->resets || query->selection.groups[GROUP_SAMPLES_CONTROL]))
		return fail(error, STATUS_BAD_INPUT, "--interval does not go with -r, -R or -c");
	if (report->reports && !report->interval_us)
		return fail(error, STATUS_BAD_INPUT, "--count needs --interval");
	if (query->selection.mask && !report->resets)
		complain("ignoring the mask, which is for -r and -R; to show only some counters, "
			 "name them");
	report->reports = MAX(report->reports, 1);
	query->takes_widest = report->interval_us;
	/* A reset is checked against the node itself, since some adapters accept any port number.
	 */
	query->identifies = report->resets || report->format != &counter_text;
	query->wants_peers = arguments->json && report->interval_us;
	return true;
}

static bool read_request(struct arguments *arguments, char **operands, struct target_list *list,
			 GError **error)
{
	const char *address = arguments->targets_file || !*operands ? NULL : *operands++;
	bool seems_mask = *operands && !operands[1] &&
			  (text_has_hex_prefix(*operands) || g_ascii_isalpha(**operands));
	/* The lines of a file may have their own ports, so there a mask can come alone. */
	const char *ports = *operands && (address || !seems_mask) ? *operands++ : NULL;
	const char *mask = *operands ? *operands++ : NULL;

	if (*operands)
		return fail(
			error, STATUS_BAD_INPUT,
			"\"%.80s\" is one operand too many; put commas between ports, and between "
			"counters",
			*operands);
	if ((ports && !port_list_parse(ports, &list->usual_ports, error)) ||
	    !settle_options(arguments, mask, error))
		return false;
	if (ports && seems_mask && arguments->report.resets)
		return fail(error, STATUS_BAD_INPUT,
			    "%.80s looks like a mask, but stands where the ports do; give both, "
			    "as in \"3 0xfff\", with 255 for all ports",
			    ports);
	if (!arguments->targets_file)
		return !address || target_list_add(list, address, "", 0, error);
	return target_list_read(list, arguments->targets_file, error) &&
	       (!ports || mask || list->uses_usual_ports ||
		fail(error, STATUS_BAD_INPUT,
		     "every target has its own ports, so \"%.80s\" would go unused; write a mask "
		     "with 0x",
		     ports));
}

static bool add_local_port(const struct local_port *port, struct target_list *list, GError **error)
{
	g_autofree char *lid = g_strdup_printf("%u", port->lid);
	g_autofree char *number = g_strdup_printf("%u", port->number);

	list->expected = ADDRESS_LID;
	if (!port->lid || port->lid > MAX_UNICAST_LID)
		return fail(error, STATUS_UNCHECKED, "%s port %u has no LID to be asked by",
			    port->device, port->number);
	return target_list_add(list, lid, number, 0, error);
}

static bool query(void *context, char **operands, struct output *output, enum status *status,
		  GError **error)
{
	struct arguments *arguments = context;
	struct session session = {0};
	struct target_list list;

	target_list_init(&list, arguments->settings.expected);

	bool done = read_request(arguments, operands, &list, error) &&
		    session_open(&session, &arguments->settings, ALL_LANES, error) &&
		    (list.specs->len || add_local_port(&session.local.gsi, &list, error)) &&
		    counter_report(session.fabric, &list, &arguments->query, &arguments->report,
				   output, status, error);

	session_close(&session);
	target_list_clear(&list);
	return done;
}

int main(int argc, char **argv)
{
	struct arguments arguments = {.settings = DEFAULT_SETTINGS};
	const struct option_group groups[] = {
		{"Reading", query_options, &arguments},
		{"Attributes (PortCounters unless one is given)", attribute_options, &arguments},
		{"Addresses", address_options, &arguments.settings},
		{"Local port", local_port_options, &arguments.settings},
		{"Requests", mad_options, &arguments.settings},
		{"General", general_options, &arguments.settings},
		{0},
	};
	const struct command command = {
		.name = "perfquery",
		.usage = "Usage: perfquery [options] [ADDRESS [PORTS [MASK | COUNTER,...]]]\n"
			 "       perfquery [options] --targets-file FILE [PORTS [MASK | "
			 "COUNTER,...]]\n"
			 "\n"
			 "Reads, sums and resets InfiniBand port counters. An address is a LID, a "
			 "GUID,\n"
			 "a node's name or a pattern of names; without one, this host's port is "
			 "read.\n",
		.examples = "  perfquery -x 32 1\n"
			    "  perfquery -a leaf3 1-10,17\n"
			    "  perfquery -a -l --csv 'leaf*'\n"
			    "  perfquery --interval 1 node7\n"
			    "  perfquery -R leaf3 4 SymbolErrorCounter,PortRcvErrors\n",
		.groups = groups,
	};

	return command_main(&command, argc, argv, query, &arguments);
}
