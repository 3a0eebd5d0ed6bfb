/* What the tables, the screen, CSV and JSON all say of traffic. */
#pragma once

#include "traffic/frame.h"

enum style { STYLE_BIT_RATE, STYLE_RATE, STYLE_SHARE, STYLE_COUNT, STYLE_BYTES };

struct figure_column {
	const char *key; /* in CSV and JSON */
	const char *title;
	unsigned width;
	enum style style;
};

extern const struct figure_column figure_columns[FIGURE_COUNT];

/* For programs. The value must be known. */
void append_exact_figure(const struct figures *figures, enum figure figure, GString *to);

/* For people: "?" if it is unknown, "-" if it does not apply, and "~" before a partial one. */
void append_figure(const struct figures *figures, enum figure figure, GString *to);

/* The node's name or else its GUID, and the same with ":port". */
void append_node_name(const struct census_end *end, GString *to);
void append_end_name(const struct census_end *end, GString *to);

/* Such as "4X QDR", or the state if that is not Active. */
void append_link_mode(const struct census_port *port, GString *to);

/* Which error counters rose, and why figures are unknown. The sample is NULL for a sum. */
void append_remark(const struct figures *figures, const struct port_sample *sample, GString *to);

/* Such as "3 ports unknown (2 no-response, 1 reset)"; nothing if all is known. */
void append_unknowns(const struct frame *frame, GString *to);

/* Columns on a terminal. */
unsigned text_width(const char *text);

/* A text for each port of a census, made when it is first wanted. Zero all but "render". */
struct port_texts {
	void (*render)(const struct census_port *port, GString *to);
	const struct census *census;
	GStringChunk *storage;
	const char **texts;
};

const char *port_text(struct port_texts *texts, const struct census *census, unsigned index);
void port_texts_clear(struct port_texts *texts);
