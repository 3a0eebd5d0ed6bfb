#include "report/screen_draw.h"

#include <curses.h>

#include "counters/health.h"
#include "report/phrases.h"
#include "report/screen_paint.h"
#include "report/traffic_words.h"

enum { WIDE = 110, WIDER = 140, SHARE_WIDTH = 6, MODE_WIDTH = 11, SHORTEST_NAME = 6 };
enum { LONGEST_NAME = 32, LINES_FOR_CONGESTION = 16 };

struct canvas {
	struct view *view;
	GString *cell;
	int y;
	int name_width, bar_width, history_width;
};

static GString *blank(struct canvas *canvas)
{
	return g_string_truncate(canvas->cell, 0);
}

static enum ink ink_of_use(double share)
{
	return share >= 0.9 ? INK_ALARM : share >= 0.6 ? INK_BUSY : INK_CALM;
}

/* The title, if there are no figures. */
static void draw_figure(struct canvas *canvas, const struct figures *figures, enum figure figure)
{
	const struct figure_column *column = &figure_columns[figure];
	int width = (int)column->width - (column->style == STYLE_BIT_RATE);

	if (!figures) {
		paint_right(column->title, width, INK_TITLE);
		return;
	}
	append_figure(figures, figure, blank(canvas));
	paint_right(canvas->cell->str, width,
		    figure == FIGURE_ERRORS && figures->values[figure] > 0 ? INK_ALARM : INK_PLAIN);
}

static void draw_gauge(struct canvas *canvas, double share, const uint8_t *levels, enum ink ink)
{
	g_string_printf(canvas->cell, share < 0 ? "-" : "%.0f%%", MIN(100 * share, 999));
	paint_right(canvas->cell->str, 4, INK_PLAIN);
	paint_bar(share, canvas->bar_width, ink);
	paint_history(levels + HISTORY - canvas->history_width, canvas->history_width, ink);
}

static void draw_gauge_title(const struct canvas *canvas, const char *title)
{
	paint_left(title, 5 + canvas->bar_width, INK_TITLE);
	paint_left(canvas->history_width > 6 ? "HISTORY" : "PAST", canvas->history_width,
		   INK_TITLE);
}

static void draw_names(struct canvas *canvas, const struct row *row)
{
	(row->sample ? append_end_name : append_node_name)(&row->port->at, blank(canvas));
	paint_left(canvas->cell->str, canvas->name_width, INK_PLAIN);
	if (row->sample)
		append_end_name(&row->port->peer, blank(canvas));
	else
		g_string_assign(canvas->cell, role_name(row->port->at.role));
	paint_left(canvas->cell->str, canvas->name_width - (row->sample ? 0 : SHARE_WIDTH + 1),
		   INK_PLAIN);
}

/* The titles, if there is no row. */
static void draw_row(struct canvas *canvas, const struct row *row, bool of_nodes)
{
	const struct figures *figures = row ? row->figures : NULL;

	if (row) {
		draw_names(canvas, row);
	} else {
		paint_left(of_nodes ? "NODE" : "PORT", canvas->name_width, INK_TITLE);
		paint_left(of_nodes ? "KIND" : "PEER",
			   canvas->name_width - (of_nodes ? SHARE_WIDTH + 1 : 0), INK_TITLE);
	}
	if (of_nodes)
		draw_figure(canvas, figures, FIGURE_LOCAL);
	if (COLS >= WIDE && !of_nodes && row)
		append_link_mode(row->port, blank(canvas));
	if (COLS >= WIDE && !of_nodes)
		paint_left(row ? canvas->cell->str : "LINK", MODE_WIDTH,
			   row ? INK_PLAIN : INK_TITLE);
	draw_figure(canvas, figures, FIGURE_TX_RATE);
	draw_figure(canvas, figures, FIGURE_RX_RATE);
	if (row)
		draw_gauge(canvas, row_use(row), row->history->use, ink_of_use(row_use(row)));
	else
		draw_gauge_title(canvas, " USE");
	if (COLS >= WIDER) {
		draw_figure(canvas, figures, FIGURE_TX_PACKETS);
		draw_figure(canvas, figures, FIGURE_RX_PACKETS);
	}
	if (COLS >= WIDE || canvas->view->order == ORDER_WAITS)
		draw_figure(canvas, figures, FIGURE_WAITS);
	if (COLS >= WIDE || canvas->view->order != ORDER_WAITS)
		draw_figure(canvas, figures, FIGURE_ERRORS);
}

static void draw_labelled(struct canvas *canvas, const struct figures *figures,
			  const enum figure *shown, size_t count)
{
	for (const enum figure *figure = shown; figure < shown + count; figure++) {
		bool is_alarming = *figure == FIGURE_ERRORS && figures->values[*figure] > 0;

		paint_rest("  ", INK_PLAIN);
		paint_rest(figure_columns[*figure].title, INK_TITLE);
		append_figure(figures, *figure, g_string_assign(canvas->cell, " "));
		paint_rest(canvas->cell->str, is_alarming ? INK_ALARM : INK_STRONG);
	}
}

static void draw_sum(struct canvas *canvas, const char *title, const struct figures *figures)
{
	static const enum figure shown[] = {FIGURE_TX_RATE, FIGURE_RX_RATE, FIGURE_LOCAL,
					    FIGURE_WAITS,   FIGURE_ERRORS,  FIGURE_TX_USE};

	paint_line(canvas->y++, false);
	paint_rest(title, INK_STRONG);
	draw_labelled(canvas, figures, shown, G_N_ELEMENTS(shown) - (COLS < WIDE));
}

static void draw_heading(struct canvas *canvas)
{
	const struct frame *frame = canvas->view->frame;
	g_autoptr(GDateTime) time =
		g_date_time_new_from_unix_local(frame->real_time_us / G_USEC_PER_SEC);
	g_autofree char *clock = g_date_time_format(time, "%H:%M:%S");
	GString *text = blank(canvas);

	paint_line(canvas->y++, false);
	paint_rest("ibtop", INK_STRONG);
	g_string_printf(text, "  %s  over %.1f s  ", clock, frame->seconds);
	append_amount(frame->hosts, "host", text);
	append_amount(frame->switches, "switch", g_string_append(text, ", "));
	append_amount(frame->census->ports->len, "port", g_string_append(text, ", "));
	paint_rest(text->str, INK_PLAIN);
	paint_rest(canvas->view->is_paused ? "  PAUSED" : "", INK_BUSY);
	if (!canvas->view->options.hides_total)
		draw_sum(canvas, "Total", &frame->total);
	append_unknowns(frame, blank(canvas));
	if (frame->lost_ports) {
		append_separator("; ", text);
		append_amount(frame->lost_ports, "port", text);
		g_string_append(text, " lost");
	}
	if (frame->census->blind_spots) {
		append_separator("; ", text);
		append_amount(frame->census->blind_spots, "port",
			      g_string_append(text, "no answer from behind "));
	}
	paint_line(canvas->y++, false);
	paint_rest(text->str, INK_BUSY);
}

static void draw_title(struct canvas *canvas)
{
	const struct view *view = canvas->view;
	const struct census *census = view->frame->census;
	GString *text = g_string_assign(canvas->cell, view->lists_nodes ? "Nodes" : "Links");
	const struct figures *node = NULL;

	for (unsigned i = 0; view->is_inside && i < census->nodes->len; i++) {
		const struct census_end *at =
			&census_port(census, census_node(census, i)->first)->at;

		if (at->key == view->inside_key) {
			append_node_name(at, g_string_assign(text, "Ports of "));
			node = &view->frame->nodes[i];
		}
	}
	g_string_append_printf(text, " by %s%s (%u)", order_name(view->order),
			       view->is_reversed ? ", reversed" : "", view->rows->len);
	if (view->filter->len)
		g_string_append_printf(text, ", matching \"%s\"", view->filter->str);
	paint_line(canvas->y++, false);
	paint_rest(text->str, INK_STRONG);
	if (node)
		draw_sum(canvas, "Node ", node);
}

static void draw_list(struct canvas *canvas, int end)
{
	struct view *view = canvas->view;
	bool of_nodes = view->lists_nodes && !view->is_inside;

	draw_title(canvas);
	paint_line(canvas->y++, false);
	draw_row(canvas, NULL, of_nodes);
	view->page = MAX(end - canvas->y, 1);
	view->top = MIN(view->top, view->cursor);
	if (view->cursor >= view->top + view->page)
		view->top = view->cursor - view->page + 1;
	for (unsigned i = view->top; i < view->rows->len && canvas->y < end; i++) {
		paint_line(canvas->y++, i == view->cursor);
		draw_row(canvas, &g_array_index(view->rows, struct row, i), of_nodes);
	}
}

static void draw_congested(struct canvas *canvas, unsigned count)
{
	paint_line(canvas->y++, false);
	paint_left("MOST CONGESTED", canvas->name_width, INK_STRONG);
	paint_left("PEER", canvas->name_width + (COLS >= WIDE ? MODE_WIDTH + 1 : 0), INK_TITLE);
	draw_figure(canvas, NULL, FIGURE_TX_RATE);
	paint_right("WAIT/s", (int)figure_columns[FIGURE_RX_RATE].width - 1, INK_TITLE);
	draw_gauge_title(canvas, "STALLED");
	for (unsigned i = 0; i < count; i++) {
		const struct row *row = &g_array_index(canvas->view->congested, struct row, i);

		paint_line(canvas->y++, false);
		draw_names(canvas, row);
		append_link_mode(row->port, blank(canvas));
		if (COLS >= WIDE)
			paint_left(canvas->cell->str, MODE_WIDTH, INK_PLAIN);
		draw_figure(canvas, row->figures, FIGURE_TX_RATE);
		append_figure(row->figures, FIGURE_WAITS, blank(canvas));
		paint_right(canvas->cell->str, (int)figure_columns[FIGURE_RX_RATE].width - 1,
			    INK_PLAIN);
		draw_gauge(canvas, row->rank, row->history->waits,
			   row->rank > CONGESTED_SHARE ? INK_ALARM : INK_CALM);
	}
}

/* The chosen row's full names, and what its columns have no room for. */
static void draw_detail(struct canvas *canvas)
{
	const struct view *view = canvas->view;
	GString *text = blank(canvas);

	if (view->cursor >= view->rows->len)
		return;

	const struct row *row = &g_array_index(view->rows, struct row, view->cursor);

	(row->sample ? append_end_name : append_node_name)(&row->port->at, text);
	if (row->sample && row->port->peer.role)
		append_end_name(&row->port->peer, g_string_append(text, " to "));
	if (row->sample)
		append_link_mode(row->port, g_string_append(text, ", "));
	paint_line(LINES - 2, false);
	paint_rest(g_string_append(text, "  ")->str, INK_PLAIN);
	append_remark(row->figures, row->sample, blank(canvas));
	paint_rest(text->str, INK_BUSY);
}

static void draw_keys(const struct view *view)
{
	paint_line(LINES - 1, false);
	paint_rest(view->is_typing ? "Filter: "
				   : "? help  Tab links/nodes  Enter open  Esc back  s sort  "
				     "/ filter  p pause  q quit",
		   INK_TITLE);
	paint_rest(view->is_typing ? view->filter->str : "", INK_STRONG);
}

/* The names share what the figures leave. */
static void measure(struct canvas *canvas)
{
	int narrowest = canvas->view->order == ORDER_WAITS ? 38 : 36;
	int figures = COLS >= WIDER ? 75 : COLS >= WIDE ? 57 : narrowest;

	canvas->bar_width = COLS >= WIDER ? 16 : COLS >= WIDE ? 10 : 6;
	canvas->history_width = canvas->bar_width;
	canvas->name_width = CLAMP((COLS - figures - 2 * canvas->bar_width - 2) / 2,
				   2 * SHORTEST_NAME + 1, LONGEST_NAME);
}

static void draw_frame(struct canvas *canvas)
{
	const struct view *view = canvas->view;
	unsigned congested = MIN(view->congested->len, MOST_CONGESTED);
	bool has_pane = congested && LINES >= LINES_FOR_CONGESTION;
	int end = LINES - 2 - (has_pane ? (int)congested + 2 : 0);

	measure(canvas);
	draw_heading(canvas);
	if (view->options.hides_ports && view->options.hides_nodes)
		return;
	draw_list(canvas, end);
	canvas->y = end + 1;
	if (has_pane)
		draw_congested(canvas, congested);
	draw_detail(canvas);
}

void screen_draw(struct view *view)
{
	g_autoptr(GString) cell = g_string_new(NULL);
	struct canvas canvas = {view, .cell = cell};

	erase();
	if (view->shows_help) {
		screen_draw_help();
	} else if (view->frame) {
		draw_frame(&canvas);
	} else {
		paint_line(0, false);
		paint_rest("ibtop  measuring the first interval", INK_STRONG);
	}
	if (!view->shows_help)
		draw_keys(view);
	refresh();
}
