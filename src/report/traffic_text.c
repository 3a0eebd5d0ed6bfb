/* Plain tables. The figures' columns have fixed widths, so they stay put from report to report. */
#include "report/figures.h"
#include "report/phrases.h"
#include "report/traffic_report.h"

enum { MODE_WIDTH = 11, GAP = 2 };

struct table {
	struct traffic_report *report;
	GString *to, *cell;
	unsigned name_width;
};

static void pad(GString *to, int count)
{
	while (count-- > 0)
		g_string_append_c(to, ' ');
}

/* These two move the cell into the line. */
static void put_left(struct table *table, unsigned width)
{
	g_string_append_len(table->to, table->cell->str, (gssize)table->cell->len);
	pad(table->to, MAX((int)width - (int)text_width(table->cell->str), 0) + GAP);
	g_string_truncate(table->cell, 0);
}

static void put_right(struct table *table, unsigned width)
{
	pad(table->to, (int)width - (int)table->cell->len);
	put_left(table, 0);
}

static void put_title(struct table *table, const char *title, unsigned width)
{
	g_string_assign(table->cell, title);
	put_left(table, width);
}

/* The titles, if there are no figures. */
static void end_line(struct table *table, const struct figures *figures,
		     const struct port_sample *sample, bool has_local)
{
	unsigned count = table->report->shows_amounts ? FIGURE_COUNT : FIGURE_TX_BYTES;
	GString *to = table->to;

	for (unsigned figure = 0; figure < count; figure++) {
		if (figure == FIGURE_LOCAL && !has_local)
			continue;
		if (figures)
			append_figure(figures, figure, table->cell);
		else
			g_string_assign(table->cell, figure_columns[figure].title);
		put_right(table, figure_columns[figure].width);
	}
	if (figures)
		append_remark(figures, sample, to);
	else
		g_string_append(to, "NOTE");
	while (to->str[to->len - 1] == ' ')
		g_string_truncate(to, to->len - 1);
	g_string_append_c(to, '\n');
	row_log_drain(&table->report->log);
}

static void write_ports(struct table *table, const struct frame *frame)
{
	g_string_append_c(table->to, '\n');
	put_title(table, "PORT", table->name_width);
	put_title(table, "PEER", table->name_width);
	put_title(table, "LINK", MODE_WIDTH);
	end_line(table, NULL, NULL, false);
	for (unsigned i = 0; i < frame->census->ports->len; i++) {
		const struct census_port *port = census_port(frame->census, i);

		append_end_name(&port->at, table->cell);
		put_left(table, table->name_width);
		append_end_name(&port->peer, table->cell);
		put_left(table, table->name_width);
		append_link_mode(port, table->cell);
		put_left(table, MODE_WIDTH);
		end_line(table, &frame->ports[i].figures, &frame->ports[i], false);
	}
}

static void write_sums(struct table *table, const struct frame *frame)
{
	const struct census *census = frame->census;

	g_string_append_c(table->to, '\n');
	put_title(table, "NODE", table->name_width);
	put_title(table, "KIND", MODE_WIDTH);
	end_line(table, NULL, NULL, true);
	for (unsigned i = 0; !table->report->hides_nodes && i < census->nodes->len; i++) {
		const struct census_end *node =
			&census_port(census, census_node(census, i)->first)->at;

		append_node_name(node, table->cell);
		put_left(table, table->name_width);
		put_title(table, role_name(node->role), MODE_WIDTH);
		end_line(table, &frame->nodes[i], NULL, true);
	}
	if (table->report->hides_total)
		return;
	put_title(table, "TOTAL", table->name_width);
	put_title(table, census->is_selection ? "watched" : "fabric", MODE_WIDTH);
	end_line(table, &frame->total, NULL, true);
}

static unsigned widest_name(const struct census *census, GString *cell)
{
	unsigned widest = sizeof("TOTAL") - 1;

	for (unsigned i = 0; i < census->ports->len; i++) {
		const struct census_port *port = census_port(census, i);

		append_end_name(&port->at, cell);
		widest = MAX(widest, text_width(cell->str));
		if (!port->opposite) {
			append_end_name(&port->peer, g_string_truncate(cell, 0));
			widest = MAX(widest, text_width(cell->str));
		}
		g_string_truncate(cell, 0);
	}
	return widest;
}

static void write_tables(struct traffic_report *report, const struct frame *frame)
{
	g_autoptr(GString) cell = g_string_new(NULL);
	g_autofree char *time = time_stamp_of(frame->real_time_us);
	GString *to = report->log.text;
	struct table table = {report, to, cell, widest_name(frame->census, cell)};

	g_string_append_printf(to, "%s, over %.2f s: ", time, frame->seconds);
	append_amount(frame->hosts, "host", to);
	append_amount(frame->switches, "switch", g_string_append(to, ", "));
	append_amount(frame->census->ports->len, "port", g_string_append(to, ", "));
	append_unknowns(frame, g_string_append(to, frame->unknown_ports ? "; " : ""));
	g_string_append_c(to, '\n');
	if (!report->hides_ports)
		write_ports(&table, frame);
	if (!report->hides_nodes || !report->hides_total)
		write_sums(&table, frame);
	g_string_append_c(to, '\n');
}

const struct traffic_format traffic_text = {.write = write_tables};
