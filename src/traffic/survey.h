/* Discovers a fabric in steps, and makes a census of the nodes that match some patterns. */
#pragma once

#include "fabric/solve.h"
#include "traffic/census.h"

struct survey {
	char *const *patterns; /* NULL-ended; none means every node */
	/* The rest is set by survey_begin() and survey_advance(). */
	struct solver *solver;
	GPtrArray *ports;      /* all those of the matching nodes, a switch's port 0 included */
	const char *unmatched; /* the first pattern that matches nothing */
};

void survey_begin(struct survey *survey);
void survey_clear(struct survey *survey);

/* Call it before each wait on the fabric's source. True once the survey is complete. */
bool survey_advance(struct survey *survey, struct fabric *fabric, bool stalled);

/* Links that the former census has and the fabric now lacks stay in, as lost, for a day. */
struct census *survey_census(const struct survey *survey, struct fabric *fabric,
			     const struct census *former, int64_t now);

/* The model's port for an end; NULL if it has none. */
struct port *survey_port(const struct fabric *fabric, const struct census_end *end);
