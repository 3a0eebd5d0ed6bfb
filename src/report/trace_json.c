#include "report/trace_json.h"

#include "report/figures.h"
#include "report/health_json.h"
#include "report/json_fabric.h"

static void render_end(const void *fabric, const struct port *port, GString *to)
{
	json_append(json_end(fabric, port), to);
}

static void render_link(const void *health, const struct port *exit, GString *to)
{
	g_string_append(to, ",\"link\":");
	json_append(json_link(health, exit), to);
}

/* Each is followed by a comma. */
static void render_link_findings(const void *context, const struct port *exit, GString *to)
{
	const struct trace_json *style = context;
	const struct link_health *link = health_link(style->health, exit);

	for (unsigned i = 0; i < link->finding_count; i++) {
		if (!link_finding_applies(&link->findings[i], exit))
			continue;
		json_append(json_link_finding(style->fabric, style->health, &link->findings[i]),
			    to);
		g_string_append_c(to, ',');
	}
}

void trace_json_init(struct trace_json *style)
{
	style->ends = (struct port_cache){.render = render_end, .context = style->fabric};
	style->links = (struct port_cache){.render = render_link, .context = style->health};
	style->link_findings =
		(struct port_cache){.render = render_link_findings, .context = style};
}

void trace_json_clear(struct trace_json *style)
{
	port_cache_clear(&style->ends);
	port_cache_clear(&style->links);
	port_cache_clear(&style->link_findings);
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
	g_string_append(to, key);
	if (number)
		append_count(number, to);
	else
		g_string_append(to, "null");
}

static void append_limits(const struct health *health, const struct trace *trace, GString *to)
{
	double gbps = 0;
	unsigned mtu = 0;

	if (trace_is_ok(trace))
		health_of_path(health, &trace->path, &gbps, &mtu);
	g_string_append(to, gbps ? ",\"bottleneck_gbps\":" : ",\"bottleneck_gbps\":null");
	if (gbps)
		append_rate(gbps, to);
	append_number_or_null(",\"mtu\":", mtu, to);
}

/* What stops the packets comes first. */
static void append_findings(struct trace_json *style, const struct trace *trace, GString *to)
{
	const struct path *path = &trace->path;

	g_string_append(to, ",\"findings\":[");
	if (!trace_is_ok(trace)) {
		json_append(json_finding(style->fabric, &path->fault), to);
		g_string_append_c(to, ',');
	}
	for (unsigned hop = 0; style->health && hop < path->length; hop++)
		port_cache_append(&style->link_findings, path->exits[hop], to);
	g_string_truncate(to, to->len - (to->str[to->len - 1] == ','));
	g_string_append_c(to, ']');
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
		if (style->health)
			port_cache_append(&style->links, path->exits[hop], to);
		g_string_append_c(to, '}');
	}
	g_string_append_c(to, ']');
	if (style->health)
		append_limits(style->health, trace, to);
	append_findings(style, trace, to);
	g_string_append(to, "}\n");
}

/* Returns whether every link could be checked. */
static bool append_link_records(const struct trace_json *style, GString *to)
{
	g_autoptr(GPtrArray) findings = health_ranked_findings(style->health);
	bool is_complete = true;

	for (unsigned i = 0; i < findings->len; i++) {
		const struct link_finding *finding = findings->pdata[i];

		json_append_record(json_link_finding_record(style->fabric, style->health, finding),
				   to);
		is_complete &= finding->symptom != SYMPTOM_UNCHECKED;
	}
	return is_complete;
}

void trace_json_summarise(const struct trace_json *style, const struct batch_totals *totals,
			  GString *to)
{
	const GPtrArray *groups = totals->causes.groups;
	json_object *summary = json_record("summary");

	for (unsigned i = 0; i < groups->len; i++)
		json_append_record(json_group_record(style->fabric, groups->pdata[i]), to);

	bool has_all_links = !style->health || append_link_records(style, to);

	json_put_count(summary, "nodes", style->fabric->nodes->len);
	json_put_count(summary, "pairs", totals->pairs);
	json_put_count(summary, "failed", totals->failed);
	json_put_count(summary, "unchecked", totals->unchecked);
	json_put_count(summary, "bad_lines", totals->refused_lines);
	json_put_flag(summary, "complete",
		      has_all_links && !totals->unanswered && !totals->unlabelled &&
			      !totals->refused_lines);
	json_append_record(summary, to);
}
