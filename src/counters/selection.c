#include "counters/selection.h"

#include <inttypes.h>

#include "common/status.h"
#include "common/text.h"

enum { SELECT2_SHIFT = 16 };

static enum counter_group chosen_as(enum counter_group group)
{
	return group == GROUP_SPEEDS_RS_FEC ? GROUP_SPEEDS : group;
}

bool selection_has_group(const struct selection *selection, enum counter_group group)
{
	return selection->groups[chosen_as(group)];
}

static unsigned count_groups(const struct selection *selection)
{
	unsigned count = 0;

	for (int group = 0; group < GROUP_COUNT; group++)
		count += selection->groups[group];
	return count;
}

static bool name_in(struct selection *selection, enum counter_group group, const char *name)
{
	int index = counter_find(group, name);

	if (index >= 0)
		selection->named[group] |= UINT64_C(1) << index;
	return index >= 0;
}

static bool add_name(struct selection *selection, const char *name, enum counter_group usual,
		     GError **error)
{
	bool may_choose = !count_groups(selection);
	bool is_found = false;

	if (may_choose && name_in(selection, usual, name))
		return true;
	for (int group = 0; group < GROUP_COUNT; group++)
		if (may_choose || selection_has_group(selection, group))
			is_found |= name_in(selection, group, name);
	return is_found ||
	       fail(error, STATUS_BAD_INPUT,
		    "\"%.80s\" is neither a mask, such as 0xfff, nor the name of a counter%s, "
		    "as the output spells it",
		    name, may_choose ? "" : " of the chosen attributes");
}

static bool parse_names(struct selection *selection, const char *text, enum counter_group usual,
			bool for_reset, GError **error)
{
	g_auto(GStrv) names = g_strsplit(text, ",", -1);

	if (!*names)
		return fail(error, STATUS_BAD_INPUT, "the mask is empty");
	selection->has_names = true;
	for (char **name = names; *name; name++)
		if (!add_name(selection, g_strstrip(*name), usual, error))
			return false;
	for (int group = 0; group < GROUP_COUNT; group++)
		selection->groups[group] = false;
	for (int group = 0; group < GROUP_COUNT; group++)
		selection->groups[chosen_as(group)] |= selection->named[group] != 0;
	return !for_reset || !selection->groups[GROUP_SPEEDS] ||
	       fail(error, STATUS_BAD_INPUT,
		    "the extended speeds counters cannot be reset by name; give a mask, or none");
}

static bool parse_mask(struct selection *selection, const char *text, GError **error)
{
	enum counter_group group = GROUP_BASIC;

	while (!selection->groups[group])
		group++;
	if (text_looks_octal(text) ||
	    !text_to_number(text, 1, group == GROUP_SPEEDS ? UINT64_MAX : UINT32_MAX,
			    &selection->mask))
		return fail(error, STATUS_BAD_INPUT,
			    "\"%.80s\" is not a reset mask: write at least one bit, as in 0xfff, "
			    "or leave the mask out to mean all counters",
			    text);
	if (count_groups(selection) > 1)
		return fail(
			error, STATUS_BAD_INPUT,
			"a mask has another meaning in each attribute; name the counters instead");
	return selection_reset_mask(selection, group, UINT64_MAX) ||
	       fail(error, STATUS_BAD_INPUT, "the mask 0x%" PRIx64 " selects no counter of %s",
		    selection->mask, counter_layout(group)->name);
}

bool selection_complete(struct selection *selection, const char *operand, enum counter_group usual,
			bool for_reset, GError **error)
{
	if (operand && !g_ascii_isdigit(*operand) &&
	    !parse_names(selection, operand, usual, for_reset, error))
		return false;
	if (!count_groups(selection))
		selection->groups[usual] = true;
	if (for_reset && selection->groups[GROUP_SAMPLES_CONTROL])
		return fail(error, STATUS_BAD_INPUT, "PortSamplesControl has no counters to reset");
	return !operand || selection->has_names || parse_mask(selection, operand, error);
}

bool selection_shows(const struct selection *selection, enum counter_group group, unsigned index)
{
	return !selection->has_names || selection->named[group] >> index & 1;
}

uint64_t selection_reset_mask(const struct selection *selection, enum counter_group group,
			      uint64_t capabilities)
{
	const struct counter_layout *layout = counter_layout(group);
	uint64_t asked = selection->mask ? selection->mask : UINT64_MAX;
	uint64_t possible = 0;

	if (chosen_as(group) == GROUP_SPEEDS)
		return asked;
	for (unsigned i = 0; i < layout->count; i++) {
		const struct counter *counter = &layout->counters[i];

		if (counter->reset_bit != NO_RESET_BIT && counter_is_valid(counter, capabilities) &&
		    selection_shows(selection, group, i))
			possible |= UINT64_C(1) << counter->reset_bit;
	}
	return asked & possible;
}

void reset_encode(uint8_t *data, enum counter_group group, uint64_t mask)
{
	if (chosen_as(group) == GROUP_SPEEDS) {
		mad_set_field64(data, 0, IB_PESC_COUNTER_SELECT_F, mask);
		return;
	}
	mad_set_field(data, 0, IB_PC_COUNTER_SELECT_F, mask & UINT16_MAX);
	if (group == GROUP_BASIC)
		mad_set_field(data, 0, IB_PC_COUNTER_SELECT2_F, mask >> SELECT2_SHIFT);
	else if (group == GROUP_EXTENDED)
		mad_set_field(data, 0, IB_PC_EXT_COUNTER_SELECT2_F, mask >> SELECT2_SHIFT);
}
