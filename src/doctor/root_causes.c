#include "doctor/checks.h"

static bool is_at_a_link(const struct finding *finding)
{
	return finding->cause == CAUSE_LINK_DOWN || finding->cause == CAUSE_NOT_ACTIVE ||
	       finding->cause == CAUSE_NO_PEER || finding->cause == CAUSE_NO_LID;
}

/* Packets for a LID that two ports have can reach only one of them. */
static struct diagnosis *find_duplicate_lid(const struct diagnoses *diagnoses,
					    const struct finding *finding)
{
	struct port *receiver = finding_peer(finding) ? finding_peer(finding) : finding->at;

	if (finding->cause != CAUSE_MISDELIVERED || !port_owns_lid(receiver, finding->lid))
		return NULL;
	for (unsigned i = 0; i < diagnoses->all->len; i++) {
		struct diagnosis *diagnosis = diagnoses->all->pdata[i];

		if (diagnosis->ailment == AILMENT_DUPLICATE_LID &&
		    g_ptr_array_find(diagnosis->ports, receiver, NULL))
			return diagnosis;
	}
	return NULL;
}

static struct diagnosis *find_root(struct diagnoses *diagnoses, const struct finding *finding)
{
	struct diagnosis *claim =
		is_at_a_link(finding) ? diagnoses->claims[finding->at->index] : NULL;

	if (claim && claim->ailment != AILMENT_SLOWER &&
	    !(claim->ailment == AILMENT_RECABLED && finding->at->peer))
		return claim;
	if (finding->cause == CAUSE_NO_LID)
		return diagnose_together(diagnoses, AILMENT_NO_LID, SEVERITY_ERROR, finding->at);
	return find_duplicate_lid(diagnoses, finding);
}

static struct diagnosis *diagnose_cause(struct diagnoses *diagnoses,
					const struct cause_group *group, enum severity severity)
{
	const struct finding *finding = &group->finding;
	struct diagnosis *diagnosis = diagnose(
		diagnoses, finding->cause == CAUSE_UNROUTED ? AILMENT_UNROUTED : AILMENT_ROUTE,
		severity, finding->at);

	diagnosis->cause = group;
	diagnosis->peer = finding_peer(finding);
	return diagnosis;
}

void explain_causes(struct exam *exam)
{
	for (unsigned i = 0; i < exam->causes.groups->len; i++) {
		const struct cause_group *group = exam->causes.groups->pdata[i];
		const struct finding *finding = &group->finding;
		bool does_harm =
			group->tally.pairs || group->switch_routes || group->multicast_members;
		enum severity severity =
			finding_is_fault(finding) ? SEVERITY_ERROR : SEVERITY_UNCHECKED;

		/* A wrong entry that no route to a port uses is harmless. */
		if (!does_harm && !finding_is_obstacle(finding) && finding->cause != CAUSE_NO_LID)
			continue;

		struct diagnosis *diagnosis = find_root(&exam->diagnoses, finding);

		if (!diagnosis)
			diagnosis = diagnose_cause(&exam->diagnoses, group, severity);
		if (does_harm || finding->cause != CAUSE_LINK_DOWN)
			diagnosis->severity = MIN(diagnosis->severity, severity);
		diagnosis->pairs += group->tally.pairs;
		diagnosis->switch_routes += group->switch_routes;
		diagnosis->multicast_members += group->multicast_members;
	}
}
