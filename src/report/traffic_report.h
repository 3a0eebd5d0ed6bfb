/* ibtop's reports as lines: tables, CSV or JSON. */
#pragma once

#include "report/row_log.h"
#include "report/traffic_words.h"

struct traffic_report;

struct traffic_format {
	char *(*header)(void); /* optional */
	void (*write)(struct traffic_report *report, const struct frame *frame);
};

extern const struct traffic_format traffic_text, traffic_csv, traffic_json;

struct traffic_report {
	const struct traffic_format *format;
	bool hides_ports, hides_nodes, hides_total;
	bool shows_amounts; /* the tables have the bytes moved, too */
	/* The rest is the report's own. */
	struct row_log log;
	struct port_texts port_texts, node_texts;
	const struct census *census; /* of the last frame */
};

/* Close the report even if this fails. */
bool traffic_report_open(struct traffic_report *report, const char *path, GError **error);

/* Says on standard error how the fabric has changed since the last frame. */
void traffic_report_changes(struct traffic_report *report, const struct frame *frame);

/* Writes and flushes. False once a write has failed. */
bool traffic_report_write(struct traffic_report *report, const struct frame *frame);

bool traffic_report_close(struct traffic_report *report, GError **error);
