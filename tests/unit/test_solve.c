/* Whole batches over the engine, checked against a packet pushed through the toy fabric. */
#include "fabric/solve.h"
#include "fabric/wire.h"
#include "route/batch.h"
#include "toy_fabric.h"

enum { TIMEOUT_MS = 1000, FULL_TIMEOUT_US = 3 * TIMEOUT_MS * 1000 };

struct verdict {
	const char *kind; /* "ok" if it arrives */
	uint64_t guid;
	unsigned port, hops;
	bool has_source, is_fault;
};

struct run {
	struct pair_list *list;
	GArray *verdicts;
	int64_t elapsed_us;
	unsigned nodes;
};

static struct verdict stop(const char *kind, const struct toy_node *node, unsigned port,
			   unsigned hops)
{
	return (struct verdict){kind, node->guid, port, hops, true, true};
}

static struct verdict push_packet(const struct toy_node *node, uint16_t lid)
{
	const struct toy_node *last = node;
	bool seen[TOY_NODES + 1] = {false};
	unsigned entry = 0;
	unsigned exit = 0;

	for (unsigned hops = 0;; hops++) {
		if (!node->is_switch && node->lid == lid)
			return (struct verdict){"ok", .hops = hops};
		if (!node->is_switch && hops)
			return stop("misdelivered", last, exit, hops);
		if (seen[node->lid])
			return stop("loop", last, exit, hops);
		seen[node->lid] = true;
		exit = node->is_switch ? node->lft[lid] : 1;
		if (lid > node->top || exit > TOY_PORTS)
			return stop("no-route", node, entry, hops);
		if (!exit)
			return node->lid == lid ? (struct verdict){"ok", .hops = hops}
						: stop("misdelivered", node, 0, hops);

		const struct toy_port *port = &node->ports[exit];

		if (port->state != PORT_ACTIVE)
			return stop(port->state == PORT_DOWN ? "link-down" : "link-not-active",
				    node, exit, hops);
		if (port->peer->is_mute)
			return stop("no-response", node, exit, hops);
		last = node;
		node = port->peer;
		entry = port->peer_number;
	}
}

static void mark_reachable(const struct toy_fabric *toy, bool reachable[TOY_NODES + 1])
{
	const struct toy_node *queue[TOY_NODES] = {toy->nodes};

	reachable[1] = true;
	for (unsigned next = 0, end = 1; next < end; next++) {
		for (unsigned number = 1; number <= TOY_PORTS; number++) {
			const struct toy_port *port = &queue[next]->ports[number];

			if (port->state == PORT_DOWN || port->peer->is_mute ||
			    reachable[port->peer->lid])
				continue;
			reachable[port->peer->lid] = true;
			queue[end++] = port->peer;
		}
	}
}

static bool record(void *context, const struct trace *trace, G_GNUC_UNUSED uint32_t line)
{
	const struct finding *fault = &trace->path.fault;
	struct verdict verdict = {
		.kind = trace_is_ok(trace) ? "ok" : finding_kind(fault),
		.guid = fault->at ? fault->at->node->guid : 0,
		.port = fault->at ? fault->at->number : 0,
		.hops = trace->path.length,
		.has_source = trace->path.start != NULL,
		.is_fault = !trace_is_ok(trace) && finding_is_fault(fault),
	};

	g_array_append_val(((struct run *)context)->verdicts, verdict);
	return true;
}

static struct run new_run(void)
{
	return (struct run){pair_list_new(ADDRESS_LID),
			    .verdicts = g_array_new(FALSE, FALSE, sizeof(struct verdict))};
}

static void clear_run(struct run *run)
{
	pair_list_free(run->list);
	g_array_unref(run->verdicts);
}

static void add_pair(struct run *run, const char *prefix, unsigned source, unsigned destination)
{
	g_autofree char *from = g_strdup_printf("%s%u", prefix, source);
	g_autofree char *to = g_strdup_printf("%u", destination);

	g_assert_true(pair_list_add(run->list, from, to, 1, NULL));
}

static void find_origin(struct fabric *fabric, G_GNUC_UNUSED void *context,
			G_GNUC_UNUSED size_t job)
{
	need_origin(fabric);
}

static const struct verdict *trace_all(struct toy_fabric *toy, struct run *run)
{
	const struct mad_engine_config config = {TIMEOUT_MS, .smp_window = 8};
	const struct batch_options options = {.force = true, .labels_hops = true};
	struct scripted_transport *script = scripted_transport_new(toy_respond, toy);
	struct fabric *fabric = fabric_new();
	struct wire *wire = wire_attach(fabric, &script->base, &config, &(struct sa_access){0});
	struct batch_totals totals = {0};

	causes_init(&totals.causes);
	g_assert_true(fabric_solve(fabric, &(struct jobs){.count = 1, .run = find_origin}, NULL));
	g_assert_true(batch_run(fabric, run->list, &options,
				&(struct batch_observer){.trace = record, .context = run}, &totals,
				NULL));
	g_assert_cmpuint(run->verdicts->len, ==, run->list->pairs->len);
	run->elapsed_us = script->now_us;
	run->nodes = fabric->nodes->len;
	causes_clear(&totals.causes);
	wire_detach(wire);
	fabric_free(fabric);
	script->base.close(&script->base);
	return (const struct verdict *)(void *)run->verdicts->data;
}

/* With heavy loss a trace may stay unchecked or find a node silent, but is never otherwise wrong.
 */
static void check_random_fabric(uint32_t seed, double loss, GHashTable *kinds_seen)
{
	struct toy_fabric *toy = toy_new(seed);
	int switches = g_rand_int_range(toy->random, 2, 20);
	bool reachable[TOY_NODES + 1] = {false};
	struct run run = new_run();

	toy_generate(toy, switches, g_rand_int_range(toy->random, 2, 4 * switches));
	for (unsigned fault = 0; fault < seed % 8; fault++)
		toy_plant_fault(toy, switches);
	mark_reachable(toy, reachable);
	for (unsigned pair = 0; pair < toy->count * toy->count; pair++)
		add_pair(&run, seed % 3 ? "" : "n", pair / toy->count + 1, pair % toy->count + 1);
	toy->loss = loss;

	const struct verdict *got = trace_all(toy, &run);

	for (unsigned pair = 0; pair < toy->count * toy->count; pair++, got++) {
		const struct toy_node *source = &toy->nodes[pair / toy->count];
		struct verdict expected = push_packet(source, pair % toy->count + 1);

		if (loss > 0.1 && (!got->has_source || !strcmp(got->kind, "no-response")))
			continue;
		g_assert_cmpint(got->has_source, ==, reachable[source->lid]);
		/* A host whose own link is not Active cannot even reach itself. */
		if (!got->has_source ||
		    (source->lid == pair % toy->count + 1 && !source->is_switch &&
		     source->ports[1].state != PORT_ACTIVE)) {
			g_assert_true(got->is_fault);
			continue;
		}
		g_assert_cmpstr(got->kind, ==, expected.kind);
		g_assert_cmphex(got->guid, ==, expected.guid);
		g_assert_cmpuint(got->port, ==, expected.port);
		g_assert_cmpuint(got->hops, ==, expected.hops);
		g_hash_table_add(kinds_seen, (char *)got->kind);
	}
	/* Each fact was fetched once. */
	g_assert_cmpuint(toy->answers, ==, g_hash_table_size(toy->answered));
	clear_run(&run);
	toy_free(toy);
}

static void test_random_fabrics(void)
{
	static const double losses[] = {0, 0.01, 0.2};
	g_autoptr(GHashTable) kinds_seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (uint32_t seed = 0; seed < 300; seed++)
		check_random_fabric(seed, losses[seed / 100], kinds_seen);
	g_assert_cmpuint(g_hash_table_size(kinds_seen), ==, 7);
}

static void test_mute_nodes_wait_together(void)
{
	struct toy_fabric *toy = toy_new(1);
	struct run run = new_run();

	toy_generate(toy, 50, 450);
	for (unsigned i = 0; i < 50; i++)
		toy->nodes[60 + 8 * i].is_mute = true;
	/* In this order, far more pairs hang on the first mute node than are let in at once. */
	for (unsigned pair = 0; pair < 500 * 500; pair++)
		add_pair(&run, "", pair / 500 + 1, pair % 500 + 1);
	trace_all(toy, &run);
	g_assert_cmpuint(run.nodes, ==, 450);
	g_assert_cmpint(run.elapsed_us, <=, INT64_C(3) * FULL_TIMEOUT_US);
	clear_run(&run);
	toy_free(toy);
}

static void test_hop_limit(void)
{
	struct toy_fabric *toy = toy_new(1);
	struct run run = new_run();

	toy_add(toy, false);
	for (unsigned i = 0; i < 70; i++)
		toy_link(&toy->nodes[i], toy_add(toy, true));
	toy_route(toy);
	add_pair(&run, "", 1, 64);
	add_pair(&run, "", 1, 65);
	add_pair(&run, "", 60, 65);

	const struct verdict *got = trace_all(toy, &run);

	g_assert_cmpstr(got[0].kind, ==, "ok");
	g_assert_cmpuint(got[0].hops, ==, MAX_HOPS);
	for (int i = 1; i <= 2; i++) {
		g_assert_cmpstr(got[i].kind, ==, "no-response");
		g_assert_false(got[i].is_fault);
	}
	clear_run(&run);
	toy_free(toy);
}

static void test_impostors(void)
{
	struct toy_fabric *toy = toy_new(1);
	struct run run = new_run();

	toy_generate(toy, 1, 4);
	toy->nodes[2].guid = toy->nodes[0].guid;
	toy->nodes[3].claimed_type = 9;
	for (unsigned lid = 3; lid <= 5; lid++)
		add_pair(&run, "", 1, lid);

	const struct verdict *got = trace_all(toy, &run);

	for (unsigned i = 0; i < 2; i++) {
		g_assert_cmpstr(got[i].kind, ==, "no-response");
		g_assert_cmpuint(got[i].port, ==, i + 2);
	}
	g_assert_cmpstr(got[2].kind, ==, "ok");
	clear_run(&run);
	toy_free(toy);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/solve/random-fabrics", test_random_fabrics);
	g_test_add_func("/solve/mute-nodes", test_mute_nodes_wait_together);
	g_test_add_func("/solve/hop-limit", test_hop_limit);
	g_test_add_func("/solve/impostors", test_impostors);
	return g_test_run();
}
