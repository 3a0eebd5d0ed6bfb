#include "mad/lane.h"

enum { SMALLEST_WINDOW = 2 };

void lane_init(struct lane *lane, struct lane_limits limits)
{
	*lane = (struct lane){.limits = limits, .window = limits.window, .shrunk_at = INT64_MIN};
}

/* Keeps a target in the round exactly while it could send. */
static void update_turn(struct lane *lane, struct mad_target *target)
{
	bool ready = target->queue.length && target->in_flight < lane->limits.per_target;

	if (ready && !target->turn.data) {
		target->turn.data = target;
		g_queue_push_tail_link(&lane->round, &target->turn);
	} else if (!ready && target->turn.data) {
		target->turn.data = NULL;
		g_queue_unlink(&lane->round, &target->turn);
	}
}

void lane_enqueue(struct lane *lane, struct mad_request *request)
{
	request->place = (GList){.data = request};
	g_queue_push_tail_link(&request->target->queue, &request->place);
	update_turn(lane, request->target);
}

bool lane_has_room(const struct lane *lane)
{
	return lane->counted < lane->window && lane->outstanding < lane->limits.outstanding;
}

struct mad_request *lane_take(struct lane *lane)
{
	if (!lane->round.length)
		return NULL;

	struct mad_target *target = g_queue_pop_head_link(&lane->round)->data;
	struct mad_request *request = g_queue_pop_head_link(&target->queue)->data;

	target->turn.data = NULL;
	update_turn(lane, target);
	return request;
}

void lane_occupy(struct lane *lane, struct mad_target *target)
{
	lane->counted++;
	lane->outstanding++;
	target->in_flight++;
	update_turn(lane, target);
}

void lane_release(struct lane *lane, struct mad_target *target, bool overdue)
{
	lane->counted -= !overdue;
	lane->outstanding--;
	target->in_flight--;
	update_turn(lane, target);
}

void lane_note_reply(struct lane *lane)
{
	if (lane->window < lane->limits.window && ++lane->replies_toward_growth >= lane->window) {
		lane->window++;
		lane->replies_toward_growth = 0;
	}
}

void lane_note_loss(struct lane *lane, int64_t sent_at, int64_t now)
{
	/* What was sent before the last cut says nothing about the window since. */
	if (sent_at <= lane->shrunk_at)
		return;
	lane->window = MAX(lane->window / 2, MIN(SMALLEST_WINDOW, lane->limits.window));
	lane->replies_toward_growth = 0;
	lane->shrunk_at = now;
}
