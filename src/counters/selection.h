/* Which attributes and counters a run is about, and the bits that reset just those. */
#pragma once

#include "counters/table.h"

struct selection {
	bool groups[GROUP_COUNT]; /* GROUP_SPEEDS stands for both of its layouts */
	uint64_t mask;		  /* the stock tool's reset mask; 0 if none was given */
	bool has_names;
	uint64_t named[GROUP_COUNT]; /* one bit for each index into the layout */
};

/*
 * Reads the last operand, if there is one: a reset mask, or counters' names with commas between.
 * With no attribute chosen, "usual" is, or else those that have the named counters.
 */
bool selection_complete(struct selection *selection, const char *operand, enum counter_group usual,
			bool for_reset, GError **error);

bool selection_has_group(const struct selection *selection, enum counter_group group);
bool selection_shows(const struct selection *selection, enum counter_group group, unsigned index);

/* Limited to the counters that the device has; 0 if that leaves none. */
uint64_t selection_reset_mask(const struct selection *selection, enum counter_group group,
			      uint64_t capabilities);

/* Puts the mask into the payload of the Set. */
void reset_encode(uint8_t *data, enum counter_group group, uint64_t mask);
