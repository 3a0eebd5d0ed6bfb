/* rdma_mr_lat's report. */
#pragma once

#include "probe/registration.h"
#include "report/probe_report.h"

/* Measures each size, and prints it as soon as it is known. */
bool registration_report(struct probe_report *report, struct registration *probe, GError **error);
