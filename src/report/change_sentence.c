#include "report/change_sentence.h"

#include <inttypes.h>

#include "report/health_sentence.h"
#include "report/phrases.h"

static void append_island(const struct fabric *fabric, const GPtrArray *nodes, const char *fate,
			  const GPtrArray *shores, GString *to)
{
	append_nodes(fabric, nodes, to);
	g_string_append_printf(to, " %s %s", nodes->len > 1 ? "are" : "is", fate);
	if (!shores->len)
		return;
	g_string_append(to, ", at ");
	append_ports(fabric, shores, to);
}

static void append_link(const struct fabric *fabric, const struct diagnosis *diagnosis,
			const char *fate, GString *to)
{
	g_string_append(to, "the link between ");
	append_port(fabric, diagnosis_port(diagnosis), to);
	g_string_append(to, " and ");
	append_port(fabric, diagnosis->peer, to);
	g_string_append(to, fate);
}

static void append_recabled(const struct fabric *fabric, const struct diagnosis *diagnosis,
			    GString *to)
{
	append_port(fabric, diagnosis_port(diagnosis), to);
	g_string_append(to, " is now cabled to ");
	append_port(fabric, diagnosis->peer, to);
	for (unsigned i = 0; i < diagnosis->before->len; i++) {
		const struct port *then = diagnosis->before->pdata[i];

		g_string_append(to, i ? ", and " : "; ");
		append_port(fabric, then, to);
		g_string_append(to, " led to ");
		append_port(fabric, then->peer, to);
	}
}

static void append_slower(const struct exam *exam, const struct diagnosis *diagnosis, GString *to)
{
	struct link_rate rate;

	append_link(exam->fabric, diagnosis, " runs at ", to);
	need_link_rate(exam->fabric, diagnosis_port(diagnosis), &rate);
	append_link_rate(rate, to);
	g_string_append(to, ", and ran at ");
	need_link_rate(exam->baseline.fabric, diagnosis->before->pdata[0], &rate);
	append_link_rate(rate, to);
}

static void append_new_lids(const struct fabric *fabric, const struct diagnosis *diagnosis,
			    GString *to)
{
	g_string_append(to, "the LID has changed of ");
	append_ports(fabric, diagnosis->ports, to);
	g_string_append_printf(to, " (%sfrom %u to %u)",
			       diagnosis->ports->len > 1 ? "the first " : "",
			       port_known_lid(diagnosis->before->pdata[0]),
			       port_known_lid(diagnosis_port(diagnosis)));
}

static void append_exit(uint8_t exit, GString *to)
{
	if (exit == LFT_NO_ROUTE)
		g_string_append(to, "nowhere");
	else
		g_string_append_printf(to, "to port %u", exit);
}

static void append_new_routes(const struct exam *exam, const struct diagnosis *diagnosis,
			      GString *to)
{
	append_amount(diagnosis->value, "route", to);
	g_string_append(to, " changed in the tables of ");
	append_nodes(exam->fabric, diagnosis->ports, to);
	g_string_append(to, diagnosis->value > 1 ? "; for one, " : ": ");
	append_node(exam->fabric, diagnosis_port(diagnosis), to);
	g_string_append_printf(to, " sends LID %u ", exam->route_change.lid);
	append_exit(exam->route_change.exit, to);
	g_string_append(to, ", and sent it ");
	append_exit(exam->route_change.earlier_exit, to);
}

void append_change(const struct exam *exam, const struct diagnosis *diagnosis, GString *to)
{
	const struct fabric *fabric = exam->fabric;

	switch (diagnosis->ailment) {
	case AILMENT_NODES_GONE:
		append_island(fabric, diagnosis->before, "gone", diagnosis->ports, to);
		break;
	case AILMENT_NODES_SILENT:
		append_island(fabric, diagnosis->before, "not answering", diagnosis->ports, to);
		break;
	case AILMENT_NODES_NEW:
		append_island(fabric, diagnosis->ports,
			      diagnosis->severity == SEVERITY_ERROR ? "new"
								    : "new, or silent before",
			      diagnosis->before, to);
		break;
	case AILMENT_LINK_GONE:
		append_link(fabric, diagnosis, " is gone", to);
		break;
	case AILMENT_LINK_NEW:
		append_link(fabric, diagnosis, " is new", to);
		break;
	case AILMENT_RECABLED:
		append_recabled(fabric, diagnosis, to);
		break;
	case AILMENT_SLOWER:
		append_slower(exam, diagnosis, to);
		break;
	case AILMENT_LIDS_CHANGED:
		append_new_lids(fabric, diagnosis, to);
		break;
	case AILMENT_NOT_COMPARED:
		g_string_append(to, "the snapshot lacks routes to compare with, of ");
		append_nodes(fabric, diagnosis->ports, to);
		break;
	default:
		append_new_routes(exam, diagnosis, to);
	}
}
