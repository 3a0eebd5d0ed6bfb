/* One port's counters at one moment, their sums, and their rates between two moments. */
#pragma once

#include "counters/table.h"
#include "fabric/facts.h"

struct counter_source {
	struct agent *agent;
	uint8_t port;
	enum counter_group group;
	/* With GROUP_EXTENDED: take from PortCounters whatever the device has no 64-bit form of. */
	bool takes_widest;
	bool skips_traffic; /* and read no attribute for its data and packets alone */
};

/* Zero it to start with. */
struct sample {
	struct reading *wanted, *basic;
};

/* A Get for the source's port, not yet asked for. */
struct reading *reading_new(const struct counter_source *source, enum counter_group group);
void reading_init(struct reading *reading, uint16_t lid, uint8_t port, enum counter_group group);

/* FACT_ABSENT if the device does not offer the attribute. */
enum fact need_sample(struct fabric *fabric, const struct counter_source *source,
		      struct sample *sample);
void sample_clear(struct sample *sample);

/* From best to worst: a sum or a rate has the worst state of its parts. */
enum __attribute__((packed)) value_state {
	VALUE_GOOD,
	VALUE_RESET,	 /* rates only: it fell, so someone cleared it */
	VALUE_SATURATED, /* stuck at its maximum, so the value is only a lower bound */
	VALUE_UNSUPPORTED,
};

const char *value_state_name(enum value_state state);

/* The arrays follow the group's layout. */
struct counter_values {
	enum counter_group group;
	uint64_t capabilities;
	enum value_state states[MAX_COUNTERS];
	uint64_t counts[MAX_COUNTERS];
	int64_t times_us[MAX_COUNTERS];
};

struct counter_rates {
	enum counter_group group;
	double seconds;
	enum value_state states[MAX_COUNTERS];
	uint64_t rises[MAX_COUNTERS];
	double per_second[MAX_COUNTERS]; /* data in bytes */
};

/* The sample must be known. */
void sample_decode(const struct sample *sample, const struct counter_source *source,
		   struct counter_values *values);

void values_add(struct counter_values *sum, const struct counter_values *part);

void sample_rates(const struct sample *earlier, const struct sample *later,
		  const struct counter_source *source, struct counter_rates *rates);

/* Negative if that counter's rate is unknown. */
double rates_find(const struct counter_rates *rates, enum MAD_FIELDS field);

void rates_add(struct counter_rates *sum, const struct counter_rates *part);
