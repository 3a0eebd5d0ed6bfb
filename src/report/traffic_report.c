#include "report/traffic_report.h"

#include "common/text.h"

enum { MOST_CHANGES_TOLD = 10 };

bool traffic_report_open(struct traffic_report *report, const char *path, GError **error)
{
	g_autofree char *header = report->format->header ? report->format->header() : NULL;

	return row_log_open(&report->log, path, header, error);
}

/* NULL if it is as it was. */
static char *describe_change(const struct census_port *before, const struct census_port *port)
{
	g_autoptr(GString) text = g_string_new(NULL);

	append_end_name(&port->at, text);
	if (before && before->state == port->state && before->peer.key == port->peer.key &&
	    before->bytes_per_second == port->bytes_per_second)
		return before->at.lid == port->at.lid
			       ? NULL
			       : g_strdup_printf("%s now has LID %u", text->str, port->at.lid);
	if (port->peer.role)
		append_end_name(&port->peer, g_string_append(text, " to "));
	append_link_mode(port, g_string_append(text, before ? " is now " : " is new, and "));
	return g_strdup(text->str);
}

void traffic_report_changes(struct traffic_report *report, const struct frame *frame)
{
	const struct census *census = frame->census;
	const struct census *former = report->census;
	unsigned changes = 0;

	if (census == former)
		return;
	for (unsigned i = 0; former && i < census->ports->len; i++) {
		const struct census_port *port = census_port(census, i);
		g_autofree char *change = describe_change(census_find(former, &port->at), port);

		if (change && ++changes <= MOST_CHANGES_TOLD)
			complain("%s", change);
	}
	if (changes > MOST_CHANGES_TOLD)
		complain("and %u more changed", changes - MOST_CHANGES_TOLD);
	if (census->blind_spots && (!former || former->blind_spots != census->blind_spots))
		complain("what lies behind %u port%s does not answer, and is not watched; ibdoctor "
			 "says where",
			 census->blind_spots, plural(census->blind_spots));
	report->census = census_ref(census);
	census_unref(former);
}

bool traffic_report_write(struct traffic_report *report, const struct frame *frame)
{
	traffic_report_changes(report, frame);
	report->format->write(report, frame);
	return row_log_flush(&report->log);
}

bool traffic_report_close(struct traffic_report *report, GError **error)
{
	port_texts_clear(&report->port_texts);
	port_texts_clear(&report->node_texts);
	census_unref(report->census);
	return row_log_close(&report->log, error);
}
