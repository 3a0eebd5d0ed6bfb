/* rdma_lat's report, written as the test goes. */
#pragma once

#include "probe/latency.h"
#include "report/probe_report.h"

struct latency_observer latency_report_observer(struct probe_report *report);

/* Says that the server listens, so that a script may start the client. */
void latency_report_waiting(struct probe_report *report, const struct latency_options *options);
