#include "report/screen_view.h"

#include <math.h>
#include <string.h>

#include "counters/health.h"

enum { LONGEST_FILTER = 64 };

void view_init(struct view *view, const struct screen_options *options)
{
	*view = (struct view){
		.options = *options,
		.lists_nodes = options->hides_ports,
		.filter = g_string_new(NULL),
		.rows = g_array_new(FALSE, FALSE, sizeof(struct row)),
		.congested = g_array_new(FALSE, FALSE, sizeof(struct row)),
	};
}

void view_clear(struct view *view)
{
	frame_unref(view->frame);
	g_free(view->port_histories);
	g_free(view->node_histories);
	g_string_free(view->filter, TRUE);
	g_array_unref(view->rows);
	g_array_unref(view->congested);
}

const char *order_name(enum order order)
{
	static const char *const names[] = {"utilisation", "traffic", "waits", "errors", "name"};

	return names[order];
}

double row_use(const struct row *row)
{
	return MAX(row->figures->values[FIGURE_TX_USE], row->figures->values[FIGURE_RX_USE]);
}

static double row_wait_share(const struct row *row)
{
	double rate = row->port->bytes_per_second;

	return rate ? row->figures->values[FIGURE_WAITS] * BYTES_PER_TICK / rate : UNKNOWN;
}

static struct row port_row(const struct view *view, unsigned index)
{
	const struct port_sample *sample = &view->frame->ports[index];

	return (struct row){census_port(view->frame->census, index), &sample->figures, sample,
			    .history = &view->port_histories[index]};
}

static struct row node_row(const struct view *view, unsigned index)
{
	unsigned first = census_node(view->frame->census, index)->first;

	return (struct row){census_port(view->frame->census, first), &view->frame->nodes[index],
			    .history = &view->node_histories[first]};
}

static double rank_of(const struct row *row, enum order order)
{
	const double *values = row->figures->values;

	switch (order) {
	case ORDER_USE:
		return row_use(row);
	case ORDER_TRAFFIC:
		return values[FIGURE_TX_RATE] + values[FIGURE_RX_RATE];
	case ORDER_WAITS:
		return values[FIGURE_WAITS];
	case ORDER_ERRORS:
		/* After those with errors come those of which nothing is known. */
		return MAX(values[FIGURE_ERRORS], 0) +
		       0.5 * (figures_gravest_reason(row->figures) >= REASON_LINK_DOWN);
	default:
		return 0;
	}
}

static int compare_rows(const void *a, const void *b, void *is_reversed)
{
	const struct row *first = is_reversed ? b : a;
	const struct row *second = is_reversed ? a : b;

	if (first->rank != second->rank)
		return first->rank > second->rank ? -1 : 1;
	return (first->port > second->port) - (first->port < second->port);
}

static bool name_matches(const char *name, const char *filter)
{
	return name && strcasestr(name, filter);
}

static bool is_in_scope(const struct view *view, const struct row *row, bool is_node)
{
	const char *filter = view->filter->str;

	if (view->is_inside && row->port->at.key != view->inside_key)
		return false;
	return !*filter || name_matches(row->port->at.name, filter) ||
	       (!is_node && name_matches(row->port->peer.name, filter));
}

/* A link is listed once, by its first end, unless the other has more to tell. */
static bool stands_for_link(const struct view *view, const struct row *row)
{
	if (view->is_inside || !row->port->opposite)
		return true;

	struct row other = port_row(view, census_index(view->frame->census, row->port->opposite));
	double own = rank_of(row, view->order);
	double theirs = rank_of(&other, view->order);
	/* The two ends see the same traffic, at slightly different times. */
	bool is_alike = view->order <= ORDER_TRAFFIC ? (own < 0) == (theirs < 0) : own == theirs;

	return is_alike ? row->port <= other.port : own > theirs;
}

static void list_rows(struct view *view)
{
	const struct census *census = view->frame->census;
	bool of_nodes = view->lists_nodes && !view->is_inside;
	bool is_hidden = of_nodes && view->options.hides_nodes;

	g_array_set_size(view->rows, 0);
	for (unsigned i = 0; !is_hidden && i < (of_nodes ? census->nodes : census->ports)->len;
	     i++) {
		struct row row = of_nodes ? node_row(view, i) : port_row(view, i);

		row.rank = rank_of(&row, view->order);
		if (is_in_scope(view, &row, of_nodes) && (of_nodes || stands_for_link(view, &row)))
			g_array_append_val(view->rows, row);
	}
	g_array_sort_with_data(view->rows, compare_rows, view->is_reversed ? view : NULL);
	g_array_set_size(view->congested, 0);
	for (unsigned i = 0; !view->options.hides_ports && i < census->ports->len; i++) {
		struct row row = port_row(view, i);

		row.rank = row_wait_share(&row);
		if (row.rank > 0 && is_in_scope(view, &row, false))
			g_array_append_val(view->congested, row);
	}
	g_array_sort_with_data(view->congested, compare_rows, NULL);
}

static void push(uint8_t levels[HISTORY], double share)
{
	memmove(levels, levels + 1, HISTORY - 1);
	levels[HISTORY - 1] = share < 0 ? 0 : 1 + lround(100 * MIN(share, 1));
}

static void record_history(struct view *view)
{
	const struct census *census = view->frame->census;

	for (unsigned i = 0; i < census->ports->len; i++) {
		struct row row = port_row(view, i);

		push(view->port_histories[i].use, row_use(&row));
		push(view->port_histories[i].waits, row_wait_share(&row));
	}
	for (unsigned i = 0; i < census->nodes->len; i++) {
		struct row row = node_row(view, i);

		push(view->node_histories[census_node(census, i)->first].use, row_use(&row));
	}
}

static const struct row *chosen_row(const struct view *view)
{
	return view->cursor < view->rows->len ? &g_array_index(view->rows, struct row, view->cursor)
					      : NULL;
}

static void move_cursor(struct view *view, int64_t to)
{
	view->cursor = CLAMP(to, 0, MAX((int64_t)view->rows->len - 1, 0));
}

void view_update(struct view *view, const struct frame *frame)
{
	const struct frame *former = view->frame;
	const struct census *from = former ? former->census : NULL;
	const struct row *row = view->follows_cursor ? chosen_row(view) : NULL;
	const struct census_port *chosen = row ? census_find(frame->census, &row->port->at) : NULL;

	if (!former || from != frame->census) {
		view->port_histories = census_carry(from, frame->census, view->port_histories,
						    sizeof(struct history));
		view->node_histories = census_carry(from, frame->census, view->node_histories,
						    sizeof(struct history));
	}
	view->frame = frame;
	frame_unref(former);
	record_history(view);
	list_rows(view);
	for (unsigned i = 0; chosen && i < view->rows->len; i++)
		if (g_array_index(view->rows, struct row, i).port == chosen)
			view->cursor = i;
	move_cursor(view, view->cursor);
}

static void type_filter(struct view *view, int key)
{
	GString *filter = view->filter;

	if (key == VIEW_BACK)
		g_string_truncate(filter, 0);
	else if (key == VIEW_ERASE && filter->len)
		g_string_truncate(filter,
				  g_utf8_prev_char(filter->str + filter->len) - filter->str);
	else if (key > 0 && g_unichar_isprint(key) && filter->len < LONGEST_FILTER)
		g_string_append_unichar(filter, key);
	view->is_typing = key != VIEW_BACK && key != VIEW_ENTER;
}

/* From a list it opens the row's switch or node, and from inside one, the peer. */
static void enter(struct view *view)
{
	const struct row *row = chosen_row(view);

	if (!row)
		return;

	const struct census_port *far = row->sample ? row->port->opposite : NULL;
	bool goes_far = far && (view->is_inside ||
				(row->port->at.role != ROLE_SWITCH && far->at.role == ROLE_SWITCH));

	view->inside_key = (goes_far ? far : row->port)->at.key;
	view->is_inside = true;
	g_string_truncate(view->filter, 0);
}

/* Returns whether the key was one of those that choose what is listed. */
static bool choose_list(struct view *view, int key)
{
	if (view->is_typing) {
		type_filter(view, key);
	} else if (key == '/') {
		view->is_typing = true;
	} else if (key == 's') {
		view->order = (view->order + 1) % ORDER_COUNT;
	} else if (key == 'r') {
		view->is_reversed = !view->is_reversed;
	} else if (key == '\t' && !view->options.hides_nodes && !view->options.hides_ports) {
		view->lists_nodes = !view->lists_nodes;
		view->is_inside = false;
	} else if (key == VIEW_ENTER) {
		enter(view);
	} else if (key == VIEW_BACK || key == VIEW_ERASE) {
		view->is_inside &= view->filter->len > 0;
		g_string_truncate(view->filter, 0);
	} else {
		return false;
	}
	return true;
}

bool view_press(struct view *view, int key)
{
	const int64_t steps[] = {-1, 1, -(int64_t)view->page, view->page, INT_MIN, INT_MAX};

	if (key == 'q' && !view->is_typing)
		return false;
	if (view->shows_help) {
		view->shows_help = false;
	} else if (choose_list(view, key)) {
		view->cursor = 0;
		view->follows_cursor = false;
		if (view->frame)
			list_rows(view);
	} else if (key >= VIEW_UP && key <= VIEW_END) {
		move_cursor(view, view->cursor + steps[key - VIEW_UP]);
		view->follows_cursor = view->cursor > 0;
	} else {
		view->shows_help = key == '?' || key == 'h';
		view->is_paused ^= key == 'p' || key == ' ';
	}
	return true;
}
