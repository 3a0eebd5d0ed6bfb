/* One end of a latency test, and all that it owns. */
#pragma once

#include "probe/clock.h"
#include "probe/locality.h"
#include "probe/queue_pair.h"
#include "probe/samples.h"

struct latency_options {
	struct plan plan; /* a server keeps it only for a perftest client */
	struct device_wish device;
	struct placement placement;
	unsigned gid_index, mtu, inline_size, service_level; /* each may be UNSET */
	unsigned qp_timeout;
	unsigned peer_timeout; /* seconds */
	unsigned tcp_port;
	const char *bind_address; /* NULL for any */
	bool use_events, use_cm, is_loopback;
};

struct side {
	const struct latency_options *options;
	bool is_server;
	bool peer_is_stock; /* perftest, which is told nothing and tells nothing of the plan */
	struct plan plan;
	struct clock clock;
	struct device device;
	struct queue_pair pair;
	struct samples samples;
	struct qp_path path;
	struct qp_address local, remote;
	/* The control connection is one or the other. */
	int socket;
	struct rdma_cm_id *id;
	struct rdma_event_channel *id_events;
};

void side_init(struct side *side, const struct latency_options *options, bool is_server);

/* For a server: takes the client's plan, if it is within what this end allows. */
bool side_adopt(struct side *side, const struct plan *plan, GError **error);

/* Opens the device unless that is done, places the thread, and makes what the plan needs. */
bool side_prepare(struct side *side, GError **error);

/* What -m asks for, or the port's MTU if that is less. */
enum ibv_mtu side_largest_mtu(const struct side *side);

/* Waits that long for the peer to close the control connection, or for it to break. */
bool side_peer_has_left(const struct side *side, int milliseconds);

/* How many exchanges are timed at each size; 0 in a test of so many seconds. */
unsigned side_sample_count(const struct side *side);

/* A timed test ends by this many seconds after the warm-up, whichever end leads. */
static inline unsigned side_longest_seconds(const struct side *side)
{
	return side->plan.seconds + side->options->peer_timeout;
}

/* The server of a read or atomic test only lends its memory. */
static inline bool side_measures(const struct side *side)
{
	return !side->is_server || operation_is_echoed(side->plan.operation);
}

void side_close(struct side *side);
