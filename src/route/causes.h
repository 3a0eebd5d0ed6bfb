/* Failures grouped by what would have to be repaired. */
#pragma once

#include "route/finding.h"

/* The first few distinct values of a group's, for showing. */
struct examples {
	unsigned count;
	bool has_more;
	uint32_t values[8];
};

struct cause_group {
	struct finding finding; /* the first */
	size_t pairs;
	size_t last_pair;
	bool has_many_ports; /* the findings differ in "at" */
	struct examples lids, lines;
};

struct causes {
	GHashTable *by_culprit;
	GPtrArray *groups; /* struct cause_group */
};

void causes_init(struct causes *causes);
void causes_clear(struct causes *causes);

/* Add findings in the order of their pairs. A pair counts once in a group. */
void causes_add(struct causes *causes, const struct finding *finding, size_t pair, uint32_t line);

/* Most pairs first, and then in the order of first appearance. */
void causes_rank(struct causes *causes);
