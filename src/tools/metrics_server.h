/* Serves /metrics from a feed's latest frame. A scrape never touches the fabric. */
#pragma once

#include "traffic/feed.h"

struct metrics_server;

/* The address is "HOST:PORT", "[IPV6]:PORT", or a port of the loopback address. */
struct metrics_server *metrics_server_new(const char *address, GError **error);

/* Says where it listens, and returns when the feed ends. */
void metrics_server_run(struct metrics_server *server, struct feed *feed);

void metrics_server_free(struct metrics_server *server);
