/* One row for each sample and port, node or total. An unknown figure is an empty cell. */
#include <inttypes.h>

#include "report/csv.h"
#include "report/figures.h"
#include "report/traffic_report.h"

#define OBJECT_COLUMNS                                                                             \
	"kind,guid,name,lid,port,peer_guid,peer_name,peer_lid,peer_port,state,link_bytes_per_s"

static char *make_header(void)
{
	GString *header = g_string_new("time,level," OBJECT_COLUMNS ",interval_s");

	for (unsigned figure = 0; figure < FIGURE_COUNT; figure++)
		g_string_append_printf(header, ",%s", figure_columns[figure].key);
	return g_string_free(g_string_append(header, ",unknown,note\n"), FALSE);
}

static void append_end(const struct census_end *end, bool has_port, GString *to)
{
	if (end->guid)
		g_string_append_printf(to, "0x%016" PRIx64, end->guid);
	csv_append_text(end->name, g_string_append_c(to, ','));
	g_string_append_c(to, ',');
	if (end->lid)
		append_count(end->lid, to);
	g_string_append_c(to, ',');
	if (has_port)
		append_count(end->number, to);
	g_string_append_c(to, ',');
}

static void render_port(const struct census_port *port, GString *to)
{
	g_string_append_printf(to, ",port,%s,", role_name(port->at.role));
	append_end(&port->at, true, to);
	append_end(&port->peer, port->peer.role, to);
	g_string_append_printf(to, "%s,", census_state_name(port));
	if (port->bytes_per_second)
		append_rate(port->bytes_per_second, to);
}

static void render_node(const struct census_port *port, GString *to)
{
	g_string_append_printf(to, ",node,%s,", role_name(port->at.role));
	append_end(&port->at, false, to);
	g_string_append(to, ",,,,,");
}

/* Such as "errors=deferred". Where all have the same reason, it stands alone. */
static void append_reasons(const struct figures *figures, GString *to)
{
	bool are_alike = true;
	const char *separator = "";

	for (unsigned figure = 0; figure < FIGURE_COUNT; figure++)
		are_alike &=
			figure == FIGURE_LOCAL || figures->reasons[figure] == *figures->reasons;
	if (are_alike && *figures->reasons) {
		g_string_append(to, reason_name(*figures->reasons));
		return;
	}
	for (unsigned figure = 0; figure < FIGURE_COUNT; figure++) {
		if (!figures->reasons[figure])
			continue;
		g_string_append(g_string_append(to, separator), figure_columns[figure].key);
		g_string_append(g_string_append_c(to, '='), reason_name(figures->reasons[figure]));
		separator = " ";
	}
}

struct rows {
	struct row_log *log;
	const char *time;
	double seconds;
	GString *note;
};

static void write_row(const struct rows *rows, const char *object, const struct figures *figures,
		      const struct port_sample *sample)
{
	GString *to = rows->log->text;
	double seconds = sample ? sample->seconds : rows->seconds;

	g_string_append_c(g_string_append(g_string_append(to, rows->time), object), ',');
	if (seconds)
		append_decimal(seconds, 6, to);
	for (unsigned figure = 0; figure < FIGURE_COUNT; figure++) {
		g_string_append_c(to, ',');
		if (figures->values[figure] >= 0)
			append_exact_figure(figures, figure, to);
	}
	append_reasons(figures, g_string_append_c(to, ','));
	append_remark(figures, sample, g_string_truncate(rows->note, 0));
	csv_append_text(rows->note->str, g_string_append_c(to, ','));
	g_string_append_c(to, '\n');
	row_log_drain(rows->log);
}

static void write_rows(struct traffic_report *report, const struct frame *frame)
{
	const struct census *census = frame->census;
	g_autofree char *time = time_stamp_of(frame->real_time_us);
	g_autoptr(GString) note = g_string_new(NULL);
	const struct rows rows = {&report->log, time, frame->seconds, note};

	report->port_texts.render = render_port;
	report->node_texts.render = render_node;
	for (unsigned i = 0; !report->hides_ports && i < census->ports->len; i++)
		write_row(&rows, port_text(&report->port_texts, census, i),
			  &frame->ports[i].figures, &frame->ports[i]);
	for (unsigned i = 0; !report->hides_nodes && i < census->nodes->len; i++)
		write_row(&rows,
			  port_text(&report->node_texts, census, census_node(census, i)->first),
			  &frame->nodes[i], NULL);
	if (!report->hides_total)
		write_row(&rows, ",total,fabric,,,,,,,,,,", &frame->total, NULL);
}

const struct traffic_format traffic_csv = {make_header, write_rows};
