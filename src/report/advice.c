#include "report/advice.h"

#define SWEEP "make the subnet manager sweep (SIGHUP to opensm)"
#define REROUTE SWEEP "; if the fault stays, read its log and check its routing engine"
#define SAVE_ANEW "if that was meant, save a new snapshot"
#define CHECK_SILENT                                                                               \
	"check the node's power and driver; if the subnet has an M_Key, give it with -y"

static const char *advise_on_cause(const struct diagnosis *diagnosis)
{
	const struct finding *finding = &diagnosis->cause->finding;

	if (finding->why == FACT_CONFLICT)
		return "run this again; if it stays, give one of the two nodes a GUID of its own";
	if (finding->why == FACT_ABSENT)
		return "dump it too, and run this again with all the files";
	switch (finding->cause) {
	case CAUSE_LINK_DOWN:
		if (diagnosis->ports->len > 1 && !diagnosis->peer)
			return "check that switch's power; " SWEEP " to route round it";
		return "check the cable and the far end's power; " SWEEP " to route round it";
	case CAUSE_NOT_ACTIVE:
		return "check that a subnet manager runs, and read its log for this port";
	case CAUSE_NO_PEER:
		return CHECK_SILENT;
	case CAUSE_UNREADABLE:
		return "run this again with a longer -t, and -e to see each request that fails";
	default:
		return REROUTE;
	}
}

static const char *advise_on_symptom(const struct link_finding *symptom)
{
	static const char *const advice[] = {
		[SYMPTOM_SLOW] = "reseat or replace the cable; ibportstate can retrain the link",
		[SYMPTOM_ERRORS] =
			"see whether they still rise (--interval); if so, reseat or replace "
			"the cable, and if not, clear them with perfquery -R",
		[SYMPTOM_CONGESTION] =
			"find the heavy senders with ibtop, and look for a slow link "
			"further on",
		[SYMPTOM_UNCHECKED] = "run this again; clear a saturated counter with perfquery -R",
	};

	return advice[symptom->symptom];
}

const char *diagnosis_advice(const struct exam *exam, const struct diagnosis *diagnosis)
{
	static const char *const advice[AILMENT_COUNT] = {
		[AILMENT_SWITCH_NOT_ACTIVE] = "it may have rebooted: check that a subnet manager "
					      "runs, and read its log",
		[AILMENT_NO_LID] = SWEEP ", and read its log for these ports",
		[AILMENT_UNROUTED] = REROUTE,
		[AILMENT_CREDIT_LOOP] = "use a routing engine that is free of deadlock on this "
					"topology, such as updn, ftree or torus-2QoS",
		[AILMENT_MTU_MISMATCH] = SWEEP ", which sets both ends alike",
		[AILMENT_LOW_MTU] = SWEEP ", and check that nothing sets this port's MTU by hand",
		[AILMENT_NO_COUNTERS] = "counters go by LID, so mend any routes first; then try "
					"perfquery -e on one of them",
		[AILMENT_NO_SM] = "start opensm on one host, or the subnet manager of one switch",
		[AILMENT_MASTERS] = "stop all but one, or give them the same SM_Key so that they "
				    "elect one",
		[AILMENT_SILENT_SM] = "restart or stop that subnet manager: it may hang",
		[AILMENT_DUPLICATE_LID] = "make sure of one master subnet manager, and restart it "
					  "with --reassign_lids",
		[AILMENT_DUPLICATE_GUID] = "give each port a GUID of its own (mstflint)",
		[AILMENT_SHARED_NAME] =
			"run rdma-ndd on those hosts, or name them in a node name map",
		[AILMENT_NODES_GONE] = "check the power and the cables; " SAVE_ANEW,
		[AILMENT_NODES_SILENT] = CHECK_SILENT,
		[AILMENT_NODES_NEW] = SAVE_ANEW,
		[AILMENT_LINK_GONE] = "check the cable; " SAVE_ANEW,
		[AILMENT_LINK_NEW] = SAVE_ANEW,
		[AILMENT_RECABLED] = "put the cable back; or, " SAVE_ANEW,
		[AILMENT_SLOWER] = "reseat or replace the cable; " SAVE_ANEW,
		[AILMENT_LIDS_CHANGED] = "jobs that run across a change of LID need a restart; "
					 "save a new snapshot",
		[AILMENT_NOT_COMPARED] = "save a new snapshot, from a run that reads everything",
		[AILMENT_ROUTES_CHANGED] =
			"the subnet manager's log says why; save a new snapshot, "
			"or compare only the cabling with --skip routes",
	};

	if (diagnosis->ailment == AILMENT_CREDIT_LOOP && exam->loop_certainty != LOOP_CERTAIN)
		return "nothing, if the routing engine avoids deadlock by VLs (lash, dfsssp, "
		       "torus-2QoS, nue); otherwise use one that is free of it, such as updn";
	if (diagnosis->symptom && diagnosis->symptom->symptom == SYMPTOM_ERRORS &&
	    exam->health.has_interval)
		return "if they rise, reseat or replace the cable; clear old ones with perfquery "
		       "-R";
	if (diagnosis->ailment == AILMENT_NO_SM && diagnosis->severity != SEVERITY_ERROR)
		return "mend what does not answer, and run this again";
	if (advice[diagnosis->ailment])
		return advice[diagnosis->ailment];
	return diagnosis->symptom ? advise_on_symptom(diagnosis->symptom)
				  : advise_on_cause(diagnosis);
}
