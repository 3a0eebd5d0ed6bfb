#include "fabric/solve.h"

#include "fabric/discovery.h"

/*
 * This many waiting jobs keep the window full. The rest start later, when much of what they need
 * is known, so that a huge batch is not run over and over.
 */
enum { ADMISSION = 512, PROGRESS_EVERY = 1 << 16 };

struct waiter {
	size_t job;
	const enum fact *fact;
};

struct worklist {
	struct jobs jobs;
	size_t started;
	struct waiter *waiters;
	size_t waiting, room;
};

static bool is_finished(const struct worklist *list)
{
	return list->started == list->jobs.count && !list->waiting;
}

static void show_progress(const struct fabric *fabric, const struct worklist *list)
{
	if (list->jobs.show_progress)
		list->jobs.show_progress(fabric, list->jobs.context, list->started - list->waiting);
}

static void run(struct fabric *fabric, struct worklist *list, size_t job)
{
	fabric->awaited = NULL;
	list->jobs.run(fabric, list->jobs.context, job);
	if (!fabric->awaited)
		return;
	if (!list->waiters)
		list->waiters = g_new(struct waiter, list->room);
	list->waiters[list->waiting++] = (struct waiter){job, fabric->awaited};
}

/* When the source stalls, the waiters hang on silent nodes, so more jobs are let in. */
static void advance(struct fabric *fabric, struct worklist *list, bool stalled)
{
	size_t waited = list->waiting;

	list->room = MAX(list->room, ADMISSION);
	if (stalled && waited == list->room) {
		list->room *= 2;
		list->waiters = g_renew(struct waiter, list->waiters, list->room);
	}
	list->waiting = 0;
	for (size_t i = 0; i < waited; i++) {
		if (*list->waiters[i].fact == FACT_ASKED)
			list->waiters[list->waiting++] = list->waiters[i];
		else
			run(fabric, list, list->waiters[i].job);
	}
	while (list->started < list->jobs.count && list->waiting < list->room) {
		run(fabric, list, list->started++);
		if (list->started % PROGRESS_EVERY == 0)
			show_progress(fabric, list);
	}
}

struct sweeps {
	struct worklist ports, nodes;
};

static void end_sweep(struct fabric *fabric, enum fact *sweep)
{
	*sweep = FACT_KNOWN;
	conclude_discovery(fabric);
}

static void advance_discovery(struct fabric *fabric, struct sweeps *sweeps, bool stalled)
{
	if (fabric->topology_fact == FACT_ASKED) {
		sweeps->ports.jobs.count = fabric->ports->len;
		advance(fabric, &sweeps->ports, stalled);
		if (is_finished(&sweeps->ports))
			end_sweep(fabric, &fabric->topology_fact);
	}
	if (fabric->descriptions_fact == FACT_ASKED) {
		sweeps->nodes.jobs.count = fabric->nodes->len;
		advance(fabric, &sweeps->nodes, stalled);
		if (is_finished(&sweeps->nodes) && fabric->topology_fact == FACT_KNOWN)
			end_sweep(fabric, &fabric->descriptions_fact);
	}
}

struct solver {
	struct worklist list;
	struct sweeps sweeps;
};

struct solver *solver_new(const struct jobs *jobs)
{
	struct solver *solver = g_new0(struct solver, 1);

	solver->list.jobs = *jobs;
	solver->sweeps.ports.jobs.run = discover_port;
	solver->sweeps.nodes.jobs.run = describe_node;
	return solver;
}

void solver_free(struct solver *solver)
{
	g_free(solver->list.waiters);
	g_free(solver->sweeps.ports.waiters);
	g_free(solver->sweeps.nodes.waiters);
	g_free(solver);
}

bool solver_advance(struct solver *solver, struct fabric *fabric, bool stalled)
{
	advance_discovery(fabric, &solver->sweeps, stalled);
	advance(fabric, &solver->list, stalled);
	return is_finished(&solver->list);
}

bool fabric_solve(struct fabric *fabric, const struct jobs *jobs, GError **error)
{
	struct solver *solver = solver_new(jobs);
	bool stalled = false;
	bool working = true;

	while (working && !solver_advance(solver, fabric, stalled)) {
		show_progress(fabric, &solver->list);
		working = fabric->source->wait(fabric->source, &stalled, error);
	}
	solver_free(solver);
	return working;
}
