#include "report/metrics.h"

#include <inttypes.h>

#include "report/metric_families.h"

struct metric_labels {
	const struct census *census;
	struct port_texts ports, nodes;
};

static void append_label(const char *key, const char *value, GString *to)
{
	g_string_append_printf(to, "%s%s=\"", to->len ? "," : "", key);
	/* A name is printable, so it has no newline. */
	for (; value && *value; value++) {
		if (*value == '"' || *value == '\\')
			g_string_append_c(to, '\\');
		g_string_append_c(to, *value);
	}
	g_string_append_c(to, '"');
}

static void render_node(const struct census_port *port, GString *to)
{
	g_string_append_printf(to, "guid=\"0x%016" PRIx64 "\"", port->at.guid);
	append_label("node", port->at.name, to);
	append_label("kind", role_name(port->at.role), to);
}

static void render_port(const struct census_port *port, GString *to)
{
	render_node(port, to);
	g_string_append_printf(to, ",port=\"%u\"", port->at.number);
	if (!port->peer.role)
		return;
	append_label("peer", port->peer.name, to);
	g_string_append_printf(to, ",peer_port=\"%u\"", port->peer.number);
}

static void clear_labels(void *data)
{
	struct metric_labels *labels = data;

	port_texts_clear(&labels->ports);
	port_texts_clear(&labels->nodes);
	census_unref(labels->census);
}

void metric_labels_release(struct metric_labels *labels)
{
	if (labels)
		g_rc_box_release_full(labels, clear_labels);
}

void metrics_writer_init(struct metrics_writer *writer, const struct frame *frame,
			 struct metric_labels **labels, bool tells_age)
{
	if (!*labels || (*labels)->census != frame->census) {
		metric_labels_release(*labels);
		*labels = g_rc_box_new(struct metric_labels);
		**labels = (struct metric_labels){census_ref(frame->census),
						  .ports.render = render_port,
						  .nodes.render = render_node};
	}
	*writer = (struct metrics_writer){frame_ref(frame), g_rc_box_acquire(*labels),
					  .family = !tells_age};
}

void metrics_writer_clear(struct metrics_writer *writer)
{
	metric_labels_release(writer->labels);
	frame_unref(writer->frame);
}

/* False past the family's last. */
static bool find_item(const struct metrics_writer *writer, struct item *item)
{
	const struct frame *frame = writer->frame;
	const struct census *census = frame->census;
	enum scope scope = item->family->scope;
	unsigned index = writer->item;

	if (scope == SCOPE_PORT && index < census->ports->len) {
		item->labels = port_text(&writer->labels->ports, census, index);
		item->port = census_port(census, index);
		item->sample = &frame->ports[index];
		item->figures = &item->sample->figures;
	} else if (scope == SCOPE_NODE && index < census->nodes->len) {
		item->labels = port_text(&writer->labels->nodes, census,
					 census_node(census, index)->first);
		item->figures = &frame->nodes[index];
	} else if (scope == SCOPE_FABRIC && !index) {
		item->labels = "";
		item->figures = &frame->total;
	}
	return item->labels;
}

bool metrics_write(struct metrics_writer *writer, size_t length, GString *to)
{
	while (metric_families[writer->family].name && to->len < length) {
		const struct family *family = &metric_families[writer->family];
		struct item item = {family, writer->frame, .to = to};

		if (!find_item(writer, &item)) {
			writer->family++;
			writer->item = 0;
			continue;
		}
		if (!writer->item++)
			g_string_append_printf(to, "# HELP %s %s\n# TYPE %s %s\n", family->name,
					       family->help, family->name,
					       g_str_has_suffix(family->name, "_total") ? "counter"
											: "gauge");
		family->write(&item);
	}
	return metric_families[writer->family].name;
}
