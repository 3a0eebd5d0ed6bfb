/* Turns one port's successive counts into figures for each interval. */
#pragma once

#include "counters/sample.h"

/* Why a figure is unknown. A sum has the last of its parts' reasons, in this order. */
enum __attribute__((packed)) reason {
	REASON_NONE,
	REASON_UNSUPPORTED,
	REASON_IDLE,	 /* LOCAL only: too little traffic to tell */
	REASON_DEFERRED, /* it was not this port's turn to have its errors read */
	REASON_LINK_DOWN,
	REASON_NO_BASELINE, /* the sample before is missing */
	/* From here on, something that should have been checked was not. */
	REASON_RESET,
	REASON_SATURATED,
	REASON_IMPLAUSIBLE,
	REASON_UNREADABLE,
	REASON_NO_LID,
	REASON_NO_RESPONSE,
	REASON_COUNT,
};

const char *reason_name(enum reason reason);

/* The counters that are sampled, in the order of PortCountersExtended. */
enum slot {
	SLOT_TX_DATA,
	SLOT_RX_DATA,
	SLOT_TX_PACKETS,
	SLOT_RX_PACKETS,
	SLOT_FIRST_ERROR,
	SLOT_LINK_DOWNED = SLOT_FIRST_ERROR + 2,
	SLOT_WAIT = SLOT_FIRST_ERROR + 12,
	SLOT_COUNT,
	ERROR_SLOTS = SLOT_WAIT - SLOT_FIRST_ERROR,
};

const char *slot_name(enum slot slot);

struct counts {
	uint64_t values[SLOT_COUNT];   /* data in bytes */
	int64_t traffic_at, errors_at; /* on the monotonic clock; 0 if those were not read */
	enum reason reasons[SLOT_COUNT];
};

/* From a sample of GROUP_EXTENDED. */
void counts_decode(const struct counter_values *values, struct counts *counts);
void counts_lack_traffic(struct counts *counts, enum reason reason);
void counts_lack_errors(struct counts *counts, enum reason reason);

/* Rates are per second. The first four are in the order of their slots. */
enum figure {
	FIGURE_TX_RATE,
	FIGURE_RX_RATE,
	FIGURE_TX_PACKETS,
	FIGURE_RX_PACKETS,
	FIGURE_TX_USE,
	FIGURE_RX_USE,
	FIGURE_WAITS,
	FIGURE_ERRORS,
	FIGURE_LOCAL,
	FIGURE_TX_BYTES,
	FIGURE_RX_BYTES,
	FIGURE_COUNT,
};

#define UNKNOWN (-1.0)

/* A figure that has both a value and a reason covers only the parts that are known. */
struct figures {
	double values[FIGURE_COUNT];
	enum reason reasons[FIGURE_COUNT];
};

static inline void figure_set(struct figures *figures, enum figure figure, double value,
			      enum reason reason)
{
	figures->values[figure] = value;
	figures->reasons[figure] = reason;
}

/* Sets the two shares of this data rate from the two rates. */
void figures_set_use(struct figures *figures, double bytes_per_second);

struct port_sample {
	struct figures figures;
	double seconds; /* between the port's own two samples; 0 if it lacks either */
	uint32_t error_rises[ERROR_SLOTS];
	uint64_t errors_seen; /* since the port was first read */
	struct counts counts; /* the latest */
};

/* Zero it to start with. */
struct meter {
	struct counts last;
	uint64_t glanced[SLOT_COUNT];
	uint32_t fallen; /* one bit for each slot that a glance saw cleared */
	uint64_t errors_seen;
	bool has_waits;
	double waits; /* the last rate, which stands while the errors are deferred */
	enum reason waits_reason;
};

typedef void meter_step(struct meter *meter, const struct counts *now, double bytes_per_second,
			struct port_sample *sample);

meter_step meter_advance;

/* Leaves the interval running. In a long one, a counter can be cleared and pass its old value. */
meter_step meter_glance;
