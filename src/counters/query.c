#include "counters/query.h"

#include "counters/plan.h"
#include "fabric/names.h"
#include "fabric/solve.h"
#include "route/unicast.h"

static void target_free(void *data)
{
	struct target *target = data;

	endpoint_clear(&target->endpoint);
	g_clear_pointer(&target->blocks, g_ptr_array_unref);
	g_free(target);
}

static struct target *add_target(struct query *query, const struct target_spec *spec)
{
	struct target *target = g_new0(struct target, 1);

	target->spec = spec;
	endpoint_init(&target->endpoint, spec->address);
	g_ptr_array_add(query->targets, target);
	return target;
}

static void add_matches(struct query *query, struct fabric *fabric, const struct target_spec *spec)
{
	g_autoptr(GPtrArray) ports =
		directory_match(&query->directory, fabric, spec->address->name);

	for (unsigned i = 0; i < ports->len; i++) {
		struct port *port = ports->pdata[i];
		const struct port *previous = i ? ports->pdata[i - 1] : NULL;
		/* Given port numbers, one match for a dual-port adapter reaches both of its ports.
		 */
		bool is_repeat = spec->ports.count && !port_list_has(&spec->ports, ALL_PORTS) &&
				 previous && previous->node == port->node;

		if (!is_repeat)
			endpoint_set_port(&add_target(query, spec)->endpoint, port);
	}
	if (!ports->len)
		endpoint_set_unknown(&add_target(query, spec)->endpoint);
}

static void discover(struct fabric *fabric, G_GNUC_UNUSED void *context, G_GNUC_UNUSED size_t job)
{
	if (need_origin(fabric) != FACT_ASKED)
		need_descriptions(fabric);
}

bool query_init(struct query *query, struct fabric *fabric, const struct target_list *list,
		const struct query_options *options, GError **error)
{
	*query = (struct query){options, .targets = g_ptr_array_new_with_free_func(target_free)};
	for (unsigned i = 0; i < list->specs->len; i++) {
		const struct target_spec *spec = list->specs->pdata[i];

		if (!spec->is_pattern) {
			add_target(query, spec);
			continue;
		}
		query->has_patterns = true;
		if (!fabric_solve(fabric, &(struct jobs){.count = 1, .run = discover}, error))
			return false;
		add_matches(query, fabric, spec);
	}
	return true;
}

void query_clear(struct query *query)
{
	g_ptr_array_unref(query->targets);
	directory_clear(&query->directory);
}

struct port *target_port(const struct target *target, unsigned number)
{
	struct node *node = target->endpoint.port ? target->endpoint.port->node : NULL;

	if (!node || number > node->port_count || (!number && !node_is_switch(node)))
		return NULL;
	return &node->ports[number];
}

static enum trouble explain_refusal(struct query *query, struct fabric *fabric,
				    struct target *target, const struct part *part)
{
	unsigned number = part->source.port;

	if (!locate_target(query, fabric, target) || !target->endpoint.port || number == ALL_PORTS)
		return TROUBLE_REFUSED;

	const struct port *port = target_port(target, number);

	if (!port)
		return TROUBLE_NO_SUCH_PORT;
	if (!node_is_switch(port->node) && port != target->endpoint.port &&
	    part->source.agent->lid == target->lid)
		return TROUBLE_OTHER_PORT;
	return TROUBLE_REFUSED;
}

/* Requests to an agent go by LID, so the cause may be the route. */
static void explain_silence(struct query *query, struct fabric *fabric, struct target *target)
{
	size_t mark = fabric->misses;
	struct path path;

	if (!locate_target(query, fabric, target))
		return;
	path.fault = target->endpoint.fault;
	if (target->endpoint.port)
		unicast_walk(fabric, fabric->origin, target->lid, WALK_CHECK, &path);
	if (facts_missed_since(fabric, mark))
		return;
	target->fault = path.fault;
	target->trouble = path.fault.cause ? TROUBLE_FAULT : TROUBLE_SILENT;
}

static bool is_planned_trouble(enum trouble trouble)
{
	return trouble == TROUBLE_NO_SUCH_PORT || trouble == TROUBLE_SHARED_LID ||
	       trouble == TROUBLE_OFF_FABRIC || trouble == TROUBLE_UNKNOWN_FEC;
}

static void read_block(struct query *query, struct fabric *fabric, struct target *target,
		       struct block *block)
{
	if (is_planned_trouble(block->trouble))
		return;
	block->trouble = TROUBLE_NONE;
	for (struct part *part = block->parts; part < block->parts + block->count; part++) {
		enum fact fact = need_sample(fabric, &part->source, &part->sample);

		if (!fact_is_unobtainable(fact) || block->trouble)
			continue;
		block->troubled_port = part->source.port;
		if (fact == FACT_REFUSED)
			block->trouble = explain_refusal(query, fabric, target, part);
		else
			block->trouble = fact == FACT_ABSENT ? TROUBLE_UNSUPPORTED : TROUBLE_SILENT;
	}
}

static void label_peer(struct fabric *fabric, struct port *port)
{
	if (port && port->number && need_port_info(fabric, port) == FACT_KNOWN &&
	    need_peer(fabric, port) == FACT_KNOWN)
		need_label(fabric, port->peer);
}

static void label_target(const struct query *query, struct fabric *fabric, struct target *target)
{
	const struct endpoint *endpoint = &target->endpoint;
	bool has_trouble = target->trouble;

	for (unsigned i = 0; target->blocks && i < target->blocks->len; i++) {
		const struct block *block = target->blocks->pdata[i];

		has_trouble |= block->trouble;
		if (query->options->wants_peers)
			label_peer(fabric, target_port(target, block_number(block)));
	}
	if (endpoint->port && (query->options->identifies || has_trouble))
		need_label(fabric, endpoint->port);
	if (target->trouble == TROUBLE_FAULT)
		finding_need_labels(fabric, &target->fault);
	endpoint_label_candidates(endpoint, fabric);
}

static void read_target(struct fabric *fabric, void *context, size_t job)
{
	struct query *query = context;
	struct target *target = query->targets->pdata[job];

	if (!target->blocks && !target->trouble)
		plan_target(query, fabric, target);
	if (target->blocks && !target->trouble) {
		for (unsigned i = 0; i < target->blocks->len; i++)
			read_block(query, fabric, target, target->blocks->pdata[i]);
		if (fabric_agent(fabric, target->lid)->fact == FACT_SILENT)
			explain_silence(query, fabric, target);
	}
	label_target(query, fabric, target);
}

static void age_samples(const struct target *target)
{
	for (unsigned i = 0; target->blocks && i < target->blocks->len; i++) {
		struct block *block = target->blocks->pdata[i];

		for (struct part *part = block->parts; part < block->parts + block->count; part++) {
			sample_clear(&part->earlier);
			if (!block->trouble)
				part->earlier = part->sample;
			else
				sample_clear(&part->sample);
			part->sample = (struct sample){0};
		}
	}
}

bool query_read(struct query *query, struct fabric *fabric, GError **error)
{
	for (unsigned i = 0; i < query->targets->len; i++)
		age_samples(query->targets->pdata[i]);
	return fabric_solve(
		fabric,
		&(struct jobs){.count = query->targets->len, .run = read_target, .context = query},
		error);
}

enum status trouble_status(const struct target *target, enum trouble trouble)
{
	if (trouble == TROUBLE_BAD_ADDRESS || trouble == TROUBLE_NO_SUCH_PORT)
		return STATUS_BAD_INPUT;
	if (trouble == TROUBLE_FAULT && finding_is_fault(&target->fault))
		return STATUS_FAULT;
	return trouble ? STATUS_UNCHECKED : STATUS_OK;
}

void block_values(const struct block *block, struct counter_values *values)
{
	struct counter_values more;

	sample_decode(&block->parts[0].sample, &block->parts[0].source, values);
	for (const struct part *part = block->parts + 1; part < block->parts + block->count;
	     part++) {
		sample_decode(&part->sample, &part->source, &more);
		values_add(values, &more);
	}
}

bool block_rates(const struct block *block, struct counter_rates *rates)
{
	struct counter_rates more;

	if (!block->parts[0].earlier.wanted && !block->parts[0].earlier.basic)
		return false;
	for (const struct part *part = block->parts; part < block->parts + block->count; part++) {
		sample_rates(&part->earlier, &part->sample, &part->source,
			     part == block->parts ? rates : &more);
		if (part != block->parts)
			rates_add(rates, &more);
	}
	return true;
}
