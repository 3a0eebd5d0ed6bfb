/* Failures grouped by what would have to be repaired. */
#pragma once

#include "route/finding.h"

/* The first few distinct values of a group's, for showing. */
struct examples {
	unsigned count;
	bool has_more;
	uint32_t values[8];
};

void examples_add(struct examples *examples, uint32_t value);

/* The pairs that one finding touches. */
struct tally {
	size_t pairs, last_pair;
	struct examples lines;
};

/* Add pairs in their order. Each counts once. */
void tally_add(struct tally *tally, size_t pair, uint32_t line);

/* Most pairs first. */
int tally_compare(const struct tally *a, const struct tally *b);

struct cause_group {
	struct finding finding; /* the first */
	struct tally tally;
	bool has_many_ports; /* the findings differ in "at" */
	struct examples lids;
	/* Beside pairs of hosts, in the check of a whole fabric. */
	size_t switch_routes, multicast_members;
};

struct causes {
	GHashTable *by_culprit;
	GPtrArray *groups; /* struct cause_group */
};

void causes_init(struct causes *causes);
void causes_clear(struct causes *causes);

/* The finding's group, which is made if need be, and counts no pair yet. */
struct cause_group *causes_note(struct causes *causes, const struct finding *finding);
void causes_add(struct causes *causes, const struct finding *finding, size_t pair, uint32_t line);

/* Most pairs first, and then in the order of first appearance. */
void causes_rank(struct causes *causes);
