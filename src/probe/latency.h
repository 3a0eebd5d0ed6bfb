/* A latency test from start to end: as the client or as the server. */
#pragma once

#include "probe/side.h"

/* Told of each stage, outside the timed loop. Any call may be NULL. */
struct latency_observer {
	void (*connected)(void *context, const struct side *side);
	void (*measured)(void *context, const struct side *side, unsigned size);
	void (*finished)(void *context, const struct side *side);
	void *context;
};

struct latency_server {
	const struct latency_options *options;
	int socket;
	struct rdma_cm_id *listener;
	bool is_broken; /* the last failure was its own, not a client's */
};

/* Runs the test on a side whose queue pair is connected. */
bool latency_run(struct side *side, const struct latency_observer *observer, GError **error);

/* Prepares as a server and undoes it, to find mistakes before a client is kept waiting. */
bool latency_rehearse(const struct latency_options *options, GError **error);

bool latency_call(const struct latency_options *options, const char *host,
		  const struct latency_observer *observer, GError **error);

bool latency_server_open(struct latency_server *server, const struct latency_options *options,
			 GError **error);
/* Waits for one client, and runs its test. */
bool latency_serve(struct latency_server *server, const struct latency_observer *observer,
		   GError **error);
void latency_server_close(struct latency_server *server);
