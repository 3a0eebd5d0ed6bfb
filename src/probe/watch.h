/*
 * Waiting for the adapter without hanging. A wait makes no system call until it has lasted 100 ms;
 * from then on it looks ten times a second at the control connection and the time-out.
 *
 * Between two ends of ours, the client also signals with empty sends: one with immediate data is
 * its farewell, and one without tells the server of a long read test that it is still at work.
 */
#pragma once

#include "probe/side.h"

struct watch {
	struct side *side;
	unsigned size;	   /* of the messages now under way */
	uint64_t may_stop; /* from this tick on, a perftest peer may fall silent: its time is up */
	bool peer_is_done; /* why a wait returned false, if it set no error */
	uint64_t next_signal; /* when a client owes its server a sign of life */
	GError **error;
	/* The wait in progress. */
	uint64_t since, next_look;
	bool looked_hopeless;
};

enum { SPINS_PER_GLANCE = 1 << 14 };

/* Call now and then during a wait. False when it should end. */
bool watch_keep_waiting(struct watch *watch, bool is_new_wait);

/* After a poll that gave no good completion: waits for one if none came, or explains. */
bool watch_complete_slowly(struct watch *watch, struct ibv_cq *queue, int polled,
			   struct ibv_wc *completion);

static inline bool watch_complete(struct watch *watch, struct ibv_cq *queue,
				  struct ibv_wc *completion)
{
	int polled = ibv_poll_cq(queue, 1, completion);

	return G_LIKELY(polled > 0 && completion->status == IBV_WC_SUCCESS) ||
	       watch_complete_slowly(watch, queue, polled, completion);
}

static inline bool watch_byte(struct watch *watch, const volatile uint8_t *byte, uint8_t wanted)
{
	for (uint64_t spins = 1; *byte != wanted; spins++)
		if (G_UNLIKELY(spins % SPINS_PER_GLANCE == 0) &&
		    !watch_keep_waiting(watch, spins == SPINS_PER_GLANCE))
			return false;
	return true;
}

/* For the errno of a post. */
__attribute__((cold)) bool watch_post_failed(struct watch *watch, int reason);

enum signal { SIGNAL_AT_WORK, SIGNAL_FAREWELL };

bool watch_signal(struct watch *watch, enum signal signal);

/* Sleeps until the client's farewell, for as long as it keeps signalling. */
bool watch_await_farewell(struct watch *watch);

static inline bool is_farewell(const struct ibv_wc *completion)
{
	return completion->wc_flags & IBV_WC_WITH_IMM;
}
