#include "counters/plan.h"

struct planner {
	struct query *query;
	struct fabric *fabric;
	struct target *target;
	enum counter_group group;
	GPtrArray *blocks;
};

static void block_free(void *data)
{
	struct block *block = data;

	for (struct part *part = block->parts; part < block->parts + block->count; part++) {
		sample_clear(&part->sample);
		sample_clear(&part->earlier);
		g_free(part->reset);
	}
	g_free(block);
}

/* The name of a dual-port adapter is not ambiguous if the ports are chosen anyway. */
static void settle_on_node(const struct query *query, struct target *target)
{
	struct endpoint *endpoint = &target->endpoint;
	const GPtrArray *ports = endpoint->candidates;
	struct port *first = ports->pdata[0];

	if ((target->spec->ports.count || query->options->sums) &&
	    first->node == ((struct port *)ports->pdata[ports->len - 1])->node)
		endpoint_set_port(endpoint, first);
}

/* "leaf3:4" is no address, as only port 0 has a LID, but it is how reports name that port. */
static void settle_on_switch(struct target *target)
{
	const GPtrArray *ports = target->endpoint.candidates;

	if (ports->len == 1 && node_is_switch(((struct port *)ports->pdata[0])->node) &&
	    !target->spec->ports.count)
		endpoint_set_port(&target->endpoint, ports->pdata[0]);
}

bool locate_target(struct query *query, struct fabric *fabric, struct target *target)
{
	if (!endpoint_resolve(&target->endpoint, fabric, &query->directory))
		return false;
	if (target->endpoint.state == ENDPOINT_AMBIGUOUS)
		settle_on_node(query, target);
	if (target->endpoint.state == ENDPOINT_WRONG_PORT)
		settle_on_switch(target);
	return true;
}

/* Returns the node, or else stops the plan: for now, or with the reason why there is none. */
static struct node *require_node(struct planner *planner)
{
	struct target *target = planner->target;

	if (!locate_target(planner->query, planner->fabric, target))
		return NULL;
	if (target->endpoint.port)
		return target->endpoint.port->node;
	target->trouble =
		endpoint_is_refused(&target->endpoint) ? TROUBLE_BAD_ADDRESS : TROUBLE_FAULT;
	target->fault = target->endpoint.fault;
	return NULL;
}

/* A LID needs no SMP at all, and still works where an M_Key keeps SMPs out. */
static bool find_lid(struct planner *planner)
{
	struct target *target = planner->target;
	const struct address *address = target->spec->address;
	bool wants_node = planner->query->options->identifies;

	target->lid = target->endpoint.lid;
	if (!target->lid && address->kind == ADDRESS_GUID && address->port == ANY_PORT &&
	    !wants_node && planner->fabric->topology_fact == FACT_UNKNOWN) {
		uint16_t lid;
		enum fact fact = need_sa_lid(planner->fabric, address->guid, &lid);

		if (fact == FACT_ASKED)
			return false;
		target->lid = fact == FACT_KNOWN ? lid : 0;
	}
	if (target->lid)
		return !wants_node || locate_target(planner->query, planner->fabric, target);
	if (!require_node(planner))
		return false;
	target->lid = target->endpoint.lid;
	if (!target->lid) {
		target->trouble = TROUBLE_FAULT;
		target->fault = (struct finding){CAUSE_NO_LID, .at = target->endpoint.port};
	}
	return target->lid;
}

/* An adapter's agent speaks only for the port that it is reached by. Returns 0 if there is none. */
static uint16_t lid_for_port(struct planner *planner, unsigned number)
{
	const struct target *target = planner->target;
	struct port *port = target_port(target, number);

	if (!port || port_addressed(port) == target->endpoint.port)
		return target->lid;
	need_topology(planner->fabric);
	return port_known_lid(port);
}

static enum counter_group layout_for_port(struct planner *planner, struct block *block,
					  const struct agent *agent, unsigned number)
{
	if (planner->group != GROUP_SPEEDS || !(agent->capabilities & PMA_RS_FEC) ||
	    !require_node(planner))
		return planner->group;

	struct port *port = target_port(planner->target, number);

	if (port && fact_is_unobtainable(need_fec(planner->fabric, port)))
		block->trouble = TROUBLE_UNKNOWN_FEC;
	return port && port->has_rs_fec ? GROUP_SPEEDS_RS_FEC : GROUP_SPEEDS;
}

static bool shares_lid(const struct target *target, unsigned number)
{
	const struct port *port = target_port(target, number);

	port = port ? port_addressed(port) : target->endpoint.port;
	return port && port->shares_lid;
}

static void add_block(struct planner *planner, const uint8_t *numbers, unsigned count, bool is_sum)
{
	struct block *block = g_malloc0(sizeof(*block) + count * sizeof(struct part));
	const struct port *known = planner->target->endpoint.port;

	*block = (struct block){is_sum, .count = count};
	for (unsigned i = 0; i < count; i++) {
		uint16_t lid = lid_for_port(planner, numbers[i]);
		struct agent *agent =
			fabric_agent(planner->fabric, lid ? lid : planner->target->lid);

		if (!block->trouble) {
			block->troubled_port = numbers[i];
			if (!lid)
				block->trouble = TROUBLE_OFF_FABRIC;
			else if (shares_lid(planner->target, numbers[i]))
				block->trouble = TROUBLE_SHARED_LID;
			else if (known && numbers[i] != ALL_PORTS &&
				 numbers[i] > known->node->port_count)
				block->trouble = TROUBLE_NO_SUCH_PORT;
		}
		if (planner->group == GROUP_SPEEDS)
			need_agent(planner->fabric, agent);
		block->parts[i].source = (struct counter_source){
			agent, numbers[i], layout_for_port(planner, block, agent, numbers[i]),
			.takes_widest = planner->query->options->takes_widest &&
					planner->group == GROUP_EXTENDED};
	}
	g_ptr_array_add(planner->blocks, block);
}

/* What planning needs to know of a node. */
struct outline {
	bool is_switch, has_enhanced_port0;
	unsigned port_count, entry_port;
};

/* Returns false if the node has to be found for that, or while facts are lacking. */
static bool outline_by_lid(struct planner *planner, struct outline *outline, bool *is_pending)
{
	struct agent *agent = fabric_agent(planner->fabric, planner->target->lid);
	enum fact fact = planner->target->endpoint.state == ENDPOINT_UNRESOLVED
				 ? need_outline(planner->fabric, agent)
				 : FACT_ABSENT;

	*outline =
		(struct outline){agent->node.type == NODE_SWITCH, agent->switch_info.enhanced_port0,
				 agent->node.port_count, agent->node.entry_port};
	*is_pending = fact == FACT_ASKED;
	return fact == FACT_KNOWN;
}

static void list_all_ports(struct planner *planner, struct port_list *all)
{
	struct target *target = planner->target;
	struct outline outline;
	bool is_pending;

	all->count = target->left_out.count = 0;
	/* The other ports of an adapter have LIDs of their own, which only the model can give. */
	if (!outline_by_lid(planner, &outline, &is_pending) ||
	    (!outline.is_switch && outline.port_count > 1)) {
		struct node *node = is_pending ? NULL : require_node(planner);

		if (!node)
			return;
		outline = (struct outline){node_is_switch(node), false, node->port_count,
					   target->endpoint.port->number};
		if (outline.is_switch && need_switch_info(planner->fabric, node) == FACT_KNOWN)
			outline.has_enhanced_port0 = node->forwarding->info.enhanced_port0;
	}
	/* A base port 0 has no counters. */
	for (unsigned number = !outline.has_enhanced_port0; number <= outline.port_count;
	     number++) {
		/* A pattern matches each of an adapter's ports by itself. */
		if (target->spec->is_pattern && !outline.is_switch && number != outline.entry_port)
			continue;

		struct port_list *list = lid_for_port(planner, number) ? all : &target->left_out;

		list->numbers[list->count++] = number;
	}
}

/* With no port given: an adapter's own, or else port 0. */
static void plan_addressed_port(struct planner *planner)
{
	struct target *target = planner->target;
	struct outline outline;
	bool is_pending;

	if (!outline_by_lid(planner, &outline, &is_pending)) {
		if (is_pending || !locate_target(planner->query, planner->fabric, target))
			return;

		const struct port *port = target->endpoint.port;

		outline = (struct outline){port && !port->number,
					   .entry_port = port ? port->number : 0};
	}
	target->shows_only_port0 = outline.is_switch;
	add_block(planner, &(uint8_t){outline.is_switch ? 0 : outline.entry_port}, 1, false);
}

/* These two are settings, or differ in layout from port to port. */
static bool can_sum(enum counter_group group)
{
	return group != GROUP_SPEEDS && group != GROUP_SAMPLES_CONTROL;
}

static void plan_all_ports(struct planner *planner)
{
	struct agent *agent = fabric_agent(planner->fabric, planner->target->lid);
	bool sums = !planner->query->options->loops && can_sum(planner->group);
	enum fact fact = need_agent(planner->fabric, agent);
	struct port_list all;

	if (sums && fact == FACT_ASKED)
		return;
	/* A silent agent is left for the reading to explain. */
	if (fact_is_unobtainable(fact) || (sums && agent->capabilities & PMA_ALL_PORT_SELECT)) {
		add_block(planner, &(uint8_t){ALL_PORTS}, 1, false);
		return;
	}
	list_all_ports(planner, &all);
	if (sums && all.count)
		add_block(planner, all.numbers, all.count, true);
	for (unsigned i = 0; !sums && i < all.count; i++)
		add_block(planner, &all.numbers[i], 1, false);
}

static void plan_group(struct planner *planner)
{
	const struct query_options *options = planner->query->options;
	const struct target *target = planner->target;
	const struct port_list *ports = &target->spec->ports;

	if (!ports->count && target->spec->address->port > 0 &&
	    target->endpoint.state == ENDPOINT_FOUND && target->endpoint.candidates) {
		add_block(planner, &(uint8_t){target->spec->address->port}, 1, false);
	} else if (ports->count
			   ? port_list_has(ports, ALL_PORTS) && (options->sums || options->loops)
			   : options->sums) {
		plan_all_ports(planner);
	} else if (!ports->count) {
		plan_addressed_port(planner);
	} else if (options->sums && !options->loops && !ports->is_single &&
		   can_sum(planner->group)) {
		add_block(planner, ports->numbers, ports->count, true);
	} else {
		for (unsigned i = 0; i < ports->count; i++) {
			if (ports->numbers[i] == ALL_PORTS)
				plan_all_ports(planner);
			else
				add_block(planner, &ports->numbers[i], 1, false);
		}
	}
}

void plan_target(struct query *query, struct fabric *fabric, struct target *target)
{
	g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(block_free);
	struct planner planner = {query, fabric, target, .blocks = blocks};
	size_t mark = fabric->misses;

	if (!find_lid(&planner))
		return;
	for (planner.group = 0; planner.group < GROUP_COUNT; planner.group++)
		if (query->options->selection.groups[planner.group])
			plan_group(&planner);
	if (!facts_missed_since(fabric, mark) && !target->trouble)
		target->blocks = g_steal_pointer(&blocks);
}
