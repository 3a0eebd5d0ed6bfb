#include "report/trace_text.h"

#include <inttypes.h>

#include "common/text.h"
#include "fabric/names.h"
#include "report/sentence.h"

/* As the stock tool does, this shows only the ASCII of what a node calls itself. */
static void append_name(const struct fabric *fabric, const struct port *port, GString *to)
{
	const char *mapped = port_mapped_name(fabric, port);

	g_string_append(to, " \"");
	if (mapped)
		g_string_append(to, mapped);
	for (const char *at = port->node->description; !mapped && *at; at++)
		g_string_append_c(to, g_ascii_isprint(*at) ? *at : ' ');
	g_string_append_c(to, '"');
}

static void append_lids(const struct port *port, bool as_range, GString *to)
{
	port = port_addressed(port);
	if (port->info_fact != FACT_KNOWN)
		g_string_append(to, " lid ?");
	else if (as_range)
		g_string_append_printf(to, " lid %u-%u", port->info.lid,
				       port->info.lid + port_lid_count(port) - 1);
	else
		g_string_append_printf(to, " lid %u", port->info.lid);
}

static void render_hop(const void *context, const struct port *exit, GString *to)
{
	const struct trace_text *style = context;
	const struct port *entry = exit->peer;
	const char *type = node_type_name(entry->node);
	uint64_t guid = style->is_multicast ? entry->node->guid : port_addressed(entry)->guid;

	g_string_append_printf(to, "[%u] -> ", exit->number);
	if (style->is_multicast && style->is_terse)
		g_string_append_printf(to, "%s {0x%016" PRIx64 "}", type, guid);
	else if (style->is_multicast)
		g_string_append_printf(to, "%s 0x%" PRIx64, type, guid);
	else if (style->is_terse)
		g_string_append_printf(to, "{0x%016" PRIx64 "}", guid);
	else
		g_string_append_printf(to, "%s port {0x%016" PRIx64 "}", type, guid);
	g_string_append_printf(to, "[%u]", entry->number);
	if (!style->is_terse) {
		append_lids(entry, !style->is_multicast, to);
		append_name(style->fabric, entry, to);
	}
	g_string_append_c(to, '\n');
}

static void render_end(const void *context, const struct port *port, GString *to)
{
	const struct trace_text *style = context;
	const char *type = node_type_name(port->node);
	uint64_t guid = port->node->guid;
	unsigned number = port_addressed(port)->number;

	if (style->is_multicast) {
		g_string_append_printf(to, "%s 0x%" PRIx64 " port %u", type, guid, port->number);
	} else if (style->is_terse) {
		g_string_append_printf(to, "{0x%016" PRIx64 "}[%u]", guid, number);
		return;
	} else {
		g_string_append_printf(to, "%s {0x%016" PRIx64 "} portnum %u", type, guid, number);
	}
	append_lids(port, true, to);
	append_name(style->fabric, port, to);
}

void trace_text_init(struct trace_text *style)
{
	style->hops = (struct port_cache){.render = render_hop, .context = style};
	style->ends = (struct port_cache){.render = render_end, .context = style};
}

void trace_text_clear(struct trace_text *style)
{
	port_cache_clear(&style->hops);
	port_cache_clear(&style->ends);
}

void trace_text_append_pair(const struct trace_text *style, const struct trace *trace,
			    uint32_t line, GString *to)
{
	if (line)
		g_string_append_printf(to, "line %u, ", line);
	g_string_append_printf(to, "%s to %s", trace->source->address->label,
			       trace->destination->address->label);
	if (style->shows_lid && trace->destination_lid)
		g_string_append_printf(to, " using lid %u", trace->destination_lid);
}

void trace_text_append_failure(const struct trace_text *style, const struct trace *trace,
			       uint32_t line, GString *to)
{
	const struct finding *fault = &trace->path.fault;
	g_autofree char *sentence = finding_sentence(style->fabric, fault);
	g_autofree char *identity = fault->at ? node_identity(fault->at) : NULL;

	g_string_append(to, finding_is_fault(fault) ? "FAILED " : "UNCHECKED ");
	trace_text_append_pair(style, trace, line, to);
	g_string_append_printf(
		to, ": %s%s",
		!trace->path.start && fault->at ? "the source is out of reach, as " : "", sentence);
	if (identity)
		g_string_append_printf(to, " [%s]", identity);
	g_string_append_c(to, '\n');
}

void trace_text_append(struct trace_text *style, const struct trace *trace, uint32_t line,
		       GString *to)
{
	const struct path *path = &trace->path;

	if (path->start) {
		g_string_append(to, "From ");
		port_cache_append(&style->ends,
				  &path->start->node->ports[trace->source->entry_number], to);
		g_string_append_c(to, '\n');
	}
	for (unsigned hop = 0; hop < path->length; hop++)
		port_cache_append(&style->hops, path->exits[hop], to);
	if (!trace_is_ok(trace)) {
		trace_text_append_failure(style, trace, line, to);
		return;
	}
	g_string_append(to, "To ");
	port_cache_append(&style->ends, path_end(path), to);
	if (style->shows_lid)
		g_string_append_printf(to, " using lid %u", trace->destination_lid);
	g_string_append_c(to, '\n');
}

void trace_text_append_cause(const char *sentence, const struct port *at, const struct tally *tally,
			     GString *to)
{
	g_autofree char *identity = at ? node_identity(at) : NULL;
	g_autofree char *lines = examples_phrase("line", &tally->lines);

	g_string_append_printf(to, "  %s: %zu pair%s\n      %s%s%s\n", sentence, tally->pairs,
			       plural(tally->pairs), at ? identity : "", at ? "; " : "", lines);
}

void trace_text_summarise(const struct trace_text *style, const struct batch_totals *totals,
			  GString *to)
{
	const GPtrArray *groups = totals->causes.groups;

	if (!groups->len)
		return;
	g_string_append_printf(to, "\n%zu of %zu pair%s failed", totals->failed - totals->unchecked,
			       totals->pairs, plural(totals->pairs));
	if (totals->unchecked)
		g_string_append_printf(to, " and %zu could not be checked", totals->unchecked);
	g_string_append_printf(to, ", from %u cause%s:\n", groups->len, plural(groups->len));
	for (unsigned i = 0; i < groups->len; i++) {
		const struct cause_group *group = groups->pdata[i];
		g_autofree char *sentence = group_sentence(style->fabric, group);

		trace_text_append_cause(sentence, group->finding.at, &group->tally, to);
	}
}
