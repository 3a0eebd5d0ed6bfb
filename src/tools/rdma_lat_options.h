/* rdma_lat's command line, which is perftest's and a little more. */
#pragma once

#include "probe/side.h"
#include "tools/rdma_options.h"

struct latency_arguments {
	struct probe_arguments probe;
	struct latency_options options;
	struct device_wish far_end;
	uint64_t size; /* 0 if not given */
	bool sweep, forever, has_no_effect;
};

/* The operation is the one that the program's name implies. */
struct latency_arguments latency_arguments_default(const char *program);

/* Each fills a struct latency_arguments. */
extern const struct option_spec lacked_perftest_options[];
extern const struct option_spec latency_test_options[];
extern const struct option_spec latency_peer_options[];
extern const struct option_spec latency_transport_options[];

/* Checks the options against each other, and completes arguments->options. */
bool latency_arguments_settle(struct latency_arguments *arguments, char **operands, GError **error);
