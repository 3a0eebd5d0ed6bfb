/* What ibdoctor concludes: one diagnosis for each thing to repair, with all the harm it does. */
#pragma once

#include "counters/health.h"
#include "route/outage.h"

enum ailment {
	AILMENT_ROUTE,	/* "cause" */
	AILMENT_OUTAGE, /* "cause", at each of the ports; "outage" */
	AILMENT_SWITCH_NOT_ACTIVE,
	AILMENT_NO_LID,
	AILMENT_UNROUTED, /* "cause" */
	AILMENT_CREDIT_LOOP,
	AILMENT_LINK, /* "symptom" */
	AILMENT_MTU_MISMATCH,
	AILMENT_LOW_MTU, /* "value" is the usual one */
	AILMENT_NO_COUNTERS,
	AILMENT_NO_SM, /* the ports run SMs that are not master; "value": no link is Active */
	AILMENT_MASTERS,
	AILMENT_SILENT_SM,
	AILMENT_DUPLICATE_LID, /* "value" */
	AILMENT_DUPLICATE_GUID,
	AILMENT_SHARED_NAME,
	/* Differences from a snapshot. "before" holds ports of that. */
	AILMENT_NODES_GONE, /* the ports are where they were attached, as in the next */
	AILMENT_NODES_SILENT,
	AILMENT_NODES_NEW,
	AILMENT_LINK_GONE,
	AILMENT_LINK_NEW,
	AILMENT_RECABLED,
	AILMENT_SLOWER,
	AILMENT_LIDS_CHANGED,
	AILMENT_ROUTES_CHANGED, /* "value" counts entries */
	AILMENT_NOT_COMPARED,	/* the snapshot lacks these switches' tables */
	AILMENT_COUNT,
};

/* Worst first. */
enum severity { SEVERITY_ERROR, SEVERITY_UNCHECKED, SEVERITY_WARNING, SEVERITY_COUNT };

struct diagnosis {
	enum ailment ailment;
	enum severity severity;
	GPtrArray *ports, *before;
	struct port *peer;
	uint64_t pairs, switch_routes, multicast_members;
	/* The rest depends on the ailment. */
	uint64_t value;
	const struct cause_group *cause;
	const struct outage *outage;
	const struct link_finding *symptom;
};

struct diagnoses {
	GPtrArray *all;
	struct diagnosis **claims; /* by port index: what explains why no packet crosses it */
	struct diagnosis *shared[AILMENT_COUNT];
};

void diagnoses_init(struct diagnoses *diagnoses, const struct fabric *fabric);
void diagnoses_clear(struct diagnoses *diagnoses);

/* The port may be NULL. */
struct diagnosis *diagnose(struct diagnoses *diagnoses, enum ailment ailment,
			   enum severity severity, struct port *port);

/* As diagnose(), but all ports with this ailment share one diagnosis. */
struct diagnosis *diagnose_together(struct diagnoses *diagnoses, enum ailment ailment,
				    enum severity severity, struct port *port);

/* Makes it the explanation for all that stops at this port or its peer, unless there is one. */
void diagnosis_claim(struct diagnoses *diagnoses, struct diagnosis *diagnosis,
		     const struct port *port);

/* Whether its pairs get through, as over a slow link. */
bool diagnosis_still_carries(const struct diagnosis *diagnosis);

/* By severity, then by the pairs that are broken; last what still carries its pairs. */
void diagnoses_rank(struct diagnoses *diagnoses);

/* The name in the JSON output, such as "link-down". */
const char *diagnosis_kind(const struct diagnosis *diagnosis);

/* Where to look first; NULL if it concerns the whole subnet. */
struct port *diagnosis_port(const struct diagnosis *diagnosis);
