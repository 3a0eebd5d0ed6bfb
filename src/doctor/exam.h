/* The examination of a whole fabric: fetch every fact, then run every check on the model. */
#pragma once

#include "doctor/diagnosis.h"
#include "route/credit_loop.h"
#include "route/outage.h"

/* An earlier state of the fabric, to compare with. */
struct baseline {
	struct fabric *fabric;
	struct roster roster;
	struct health health;
};

struct route_change {
	uint16_t lid;
	uint8_t exit, earlier_exit;
};

/* Set the first group of members, and zero the rest. */
struct exam {
	struct fabric *fabric;
	const struct thresholds *thresholds;
	struct baseline baseline; /* its fabric may be NULL */
	/* Optional. "all" is 0 while the fabric is discovered. */
	void (*show_progress)(void *observer, size_t done, size_t all);
	void *observer;

	struct roster roster;
	struct health health;
	unsigned multicast_guess; /* how many blocks are read of a table whose top is not set */
	struct causes causes;
	struct outages outages;
	struct all_pairs routes;
	GArray *credit_loop; /* struct turn */
	enum loop_certainty loop_certainty;
	unsigned multicast_groups;
	struct port *master_sm;
	unsigned standby_sms;
	struct route_change route_change; /* the first since the baseline, as an example */
	struct diagnoses diagnoses;
};

/* Discovers the fabric, and reads its tables and the first sample of its counters. */
bool exam_gather(struct exam *exam, GError **error);

/* After health_resample(), if the fabric has an interval. */
bool exam_diagnose(struct exam *exam, GError **error);

bool exam_is_complete(const struct exam *exam);
enum status exam_status(const struct exam *exam);
unsigned exam_count(const struct exam *exam, enum severity severity);

void exam_clear(struct exam *exam);

static inline bool exam_covers(const struct exam *exam, enum topic topic)
{
	return !(exam->fabric->lacks & topic);
}

/* The pairs whose routes leave by this port, and those that cross its link either way. */
uint64_t exam_pairs_leaving(const struct exam *exam, const struct port *port);
uint64_t exam_pairs_crossing(const struct exam *exam, const struct port *port);
