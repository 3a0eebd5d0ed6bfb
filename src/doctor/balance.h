/* How evenly the routes between hosts use the trunks. Each direction of a trunk counts alone. */
#pragma once

#include "doctor/exam.h"

enum { BUSIEST_TRUNKS = 3 };

struct balance {
	unsigned trunks, unused;
	unsigned fewest_lids, median_lids, most_lids; /* routed over one trunk that is in use */
	unsigned busiest_count;
	struct port *busiest[BUSIEST_TRUNKS]; /* by the pairs that leave by them */
};

/* The exam must cover the routes. */
struct balance balance_of(const struct exam *exam);
