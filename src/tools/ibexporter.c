/* ibexporter: the samples of ibtop, for Prometheus. */
#include "common/files.h"
#include "report/metrics.h"
#include "report/traffic_words.h"
#include "tools/command.h"
#include "tools/metrics_server.h"
#include "tools/sampling.h"

#define DEFAULT_LISTEN "127.0.0.1:9683"
#define DEFAULT_INTERVAL "10"

struct arguments {
	struct sampling sampling;
	const char *listen, *textfile, *interval;
	bool once;
};

#define ARGUMENT(member) .offset = offsetof(struct arguments, member)

static const struct option_spec export_options[] = {
	{"listen", 'l', "ADDRESS", "serve /metrics here (" DEFAULT_LISTEN ")", OPTION_TEXT,
	 ARGUMENT(listen)},
	{"textfile", 0, "FILE", "keep this file for node_exporter, and serve nothing", OPTION_TEXT,
	 ARGUMENT(textfile)},
	{"once", 0, NULL, "write the file after one interval, and exit", OPTION_FLAG,
	 ARGUMENT(once)},
	{"interval", 'i', "SECONDS", "time between samples (" DEFAULT_INTERVAL ")", OPTION_TEXT,
	 ARGUMENT(interval)},
	{0},
};

static bool serve(struct arguments *arguments, char **patterns, GError **error)
{
	struct metrics_server *server =
		metrics_server_new(arguments->listen ? arguments->listen : DEFAULT_LISTEN, error);
	bool done = server && sampling_start(&arguments->sampling, patterns, error);

	if (done) {
		struct feed *feed = feed_open(arguments->sampling.sampler, &stop_signal);
		enum status of_fabric; /* which the metrics tell, and the exit status does not */

		metrics_server_run(server, feed);
		done = feed_close(feed, &of_fabric, error);
	}
	g_clear_pointer(&server, metrics_server_free);
	return done;
}

static bool write_file(const char *path, const struct frame *frame, struct metric_labels **labels,
		       GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct metrics_writer writer;

	metrics_writer_init(&writer, frame, labels, false);
	metrics_write(&writer, SIZE_MAX, text);
	metrics_writer_clear(&writer);
	return file_replace(path, text->str, text->len, error);
}

static enum status explain_status(const struct frame *frame)
{
	g_autoptr(GString) unknowns = g_string_new(NULL);

	append_unknowns(frame, unknowns);
	if (frame_status(frame) == STATUS_FAULT)
		complain("errors rose, or a link is lost or not Active; the metrics say where");
	else if (frame_status(frame))
		complain("the sample is incomplete%s%s", unknowns->len ? ": " : "", unknowns->str);
	return frame_status(frame);
}

static bool keep_file(const struct arguments *arguments, enum status *status, GError **error)
{
	struct sampler *sampler = arguments->sampling.sampler;
	struct metric_labels *labels = NULL;
	bool is_finished = false;

	while (!is_finished && !*error && sampler_wait(sampler, error) && !stop_signal) {
		const struct frame *frame = sampler_take(sampler, arguments->once, error);

		if (!frame)
			break;
		is_finished = arguments->once && frame->seconds;
		if (is_finished)
			*status = explain_status(frame);
		if (is_finished || !arguments->once)
			write_file(arguments->textfile, frame, &labels, error);
		frame_unref(frame);
	}
	metric_labels_release(labels);
	if (!*error && arguments->once && !is_finished)
		return fail(error, STATUS_UNCHECKED, "interrupted before the file was written");
	return !*error;
}

static bool export(void *context, char **patterns, G_GNUC_UNUSED struct output *output,
		   enum status *status, GError **error)
{
	struct arguments *arguments = context;
	bool done;

	if (arguments->listen && arguments->textfile)
		return fail(error, STATUS_BAD_INPUT, "choose one of --listen and --textfile");
	if (arguments->once && !arguments->textfile)
		return fail(error, STATUS_BAD_INPUT, "--once needs --textfile");
	if (!interval_parse(arguments->interval ? arguments->interval : DEFAULT_INTERVAL,
			    &arguments->sampling.interval_us, error))
		return false;
	if (arguments->textfile)
		done = sampling_start(&arguments->sampling, patterns, error) &&
		       keep_file(arguments, status, error);
	else
		done = serve(arguments, patterns, error);
	sampling_end(&arguments->sampling);
	return done;
}

int main(int argc, char **argv)
{
	struct arguments arguments = {.sampling.settings = DEFAULT_SETTINGS};
	struct settings *settings = &arguments.sampling.settings;
	const struct option_group groups[] = {
		{"Exporting", export_options, &arguments},
		{"Sampling", sampling_options, &arguments.sampling},
		{"Names", name_options, settings},
		{"Local port", local_port_options, settings},
		{"Requests", mad_options, settings},
		{"General", general_options, settings},
		{0},
	};
	const struct command command = {
		.name = "ibexporter",
		.usage = "Usage: ibexporter [options] [PATTERN...]\n"
			 "\n"
			 "Samples every port of the fabric, and offers the last sample to "
			 "Prometheus.\n"
			 "Patterns of names narrow it to some nodes.\n",
		.examples = "  ibexporter\n"
			    "  ibexporter --listen 0.0.0.0:9683 --interval 30 'leaf*' 'spine*'\n"
			    "  ibexporter --local --textfile /var/lib/node_exporter/ib.prom\n",
		.groups = groups,
	};

	return command_main(&command, argc, argv, export, &arguments);
}
