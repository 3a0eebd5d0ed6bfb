/* Links and ports, whether or not any route crosses them. */
#include "doctor/checks.h"
#include "fabric/names.h"
#include "route/unicast.h"

static void note(struct exam *exam, struct finding finding)
{
	if (finding.cause)
		causes_note(&exam->causes, &finding);
}

static void note_if_unread(struct exam *exam, struct port *port, enum subject subject,
			   enum fact fact)
{
	if (fact != FACT_KNOWN)
		note(exam, (struct finding){CAUSE_UNREADABLE, port, port->node, .subject = subject,
					    .why = fact});
}

static void check_tables_were_read(struct exam *exam, struct port *port)
{
	struct node *node = port->node;
	enum fact fact = need_switch_info(exam->fabric, node);
	uint8_t entry;

	if (exam_covers(exam, TOPIC_ROUTES) || exam_covers(exam, TOPIC_MULTICAST))
		note_if_unread(exam, port, SUBJECT_SWITCH_INFO, fact);
	if (fact != FACT_KNOWN || !exam_covers(exam, TOPIC_ROUTES))
		return;
	for (unsigned lid = 0; lid <= unicast_top(&node->forwarding->info); lid += LFT_BLOCK_LIDS)
		note_if_unread(exam, port, SUBJECT_LFT,
			       need_lft_entry(exam->fabric, node, lid, &entry));
}

/* As after a reboot that no SM has noticed. */
static void check_switch_is_active(struct exam *exam, struct node *node)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	for (unsigned number = 1; number <= node->port_count; number++) {
		struct port *port = &node->ports[number];

		if (port->peer && link_obstacle(exam->fabric, port).cause != CAUSE_NOT_ACTIVE)
			return;
		if (port->peer && !exam->diagnoses.claims[port->index])
			g_ptr_array_add(ports, port);
	}
	if (ports->len < 2)
		return;

	struct diagnosis *diagnosis =
		diagnose(&exam->diagnoses, AILMENT_SWITCH_NOT_ACTIVE, SEVERITY_ERROR, NULL);

	g_ptr_array_extend(diagnosis->ports, ports, NULL, NULL);
	diagnosis_claim(&exam->diagnoses, diagnosis, node->ports);
	for (unsigned i = 0; i < ports->len; i++)
		diagnosis_claim(&exam->diagnoses, diagnosis, ports->pdata[i]);
}

static void check_outage(struct exam *exam, const struct outage *outage)
{
	struct diagnosis *diagnosis = NULL;

	for (unsigned i = 0; i < outage->ports->len; i++) {
		struct port *port = outage->ports->pdata[i];
		struct finding obstacle = link_obstacle(exam->fabric, port);

		/* A port whose own state cannot be read is listed with its node. */
		if (exam->diagnoses.claims[port->index] || obstacle.cause == CAUSE_UNREADABLE)
			continue;
		if (!diagnosis) {
			/* A port that is down becomes an error once it is seen to do harm. */
			diagnosis =
				diagnose(&exam->diagnoses, AILMENT_OUTAGE,
					 outage->missing_lids->len && finding_is_fault(&obstacle)
						 ? SEVERITY_ERROR
						 : SEVERITY_WARNING,
					 NULL);
			diagnosis->cause = causes_note(&exam->causes, &obstacle);
			diagnosis->outage = outage;
		} else if (outage->is_one_cable) {
			diagnosis->peer = port;
		}
		g_ptr_array_add(diagnosis->ports, port);
		diagnosis_claim(&exam->diagnoses, diagnosis, port);
	}
}

static void check_port(struct exam *exam, struct port *port)
{
	note_if_unread(exam, port, SUBJECT_PORT_INFO, need_port_info(exam->fabric, port));
	if (port->number && port->peer_fact != FACT_ABSENT && port->peer_fact != FACT_UNKNOWN)
		note(exam, link_obstacle(exam->fabric, port));
	if (!port_is_addressable(port))
		return;
	note_if_unread(exam, port, SUBJECT_DESCRIPTION, need_name(exam->fabric, port));
	if (!port_known_lid(port))
		note(exam, lid_obstacle(exam->fabric, port));
}

void check_link_states(struct exam *exam)
{
	const struct roster *roster = &exam->roster;

	for (unsigned i = 0; i < roster->switches->len; i++) {
		check_switch_is_active(exam, ((struct port *)roster->switches->pdata[i])->node);
		check_tables_were_read(exam, roster->switches->pdata[i]);
	}
	for (unsigned i = 0; i < exam->outages.all->len; i++)
		check_outage(exam, exam->outages.all->pdata[i]);
	for (unsigned i = 0; i < roster->ports->len; i++)
		check_port(exam, roster->ports->pdata[i]);
}

static struct diagnosis *diagnose_link(struct exam *exam, enum ailment ailment,
				       enum severity severity, struct port *port)
{
	struct diagnosis *diagnosis = diagnose(&exam->diagnoses, ailment, severity, port);

	diagnosis->peer = port->peer;
	diagnosis->pairs = exam_pairs_crossing(exam, port);
	return diagnosis;
}

static unsigned usual_mtu(const GPtrArray *links)
{
	unsigned counts[16] = {0};
	unsigned usual = 0;

	for (unsigned i = 0; i < links->len; i++) {
		unsigned size = link_best(((struct link_health *)links->pdata[i])->mtu);

		if (++counts[size] > counts[usual])
			usual = size;
	}
	return 1U << usual;
}

static void check_mtu(struct exam *exam, struct port *port, unsigned usual)
{
	const struct link_fields *near = &port->info.link;
	const struct link_fields *far = &port->peer->info.link;

	/* The SM sets the MTU before it makes a link Active. */
	if (!near->mtu || !far->mtu || link_obstacle(exam->fabric, port).cause)
		return;
	if (near->mtu != far->mtu)
		diagnose_link(exam, AILMENT_MTU_MISMATCH, SEVERITY_ERROR, port);
	else if (near->mtu < usual && MIN(near->largest_mtu, far->largest_mtu) >= usual)
		diagnose_link(exam, AILMENT_LOW_MTU, SEVERITY_WARNING, port)->value = usual;
}

static void check_symptom(struct exam *exam, const struct link_finding *finding)
{
	static const enum severity severities[] = {[SYMPTOM_SLOW] = SEVERITY_ERROR,
						   [SYMPTOM_ERRORS] = SEVERITY_ERROR,
						   [SYMPTOM_CONGESTION] = SEVERITY_WARNING,
						   [SYMPTOM_UNCHECKED] = SEVERITY_UNCHECKED};
	struct port *port = finding->end->port;
	const struct diagnosis *claim = exam->diagnoses.claims[port->index];

	if (finding->symptom == SYMPTOM_SLOW && claim && claim->ailment == AILMENT_SLOWER)
		return;

	struct diagnosis *diagnosis =
		diagnose_link(exam, AILMENT_LINK, severities[finding->symptom], port);

	diagnosis->symptom = finding;
	if (finding->symptom == SYMPTOM_CONGESTION)
		diagnosis->pairs = exam_pairs_leaving(exam, port);
}

static void check_end(struct exam *exam, const struct link_health *link, const struct link_end *end)
{
	if (!end->is_read && exam_covers(exam, TOPIC_COUNTERS))
		diagnose_together(&exam->diagnoses, AILMENT_NO_COUNTERS, SEVERITY_UNCHECKED,
				  end->port);
	for (const struct link_finding *finding = link->findings;
	     finding < link->findings + link->finding_count; finding++)
		if (finding->end == end && (end->is_read || finding->symptom == SYMPTOM_SLOW))
			check_symptom(exam, finding);
}

void check_link_health(struct exam *exam)
{
	const GPtrArray *links = exam->health.links;
	unsigned usual = links ? usual_mtu(links) : 0;

	for (unsigned i = 0; links && i < links->len; i++) {
		const struct link_health *link = links->pdata[i];

		if (exam_covers(exam, TOPIC_STATES))
			check_mtu(exam, link->ends[0].port, usual);
		for (const struct link_end *end = link->ends; end < link->ends + 2; end++)
			check_end(exam, link, end);
	}
	if (exam->diagnoses.shared[AILMENT_NO_COUNTERS])
		ports_sort(exam->diagnoses.shared[AILMENT_NO_COUNTERS]->ports);
}
