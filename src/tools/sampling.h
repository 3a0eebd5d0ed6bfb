/* What ibtop and ibexporter share: their options for the sampler, its start, and signals. */
#pragma once

#include "tools/session.h"
#include "traffic/sampler.h"

struct sampling {
	struct settings settings;
	bool is_local;
	const char *recheck;
	int64_t interval_us;
	/* Set by sampling_start(). */
	char **patterns;
	struct session session;
	struct sampler *sampler;
};

/* Fills a struct sampling. */
extern const struct option_spec sampling_options[];

/* The number of the last signal that asked for a stop, or 0. */
extern atomic_int stop_signal;

void stop_on_signal(int number);

/* From here on the usual signals set stop_signal. Call sampling_end() even if this fails. */
bool sampling_start(struct sampling *sampling, char *const *patterns, GError **error);
void sampling_end(struct sampling *sampling);
