/* Timing memory registration and deregistration, call by call. */
#pragma once

#include "probe/clock.h"
#include "probe/device.h"
#include "probe/locality.h"
#include "probe/memory.h"
#include "probe/samples.h"

struct registration_options {
	struct device_wish device;
	struct placement placement;
	uint64_t size; /* the greatest, in a sweep */
	uint64_t alignment;
	unsigned count; /* 0 for as many as fit in a second, within bounds */
	unsigned warmup;
	unsigned pattern; /* a byte, or UNSET */
	bool sweep, huge, on_demand, cold;
};

struct registration {
	const struct registration_options *options;
	struct clock clock;
	struct device device;
	struct memory memory;
	struct samples registering, deregistering;
};

bool registration_open(struct registration *probe, const struct registration_options *options,
		       GError **error);

/* The size after that one, the first after 0, and 0 after the last. */
uint64_t registration_next_size(const struct registration *probe, uint64_t size);

/* Replaces the samples. */
bool registration_measure(struct registration *probe, uint64_t size, GError **error);

void registration_close(struct registration *probe);
