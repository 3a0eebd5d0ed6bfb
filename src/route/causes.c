#include "route/causes.h"

static const void *culprit_of(const struct finding *finding)
{
	return finding->culprit ? finding->culprit : finding->at;
}

static guint hash_finding(const void *finding)
{
	return g_direct_hash(culprit_of(finding));
}

static gboolean have_same_cause(const void *first, const void *second)
{
	const struct finding *a = first;
	const struct finding *b = second;

	return a->cause == b->cause && culprit_of(a) == culprit_of(b) && a->value == b->value &&
	       a->subject == b->subject && a->why == b->why;
}

void causes_init(struct causes *causes)
{
	causes->by_culprit = g_hash_table_new(hash_finding, have_same_cause);
	causes->groups = g_ptr_array_new_with_free_func(g_free);
}

void causes_clear(struct causes *causes)
{
	g_hash_table_unref(causes->by_culprit);
	g_ptr_array_unref(causes->groups);
}

void examples_add(struct examples *examples, uint32_t value)
{
	for (unsigned i = 0; i < examples->count; i++)
		if (examples->values[i] == value)
			return;
	if (examples->count < G_N_ELEMENTS(examples->values))
		examples->values[examples->count++] = value;
	else
		examples->has_more = true;
}

void tally_add(struct tally *tally, size_t pair, uint32_t line)
{
	tally->pairs += !tally->pairs || tally->last_pair != pair;
	tally->last_pair = pair;
	if (line)
		examples_add(&tally->lines, line);
}

int tally_compare(const struct tally *a, const struct tally *b)
{
	return (a->pairs < b->pairs) - (a->pairs > b->pairs);
}

struct cause_group *causes_note(struct causes *causes, const struct finding *finding)
{
	struct cause_group *group = g_hash_table_lookup(causes->by_culprit, finding);

	if (!group) {
		group = g_new0(struct cause_group, 1);
		group->finding = *finding;
		g_hash_table_insert(causes->by_culprit, &group->finding, group);
		g_ptr_array_add(causes->groups, group);
	}
	group->has_many_ports |= group->finding.at != finding->at;
	return group;
}

void causes_add(struct causes *causes, const struct finding *finding, size_t pair, uint32_t line)
{
	struct cause_group *group = causes_note(causes, finding);

	tally_add(&group->tally, pair, line);
	examples_add(&group->lids, finding->lid);
}

static int compare_harm(const void *a, const void *b)
{
	return tally_compare(&(*(struct cause_group *const *)a)->tally,
			     &(*(struct cause_group *const *)b)->tally);
}

void causes_rank(struct causes *causes)
{
	/* GLib's sort is stable. */
	g_ptr_array_sort(causes->groups, compare_harm);
}
