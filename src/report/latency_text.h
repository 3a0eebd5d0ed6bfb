/* perftest's report, spaced as it is so that scripts which parse it keep working. */
#pragma once

#include "probe/side.h"
#include "report/probe_report.h"

void latency_text_waiting(GString *text);
void latency_text_settings(GString *text, const struct side *side, const struct locality *locality);
void latency_text_heading(GString *text, const struct side *side);
void latency_text_row(GString *text, const struct side *side, const struct probe_result *result);
void latency_text_rule(GString *text);

static inline const char *link_type_name(const struct device *device)
{
	return device_is_ethernet(device) ? "Ethernet" : "IB";
}

/* How much of a round trip a figure is. */
static inline double latency_share(const struct side *side)
{
	return operation_is_echoed(side->plan.operation) ? 0.5 : 1;
}

static inline double latency_round_trips_per_second(const struct side *side,
						    const struct statistics *statistics)
{
	return 1e6 * latency_share(side) / statistics->mean;
}
