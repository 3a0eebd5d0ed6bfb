#include "counters/reset.h"

#include "fabric/solve.h"

static uint64_t mask_for(const struct query *query, const struct part *part)
{
	return selection_reset_mask(&query->options->selection, part->source.group,
				    part->source.agent->capabilities);
}

bool block_has_resettable(const struct query *query, const struct block *block)
{
	const struct selection *selection = &query->options->selection;
	uint64_t mask = mask_for(query, block->parts);

	/* A mask is often all ones, but every name is meant. */
	return mask && (!selection->has_names ||
			mask == selection_reset_mask(selection, block_group(block), UINT64_MAX));
}

static bool is_sound(const struct query *query, const struct target *target)
{
	if (target->trouble == TROUBLE_FAULT)
		return target->fault.cause != CAUSE_UNKNOWN_ADDRESS;
	if (target->trouble)
		return target->trouble == TROUBLE_SILENT;
	for (unsigned i = 0; i < target->blocks->len; i++) {
		const struct block *block = target->blocks->pdata[i];

		if (block->trouble ? block->trouble != TROUBLE_SILENT
				   : !block_has_resettable(query, block))
			return false;
	}
	return true;
}

bool reset_is_sound(const struct query *query)
{
	for (unsigned i = 0; i < query->targets->len; i++)
		if (!is_sound(query, query->targets->pdata[i]))
			return false;
	return true;
}

static void reset_part(const struct query *query, struct fabric *fabric, struct part *part)
{
	const struct counter_source *source = &part->source;

	if (!part->reset) {
		part->reset = reading_new(source, source->group);
		part->reset->is_reset = true;
		reset_encode(part->reset->data, source->group, mask_for(query, part));
	}
	need_reading(fabric, part->reset);
}

static void reset_target(struct fabric *fabric, void *context, size_t job)
{
	const struct query *query = context;
	const struct target *target = query->targets->pdata[job];

	for (unsigned i = 0; !target->trouble && i < target->blocks->len; i++) {
		struct block *block = target->blocks->pdata[i];

		for (unsigned part = 0; !block->trouble && part < block->count; part++)
			reset_part(query, fabric, &block->parts[part]);
	}
}

bool query_reset(struct query *query, struct fabric *fabric, GError **error)
{
	return fabric_solve(
		fabric,
		&(struct jobs){.count = query->targets->len, .run = reset_target, .context = query},
		error);
}
