/* Link findings in plain words. */
#pragma once

#include "counters/health.h"

/* Such as "4X QDR (32 Gb/s)". */
void append_link_rate(struct link_rate rate, GString *to);

char *link_finding_sentence(const struct fabric *fabric, const struct health *health,
			    const struct link_finding *finding);

/* "ok", or the link's symptoms for packets that leave by this port, with commas between. */
char *link_verdict(const struct link_health *link, const struct port *exit);

/* Every error counter that is not 0, whether or not it is a finding; "0", or "?" if unread. */
char *link_end_errors(const struct health *health, const struct link_end *end);
