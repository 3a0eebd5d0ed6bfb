/* Counters as CSV: one row for each block, and a column for each counter of the chosen attributes.
 */
#include <inttypes.h>

#include "fabric/names.h"
#include "report/counter_format.h"
#include "report/csv.h"
#include "report/figures.h"

static bool has_column(const struct selection *selection, enum counter_group group, unsigned index)
{
	return selection_has_group(selection, group) && selection_shows(selection, group, index) &&
	       counter_layout(group)->counters[index].unit != UNIT_SELECTOR;
}

static void append_header(const struct selection *selection, bool of_rates, GString *to)
{
	g_string_append(to, "time,guid,name,lid,port,attribute");
	for (int group = 0; group < GROUP_COUNT; group++) {
		if (!selection_has_group(selection, group))
			continue;

		const struct counter_layout *layout = counter_layout(group);

		for (unsigned i = 0; i < layout->count; i++)
			if (has_column(selection, group, i))
				g_string_append_printf(to, ",%s%s%s%s",
						       group == GROUP_SPEEDS_RS_FEC ? "RSFEC_" : "",
						       layout->counters[i].name,
						       of_rates && layout->counters[i].unit ==
									       UNIT_WORDS
							       ? "_bytes"
							       : "",
						       of_rates ? "_per_s" : "");
	}
	g_string_append(to, of_rates ? ",unknown\n" : ",saturated\n");
}

/* One of "values" and "rates" is NULL. */
static void append_row(const struct counter_view *view, const struct counter_values *values,
		       const struct counter_rates *rates, GString *to)
{
	enum counter_group own = block_group(view->block);
	const enum value_state *states = values ? values->states : rates->states;
	const struct port *port = view->target->endpoint.port;
	g_autoptr(GString) flagged = g_string_new(NULL);

	g_string_append_printf(to, "%s,", view->time);
	if (port)
		g_string_append_printf(to, "0x%016" PRIx64, port->node->guid);
	g_string_append_c(to, ',');
	csv_append_text(port ? port_name(view->fabric, port) : NULL, to);
	g_string_append_printf(to, ",%u,%u,%s", view_lid(view), block_number(view->block),
			       counter_layout(own)->name);
	for (enum counter_group group = 0; group < GROUP_COUNT; group++) {
		if (!selection_has_group(view->selection, group))
			continue;
		for (unsigned i = 0; i < counter_layout(group)->count; i++) {
			if (!has_column(view->selection, group, i))
				continue;
			g_string_append_c(to, ',');
			if (group != own || states[i] == VALUE_UNSUPPORTED)
				continue;
			if (values)
				append_count(values->counts[i], to);
			else if (states[i] == VALUE_GOOD)
				append_rate(rates->per_second[i], to);
			if (states[i] != VALUE_GOOD)
				g_string_append_printf(flagged, "%s%s%s%s", flagged->len ? " " : "",
						       counter_layout(own)->counters[i].name,
						       rates ? ":" : "",
						       rates ? value_state_name(states[i]) : "");
		}
	}
	g_string_append_printf(to, ",%s\n", flagged->str);
}

static void append_values(const struct counter_view *view, const struct counter_values *values,
			  GString *to)
{
	append_row(view, values, NULL, to);
}

static void append_rates(const struct counter_view *view, const struct counter_rates *rates,
			 GString *to)
{
	append_row(view, NULL, rates, to);
}

const struct counter_format counter_csv = {append_header, append_values, append_rates};
