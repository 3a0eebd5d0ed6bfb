/* ibtop: live bandwidth by port, node and fabric. */
#include <string.h>

#include "common/text.h"
#include "report/screen.h"
#include "tools/command.h"
#include "tools/sampling.h"
#include "tools/top_runs.h"

struct csv_choice {
	bool is_wanted;
	const char *path; /* NULL for standard output */
};

struct arguments {
	struct sampling sampling;
	struct traffic_report report;
	struct csv_choice csv;
	bool batch, json;
	unsigned count;
	char **command; /* what follows "--"; NULL if that is absent */
	int command_status;
	bool has_report; /* all was written that there was to write */
};

static bool parse_csv(const char *path, void *member, GError **error)
{
	*(struct csv_choice *)member =
		(struct csv_choice){true, g_strcmp0(path, "-") ? path : NULL};
	return !path || *path || fail(error, STATUS_BAD_INPUT, "needs a file's name after \"=\"");
}

#define ARGUMENT(member) .offset = offsetof(struct arguments, member)

static const struct option_spec report_options[] = {
	{"batch", 'b', NULL, "print tables, even on a terminal", OPTION_FLAG, ARGUMENT(batch)},
	{"iterations", 'i', "N", "print N reports, and exit", OPTION_NUMBER, ARGUMENT(count),
	 .min = 1, .max = INT_MAX},
	{"csv", 0, "[=FILE]", "write CSV; a file is added to", OPTION_PARSED, ARGUMENT(csv),
	 .parse = parse_csv},
	{"json", 0, NULL, "write JSON Lines", OPTION_FLAG, ARGUMENT(json)},
	{"no-ports", 0, NULL, "leave out the ports", OPTION_FLAG, ARGUMENT(report.hides_ports)},
	{"no-nodes", 0, NULL, "leave out the nodes", OPTION_FLAG, ARGUMENT(report.hides_nodes)},
	{"no-total", 0, NULL, "leave out the total", OPTION_FLAG, ARGUMENT(report.hides_total)},
	{0},
};

/* Takes the delay off the operands, which leaves the patterns. */
static bool settle_options(struct arguments *arguments, char ***operands, GError **error)
{
	const char *delay =
		**operands && text_consists_of(**operands, DIGITS ".,-") ? **operands : NULL;

	*operands += delay != NULL;
	arguments->report.shows_amounts = arguments->command;
	arguments->report.format = arguments->json	      ? &traffic_json
				   : arguments->csv.is_wanted ? &traffic_csv
							      : &traffic_text;
	if (arguments->json && arguments->csv.is_wanted)
		return fail(error, STATUS_BAD_INPUT, "choose one of --json and --csv");
	if (arguments->command && !*arguments->command)
		return fail(error, STATUS_BAD_INPUT, "give a command after \"--\"");
	if (arguments->command && (delay || arguments->count))
		return fail(
			error, STATUS_BAD_INPUT,
			"a command gets one report, of its whole run; leave out the delay and -i");
	for (char **operand = *operands; arguments->csv.is_wanted && *operand; operand++)
		if (g_str_has_suffix(*operand, ".csv"))
			return fail(error, STATUS_BAD_INPUT, "to log to a file, write --csv=%.200s",
				    *operand);
	return seconds_parse("the delay", delay ? delay : "1", &arguments->sampling.interval_us,
			     error);
}

static bool wants_screen(const struct arguments *arguments)
{
	return arguments->report.format == &traffic_text && !arguments->batch &&
	       !arguments->count && !arguments->command && screen_is_possible();
}

static bool show_screen(struct arguments *arguments, char **patterns, enum status *status,
			GError **error)
{
	const struct traffic_report *report = &arguments->report;
	const struct screen_options options = {report->hides_ports, report->hides_nodes,
					       report->hides_total};

	if (!sampling_start(&arguments->sampling, patterns, error))
		return false;

	struct feed *feed = feed_open(arguments->sampling.sampler, &stop_signal);

	screen_run(feed, &options);
	return feed_close(feed, status, error);
}

static bool write_reports(struct arguments *arguments, char **patterns, enum status *status,
			  GError **error)
{
	struct traffic_report *report = &arguments->report;
	struct sampling *sampling = &arguments->sampling;
	bool done = traffic_report_open(report, arguments->csv.path, error) &&
		    sampling_start(sampling, patterns, error);

	report->log.stop = &stop_signal;
	if (done && arguments->command)
		done = report_command(sampling->sampler, report, arguments->command,
				      &arguments->command_status, status, error);
	else if (done)
		done = report_intervals(sampling->sampler, report, arguments->count, status, error);
	arguments->has_report = traffic_report_close(report, done ? error : NULL) && done;
	return arguments->has_report;
}

static bool watch(void *context, char **operands, G_GNUC_UNUSED struct output *output,
		  enum status *status, GError **error)
{
	struct arguments *arguments = context;
	bool done = settle_options(arguments, &operands, error) &&
		    (wants_screen(arguments) ? show_screen : write_reports)(arguments, operands,
									    status, error);

	sampling_end(&arguments->sampling);
	return done;
}

/* Ends the arguments at "--", since getopt would mix the command up with the patterns. */
static char **cut_command(int *argc, char **argv)
{
	for (int i = 1; i < *argc; i++) {
		if (!strcmp(argv[i], "--")) {
			argv[i] = NULL;
			*argc = i;
			return argv + i + 1;
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	struct arguments arguments = {.sampling.settings = DEFAULT_SETTINGS,
				      .command = cut_command(&argc, argv)};
	struct settings *settings = &arguments.sampling.settings;
	const struct option_group groups[] = {
		{"Reports", report_options, &arguments},
		{"Sampling", sampling_options, &arguments.sampling},
		{"Names", name_options, settings},
		{"Local port", local_port_options, settings},
		{"Requests", mad_options, settings},
		{"General", general_options, settings},
		{0},
	};
	const struct command command = {
		.name = "ibtop",
		.usage = "Usage: ibtop [DELAY] [options] [PATTERN...] [-- COMMAND...]\n"
			 "\n"
			 "Shows the traffic of every port, every node and the whole fabric, each "
			 "DELAY\n"
			 "seconds (1) or over a command's run. Patterns of names narrow it to some "
			 "nodes.\n",
		.examples = "  ibtop\n"
			    "  ibtop 0.5 -i 10 --no-ports 'leaf*'\n"
			    "  ibtop 10 --csv=fabric.csv\n"
			    "  ibtop --no-ports -- mpirun ./job\n"
			    "  ibtop --local\n",
		.groups = groups,
	};
	int status = command_main(&command, argc, argv, watch, &arguments);

	if (arguments.command && (arguments.command_status || arguments.has_report))
		return arguments.command_status;
	return status;
}
