/* One pass over a set of readers, with only so many pending at a time. */
#pragma once

#include "traffic/reader.h"

struct round {
	struct reader *readers;
	unsigned count;
	bool is_for_silent; /* it asks those that are silent, and otherwise the rest */
	unsigned most_pending;
	/* A port's errors are wanted if its index leaves this remainder. */
	unsigned error_period, error_turn;

	unsigned next;
	GPtrArray *pending;
};

/* Call it before each wait on the fabric's source. Returns how many readers have finished. */
unsigned round_advance(struct round *round, struct fabric *fabric);

bool round_is_finished(const struct round *round);

/* Stops waiting for those that are pending. Their replies may still come. */
void round_abandon_pending(struct round *round);

void round_clear(struct round *round);
