/*
 * A packet's way through the fabric, and the checks that unicast and multicast walks share.
 *
 * A check returns false if the walk must stop: at a fault, which it records, or at a fact that
 * has not arrived. Where a missing fact could only reveal a fault, the check passes for now, so
 * that the walk runs ahead and its questions overlap.
 */
#pragma once

#include "route/finding.h"

struct path {
	struct port *start; /* an addressable port */
	unsigned length;
	struct finding fault;
	uint16_t lid;
	struct port *exits[MAX_HOPS + 1]; /* each hop leaves by one of these, and enters its peer */
};

void path_begin(struct path *path, struct port *start, uint16_t lid);

/* The port by which the last hop entered, or the start. */
struct port *path_end(const struct path *path);

/* Records the fault, and returns false. */
bool path_fail(struct path *path, struct finding fault);

/* Records that the path ends at the wrong port, blaming the last port that it was sent to. */
void path_misdeliver(struct path *path);

/* Passes if the fact is known. Otherwise it stops, with a fault if the fact never will be. */
bool path_require(struct path *path, enum fact fact, enum subject subject, struct port *at);

/* As path_require(), but a fact that has not arrived yet passes. */
bool path_expect(struct path *path, enum fact fact, enum subject subject, struct port *at);

/* Whether an addressable port can send and receive data. */
bool path_check_end(struct fabric *fabric, struct path *path, struct port *port);

/* Adds the hop out of this port. Data needs an Active link; SMPs only one that is up. */
bool path_cross(struct fabric *fabric, struct path *path, struct port *exit, bool needs_active);

/* What stops data that leaves by this port; the cause is CAUSE_NONE if nothing does. */
struct finding link_obstacle(struct fabric *fabric, struct port *exit);

/* Why an addressable port has no LID that is known. */
struct finding lid_obstacle(struct fabric *fabric, struct port *port);
