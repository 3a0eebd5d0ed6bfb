#include "report/trace_json.h"

#include "report/json_fabric.h"

static void render_end(const void *fabric, const struct port *port, GString *to)
{
	json_append(json_end(fabric, port), to);
}

void trace_json_init(struct trace_json *style)
{
	style->ends = (struct port_cache){.render = render_end, .context = style->fabric};
}

void trace_json_clear(struct trace_json *style)
{
	port_cache_clear(&style->ends);
}

static void append_end(struct trace_json *style, const struct port *port,
		       const struct address *address, uint16_t lid, GString *to)
{
	if (!port) {
		json_append(json_end_of_address(address, lid), to);
	} else if (lid == port_known_lid(port)) {
		port_cache_append(&style->ends, port, to);
	} else {
		json_object *end = json_end(style->fabric, port);

		json_end_set_lid(end, lid);
		json_append(end, to);
	}
}

static void append_number_or_null(const char *key, unsigned number, GString *to)
{
	char digits[sizeof("4294967295")];

	g_snprintf(digits, sizeof(digits), "%u", number);
	g_string_append(to, key);
	g_string_append(to, number ? digits : "null");
}

/*
 * json-c writes each end and finding; the fixed frame around them is written here, since building
 * an object for every hop would take longer than all the rest of a run.
 */
void trace_json_append(struct trace_json *style, const struct trace *trace, uint32_t line,
		       GString *to)
{
	const struct path *path = &trace->path;

	append_number_or_null("{\"type\":\"trace\",\"line\":", line, to);
	if (style->mlid)
		append_number_or_null(",\"mlid\":", style->mlid, to);
	g_string_append(to, ",\"src\":");
	append_end(style, path->start, trace->source->address, trace->source->lid, to);
	g_string_append(to, ",\"dst\":");
	append_end(style, trace->target, trace->destination->address, trace->destination_lid, to);
	g_string_append(to, trace_is_ok(trace) ? ",\"ok\":true,\"hops\":["
					       : ",\"ok\":false,\"hops\":[");
	for (unsigned hop = 0; hop < path->length; hop++) {
		g_string_append(to, hop ? ",{\"from\":" : "{\"from\":");
		port_cache_append(&style->ends, path->exits[hop], to);
		g_string_append(to, ",\"to\":");
		port_cache_append(&style->ends, path->exits[hop]->peer, to);
		g_string_append_c(to, '}');
	}
	g_string_append(to, "],\"findings\":[");
	if (!trace_is_ok(trace))
		json_append(json_finding(style->fabric, &path->fault), to);
	g_string_append(to, "]}\n");
}

void trace_json_summarise(const struct trace_json *style, const struct batch_totals *totals,
			  GString *to)
{
	const GPtrArray *groups = totals->causes.groups;
	json_object *summary = json_record("summary");

	for (unsigned i = 0; i < groups->len; i++)
		json_append_record(json_group_record(style->fabric, groups->pdata[i]), to);
	json_put_count(summary, "nodes", style->fabric->nodes->len);
	json_put_count(summary, "pairs", totals->pairs);
	json_put_count(summary, "failed", totals->failed);
	json_put_count(summary, "unchecked", totals->unchecked);
	json_put_count(summary, "bad_lines", totals->refused_lines);
	json_put_flag(summary, "complete",
		      !totals->unanswered && !totals->unlabelled && !totals->refused_lines);
	json_append_record(summary, to);
}
