/* The engine's scheduler for one management class: whose turn it is, and whether there is room. */
#pragma once

#include "mad/engine.h"

struct lane_limits {
	unsigned window;      /* requests in flight that are not overdue */
	unsigned outstanding; /* the overdue ones included */
	unsigned per_target;
	unsigned attempts;
	bool has_optional_attributes; /* which some devices ignore in place of refusing */
};

struct lane {
	struct lane_limits limits;
	GQueue round;	 /* targets that have a request queued and room for it */
	unsigned window; /* shrinks on loss, and grows back to the limit */
	unsigned counted, outstanding;
	unsigned replies_toward_growth;
	int64_t shrunk_at;
};

void lane_init(struct lane *lane, struct lane_limits limits);
void lane_enqueue(struct lane *lane, struct mad_request *request);
bool lane_has_room(const struct lane *lane);

/* The next request in turn, or NULL. Follow it with lane_occupy() if it is sent. */
struct mad_request *lane_take(struct lane *lane);
void lane_occupy(struct lane *lane, struct mad_target *target);
void lane_release(struct lane *lane, struct mad_target *target, bool overdue);

void lane_note_reply(struct lane *lane);
void lane_note_loss(struct lane *lane, int64_t sent_at, int64_t now);
