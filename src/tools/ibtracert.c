/* ibtracert: trace routes, one or millions, and name what breaks them. */
#include "common/ports_file.h"
#include "report/trace_report.h"
#include "tools/command.h"
#include "tools/health_options.h"
#include "tools/offline.h"

struct arguments {
	struct settings settings;
	struct batch_options batch;
	struct trace_report_options report;
	struct health_settings links;
	struct fabric_files files;
	bool health;
};

#define ARGUMENT(member) .offset = offsetof(struct arguments, member)

static const struct option_spec trace_options[] = {
	{"ports-file", 0, "FILE", "trace each pair in this file; - is standard input", OPTION_TEXT,
	 ARGUMENT(report.ports_file)},
	{"health", 0, NULL, "show each link's width, speed, MTU and errors", OPTION_FLAG,
	 ARGUMENT(health)},
	{"both", 0, NULL, "trace the return path too", OPTION_FLAG, ARGUMENT(batch.both)},
	{"all-lids", 0, NULL, "trace to every LID of the destination (LMC)", OPTION_FLAG,
	 ARGUMENT(batch.all_lids)},
	{"mlid", 'm', "MLID", "follow this multicast group's tree", OPTION_NUMBER,
	 ARGUMENT(batch.mlid), .min = FIRST_MULTICAST_LID, .max = LAST_MULTICAST_LID},
	{"force", 'f', NULL, "follow the tables even if no port has the LID", OPTION_FLAG,
	 ARGUMENT(batch.force)},
	{"no_info", 'n', NULL, "show only GUIDs and port numbers", OPTION_FLAG,
	 ARGUMENT(report.terse)},
	{"only-failed", 0, NULL, "leave out the traces with nothing wrong", OPTION_FLAG,
	 ARGUMENT(report.only_failed)},
	{"json", 0, NULL, "write JSON Lines", OPTION_FLAG, ARGUMENT(report.json)},
	{0},
};

static bool read_health_options(struct arguments *arguments, GError **error)
{
	if (!arguments->health)
		return (!arguments->links.interval && !arguments->links.thresholds_file) ||
		       fail(error, STATUS_BAD_INPUT,
			    "--interval and --threshold-file need --health");
	if (arguments->report.terse)
		return fail(error, STATUS_BAD_INPUT,
			    "the table of --health has names; leave -n out");
	arguments->report.thresholds = &arguments->links.thresholds;
	return health_settings_read(&arguments->links, &arguments->files, error);
}

static bool read_pairs(struct arguments *arguments, char **operands, struct pair_list *list,
		       GError **error)
{
	operands = offline_check(&arguments->files, operands, arguments->report.ports_file ? 0 : 2,
				 error);
	if (!operands)
		return false;

	unsigned count = g_strv_length(operands);

	if (arguments->batch.mlid && arguments->batch.all_lids)
		return fail(error, STATUS_BAD_INPUT,
			    "--all-lids is for unicast, and -m for multicast: choose one");
	if (arguments->report.ports_file && count)
		return fail(error, STATUS_BAD_INPUT,
			    "give either --ports-file or a source and a destination, not both");
	if (arguments->report.ports_file)
		return ports_file_read(arguments->report.ports_file, list, error);
	if (count != 2)
		return fail(error, STATUS_BAD_INPUT,
			    "expected a source and a destination, but got %u address%s; see --help",
			    count, count == 1 ? "" : "es");
	return pair_list_add(list, operands[0], operands[1], 0, error);
}

static unsigned lanes_for(const struct arguments *arguments, const struct pair_list *list)
{
	unsigned lanes = 1U << LANE_SMP | arguments->health << LANE_PMA;

	for (unsigned i = 0; i < list->addresses->len; i++)
		if (((struct address *)list->addresses->pdata[i])->kind == ADDRESS_GUID)
			lanes |= 1U << LANE_SA;
	return lanes;
}

static bool prepare_fabric(const struct arguments *arguments, struct fabric *fabric, GError **error)
{
	const char *file = fabric_files_first(&arguments->files);

	health_settings_apply(&arguments->links, fabric);
	if (arguments->batch.mlid && fabric->lacks & TOPIC_MULTICAST)
		return fail(error, STATUS_BAD_INPUT,
			    "%s has no multicast tables; a snapshot of the live fabric has", file);
	if (!arguments->batch.mlid && fabric->lacks & TOPIC_ROUTES)
		return fail(error, STATUS_BAD_INPUT, "%s has no routes; %s", file,
			    arguments->files.snapshot ? "save a snapshot that has"
						      : "add --routes");
	return true;
}

static bool trace(void *context, char **operands, struct output *output, enum status *status,
		  GError **error)
{
	struct arguments *arguments = context;
	const struct settings *settings = &arguments->settings;
	struct pair_list *list = pair_list_new(settings->expected);
	struct session session = {0};

	arguments->report.is_verbose = settings->verbosity;
	arguments->report.shows_progress = !settings->show_errors && !settings->debug;

	bool done = read_health_options(arguments, error) &&
		    read_pairs(arguments, operands, list, error) &&
		    session_start(&session, settings, &arguments->files, lanes_for(arguments, list),
				  NULL, error) &&
		    prepare_fabric(arguments, session.fabric, error) &&
		    trace_report(session.fabric, list, arguments->batch, &arguments->report, output,
				 status, error);

	session_close(&session);
	pair_list_free(list);
	return done;
}

int main(int argc, char **argv)
{
	struct arguments arguments = {.settings = DEFAULT_SETTINGS};
	const struct option_group groups[] = {
		{"Tracing", trace_options, &arguments},
		{"Link health, with --health", health_options, &arguments.links},
		{"Offline", offline_options, &arguments.files},
		{"Addresses", address_options, &arguments.settings},
		{"Local port", local_port_options, &arguments.settings},
		{"Requests", mad_options, &arguments.settings},
		{"General", general_options, &arguments.settings},
		{0},
	};
	const struct command command = {
		.name = "ibtracert",
		.usage = "Usage: ibtracert [options] SOURCE DESTINATION\n"
			 "       ibtracert [options] --ports-file FILE\n"
			 "\n"
			 "Traces InfiniBand routes, and names the node and port that break one.\n"
			 "An address is a LID, a GUID, a GID or a node's name.\n",
		.examples = "  ibtracert 4 16\n"
			    "  ibtracert --health --both node1 node42\n"
			    "  ibtracert -G 0x0002c90300080e85 0x0002c90300081a31\n"
			    "  ibtracert -m 0xc000 4 16\n"
			    "  ibtracert --only-failed --ports-file job.ports\n",
		.groups = groups,
	};
	int status = command_main(&command, argc, argv, trace, &arguments);

	offline_clear(&arguments.files);
	return status;
}
