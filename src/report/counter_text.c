/* Counters as the stock perfquery prints them, and rates in the same manner. */
#include <string.h>

#include "report/counter_format.h"
#include "report/figures.h"

static void append_label(const char *name, GString *to)
{
	static const char dots[] = "................................";
	size_t length = strlen(name);

	g_string_append_len(to, name, (gssize)length);
	g_string_append_c(to, ':');
	g_string_append(to, dots + MIN(length, sizeof(dots) - 1));
}

static void append_heading(const struct counter_view *view, uint64_t capabilities, GString *to)
{
	enum counter_group group = block_group(view->block);
	unsigned mask = capabilities & UINT16_MAX;

	if (group == GROUP_BASIC || group == GROUP_EXTENDED)
		g_string_append(to, group == GROUP_BASIC ? "# Port counters"
							 : "# Port extended counters");
	else
		g_string_append_printf(to, "# %s%s", counter_layout(group)->name,
				       group == GROUP_SAMPLES_CONTROL ? "" : " counters");
	g_string_append_printf(to, ": Lid %u port %u", view_lid(view), block_number(view->block));
	if (group == GROUP_BASIC)
		g_string_append_printf(to, " (CapMask: 0x%02X)", mask);
	else if (group == GROUP_EXTENDED)
		g_string_append_printf(to, " (CapMask: 0x%02X CapMask2: 0x%07X)", mask,
				       (unsigned)(capabilities >> 16));
	g_string_append_c(to, '\n');
}

/* libibmad knows which of these are written in hexadecimal, and how wide. */
static void append_setting(const struct counter *counter, uint64_t value, GString *to)
{
	uint32_t narrow = value;
	char text[64];

	mad_dump_val(counter->field, text, sizeof(text),
		     counter->bits > 32 ? (void *)&value : &narrow);
	g_string_append(to, text);
}

static void append_values(const struct counter_view *view, const struct counter_values *values,
			  GString *to)
{
	const struct counter_layout *layout = counter_layout(values->group);

	append_heading(view, values->capabilities, to);
	for (unsigned i = 0; i < layout->count; i++) {
		const struct counter *counter = &layout->counters[i];
		bool is_listed =
			(values->capabilities & counter->listed_with) == counter->listed_with;
		bool is_named = view->selection->has_names;

		if (is_named ? !view_shows(view, i) : !is_listed)
			continue;
		append_label(counter->name, to);
		/* Hardly any device has QP1Dropped, and scripts expect its line as it has always
		 * been. */
		if (values->states[i] == VALUE_UNSUPPORTED &&
		    (is_named || counter->unit != UNIT_EVENTS))
			g_string_append(to, value_state_name(VALUE_UNSUPPORTED));
		else if (!i && view->block->is_sum && counter->unit == UNIT_SELECTOR)
			append_count(ALL_PORTS, to);
		else if (counter_counts(counter))
			append_count(values->counts[i], to);
		else
			append_setting(counter, values->counts[i], to);
		g_string_append_c(to, '\n');
	}
}

static void append_rates(const struct counter_view *view, const struct counter_rates *rates,
			 GString *to)
{
	const struct counter_layout *layout = counter_layout(rates->group);

	g_string_append_printf(to, "# %s rates: Lid %u port %u over %.3f s\n",
			       rates->group <= GROUP_EXTENDED ? "Port" : layout->name,
			       view_lid(view), block_number(view->block), rates->seconds);
	for (unsigned i = 0; i < layout->count; i++) {
		if (!view_shows(view, i))
			continue;
		append_label(layout->counters[i].name, to);
		if (rates->states[i] != VALUE_GOOD) {
			g_string_append_printf(to, "unknown (%s)\n",
					       value_state_name(rates->states[i]));
			continue;
		}
		append_rate(rates->per_second[i], to);
		if (layout->counters[i].unit == UNIT_WORDS) {
			g_string_append(to, " B/s (");
			append_bit_rate(rates->per_second[i], to);
			g_string_append(to, ")\n");
		} else {
			g_string_append(to, " /s\n");
		}
	}
}

const struct counter_format counter_text = {.values = append_values, .rates = append_rates};
