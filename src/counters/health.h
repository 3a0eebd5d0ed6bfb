/* The health of the links that traces cross: their rates, and the counters of both ends. */
#pragma once

#include "common/status.h"
#include "counters/link_rate.h"
#include "counters/sample.h"
#include "route/causes.h"
#include "route/path.h"

/*
 * A tick has no standard length. Recent switches count one for each 8 bytes that they could not
 * send, and a port that loses 1% of its rate by that measure is taken to be congested.
 */
#define BYTES_PER_TICK 8
#define CONGESTED_SHARE 0.01

/* By the layout of GROUP_EXTENDED. An error counter is a finding above its threshold. */
struct thresholds {
	uint64_t counts[MAX_COUNTERS];
	uint64_t waits_per_second; /* 0 to go by the link's rate */
};

enum symptom { SYMPTOM_SLOW, SYMPTOM_ERRORS, SYMPTOM_CONGESTION, SYMPTOM_UNCHECKED };

struct link_end {
	struct port *port;
	struct counter_source source; /* without an agent if the port has no LID */
	struct sample samples[2];
	const struct link_end *before; /* if set, only the errors since that sample count */
	bool is_read;
	bool lacks_rates;   /* a counter was reset or is saturated, so a rise could not be seen */
	uint64_t troubling; /* one bit for each counter that is over its threshold or rising */
};

struct link_finding {
	enum symptom symptom;
	const struct link_health *link;
	const struct link_end *end;
	struct tally tally;
};

struct link_health {
	struct link_end ends[2];
	unsigned rounds_done;
	struct link_rate rate, due; /* no lanes if they are unknown */
	unsigned mtu;
	unsigned finding_count;
	struct link_finding findings[1 + 2 * 3];
};

/* Set the first three members, and zero the rest. */
struct health {
	const struct thresholds *thresholds;
	bool has_interval;
	bool checks_routes; /* and sends no query that a switch would drop, and count as an error */
	unsigned round;
	GPtrArray *links, *by_port;
};

void health_clear(struct health *health);

/* Takes the port's link in, unless it has it already. */
struct link_health *health_add_link(struct health *health, const struct fabric *fabric,
				    struct port *port);

/* Analyses: they ask for the facts of a link, or of a path's, and for this round's samples. */
void health_inspect_link(const struct health *health, struct fabric *fabric,
			 struct link_health *link);
void health_inspect(struct health *health, struct fabric *fabric, const struct path *path);

/* Takes the second sample of every link, which completes those with an interval. */
bool health_resample(struct health *health, struct fabric *fabric, GError **error);

/* For a port of an inspected path. */
struct link_health *health_link(const struct health *health, const struct port *port);
const struct link_end *link_end_of(const struct link_health *link, const struct port *port);

/* Congestion hurts only packets that leave by the congested port. */
bool link_finding_applies(const struct link_finding *finding, const struct port *exit);
const char *link_finding_kind(const struct link_finding *finding);

/* Counts a pair against the findings on its path. Returns what they say of it. */
enum status health_count(struct health *health, const struct path *path, size_t pair,
			 uint32_t line);

/* The findings that some pair met, those of most pairs first. */
GPtrArray *health_ranked_findings(const struct health *health);

/* The slowest link's rate and the smallest MTU; 0 if a link's is unknown or there is no link. */
void health_of_path(const struct health *health, const struct path *path, double *gbps,
		    unsigned *mtu);

/* For an end that was read. */
void link_end_values(const struct health *health, const struct link_end *end,
		     struct counter_values *values);
/* What it counted earlier: 0 where that is unknown, or the counter has been reset since. */
void link_end_earlier_counts(const struct link_end *end, const struct counter_values *now,
			     uint64_t counts[MAX_COUNTERS]);
void link_end_rates(const struct link_end *end, struct counter_rates *rates);

/* These two are negative if unknown. The first is a share of the link's data rate. */
double link_end_utilisation(const struct link_health *link, const struct link_end *end);
double link_end_waits(const struct link_end *end);
