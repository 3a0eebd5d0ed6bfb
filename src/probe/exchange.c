#include "probe/exchange.h"

#include <inttypes.h>

#include "common/status.h"
#include "common/text.h"
#include "probe/diagnosis.h"

#define SIGNAL_SECONDS 0.25
/* perftest's timer does not start quite when ours does. */
#define STOCK_TIMER_SLACK_SECONDS 0.9
#define NEVER UINT64_MAX

struct progress {
	uint64_t done;	 /* exchanges, with the warm-up */
	uint64_t latest; /* when the last one ended */
	bool is_timing;	 /* the warm-up is over */
};

struct run {
	struct side *side;
	struct watch *watch;
	struct ibv_sge piece;
	struct ibv_send_wr request;
	struct progress progress;
	bool leads;	   /* this end sends first, and the other answers */
	bool has_unreaped; /* the last send's completion is yet to be collected */
};

static void prepare_request(struct run *run, unsigned size)
{
	static const enum ibv_wr_opcode opcodes[OPERATIONS] = {
		IBV_WR_RDMA_WRITE, IBV_WR_SEND, IBV_WR_RDMA_READ, IBV_WR_ATOMIC_FETCH_AND_ADD};
	const struct side *side = run->side;
	const struct ibv_mr *outgoing = side->pair.outgoing;
	struct ibv_send_wr *request = &run->request;

	run->piece = (struct ibv_sge){(uintptr_t)outgoing->addr, size, outgoing->lkey};
	*request = (struct ibv_send_wr){
		.sg_list = &run->piece,
		.num_sge = 1,
		.opcode = opcodes[side->plan.operation],
		.send_flags =
			IBV_SEND_SIGNALED | (size <= side->pair.inline_size ? IBV_SEND_INLINE : 0),
	};
	if (side->plan.operation == OPERATION_ATOMIC) {
		request->wr.atomic.remote_addr = side->remote.buffer;
		request->wr.atomic.rkey = side->remote.rkey;
		request->wr.atomic.compare_add = 1;
	} else {
		request->wr.rdma.remote_addr = side->remote.buffer;
		request->wr.rdma.rkey = side->remote.rkey;
	}
}

static inline bool post(struct run *run, struct ibv_qp *qp)
{
	struct ibv_send_wr *refused;
	int reason = ibv_post_send(qp, &run->request, &refused);

	return G_LIKELY(!reason) || watch_post_failed(run->watch, reason);
}

static inline bool reap(struct run *run, struct ibv_cq *sent)
{
	struct ibv_wc completion;

	return watch_complete(run->watch, sent, &completion);
}

static inline void end_exchange(struct progress *progress, struct side *side)
{
	uint64_t now = clock_now(&side->clock);

	if (G_LIKELY(progress->is_timing))
		samples_add(&side->samples, now - progress->latest);
	progress->latest = now;
	progress->done++;
}

static inline bool is_within(const struct progress *progress, uint64_t total, uint64_t deadline)
{
	return progress->done < total && progress->latest < deadline;
}

/* A write shows only in memory: its last byte carries its number, counted from 1. */
static bool exchange_write(struct run *run)
{
	struct queue_pair *pair = &run->side->pair;
	unsigned last = run->piece.length - 1;
	uint8_t number = run->progress.done + 1;

	((uint8_t *)pair->outgoing->addr)[last] = number;
	if (run->leads && !(post(run, pair->qp) && reap(run, pair->sent)))
		return false;
	if (!watch_byte(run->watch, (uint8_t *)pair->incoming->addr + last, number))
		return false;
	end_exchange(&run->progress, run->side);
	return run->leads || (post(run, pair->qp) && reap(run, pair->sent));
}

/* The chores come after the post, while the message is on its way. */
static bool send_message(struct run *run)
{
	struct queue_pair *pair = &run->side->pair;

	if (!post(run, pair->qp) || (run->has_unreaped && !reap(run, pair->sent)))
		return false;
	run->has_unreaped = true;

	/* Each exchange so far has used a receive. */
	int reason = run->progress.done ? queue_pair_post_receive(pair) : 0;

	return !reason || watch_post_failed(run->watch, reason);
}

static bool exchange_send(struct run *run)
{
	struct ibv_wc arrival;

	if ((run->leads && !send_message(run)) ||
	    !watch_complete(run->watch, run->side->pair.received, &arrival))
		return false;
	if (G_UNLIKELY(is_farewell(&arrival))) {
		run->watch->peer_is_done = true;
		return false;
	}
	if (G_UNLIKELY(arrival.byte_len != run->piece.length))
		return diagnose_size(arrival.byte_len, run->piece.length, run->watch->error);
	end_exchange(&run->progress, run->side);
	return run->leads || send_message(run);
}

static bool finish_sends(struct run *run)
{
	int reason = run->leads ? queue_pair_post_receive(&run->side->pair) : 0;

	return reason ? watch_post_failed(run->watch, reason) : reap(run, run->side->pair.sent);
}

static bool echo_until(struct run *run, uint64_t total, uint64_t deadline)
{
	bool is_write = run->side->plan.operation == OPERATION_WRITE;

	while (is_within(&run->progress, total, deadline))
		if (!(is_write ? exchange_write(run) : exchange_send(run)))
			return false;
	return true;
}

/* Not inlined, and on local copies, so that the loop runs from registers. */
__attribute__((noinline)) static bool fetch_until(struct run *run, uint64_t total,
						  uint64_t deadline)
{
	struct side *side = run->side;
	struct progress progress = run->progress;

	do {
		if (G_UNLIKELY(!post(run, side->pair.qp) || !reap(run, side->pair.sent))) {
			run->progress = progress;
			return false;
		}
		end_exchange(&progress, side);
	} while (is_within(&progress, total, deadline));
	run->progress = progress;
	return true;
}

/* The server sees nothing of reads, so the loop pauses, untimed, to show it a sign of life. */
static bool fetch_and_signal_until(struct run *run, uint64_t total, uint64_t deadline)
{
	const struct side *side = run->side;
	uint64_t interval = clock_ticks(&side->clock, SIGNAL_SECONDS);

	while (is_within(&run->progress, total, deadline)) {
		uint64_t pause = side->peer_is_stock ? NEVER : run->watch->next_signal;

		if (!fetch_until(run, total, MIN(pause, deadline)))
			return false;
		if (run->progress.latest < pause)
			continue;
		if (!watch_signal(run->watch, SIGNAL_AT_WORK))
			return false;
		run->progress.latest = clock_now(&side->clock);
		run->watch->next_signal = run->progress.latest + interval;
	}
	return true;
}

static bool exchange_until(struct run *run, uint64_t total, uint64_t deadline)
{
	return operation_is_echoed(run->side->plan.operation)
		       ? echo_until(run, total, deadline)
		       : fetch_and_signal_until(run, total, deadline);
}

/* A server of ours follows its client to the farewell. With perftest each end has its timer. */
static bool exchange_for_duration(struct run *run)
{
	const struct side *side = run->side;
	bool follows = side->is_server && !side->peer_is_stock;
	unsigned seconds = follows ? side_longest_seconds(side) : side->plan.seconds;

	if (!exchange_until(run, NEVER, run->progress.latest + clock_ticks(&side->clock, seconds)))
		return run->watch->peer_is_done && run->progress.done > side->plan.warmup;
	return !follows ||
	       fail(run->watch->error, STATUS_FAULT,
		    "the client ran past the %u s that it asked for", side->plan.seconds);
}

static bool warm_up_and_time(struct run *run)
{
	const struct side *side = run->side;
	const struct plan *plan = &side->plan;

	if (!exchange_until(run, plan->warmup, NEVER))
		return false;
	run->progress.is_timing = true;
	if (plan->seconds ? !exchange_for_duration(run)
			  : !exchange_until(run, plan->warmup + side_sample_count(side), NEVER))
		return false;
	return !run->has_unreaped || run->watch->peer_is_done || finish_sends(run);
}

bool exchange_measure(struct watch *watch, unsigned size)
{
	struct side *side = watch->side;
	bool server_leads = side->peer_is_stock && side->plan.operation == OPERATION_WRITE;
	struct run run = {.side = side, .watch = watch, .leads = side->is_server == server_leads};

	prepare_request(&run, size);
	samples_reset(&side->samples);
	watch->size = size;
	if (side->peer_is_stock && side->plan.seconds && operation_is_echoed(side->plan.operation))
		watch->may_stop =
			clock_now(&side->clock) +
			clock_ticks(&side->clock, side->plan.seconds - STOCK_TIMER_SLACK_SECONDS);
	if (warm_up_and_time(&run))
		return true;
	if (!*watch->error)
		fail(watch->error, STATUS_FAULT, "the peer finished early; " SAME_TEST);
	g_prefix_error(watch->error,
		       "after %" PRIu64 " exchange%s of %u byte%s: ", run.progress.done,
		       plural(run.progress.done), size, plural(size));
	return false;
}
