#include "probe/watch.h"

#include <poll.h>

#include "common/status.h"
#include "probe/diagnosis.h"

enum { LOOK_MILLISECONDS = 100, NAP_MICROSECONDS = 10000 };

bool watch_post_failed(struct watch *watch, int reason)
{
	return fail(watch->error, STATUS_FAULT, "%s refused a work request: %s; see dmesg",
		    watch->side->device.name, g_strerror(reason));
}

static bool check_completion(struct watch *watch, int polled, const struct ibv_wc *completion)
{
	if (polled < 0)
		return fail(watch->error, STATUS_FAULT, "%s cannot poll for completions; see dmesg",
			    watch->side->device.name);
	return completion->status == IBV_WC_SUCCESS ||
	       diagnose_completion(watch->side, completion->status, watch->error);
}

/* Outside the send test, receives bring only signals, and news of a failed queue pair. */
static bool take_signal(struct watch *watch, uint64_t now)
{
	struct queue_pair *pair = &watch->side->pair;
	struct ibv_wc completion;
	int polled = ibv_poll_cq(pair->received, 1, &completion);

	if (!polled)
		return true;
	if (!check_completion(watch, polled, &completion))
		return false;
	if (watch->side->peer_is_stock)
		return fail(watch->error, STATUS_FAULT, "the peer runs the send test; " SAME_TEST);
	watch->peer_is_done = is_farewell(&completion);
	if (watch->peer_is_done)
		return false;
	watch->since = now;

	int reason = queue_pair_post_receive(pair);

	return !reason || watch_post_failed(watch, reason);
}

static bool look_around(struct watch *watch, uint64_t now)
{
	const struct side *side = watch->side;

	if (side->plan.operation != OPERATION_SEND && !take_signal(watch, now))
		return false;
	watch->peer_is_done = watch->since >= watch->may_stop;
	if (watch->peer_is_done)
		return false;

	bool has_left = side_peer_has_left(side, 0);
	bool is_late = now - watch->since > clock_ticks(&side->clock, side->options->peer_timeout);

	/* This thread may just have been off the CPU, so what it waits for gets one more chance. */
	if (!watch->looked_hopeless || !(has_left || is_late)) {
		watch->looked_hopeless = has_left || is_late;
		return true;
	}
	return has_left ? diagnose_departure(side, watch->error)
			: diagnose_silence(side, watch->size, watch->error);
}

bool watch_keep_waiting(struct watch *watch, bool is_new_wait)
{
	const struct clock *clock = &watch->side->clock;
	uint64_t now = clock_now(clock);

	if (!is_new_wait && now < watch->next_look)
		return true;
	watch->next_look = now + clock_ticks(clock, LOOK_MILLISECONDS / 1e3);
	if (!is_new_wait)
		return look_around(watch, now);
	watch->since = now;
	watch->looked_hopeless = false;
	return true;
}

static void sleep_until_event(struct ibv_comp_channel *events)
{
	struct ibv_cq *queue;
	void *unused;

	if (poll(&(struct pollfd){events->fd, POLLIN, 0}, 1, LOOK_MILLISECONDS) > 0 &&
	    !ibv_get_cq_event(events, &queue, &unused))
		ibv_ack_cq_events(queue, 1);
}

static bool complete_asleep(struct watch *watch, struct ibv_cq *queue, struct ibv_wc *completion)
{
	for (bool is_new_wait = true;; is_new_wait = false) {
		/* A completion that came before the request raises no event. */
		int polled = ibv_req_notify_cq(queue, 0) ? -1 : ibv_poll_cq(queue, 1, completion);

		if (!polled) {
			sleep_until_event(watch->side->pair.events);
			polled = ibv_poll_cq(queue, 1, completion);
		}
		if (polled)
			return check_completion(watch, polled, completion);
		if (!watch_keep_waiting(watch, is_new_wait))
			return false;
	}
}

bool watch_complete_slowly(struct watch *watch, struct ibv_cq *queue, int polled,
			   struct ibv_wc *completion)
{
	if (!polled && watch->side->options->use_events)
		return complete_asleep(watch, queue, completion);
	for (uint64_t spins = 1; !polled; spins++) {
		if (G_UNLIKELY(spins % SPINS_PER_GLANCE == 0) &&
		    !watch_keep_waiting(watch, spins == SPINS_PER_GLANCE))
			return false;
		polled = ibv_poll_cq(queue, 1, completion);
	}
	return check_completion(watch, polled, completion);
}

bool watch_signal(struct watch *watch, enum signal signal)
{
	struct queue_pair *pair = &watch->side->pair;
	struct ibv_send_wr request = {
		.opcode = signal == SIGNAL_FAREWELL ? IBV_WR_SEND_WITH_IMM : IBV_WR_SEND,
		.send_flags = IBV_SEND_SIGNALED,
	};
	struct ibv_send_wr *refused;
	struct ibv_wc completion;
	int reason = ibv_post_send(pair->qp, &request, &refused);

	return reason ? watch_post_failed(watch, reason)
		      : watch_complete(watch, pair->sent, &completion);
}

bool watch_await_farewell(struct watch *watch)
{
	watch_keep_waiting(watch, true);
	while (take_signal(watch, clock_now(&watch->side->clock)) &&
	       watch_keep_waiting(watch, false))
		g_usleep(NAP_MICROSECONDS);
	return watch->peer_is_done;
}
