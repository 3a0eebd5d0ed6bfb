/* The walks, on a model built in memory: host, two switches, host. */
#include <string.h>

#include "route/multicast.h"
#include "route/unicast.h"

enum { SOURCE_LID = 1, FAR_SWITCH_LID = 3, DESTINATION_LID = 4, MLID = 0xc021 };

struct line {
	struct fabric *fabric;
	struct port *source, *destination;
	struct node *near, *far;
	struct path path;
};

static struct node *add(struct fabric *fabric, enum node_type type, uint16_t lid)
{
	struct node_info info = {type, type == NODE_SWITCH ? 32 : 1, 1, lid, .port_guid = lid};
	struct node *node = fabric_add(fabric, &info)->node;

	for (unsigned number = !node_is_switch(node); number <= node->port_count; number++)
		port_set_info(&node->ports[number],
			      &(struct port_info){.lid = lid, .state = PORT_ACTIVE});
	if (node_is_switch(node)) {
		node->forwarding->info = (struct switch_info){1024, 63, .multicast_capacity = 64};
		node->forwarding->info_fact = node->forwarding->lft_facts[0] = FACT_KNOWN;
		memset(node_lft_block(node, 0), LFT_NO_ROUTE, LFT_BLOCK_LIDS);
		node->forwarding->lft[lid] = 0;
		node->forwarding->lft[DESTINATION_LID] = 32;
		/* The group is on ports 1 and 32. */
		for (unsigned group = 0; group <= 2; group++)
			*node_mft_block(node, mft_modifier(1, group)) =
				(struct mft_block){FACT_KNOWN, {0, group == 0 ? 2 : group == 2}};
	}
	return node;
}

static void set_up(struct line *line, G_GNUC_UNUSED const void *unused)
{
	line->fabric = fabric_new();
	line->source = &add(line->fabric, NODE_ADAPTER, SOURCE_LID)->ports[1];
	line->near = add(line->fabric, NODE_SWITCH, 2);
	line->far = add(line->fabric, NODE_SWITCH, FAR_SWITCH_LID);
	line->destination = &add(line->fabric, NODE_ADAPTER, DESTINATION_LID)->ports[1];
	port_connect(line->source, &line->near->ports[1]);
	port_connect(&line->near->ports[32], &line->far->ports[1]);
	port_connect(&line->far->ports[32], line->destination);
	line->near->forwarding->lft[FAR_SWITCH_LID] = 32;
}

static void tear_down(struct line *line, G_GNUC_UNUSED const void *unused)
{
	fabric_free(line->fabric);
}

static enum cause walk(struct line *line, uint16_t lid)
{
	struct tree *tree = tree_new(lid);

	if (lid >= FIRST_MULTICAST_LID)
		multicast_walk(line->fabric, tree, line->source, line->destination, &line->path);
	else
		unicast_walk(line->fabric, line->source, lid, WALK_CHECK, &line->path);
	tree_free(tree);
	return line->path.fault.cause;
}

static void test_top_is_inclusive(struct line *line, G_GNUC_UNUSED const void *unused)
{
	line->far->forwarding->info.unicast_top = DESTINATION_LID;
	g_assert_cmpint(walk(line, DESTINATION_LID), ==, CAUSE_NONE);
	g_assert_cmpuint(line->path.length, ==, 3);
	line->far->forwarding->info.unicast_top--;
	g_assert_cmpint(walk(line, DESTINATION_LID), ==, CAUSE_ABOVE_TOP);
	g_assert_true(line->path.fault.at == &line->far->ports[1]);
}

static void test_only_enhanced_port0_has_a_state(struct line *line,
						 G_GNUC_UNUSED const void *unused)
{
	line->far->ports[0].info.state = PORT_INIT;
	g_assert_cmpint(walk(line, FAR_SWITCH_LID), ==, CAUSE_NONE);
	line->far->forwarding->info.enhanced_port0 = true;
	g_assert_cmpint(walk(line, FAR_SWITCH_LID), ==, CAUSE_NOT_ACTIVE);
	g_assert_cmpint(walk(line, DESTINATION_LID), ==, CAUSE_NONE);
}

static void test_armed_port_receives_only(struct line *line, G_GNUC_UNUSED const void *unused)
{
	line->far->ports[1].info.state = PORT_ARMED;
	g_assert_cmpint(walk(line, DESTINATION_LID), ==, CAUSE_NONE);
	line->near->ports[32].info.state = PORT_ARMED;
	g_assert_cmpint(walk(line, DESTINATION_LID), ==, CAUSE_NOT_ACTIVE);
}

static void test_missing_fact_is_not_success(struct line *line, G_GNUC_UNUSED const void *unused)
{
	enum fact *facts[] = {
		&line->source->info_fact,	  &line->near->forwarding->info_fact,
		&line->near->ports[32].info_fact, &line->far->forwarding->lft_facts[0],
		&line->far->ports[32].peer_fact,  &line->destination->info_fact,
	};

	for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
		*facts[i] = FACT_UNKNOWN;
		g_assert_cmpint(walk(line, DESTINATION_LID), !=, CAUSE_NONE);
		g_assert_false(finding_is_fault(&line->path.fault));
		*facts[i] = FACT_KNOWN;
	}
}

static void test_multicast_top(struct line *line, G_GNUC_UNUSED const void *unused)
{
	line->near->forwarding->info.multicast_top = MLID;
	g_assert_cmpint(walk(line, MLID), ==, CAUSE_NONE);
	g_assert_true(path_end(&line->path) == line->destination);
	line->near->forwarding->info.multicast_top--;
	g_assert_cmpstr(walk(line, MLID) ? finding_kind(&line->path.fault) : "", ==, "no-route");
	g_assert_true(line->path.fault.at->node == line->near);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*test)(struct line *, const void *);
	} tests[] = {
		{"/route/top", test_top_is_inclusive},
		{"/route/port0", test_only_enhanced_port0_has_a_state},
		{"/route/armed", test_armed_port_receives_only},
		{"/route/missing-fact", test_missing_fact_is_not_success},
		{"/route/multicast-top", test_multicast_top},
	};

	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
		g_test_add(tests[i].name, struct line, NULL, set_up, tests[i].test, tear_down);
	return g_test_run();
}
