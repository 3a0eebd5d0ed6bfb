/* The three ways in which perfquery writes a block. */
#pragma once

#include "counters/query.h"

struct counter_view {
	const struct fabric *fabric;
	const struct selection *selection;
	const struct target *target;
	const struct block *block;
	const char *time;
};

struct counter_format {
	/* Optional: once, before all else. */
	void (*begin)(const struct selection *selection, bool of_rates, GString *to);
	void (*values)(const struct counter_view *view, const struct counter_values *values,
		       GString *to);
	void (*rates)(const struct counter_view *view, const struct counter_rates *rates,
		      GString *to);
};

extern const struct counter_format counter_text, counter_json, counter_csv;

/* Whether the counter is selected, and is more than an echo of the request. */
static inline bool view_shows(const struct counter_view *view, unsigned index)
{
	enum counter_group group = block_group(view->block);

	return counter_layout(group)->counters[index].unit != UNIT_SELECTOR &&
	       selection_shows(view->selection, group, index);
}

/* The LID that was asked: for an adapter's other port, its own. */
static inline uint16_t view_lid(const struct counter_view *view)
{
	return view->block->is_sum ? view->target->lid : view->block->parts[0].source.agent->lid;
}
