/* Counters as JSON Lines. */
#include "report/counter_format.h"
#include "report/figures.h"
#include "report/json_fabric.h"

static json_object *start_record(const struct counter_view *view, const char *type)
{
	const struct block *block = view->block;
	const struct port *known = view->target->endpoint.port;
	json_object *record = json_record(type);
	json_object *at = known ? json_end(view->fabric, known)
				: json_end_of_address(view->target->spec->address, 0);
	json_object *ports =
		block_number(block) == ALL_PORTS && !block->is_sum ? NULL : json_object_new_array();

	json_end_set_lid(at, view_lid(view));
	json_put_count(at, "port", block_number(block));
	for (unsigned i = 0; ports && i < block->count; i++)
		json_object_array_add(ports, json_object_new_int(block->parts[i].source.port));
	json_put_text(record, "time", view->time);
	json_put(record, "at", at);
	json_put(record, "ports", ports);
	json_put_text(record, "attribute", counter_layout(block_group(block))->name);
	return record;
}

static void append_values(const struct counter_view *view, const struct counter_values *values,
			  GString *to)
{
	const struct counter_layout *layout = counter_layout(values->group);
	json_object *record = start_record(view, "counters");

	json_put_count(record, "cap_mask", values->capabilities & UINT16_MAX);
	json_put_count(record, "cap_mask2", values->capabilities >> 16);
	json_append(record, to);
	g_string_append(g_string_truncate(to, to->len - 1), ",\"counters\":{");
	for (unsigned i = 0; i < layout->count; i++) {
		if (!view_shows(view, i))
			continue;
		json_append_key(layout->counters[i].name, to);
		if (values->states[i] == VALUE_UNSUPPORTED)
			g_string_append(to, "null");
		else
			append_count(values->counts[i], to);
	}
	g_string_append(to, "},\"saturated\":[");
	for (unsigned i = 0; i < layout->count; i++)
		if (view_shows(view, i) && values->states[i] == VALUE_SATURATED)
			json_append_word(layout->counters[i].name,
					 to->str[to->len - 1] == '[' ? to
								     : g_string_append_c(to, ','));
	g_string_append(to, "]}\n");
}

static void append_rates(const struct counter_view *view, const struct counter_rates *rates,
			 GString *to)
{
	const struct counter_layout *layout = counter_layout(rates->group);
	const struct port *port = target_port(view->target, block_number(view->block));
	json_object *record = start_record(view, "port");
	json_object *per_second = json_object_new_object();
	json_object *unknown = json_object_new_object();

	for (unsigned i = 0; i < layout->count; i++) {
		const char *name = layout->counters[i].name;
		bool is_known = rates->states[i] == VALUE_GOOD;

		if (!view_shows(view, i))
			continue;
		json_put_rate(per_second, name, is_known ? rates->per_second[i] : -1);
		if (!is_known)
			json_put_text(unknown, name, value_state_name(rates->states[i]));
	}
	json_put(record, "peer", json_end(view->fabric, port ? port->peer : NULL));
	json_put_rate(record, "seconds", rates->seconds);
	json_put_rate(record, "tx_bytes_per_s", rates_find(rates, IB_PC_EXT_XMT_BYTES_F));
	json_put_rate(record, "rx_bytes_per_s", rates_find(rates, IB_PC_EXT_RCV_BYTES_F));
	json_put(record, "per_s", per_second);
	json_put(record, "unknown", unknown);
	json_append_record(record, to);
}

const struct counter_format counter_json = {.values = append_values, .rates = append_rates};
