/*
 * The request engine keeps a window of MADs in flight, shares it fairly among the nodes that
 * have work queued, and retries. It knows nothing of fabrics and never prints.
 */
#pragma once

#include "mad/packet.h"

enum mad_outcome {
	OUTCOME_ANSWERED,
	OUTCOME_REFUSED,   /* an error status, or redirects without end */
	OUTCOME_SILENT,	   /* no usable reply to any attempt */
	OUTCOME_WITHDRAWN, /* by its owner, or because the engine is freed */
};

/* One responder. The caller zeroes it, sets the lane, and keeps it while it has requests. */
struct mad_target {
	enum mad_lane lane;
	/* The rest is the engine's. */
	GQueue queue;
	GList turn; /* its place in the lane's round, while data is set */
	unsigned in_flight;
	unsigned replies;
	uint8_t slowness;	    /* how many of the short time-outs it has proved too slow for */
	uint64_t answered, ignored; /* one bit per attribute */
};

struct mad_request;

struct mad_handler {
	/*
	 * Fills in the address, modifier and payload just before each attempt, counted from 0.
	 * False withdraws the request: its answer has meanwhile been learnt some other way.
	 */
	bool (*prepare)(struct mad_request *request, struct mad_message *message, unsigned attempt);
	/* Called once, perhaps from mad_engine_submit(). The payload is NULL unless answered. */
	void (*finish)(struct mad_request *request, enum mad_outcome outcome,
		       const uint8_t *payload);
};

/* The caller's, usually the first member of a larger structure. */
struct mad_request {
	const struct mad_handler *handler;
	struct mad_target *target;
	uint16_t attribute;
	GList place; /* the engine's */
};

enum mad_event { EVENT_SENT, EVENT_TIMEOUT, EVENT_BUSY, EVENT_REFUSED, EVENT_GARBLED };

struct mad_engine_config {
	unsigned timeout_ms;
	unsigned smp_window;
	uint64_t m_key;
	/* Optional. The status is that of a refusal. */
	void (*observe)(void *observer, enum mad_event event, const struct mad_message *message,
			uint16_t status);
	void *observer;
};

struct mad_totals {
	size_t sent, timeouts;
};

struct mad_engine;

struct mad_engine *mad_engine_new(struct mad_transport *transport,
				  const struct mad_engine_config *config);
void mad_engine_free(struct mad_engine *engine);

void mad_engine_submit(struct mad_engine *engine, struct mad_request *request);

/*
 * Sends and receives until the caller should look for more work: a window has room and a request
 * has finished, or a short while has passed. False if the device fails.
 */
bool mad_engine_run(struct mad_engine *engine, GError **error);

/* Ends runs by this time on the transport's clock, until it has passed. */
void mad_engine_wake_at(struct mad_engine *engine, int64_t time_us);

/* Finishes every request as withdrawn. */
void mad_engine_withdraw(struct mad_engine *engine);

/* Whether a window has room and nothing to send, while it waits for overdue replies. */
bool mad_engine_stalled(const struct mad_engine *engine);

struct mad_totals mad_engine_totals(const struct mad_engine *engine);
