#include "report/health_text.h"

#include <libsmartcols.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "report/figures.h"
#include "report/health_sentence.h"
#include "report/output.h"
#include "report/sentence.h"

enum column {
	HOP,
	FROM,
	TO,
	LINK,
	GBPS,
	MTU,
	FROM_ERRORS,
	TO_ERRORS,
	USED,
	WAITS,
	VERDICT,
	COLUMNS
};

static const struct {
	const char *title;
	int flags;
} columns[COLUMNS] = {
	[HOP] = {"HOP", SCOLS_FL_RIGHT},
	[FROM] = {"FROM", 0},
	[TO] = {"TO", 0},
	[LINK] = {"LINK", 0},
	[GBPS] = {"Gb/s", SCOLS_FL_RIGHT},
	[MTU] = {"MTU", SCOLS_FL_RIGHT},
	[FROM_ERRORS] = {"ERRORS:FROM", 0},
	[TO_ERRORS] = {"ERRORS:TO", 0},
	[USED] = {"USED", SCOLS_FL_RIGHT},
	[WAITS] = {"WAIT/s", SCOLS_FL_RIGHT},
	[VERDICT] = {"VERDICT", 0},
};

static char *end_cell(const struct fabric *fabric, const struct port *port)
{
	g_autofree char *node = node_phrase(fabric, port);

	return g_strdup_printf("%s:%u", node, port->number);
}

/* A negative figure is unknown. */
static char *figure_cell(double figure, int decimals, const char *unit)
{
	return figure < 0 ? g_strdup("?") : g_strdup_printf("%.*f%s", decimals, figure, unit);
}

static void add_row(struct libscols_table *table, const struct fabric *fabric,
		    const struct health *health, const struct port *exit, unsigned hop)
{
	const struct link_health *link = health_link(health, exit);
	const struct link_end *from = link_end_of(link, exit);
	struct link_rate rate = link->rate;
	struct libscols_line *row = scols_table_new_line(table, NULL);
	char *cells[COLUMNS] = {
		[HOP] = g_strdup_printf("%u", hop + 1),
		[FROM] = end_cell(fabric, exit),
		[TO] = end_cell(fabric, exit->peer),
		[LINK] = rate.lanes ? g_strdup_printf("%uX %s", rate.lanes,
						      link_speed_name(rate.speed))
				    : g_strdup("?"),
		[GBPS] =
			figure_cell(rate.lanes ? rate_gbps(rate) : -1, rate.speed == SPEED_FDR, ""),
		[MTU] = figure_cell(link->mtu ? (double)link->mtu : -1, 0, ""),
		[FROM_ERRORS] = link_end_errors(health, from),
		[TO_ERRORS] = link_end_errors(health, link_end_of(link, exit->peer)),
		[USED] = health->has_interval
				 ? figure_cell(100 * link_end_utilisation(link, from), 1, "%")
				 : NULL,
		[WAITS] = health->has_interval ? figure_cell(link_end_waits(from), 0, "") : NULL,
		[VERDICT] = link_verdict(link, exit),
	};

	if (!strcmp(cells[VERDICT], "ok"))
		scols_cell_set_color(scols_line_get_cell(row, VERDICT), "green");
	else
		scols_line_set_color(row, strcmp(cells[VERDICT], "unchecked") ? "red" : "brown");
	for (size_t column = 0; column < COLUMNS; column++)
		scols_line_refer_data(row, column, cells[column]);
}

static void append_table(const struct fabric *fabric, const struct health *health,
			 const struct path *path, GString *to)
{
	struct libscols_table *table = scols_new_table();
	char *text = NULL;

	/* The widths of names depend on the terminal's encoding. */
	setlocale(LC_CTYPE, "");
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	scols_table_set_column_separator(table, "  ");
	scols_table_enable_colors(table, output_wants_colour());
	for (size_t column = 0; column < COLUMNS; column++) {
		bool is_hidden = !health->has_interval && (column == USED || column == WAITS);

		scols_table_new_column(table, columns[column].title, 0,
				       columns[column].flags | (is_hidden ? SCOLS_FL_HIDDEN : 0));
	}
	for (unsigned hop = 0; hop < path->length; hop++)
		add_row(table, fabric, health, path->exits[hop], hop);
	if (!scols_print_table_to_string(table, &text))
		g_string_append_printf(to, "%s\n", text);
	free(text);
	scols_unref_table(table);
}

static void append_findings(const struct fabric *fabric, const struct health *health,
			    const struct path *path, GString *to)
{
	for (unsigned hop = 0; hop < path->length; hop++) {
		const struct link_health *link = health_link(health, path->exits[hop]);

		for (unsigned i = 0; i < link->finding_count; i++) {
			if (!link_finding_applies(&link->findings[i], path->exits[hop]))
				continue;

			g_autofree char *sentence =
				link_finding_sentence(fabric, health, &link->findings[i]);

			g_string_append_printf(to, "Hop %u: %s\n", hop + 1, sentence);
		}
	}
}

static void append_limits(const struct health *health, const struct path *path, GString *to)
{
	double gbps;
	unsigned mtu;

	health_of_path(health, path, &gbps, &mtu);
	g_string_append_printf(to, "%u link%s", path->length, plural(path->length));
	if (gbps)
		g_string_append_printf(to, ", bottleneck %.4g Gb/s", gbps);
	if (mtu)
		g_string_append_printf(to, ", MTU %u", mtu);
}

void health_text_append(const struct trace_text *style, const struct health *health,
			const struct trace *trace, bool is_healthy, uint32_t line, GString *to)
{
	const struct path *path = &trace->path;
	bool is_brief = line && is_healthy;

	/* A blank line sets a table apart from what is above it. */
	if (!is_brief && (trace->pair || (style->shows_lid && trace->lid_offset)))
		g_string_append_c(to, '\n');
	g_string_append(to, "Path ");
	trace_text_append_pair(style, trace, line, to);
	g_string_append(to, is_brief ? ": " : "\n");
	if (!is_brief && path->length)
		append_table(style->fabric, health, path, to);
	if (trace_is_ok(trace)) {
		append_limits(health, path, to);
		g_string_append(to, is_healthy ? ", healthy\n" : "\n");
	}
	append_findings(style->fabric, health, path, to);
	if (!trace_is_ok(trace))
		trace_text_append_failure(style, trace, line, to);
}

void health_text_summarise(const struct fabric *fabric, const struct health *health, GString *to)
{
	g_autoptr(GPtrArray) findings = health_ranked_findings(health);
	unsigned links = health->links ? health->links->len : 0;

	g_string_append_printf(to, "\n%u finding%s on the %u link%s crossed%s\n", findings->len,
			       plural(findings->len), links, plural(links),
			       findings->len ? ":" : "");
	for (unsigned i = 0; i < findings->len; i++) {
		const struct link_finding *finding = findings->pdata[i];
		g_autofree char *sentence = link_finding_sentence(fabric, health, finding);

		trace_text_append_cause(sentence, finding->end->port, &finding->tally, to);
	}
}
