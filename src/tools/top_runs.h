/* The two ways in which ibtop writes reports. Each sets the exit status, if it returns true. */
#pragma once

#include "report/traffic_report.h"
#include "traffic/sampler.h"

/* A report for each interval: "count" of them, or with 0 until a signal comes. */
bool report_intervals(struct sampler *sampler, struct traffic_report *report, unsigned count,
		      enum status *status, GError **error);

/* One report for the whole run of a command, whose exit status is given as a shell would. */
bool report_command(struct sampler *sampler, struct traffic_report *report, char **command,
		    int *command_status, enum status *status, GError **error);
