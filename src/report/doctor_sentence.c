#include "report/doctor_sentence.h"

#include <inttypes.h>

#include "fabric/names.h"
#include "report/change_sentence.h"
#include "report/health_sentence.h"
#include "report/phrases.h"
#include "report/sentence.h"

static void append_taken(char *text, GString *to)
{
	g_string_append(to, text);
	g_free(text);
}

static void append_missing_lids(const GArray *lids, GString *to)
{
	struct examples examples = {0};

	for (unsigned i = 0; i < lids->len; i++)
		examples_add(&examples, g_array_index(lids, uint16_t, i));
	g_string_append(to, "; the tables still send ");
	append_taken(examples_phrase("LID", &examples), to);
	g_string_append_printf(to, " that way, and no port has %s", lids->len > 1 ? "them" : "it");
}

static void append_outage(const struct exam *exam, const struct diagnosis *diagnosis, GString *to)
{
	const struct outage *outage = diagnosis->outage;
	bool is_down = diagnosis->cause->finding.cause == CAUSE_LINK_DOWN;

	if (diagnosis->ports->len == 1) {
		append_taken(group_sentence(exam->fabric, diagnosis->cause), to);
	} else if (outage->is_one_cable) {
		append_ports(exam->fabric, diagnosis->ports, to);
		g_string_append(to, " are down; by the tables, they are the ends of one cable");
	} else {
		if (outage->has_several_switches)
			g_string_append(to, is_down ? "switches are gone: "
						    : "switches do not answer: ");
		else
			g_string_append(to, is_down ? "a switch is gone: "
						    : "a switch does not answer: ");
		append_ports(exam->fabric, diagnosis->ports, to);
		g_string_append(to, is_down ? " are down" : " are up, with silence behind");
	}
	if (outage->missing_lids->len)
		append_missing_lids(outage->missing_lids, to);
	else if (diagnosis->severity == SEVERITY_WARNING)
		g_string_append(to, "; the tables still use it, though for no host's route");
}

static void append_unrouted(const struct exam *exam, const struct cause_group *cause, GString *to)
{
	g_string_append(to, "most switches have no route for ");
	append_taken(examples_phrase("LID", &cause->lids), to);
	g_string_append(to, " (");
	append_node(exam->fabric, cause->finding.at, to);
	g_string_append(to, cause->has_many_ports ? " and others)" : ")");
}

static void append_credit_loop(const struct exam *exam, const GPtrArray *trunks, GString *to)
{
	static const char *const doubts[] = {
		[LOOP_CERTAIN] = "",
		[LOOP_SPREAD] = "; this is uncertain, as the routes sampled use different VLs",
		[LOOP_VLS_UNKNOWN] = "; this is uncertain, as their SLs and VLs are not known",
	};

	g_string_append_printf(to, "the routes %s a credit loop: ",
			       exam->loop_certainty == LOOP_CERTAIN ? "form" : "may form");
	for (unsigned i = 0; i < trunks->len; i++) {
		append_port(exam->fabric, trunks->pdata[i], to);
		g_string_append(to, " -> ");
	}
	append_node(exam->fabric, trunks->pdata[0], to);
	g_string_append(to, doubts[exam->loop_certainty]);
}

static void append_mtu(const struct exam *exam, const struct diagnosis *diagnosis, GString *to)
{
	const struct port *port = diagnosis_port(diagnosis);

	append_port(exam->fabric, port, to);
	g_string_append_printf(to, " has an MTU of %u and its peer, ", port->info.link.mtu);
	append_port(exam->fabric, port->peer, to);
	if (diagnosis->ailment == AILMENT_MTU_MISMATCH)
		g_string_append_printf(to, ", one of %u", port->peer->info.link.mtu);
	else
		g_string_append_printf(to, ", too, though both support the usual %" PRIu64,
				       diagnosis->value);
}

static void append_no_sm(const struct exam *exam, const struct diagnosis *diagnosis, GString *to)
{
	g_string_append(
		to, diagnosis->severity == SEVERITY_ERROR
			    ? "there is no master subnet manager"
			    : "no master subnet manager was seen; it may be behind a silent port");
	if (diagnosis->ports->len) {
		g_string_append(to, " (not master: ");
		append_ports(exam->fabric, diagnosis->ports, to);
		g_string_append_c(to, ')');
	}
	if (diagnosis->value)
		g_string_append(to, ", and no link is Active");
}

static void append_shared_name(const struct exam *exam, const GPtrArray *ports, GString *to)
{
	enum { SHOWN = 3 };

	g_string_append_printf(to, "%u hosts are all called \"%s\", on ", ports->len,
			       port_name(exam->fabric, ports->pdata[0]));
	for (unsigned i = 0; i < MIN(ports->len, SHOWN); i++) {
		const struct port *port = ports->pdata[i];

		g_string_append(to, i ? ", " : "");
		append_port(exam->fabric, port->peer ? port->peer : port, to);
	}
	g_string_append(to, ports->len > SHOWN ? " and more" : "");
}

/* The sentences that list ports. */
static void append_listing(const struct exam *exam, const struct diagnosis *diagnosis, GString *to)
{
	const GPtrArray *ports = diagnosis->ports;

	if (diagnosis->ailment == AILMENT_NO_COUNTERS) {
		g_string_append(to, "the counters of ");
		append_amount(ports->len, "port", to);
		g_string_append(to, " could not be read, on ");
		append_nodes(exam->fabric, ports, to);
		return;
	}
	append_ports(exam->fabric, ports, to);
	if (diagnosis->ailment == AILMENT_NO_LID)
		g_string_append(to, ports->len > 1 ? " have no LID" : " has no LID");
	else if (diagnosis->ailment == AILMENT_MASTERS)
		g_string_append(to, " each run a master subnet manager");
	else if (diagnosis->ailment == AILMENT_SILENT_SM)
		g_string_append(to, ": the subnet manager there does not answer");
	else if (diagnosis->ailment == AILMENT_DUPLICATE_LID)
		g_string_append_printf(to, " share LID %" PRIu64, diagnosis->value);
	else
		g_string_append_printf(to, " share the port GUID 0x%016" PRIx64,
				       diagnosis_port(diagnosis)->guid);
}

static void append_diagnosis(const struct exam *exam, const struct diagnosis *diagnosis,
			     GString *to)
{
	switch (diagnosis->ailment) {
	case AILMENT_ROUTE:
		append_taken(group_sentence(exam->fabric, diagnosis->cause), to);
		break;
	case AILMENT_OUTAGE:
		append_outage(exam, diagnosis, to);
		break;
	case AILMENT_SWITCH_NOT_ACTIVE:
		append_node(exam->fabric, diagnosis_port(diagnosis), to);
		g_string_append_printf(
			to, " has %u links that are up, and none is Active (they are in state %s)",
			diagnosis->ports->len,
			port_state_name(diagnosis_port(diagnosis)->info.state));
		break;
	case AILMENT_UNROUTED:
		append_unrouted(exam, diagnosis->cause, to);
		break;
	case AILMENT_CREDIT_LOOP:
		append_credit_loop(exam, diagnosis->ports, to);
		break;
	case AILMENT_LINK:
		append_taken(link_finding_sentence(exam->fabric, &exam->health, diagnosis->symptom),
			     to);
		break;
	case AILMENT_MTU_MISMATCH:
	case AILMENT_LOW_MTU:
		append_mtu(exam, diagnosis, to);
		break;
	case AILMENT_NO_SM:
		append_no_sm(exam, diagnosis, to);
		break;
	case AILMENT_SHARED_NAME:
		append_shared_name(exam, diagnosis->ports, to);
		break;
	default:
		if (diagnosis->ailment >= AILMENT_NODES_GONE)
			append_change(exam, diagnosis, to);
		else
			append_listing(exam, diagnosis, to);
	}
}

char *diagnosis_sentence(const struct exam *exam, const struct diagnosis *diagnosis)
{
	GString *sentence = g_string_new(NULL);

	append_diagnosis(exam, diagnosis, sentence);
	return g_string_free(sentence, FALSE);
}

static void append_victims(uint64_t count, const char *noun, const char *rest, GString *to)
{
	if (!count)
		return;
	append_separator(", ", to);
	append_amount(count, noun, to);
	g_string_append(to, rest);
}

char *diagnosis_harm(const struct diagnosis *diagnosis)
{
	GString *harm = g_string_new(NULL);
	const char *verb = diagnosis_still_carries(diagnosis) ? "carries " : "breaks ";

	append_victims(diagnosis->pairs, "pair", "", harm);
	append_victims(diagnosis->switch_routes, "route", " to switches", harm);
	append_victims(diagnosis->multicast_members, "multicast membership", "", harm);
	if (harm->len)
		g_string_prepend(harm,
				 diagnosis->severity == SEVERITY_UNCHECKED && !diagnosis->symptom
					 ? "hides "
					 : verb);
	return g_string_free(harm, FALSE);
}
