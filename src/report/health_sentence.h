/* Link findings in plain words. */
#pragma once

#include "counters/health.h"

char *link_finding_sentence(const struct fabric *fabric, const struct health *health,
			    const struct link_finding *finding);

/* "ok", or the link's symptoms for packets that leave by this port, with commas between. */
char *link_verdict(const struct link_health *link, const struct port *exit);
