/* What the screen lists, in which order, and what keys do to that. It draws nothing. */
#pragma once

#include "report/screen.h"

enum { HISTORY = 16, MOST_CONGESTED = 5 };

enum order { ORDER_USE, ORDER_TRAFFIC, ORDER_WAITS, ORDER_ERRORS, ORDER_NAME, ORDER_COUNT };

enum view_key {
	VIEW_UP = -100,
	VIEW_DOWN,
	VIEW_PAGE_UP,
	VIEW_PAGE_DOWN,
	VIEW_HOME,
	VIEW_END,
	VIEW_ENTER,
	VIEW_BACK,
	VIEW_ERASE,
};

/* Shares in percent, plus one so that 0 is unknown; the newest last. */
struct history {
	uint8_t use[HISTORY], waits[HISTORY];
};

struct row {
	const struct census_port *port; /* a node's first */
	const struct figures *figures;
	const struct port_sample *sample; /* NULL for a node */
	const struct history *history;
	double rank;
};

struct view {
	struct screen_options options;
	const struct frame *frame;
	struct history *port_histories, *node_histories; /* both by port */

	bool lists_nodes, is_reversed, is_paused, shows_help, is_typing;
	enum order order;
	GString *filter;
	bool is_inside; /* it lists the ports of one node */
	uint64_t inside_key;

	GArray *rows, *congested; /* struct row */
	unsigned cursor, top, page;
	bool follows_cursor; /* the user has chosen a row, which stays chosen as the order changes
			      */
};

void view_init(struct view *view, const struct screen_options *options);
void view_clear(struct view *view);

/* Takes the reference over. */
void view_update(struct view *view, const struct frame *frame);

/* A character or an enum view_key. False for the one that quits. */
bool view_press(struct view *view, int key);

const char *order_name(enum order order);

/* The busier direction's share of the data rate, and the share lost to waiting; or negative. */
double row_use(const struct row *row);
