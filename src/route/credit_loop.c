#include "route/credit_loop.h"

#include "route/unicast.h"

enum { VL_DROP = 15, VL_UNKNOWN = 0xff };

/* The turns, chained by the trunk that they start from. Numbers count from 1, and 0 is none. */
struct graph {
	const struct turn *turns;
	unsigned port_count;
	uint32_t *first_from, *next_alike;
};

static const struct turn *turn_of(const struct graph *graph, uint32_t number)
{
	return &graph->turns[number - 1];
}

/* A depth-first search, with the turns that it has taken as its stack. */
static const struct turn *find_closing_turn(const struct graph *graph, uint32_t turn_count)
{
	enum __attribute__((packed)) state { UNSEEN, OPEN, DONE };
	enum state *states = g_new0(enum state, graph->port_count);
	uint32_t *untried = g_memdup2(graph->first_from, graph->port_count * sizeof(uint32_t));
	uint32_t *stack = g_new(uint32_t, graph->port_count);
	const struct turn *closing = NULL;

	for (uint32_t start = 0; start < turn_count && !closing; start++) {
		unsigned depth = states[graph->turns[start].first] == UNSEEN;

		for (stack[0] = graph->turns[start].first; depth && !closing;) {
			uint32_t port = stack[depth - 1];

			states[port] = untried[port] ? OPEN : DONE;
			if (!untried[port]) {
				depth--;
				continue;
			}

			const struct turn *turn = turn_of(graph, untried[port]);

			untried[port] = graph->next_alike[untried[port] - 1];
			if (states[turn->second] == OPEN)
				closing = turn;
			if (states[turn->second] == UNSEEN)
				stack[depth++] = turn->second;
		}
	}
	g_free(states);
	g_free(untried);
	g_free(stack);
	return closing;
}

/* The shortest way from a trunk on a cycle back to itself, which is the easiest to read. */
static GArray *shortest_cycle(const struct graph *graph, uint32_t start)
{
	uint32_t *came_by = g_new0(uint32_t, graph->port_count);
	uint32_t *queue = g_new(uint32_t, graph->port_count + 1);
	GArray *cycle = g_array_new(FALSE, FALSE, sizeof(struct turn));
	uint32_t port = start;

	queue[0] = start;
	for (unsigned next = 0, end = 1; next < end && !came_by[start]; next++) {
		for (uint32_t number = graph->first_from[queue[next]]; number;
		     number = graph->next_alike[number - 1]) {
			uint32_t reached = turn_of(graph, number)->second;

			if (!came_by[reached]) {
				came_by[reached] = number;
				queue[end++] = reached;
			}
		}
	}
	do {
		g_array_prepend_vals(cycle, turn_of(graph, came_by[port]), 1);
		port = turn_of(graph, came_by[port])->first;
	} while (port != start);
	g_free(came_by);
	g_free(queue);
	return cycle;
}

GArray *credit_loop_find(const struct fabric *fabric, const GArray *turns)
{
	uint32_t *first_from = g_new0(uint32_t, fabric->ports->len);
	uint32_t *next_alike = g_new(uint32_t, turns->len);
	const struct graph graph = {(const void *)turns->data, fabric->ports->len, first_from,
				    next_alike};

	for (uint32_t number = turns->len; number; number--) {
		next_alike[number - 1] = first_from[turn_of(&graph, number)->first];
		first_from[turn_of(&graph, number)->first] = number;
	}

	const struct turn *closing = find_closing_turn(&graph, turns->len);
	GArray *cycle = closing ? shortest_cycle(&graph, closing->second) : NULL;

	g_free(first_from);
	g_free(next_alike);
	return cycle;
}

/* The VL on which the route that makes this turn crosses one of its two trunks. */
static uint8_t vl_on(struct fabric *fabric, const struct turn *turn, uint32_t trunk)
{
	struct port *source = fabric->ports->pdata[turn->source];
	struct port *exit = fabric->ports->pdata[trunk];
	struct path path;
	uint8_t sl;
	uint8_t vl;

	if (exit->info.data_vls == 1)
		return 0;
	if (need_sa_level(fabric, port_known_lid(source), turn->lid, &sl) != FACT_KNOWN)
		return VL_UNKNOWN;
	unicast_walk(fabric, source, turn->lid, WALK_CHECK, &path);
	for (unsigned hop = 1; hop < path.length; hop++)
		if (path.exits[hop] == exit &&
		    need_vl(fabric, path.exits[hop - 1]->peer, exit, sl, &vl) == FACT_KNOWN)
			return vl;
	return VL_UNKNOWN;
}

enum loop_certainty credit_loop_confirm(struct fabric *fabric, const GArray *cycle)
{
	enum loop_certainty certainty = LOOP_CERTAIN;

	for (unsigned i = 0; i < cycle->len; i++) {
		const struct turn *turn = &g_array_index(cycle, struct turn, i);
		const struct turn *next = &g_array_index(cycle, struct turn, (i + 1) % cycle->len);
		uint8_t arriving = vl_on(fabric, turn, turn->second);
		uint8_t leaving = vl_on(fabric, next, next->first);

		if (arriving == VL_UNKNOWN || leaving == VL_UNKNOWN)
			certainty = LOOP_VLS_UNKNOWN;
		else if (arriving != leaving || arriving == VL_DROP)
			certainty = MAX(certainty, LOOP_SPREAD);
	}
	return certainty;
}
