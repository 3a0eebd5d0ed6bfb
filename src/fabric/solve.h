/* Runs many analyses against the model, fetching what they lack, until all have finished. */
#pragma once

#include "fabric/facts.h"

struct jobs {
	size_t count;
	/* Has finished when it runs through and lacks no fact. It may be run many times. */
	void (*run)(struct fabric *fabric, void *context, size_t job);
	/* Optional; called often. */
	void (*show_progress)(const struct fabric *fabric, void *context, size_t finished);
	void *context;
};

/* Also carries out the discovery that a job asks for. False if the source fails. */
bool fabric_solve(struct fabric *fabric, const struct jobs *jobs, GError **error);

/* The same in steps, for a caller that waits on the source itself. True once all have finished. */
struct solver *solver_new(const struct jobs *jobs);
bool solver_advance(struct solver *solver, struct fabric *fabric, bool stalled);
void solver_free(struct solver *solver);
