#include "route/finding.h"

#include "fabric/names.h"

static const struct {
	const char *kind;
	bool concerns_link, is_obstacle;
} causes[] = {
	[CAUSE_UNKNOWN_ADDRESS] = {.kind = "unknown-address"},
	[CAUSE_NO_LID] = {.kind = "unknown-address"},
	[CAUSE_UNROUTED] = {.kind = "no-route"},
	[CAUSE_ENTRY_UNSET] = {.kind = "no-route"},
	[CAUSE_ENTRY_INVALID] = {.kind = "no-route"},
	[CAUSE_ABOVE_TOP] = {.kind = "no-route"},
	[CAUSE_OFF_TREE] = {.kind = "no-route"},
	[CAUSE_NOT_FORWARDED] = {"no-route", .concerns_link = true},
	[CAUSE_LOOP] = {"loop", .concerns_link = true},
	[CAUSE_MISDELIVERED] = {"misdelivered", .concerns_link = true},
	[CAUSE_LINK_DOWN] = {"link-down", .concerns_link = true, .is_obstacle = true},
	[CAUSE_NOT_ACTIVE] = {"link-not-active", .concerns_link = true, .is_obstacle = true},
	[CAUSE_NO_PEER] = {"no-response", .is_obstacle = true},
	[CAUSE_UNREADABLE] = {"no-response", .is_obstacle = true},
	[CAUSE_TOO_MANY_HOPS] = {"no-response", .is_obstacle = true},
};

const char *finding_kind(const struct finding *finding)
{
	return causes[finding->cause].kind;
}

bool finding_is_fault(const struct finding *finding)
{
	if (finding->cause == CAUSE_UNKNOWN_ADDRESS)
		return !finding->why;
	if (finding->cause == CAUSE_NO_PEER)
		return finding->why != FACT_TOO_FAR && finding->why != FACT_ABSENT;
	return finding->cause != CAUSE_UNREADABLE && finding->cause != CAUSE_TOO_MANY_HOPS;
}

bool finding_hides_rest(const struct fabric *fabric, const struct finding *finding)
{
	if (finding->cause == CAUSE_UNKNOWN_ADDRESS)
		return fabric->blind_spots->len;
	return finding->cause == CAUSE_NO_PEER || !finding_is_fault(finding);
}

bool finding_is_obstacle(const struct finding *finding)
{
	return causes[finding->cause].is_obstacle;
}

struct port *finding_peer(const struct finding *finding)
{
	struct port *peer = causes[finding->cause].concerns_link ? finding->at->peer : NULL;

	/* An adapter that keeps a packet for itself has not used its link. */
	if (peer && finding->cause == CAUSE_MISDELIVERED && node_is_switch(peer->node))
		return NULL;
	return peer;
}

void finding_need_labels(struct fabric *fabric, const struct finding *finding)
{
	struct port *ends[] = {finding->at, finding_peer(finding)};

	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
		if (ends[i])
			need_label(fabric, ends[i]);
	for (unsigned i = 0; !finding->at && i < MIN(fabric->blind_spots->len, NAMED_BLIND_SPOTS);
	     i++)
		need_label(fabric, fabric->blind_spots->pdata[i]);
}
