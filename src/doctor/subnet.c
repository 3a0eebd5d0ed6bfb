/* Subnet managers, and addresses and names that should be unique. */
#include "common/text.h"
#include "doctor/checks.h"
#include "fabric/names.h"
#include "route/path.h"

static bool is_unconfigured(const struct exam *exam)
{
	for (unsigned i = 0; i < exam->roster.links->len; i++)
		if (link_obstacle(exam->fabric, exam->roster.links->pdata[i]).cause !=
		    CAUSE_NOT_ACTIVE)
			return false;
	return exam->roster.links->len;
}

/* Whether the SM that configured this host might be among what could not be read. */
static bool may_hide_sm(const struct exam *exam)
{
	const struct port *origin = exam->fabric->origin;
	unsigned sm_lid = origin ? field32(origin->info.raw, IB_PORT_SMLID_F) : 0;

	return exam->fabric->blind_spots->len &&
	       (sm_lid > MAX_UNICAST_LID || !exam->roster.owners[sm_lid]);
}

static void report_no_master(struct exam *exam, GPtrArray *candidates)
{
	struct diagnosis *diagnosis = diagnose(
		&exam->diagnoses, AILMENT_NO_SM,
		may_hide_sm(exam) && !is_unconfigured(exam) ? SEVERITY_UNCHECKED : SEVERITY_ERROR,
		NULL);

	g_ptr_array_extend(diagnosis->ports, candidates, NULL, NULL);
	diagnosis->value = diagnosis->severity == SEVERITY_ERROR && is_unconfigured(exam);
	for (unsigned i = 0; diagnosis->value && i < exam->roster.ports->len; i++)
		diagnosis_claim(&exam->diagnoses, diagnosis, exam->roster.ports->pdata[i]);
}

static void check_managers(struct exam *exam)
{
	g_autoptr(GPtrArray) masters = g_ptr_array_new();
	g_autoptr(GPtrArray) others = g_ptr_array_new();

	for (unsigned i = 0; i < exam->roster.ports->len; i++) {
		struct port *port = exam->roster.ports->pdata[i];

		if (!port_is_addressable(port) || port->info_fact != FACT_KNOWN ||
		    !port->info.runs_sm)
			continue;

		bool has_answered = port->sm_fact == FACT_KNOWN;

		if (has_answered)
			g_ptr_array_add(port->sm.state == SM_MASTER ? masters : others, port);
		else
			diagnose_together(&exam->diagnoses, AILMENT_SILENT_SM, SEVERITY_UNCHECKED,
					  port);
		exam->standby_sms += has_answered && port->sm.state == SM_STANDBY;
	}

	struct diagnosis *silent = exam->diagnoses.shared[AILMENT_SILENT_SM];

	/* The only one that could be master hangs. */
	if (!masters->len && silent)
		silent->severity = SEVERITY_ERROR;
	else if (!masters->len)
		report_no_master(exam, others);
	else
		exam->master_sm = masters->pdata[0];
	for (unsigned i = 0; masters->len > 1 && i < masters->len; i++)
		diagnose_together(&exam->diagnoses, AILMENT_MASTERS, SEVERITY_ERROR,
				  masters->pdata[i]);
}

/* The ports that share something, by the first of them. */
struct twins {
	struct diagnoses *diagnoses;
	enum ailment ailment;
	enum severity severity;
	GHashTable *by_first;
};

static struct diagnosis *add_twin(struct twins *twins, struct port *first, struct port *port)
{
	struct diagnosis *diagnosis = g_hash_table_lookup(twins->by_first, first);

	if (!diagnosis) {
		diagnosis = diagnose(twins->diagnoses, twins->ailment, twins->severity, first);
		diagnosis->peer = port;
		g_hash_table_insert(twins->by_first, first, diagnosis);
	}
	g_ptr_array_add(diagnosis->ports, port);
	return diagnosis;
}

static void check_lids(struct exam *exam)
{
	g_autoptr(GHashTable) by_first = g_hash_table_new(NULL, NULL);
	struct twins twins = {&exam->diagnoses, AILMENT_DUPLICATE_LID, SEVERITY_ERROR, by_first};

	for (unsigned i = 0; i < exam->roster.ports->len; i++) {
		struct port *port = exam->roster.ports->pdata[i];

		for (unsigned j = 0; port_is_addressable(port) && j < port_known_lid_count(port);
		     j++) {
			struct port *owner = exam->roster.owners[port->info.lid + j];

			if (owner != port) {
				add_twin(&twins, owner, port)->value = port->info.lid + j;
				break;
			}
		}
	}
}

/* Two nodes with one node GUID cannot be told apart; discovery finds those by their cables. */
static void check_port_guids(struct exam *exam)
{
	g_autoptr(GHashTable) by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GHashTable) by_first = g_hash_table_new(NULL, NULL);
	struct twins twins = {&exam->diagnoses, AILMENT_DUPLICATE_GUID, SEVERITY_ERROR, by_first};

	for (unsigned i = 0; i < exam->roster.ports->len; i++) {
		struct port *port = exam->roster.ports->pdata[i];
		struct port *first = g_hash_table_lookup(by_guid, &port->guid);

		/* The planes of an XDR adapter are ports of one node, and share a GUID. */
		if (port->guid && first && first->node != port->node)
			add_twin(&twins, first, port);
		else if (port->guid)
			g_hash_table_insert(by_guid, &port->guid, port);
	}
}

static void check_names(struct exam *exam)
{
	g_autoptr(GHashTable) by_name =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) by_first = g_hash_table_new(NULL, NULL);
	struct twins twins = {&exam->diagnoses, AILMENT_SHARED_NAME, SEVERITY_WARNING, by_first};
	const struct node *previous = NULL;

	for (unsigned i = 0; i < exam->roster.hosts->len; i++) {
		struct port *port = exam->roster.hosts->pdata[i];
		const char *name = port->node == previous ? NULL : port_name(exam->fabric, port);
		g_autofree char *folded = name ? text_folded(name) : NULL;
		struct port *first = name ? g_hash_table_lookup(by_name, folded) : NULL;

		if (first)
			add_twin(&twins, first, port);
		else if (name)
			g_hash_table_insert(by_name, g_steal_pointer(&folded), port);
		previous = port->node;
	}
}

void check_subnet(struct exam *exam)
{
	if (exam_covers(exam, TOPIC_SM))
		check_managers(exam);
	check_lids(exam);
	check_port_guids(exam);
	check_names(exam);
}
