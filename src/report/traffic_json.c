/* JSON Lines. json-c writes each object's names once; the figures, which need no escaping, follow.
 */
#include "report/figures.h"
#include "report/json_fabric.h"
#include "report/traffic_report.h"

/* Appends the object's members, after a comma and without the braces. */
static void append_members(json_object *object, GString *to)
{
	size_t start = to->len;

	json_append(object, to);
	to->str[start] = ',';
	g_string_truncate(to, to->len - 1);
}

static json_object *end_of(const struct census_end *end, int number)
{
	return end->role ? json_end_of_parts(end->guid, end->name, end->lid, number) : NULL;
}

static void render_port(const struct census_port *port, GString *to)
{
	json_object *object = json_object_new_object();

	json_put(object, "at", end_of(&port->at, port->at.number));
	json_put(object, "peer", end_of(&port->peer, port->peer.number));
	json_put_text(object, "state", census_state_name(port));
	json_put_rate(object, "link_bytes_per_s",
		      port->bytes_per_second ? port->bytes_per_second : UNKNOWN);
	append_members(object, to);
}

static void render_node(const struct census_port *port, GString *to)
{
	json_object *object = json_object_new_object();

	json_put(object, "at", end_of(&port->at, ANY_PORT));
	json_put_text(object, "kind", role_name(port->at.role));
	append_members(object, to);
}

static void begin_record(const char *type, const char *time, const char *members, double seconds,
			 GString *to)
{
	json_append_word(type, json_append_key("type", g_string_append_c(to, '{')));
	json_append_word(time, json_append_key("time", to));
	json_append_key("interval_s", g_string_append(to, members));
	if (seconds)
		append_decimal(seconds, 6, to);
	else
		g_string_append(to, "null");
}

static void end_record(struct row_log *log, const struct figures *figures, bool has_local)
{
	GString *to = log->text;

	for (unsigned figure = 0; figure < FIGURE_COUNT; figure++) {
		if (figure == FIGURE_LOCAL && !has_local)
			continue;
		json_append_key(figure_columns[figure].key, to);
		if (figures->values[figure] >= 0)
			append_exact_figure(figures, figure, to);
		else
			g_string_append(to, "null");
	}
	g_string_append_c(json_append_key("unknown", to), '{');
	for (unsigned figure = 0; figure < FIGURE_COUNT; figure++)
		if (figures->reasons[figure])
			json_append_word(reason_name(figures->reasons[figure]),
					 json_append_key(figure_columns[figure].key, to));
	g_string_append(to, "}}\n");
	row_log_drain(log);
}

static void append_error_rises(const struct port_sample *sample, GString *to)
{
	g_string_append_c(json_append_key("errors_by_counter", to), '{');
	for (unsigned i = 0; i < ERROR_SLOTS; i++)
		if (sample->error_rises[i])
			append_count(sample->error_rises[i],
				     json_append_key(slot_name(SLOT_FIRST_ERROR + i), to));
	g_string_append_c(to, '}');
}

static void write_total(struct row_log *log, const struct frame *frame, const char *time)
{
	GString *to = log->text;
	bool is_complete = !frame->unknown_ports && !frame->census->blind_spots;

	begin_record("total", time, "", frame->seconds, to);
	append_count(frame->hosts, json_append_key("hosts", to));
	append_count(frame->switches, json_append_key("switches", to));
	append_count(frame->census->ports->len, json_append_key("ports", to));
	append_count(frame->unknown_ports, json_append_key("unknown_ports", to));
	g_string_append(json_append_key("complete", to), is_complete ? "true" : "false");
	append_count(frame->mads, json_append_key("mads", to));
	append_decimal(frame->reading_seconds, 6, json_append_key("reading_s", to));
	end_record(log, &frame->total, true);
}

static void write_records(struct traffic_report *report, const struct frame *frame)
{
	const struct census *census = frame->census;
	g_autofree char *time = time_stamp_of(frame->real_time_us);
	GString *to = report->log.text;

	report->port_texts.render = render_port;
	report->node_texts.render = render_node;
	for (unsigned i = 0; !report->hides_ports && i < census->ports->len; i++) {
		const struct port_sample *sample = &frame->ports[i];

		begin_record("port", time, port_text(&report->port_texts, census, i),
			     sample->seconds, to);
		append_error_rises(sample, to);
		end_record(&report->log, &sample->figures, false);
	}
	for (unsigned i = 0; !report->hides_nodes && i < census->nodes->len; i++) {
		begin_record("node", time,
			     port_text(&report->node_texts, census, census_node(census, i)->first),
			     frame->seconds, to);
		end_record(&report->log, &frame->nodes[i], true);
	}
	if (!report->hides_total)
		write_total(&report->log, frame, time);
}

const struct traffic_format traffic_json = {.write = write_records};
