/* The options of the commands that judge links. */
#pragma once

#include "common/options.h"
#include "counters/health.h"
#include "store/stored_fabric.h"

/* Zero it to start with. */
struct health_settings {
	const char *interval, *thresholds_file, *mlx_epi;
	/* What health_settings_read() makes of those. */
	int64_t interval_us;
	struct thresholds thresholds;
	bool skips_fdr10;
};

extern const struct option_spec health_options[];

bool health_settings_read(struct health_settings *settings, const struct fabric_files *files,
			  GError **error);

/* A stored fabric keeps the interval that it was sampled with. */
void health_settings_apply(const struct health_settings *settings, struct fabric *fabric);
