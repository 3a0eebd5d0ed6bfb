/* ibdoctor: check every link and every route of a fabric, live or from files. */
#include <string.h>

#include "common/files.h"
#include "report/doctor_report.h"
#include "report/progress.h"
#include "report/resample.h"
#include "store/cache.h"
#include "store/snapshot.h"
#include "tools/command.h"
#include "tools/health_options.h"
#include "tools/offline.h"

struct arguments {
	struct settings settings;
	struct health_settings health;
	struct fabric_files files;
	const char *baseline, *page, *snapshot, *cache;
	unsigned skipped; /* enum topic */
	bool shows_all, json;
};

static bool parse_skip(const char *argument, void *member, GError **error)
{
	static const char *const names[] = {"routes", "multicast", "counters", "sm", NULL};
	static const enum topic topics[] = {TOPIC_ROUTES, TOPIC_MULTICAST, TOPIC_COUNTERS,
					    TOPIC_SM};
	g_auto(GStrv) words = g_strsplit(argument, ",", 0);

	for (char **word = words; *word; word++) {
		unsigned i = 0;

		while (names[i] && g_ascii_strcasecmp(names[i], g_strstrip(*word)))
			i++;
		if (!names[i])
			return fail(error, STATUS_BAD_INPUT,
				    "takes routes, multicast, counters and sm, not \"%.80s\"",
				    *word);
		*(unsigned *)member |= topics[i];
	}
	return true;
}

#define ARGUMENT(member) .offset = offsetof(struct arguments, member)

static const struct option_spec check_options[] = {
	{"diff", 0, "FILE", "also report what has changed since this snapshot", OPTION_TEXT,
	 ARGUMENT(baseline)},
	{"skip", 0, "LIST", "leave out: routes, multicast, counters, sm", OPTION_PARSED,
	 ARGUMENT(skipped), .parse = parse_skip},
	{0},
};

static const struct option_spec report_options[] = {
	{"all", 'a', NULL, "show every finding, not one screen of them", OPTION_FLAG,
	 ARGUMENT(shows_all)},
	{"json", 0, NULL, "write JSON Lines", OPTION_FLAG, ARGUMENT(json)},
	{"html", 0, "FILE", "also write a page with a map and a table of links", OPTION_TEXT,
	 ARGUMENT(page)},
	{"save", 0, "FILE", "also write a snapshot", OPTION_TEXT, ARGUMENT(snapshot)},
	{"cache", 0, "FILE", "also write a cache file for the stock tools", OPTION_TEXT,
	 ARGUMENT(cache)},
	{0},
};

/* A snapshot may take the place of the one that it is compared with, and nothing else may. */
static bool check_outputs(const struct arguments *arguments, GError **error)
{
	const char *outputs[] = {arguments->snapshot, arguments->page, arguments->cache};
	g_autoptr(GPtrArray) taken = g_ptr_array_new();

	g_ptr_array_add(taken, (void *)fabric_files_first(&arguments->files));
	g_ptr_array_add(taken, (void *)arguments->settings.name_map);
	g_ptr_array_add(taken, (void *)arguments->health.thresholds_file);
	if (arguments->files.routes)
		g_ptr_array_extend(taken, arguments->files.routes, NULL, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
		if (outputs[i] && !strcmp(outputs[i], "-"))
			return fail(error, STATUS_BAD_INPUT,
				    "the report goes to standard output, so --save, --html and "
				    "--cache need a file's name");
		for (unsigned j = 0; outputs[i] && j < taken->len; j++)
			if (taken->pdata[j] && files_are_same(outputs[i], taken->pdata[j]))
				return fail(error, STATUS_BAD_INPUT,
					    "%s is named twice, and would be overwritten; "
					    "write to another file",
					    outputs[i]);
		g_ptr_array_add(taken, (void *)outputs[i]);
		g_ptr_array_add(taken, (void *)arguments->baseline);
	}
	return true;
}

static bool check_arguments(struct arguments *arguments, char **operands, GError **error)
{
	operands = offline_check(&arguments->files, operands, 0, error);
	if (!operands)
		return false;
	if (*operands)
		return fail(error, STATUS_BAD_INPUT,
			    "\"%.80s\" is not an option; a snapshot goes after --load, "
			    "and ibtracert checks one path",
			    *operands);
	if (arguments->health.interval && arguments->skipped & TOPIC_COUNTERS)
		return fail(error, STATUS_BAD_INPUT,
			    "--interval samples the counters that --skip leaves out: choose one");
	return check_outputs(arguments, error) &&
	       health_settings_read(&arguments->health, &arguments->files, error);
}

static bool load_baseline(const struct arguments *arguments, struct exam *exam, GError **error)
{
	if (!arguments->baseline)
		return true;
	exam->baseline.fabric = fabric_new();
	return fabric_load(exam->baseline.fabric,
			   &(struct fabric_files){.snapshot = arguments->baseline}, error);
}

struct spectator {
	struct progress progress;
	const struct fabric *fabric;
};

static void show_progress(void *observer, size_t done, size_t all)
{
	struct spectator *spectator = observer;
	unsigned nodes = spectator->fabric->nodes->len;

	if (all)
		progress_show(&spectator->progress, "reading %u nodes: %zu%%", nodes,
			      100 * done / all);
	else
		progress_show(&spectator->progress, "discovering: %u nodes seen", nodes);
}

static bool examine(const struct arguments *arguments, struct fabric *fabric, struct exam *exam,
		    GError **error)
{
	const struct settings *settings = &arguments->settings;
	struct spectator spectator = {.fabric = fabric};

	health_settings_apply(&arguments->health, fabric);
	fabric->lacks |= arguments->skipped;
	if (!fabric->is_stored)
		fabric->taken_at = g_get_real_time() / G_USEC_PER_SEC;
	if (exam->baseline.fabric)
		exam->baseline.fabric->name_map = fabric->name_map;
	exam->fabric = fabric;
	exam->show_progress = show_progress;
	exam->observer = &spectator;
	progress_init(&spectator.progress, !settings->show_errors && !settings->debug);

	bool done = exam_gather(exam, error) &&
		    (!fabric->interval_us || resample(&exam->health, fabric, &spectator.progress,
						      settings->verbosity, error)) &&
		    exam_diagnose(exam, error);

	progress_erase(&spectator.progress);
	return done;
}

static bool write_page(const struct exam *exam, const char *path, GError **error)
{
	g_autoptr(GString) page = g_string_new(NULL);

	doctor_html_append(exam, page);
	return file_replace(path, page->str, page->len, error);
}

/* A file that cannot be written costs neither the others nor the report. */
static enum status write_files(const struct arguments *arguments, const struct exam *exam,
			       struct transcript *transcript)
{
	enum status status = STATUS_OK;
	GError *error = NULL;

	if (arguments->snapshot &&
	    !snapshot_save(transcript, exam->fabric, arguments->snapshot, &error))
		status = command_report_error(status, &error);
	if (arguments->cache && !cache_save(exam->fabric, arguments->cache, &error))
		status = command_report_error(status, &error);
	if (arguments->page && !write_page(exam, arguments->page, &error))
		status = command_report_error(status, &error);
	return status;
}

static bool doctor(void *context, char **operands, struct output *output, enum status *status,
		   GError **error)
{
	struct arguments *arguments = context;
	struct exam exam = {.thresholds = &arguments->health.thresholds};
	struct session session = {0};
	struct transcript transcript;

	transcript_init(&transcript);

	bool done = check_arguments(arguments, operands, error) &&
		    load_baseline(arguments, &exam, error) &&
		    session_start(&session, &arguments->settings, &arguments->files, ALL_LANES,
				  arguments->snapshot ? &transcript.witness : NULL, error) &&
		    examine(arguments, session.fabric, &exam, error);

	if (done) {
		*status = status_worst(exam_status(&exam),
				       write_files(arguments, &exam, &transcript));
		if (arguments->json)
			doctor_json_append(&exam, output->text);
		else
			doctor_text_append(&exam, arguments->shows_all, output->text);
		output_flush(output);
	}
	/* The engine may still hold the exam's readings. */
	session_close(&session);
	exam_clear(&exam);
	transcript_clear(&transcript);
	return done;
}

int main(int argc, char **argv)
{
	struct arguments arguments = {.settings = DEFAULT_SETTINGS};
	const struct option_group groups[] = {
		{"Checks", check_options, &arguments},
		{"Link health", health_options, &arguments.health},
		{"Reports", report_options, &arguments},
		{"Offline", offline_options, &arguments.files},
		{"Names", name_options, &arguments.settings},
		{"Local port", local_port_options, &arguments.settings},
		{"Requests", mad_options, &arguments.settings},
		{"General", general_options, &arguments.settings},
		{0},
	};
	const struct command command = {
		.name = "ibdoctor",
		.usage =
			"Usage: ibdoctor [options]\n"
			"\n"
			"Checks every link and every route of an InfiniBand subnet, and says what\n"
			"to repair first.\n",
		.examples = "  ibdoctor\n"
			    "  ibdoctor --interval 10 --html fabric.html\n"
			    "  ibdoctor --save good.snapshot\n"
			    "  ibdoctor --diff good.snapshot\n"
			    "  ibdoctor --topology fabric.topo --routes opensm-lfts.dump\n",
		.groups = groups,
	};
	int status = command_main(&command, argc, argv, doctor, &arguments);

	offline_clear(&arguments.files);
	return status;
}
