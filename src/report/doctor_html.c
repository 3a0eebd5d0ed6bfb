/* The verdict and the findings are plain HTML. page/report.js draws the map and the link table. */
#include "build_config.h"
#include "report/advice.h"
#include "report/doctor_overview.h"
#include "report/doctor_report.h"
#include "report/doctor_sentence.h"
#include "report/figures.h"
#include "report/health_sentence.h"
#include "report/json.h"
#include "report/sentence.h"

#include <inttypes.h>

static const char style[] = {
#include "report.css.inc"
};
static const char script[] = {
#include "report.js.inc"
};

/* Longer lists start folded, so that the map stays within reach. */
enum { UNFOLDED_FINDINGS = 10 };

/* Escapes the arguments. */
G_GNUC_PRINTF(2, 3) static void append_markup(GString *to, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *markup = g_markup_vprintf_escaped(format, args);
	va_end(args);
	g_string_append(to, markup);
}

static void append_verdict(const struct exam *exam, GString *to)
{
	g_autoptr(GArray) rows = overview_rows(exam);
	g_autofree char *reason = verdict_reason(exam);

	append_markup(to, "<h1 id=verdict class=%s>%s <small>%s</small></h1>\n<dl>\n",
		      verdict_word(exam), verdict_word(exam), reason);
	for (unsigned i = 0; i < rows->len; i++) {
		const struct overview_row *row = &g_array_index(rows, struct overview_row, i);

		append_markup(to, "<dt>%s<dd>%s\n", row->label, row->text->str);
	}
	g_string_append(to, "</dl>\n");
}

static void append_findings(const struct exam *exam, enum severity severity, GString *to)
{
	const GPtrArray *all = exam->diagnoses.all;
	unsigned shown = 0;

	append_markup(to, "<h2>%s</h2>\n<ol class='findings severity%u'>\n",
		      severity_heading(severity), severity);
	for (unsigned i = 0; i < all->len; i++) {
		const struct diagnosis *diagnosis = all->pdata[i];

		if (diagnosis->severity != severity)
			continue;

		g_autofree char *sentence = diagnosis_sentence(exam, diagnosis);
		g_autofree char *harm = diagnosis_harm(diagnosis);

		if (shown++ == UNFOLDED_FINDINGS)
			append_markup(to,
				      "</ol><details><summary>%u more</summary><ol class='findings "
				      "severity%u'>\n",
				      exam_count(exam, severity) - UNFOLDED_FINDINGS, severity);
		append_markup(
			to,
			"<li id=finding%u value=%u><code>%s</code> %s <b>%s</b><p>Next: %s</li>\n",
			i + 1, i + 1, diagnosis_kind(diagnosis), sentence, harm,
			diagnosis_advice(exam, diagnosis));
	}
	g_string_append(to, shown > UNFOLDED_FINDINGS ? "</ol></details>\n" : "</ol>\n");
}

/* Takes the text over. Inside a script element, only "<" can begin markup. */
static void append_string(char *text, GString *to)
{
	g_autoptr(GString) quoted = g_string_new(NULL);

	json_append(json_object_new_string(text), quoted);
	g_string_replace(quoted, "<", "\\u003c", 0);
	g_string_append_len(to, quoted->str, (gssize)quoted->len);
	g_free(text);
}

static void append_numbers(const uint64_t *numbers, size_t count, GString *to)
{
	for (size_t i = 0; i < count; i++) {
		append_count(numbers[i], to);
		g_string_append_c(to, ',');
	}
}

static void end_list(GString *to)
{
	g_string_truncate(to, to->len - (to->str[to->len - 1] == ','));
	g_string_append_c(to, ']');
}

static void append_node_data(const struct exam *exam, GString *to)
{
	const struct node *previous = NULL;

	g_string_append(to, "\"nodes\":[");
	for (unsigned i = 0; i < exam->roster.ports->len; i++) {
		const struct port *port = exam->roster.ports->pdata[i];
		const struct node *node = port->node;

		if (node == previous)
			continue;
		previous = node;
		g_string_append_printf(to, "\n[%u,\"%s\",\"0x%016" PRIx64 "\",%u,", node->index,
				       node_is_aggregator(node) ? "sharp" : node_type_name(node),
				       node->guid, port_known_lid(port));
		append_string(node_phrase(exam->fabric, port), to);
		g_string_append(to, "],");
	}
	end_list(to);
}

static void append_link_data(const struct exam *exam, GString *to)
{
	const GPtrArray *links = exam->health.links;

	g_string_append(to, "\"links\":[");
	for (unsigned i = 0; links && i < links->len; i++) {
		const struct link_health *link = links->pdata[i];
		const struct port *near = link->ends[0].port;
		const uint64_t numbers[] = {near->node->index,
					    near->number,
					    near->peer->node->index,
					    near->peer->number,
					    link->rate.lanes,
					    link->mtu,
					    exam_pairs_crossing(exam, near)};

		g_string_append(to, "\n[");
		append_numbers(numbers, G_N_ELEMENTS(numbers), to);
		g_string_append_printf(to, "\"%s\"", link_speed_name(link->rate.speed));
		/* The names of counters need no escapes. */
		for (const struct link_end *end = link->ends; end < link->ends + 2; end++) {
			g_autofree char *errors = link_end_errors(&exam->health, end);

			g_string_append_printf(to, ",\"%s\"", errors);
		}
		g_string_append(to, "],");
	}
	end_list(to);
}

static void append_mark_data(const struct exam *exam, GString *to)
{
	g_string_append(to, "\"findings\":[");
	for (unsigned i = 0; i < exam->diagnoses.all->len; i++) {
		const struct diagnosis *diagnosis = exam->diagnoses.all->pdata[i];
		bool is_of_nodes = diagnosis->ailment == AILMENT_SHARED_NAME;

		g_string_append_printf(to, "\n[%u,\"%s\",[", diagnosis->severity,
				       diagnosis_kind(diagnosis));
		for (unsigned j = 0; j <= diagnosis->ports->len; j++) {
			const struct port *port = j < diagnosis->ports->len
							  ? diagnosis->ports->pdata[j]
							  : diagnosis->peer;

			if (port)
				g_string_append_printf(to, "[%u,%u],", port->node->index,
						       is_of_nodes ? 0 : port->number);
		}
		end_list(to);
		g_string_append(to, "],");
	}
	end_list(to);
}

static void append_data(const struct exam *exam, GString *to)
{
	g_string_append_printf(to, "<script id=data type=application/json>{\"hasRoutes\":%u,",
			       exam_covers(exam, TOPIC_ROUTES));
	append_node_data(exam, to);
	g_string_append_c(to, ',');
	append_link_data(exam, to);
	g_string_append_c(to, ',');
	append_mark_data(exam, to);
	g_string_append(to, "}</script>\n");
}

void doctor_html_append(const struct exam *exam, GString *to)
{
	g_string_append_printf(
		to,
		"<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
		"<meta name=viewport content='width=device-width'>\n"
		"<meta name=generator content='ibscope " IBSCOPE_VERSION "'>\n"
		"<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
		"style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
		"<title>ibdoctor: %s</title>\n<style>\n%s</style>\n",
		verdict_word(exam), style);
	append_verdict(exam, to);
	for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++)
		if (exam_count(exam, severity))
			append_findings(exam, severity, to);
	g_string_append(
		to, "<h2>Map</h2>\n<noscript>The map and the links need JavaScript.</noscript>\n"
		    "<div id=map></div>\n<h2>Links</h2>\n"
		    "<input id=search type=search aria-label=Search "
		    "placeholder='name, GUID, rate, counter or finding'>\n"
		    "<span id=count></span>\n<table id=links></table>\n"
		    "<button id=more hidden>Show more</button>\n");
	append_data(exam, to);
	g_string_append_printf(to, "<script>\n%s</script>\n</html>\n", script);
}
