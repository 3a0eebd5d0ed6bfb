/* ibtop's full-screen view. */
#pragma once

#include "traffic/feed.h"

struct screen_options {
	bool hides_ports, hides_nodes, hides_total;
};

/* Whether input and output are a terminal that can move its cursor. */
bool screen_is_possible(void);

/* Returns, with the terminal as it was, when the user quits or the feed ends. */
void screen_run(struct feed *feed, const struct screen_options *options);
