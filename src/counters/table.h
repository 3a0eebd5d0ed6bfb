/* The one table of counters, which drives decoding, sums, thresholds, resets and every output. */
#pragma once

#include "mad/packet.h"

/* CapMask, with CapMask2 above it. */
enum {
	PMA_ALL_PORT_SELECT = 1 << 8,
	PMA_EXTENDED = 1 << 9,
	PMA_EXTENDED_DATA_ONLY = 1 << 10,
	PMA_XMIT_WAIT = 1 << 12,
	PMA_RS_FEC = 1 << 14,
	PMA_QP1_DROPPED = 1 << 15,
	PMA_EXTENDED_ERRORS = 1 << 17,
};

enum { ALL_PORTS = 255, MAX_COUNTERS = 40, NO_RESET_BIT = -1, BYTES_PER_WORD = 4 };

/* An attribute, in one of its layouts. */
enum counter_group {
	GROUP_BASIC,
	GROUP_EXTENDED,
	GROUP_XMIT_SL,
	GROUP_RCV_SL,
	GROUP_XMIT_DISCARDS,
	GROUP_RCV_ERRORS,
	GROUP_SPEEDS,
	GROUP_SPEEDS_RS_FEC,
	GROUP_OP_RCV,
	GROUP_FLOW_CONTROL,
	GROUP_VL_OP_PACKETS,
	GROUP_VL_OP_DATA,
	GROUP_VL_FLOW_ERRORS,
	GROUP_VL_XMIT_WAIT,
	GROUP_VL_CONGESTION,
	GROUP_RCV_CONGESTION,
	GROUP_SL_FECN,
	GROUP_SL_BECN,
	GROUP_XMIT_CONGESTION,
	GROUP_VL_TIME_CONGESTED,
	GROUP_SAMPLES_CONTROL,
	GROUP_COUNT,
};

enum counter_unit {
	UNIT_SELECTOR, /* echoes the request: PortSelect and CounterSelect */
	UNIT_SETTING,
	UNIT_WORDS, /* of 4 bytes, at any link width */
	UNIT_PACKETS,
	UNIT_ERRORS,
	UNIT_TICKS,
	UNIT_EVENTS,
};

struct counter {
	enum MAD_FIELDS field;
	uint8_t bits;
	enum counter_unit unit;
	int reset_bit;	      /* in the stock tool's mask, where CounterSelect2 begins at bit 16 */
	uint32_t valid_with;  /* all the capabilities that it needs */
	uint32_t listed_with; /* those without which the stock tool has no line for it */
	const char *name;
};

struct counter_layout {
	const char *name;
	uint16_t attribute;
	unsigned count;
	struct counter counters[MAX_COUNTERS];
};

const struct counter_layout *counter_layout(enum counter_group group);
const char *counter_attribute_name(uint16_t attribute);

/* The counter's index, by its name in any letter case; -1 if there is none. */
int counter_find(enum counter_group group, const char *name);

uint64_t counter_read(const struct counter *counter, const uint8_t *data);

static inline bool counter_counts(const struct counter *counter)
{
	return counter->unit > UNIT_SETTING;
}

static inline bool counter_is_valid(const struct counter *counter, uint64_t capabilities)
{
	return (capabilities & counter->valid_with) == counter->valid_with;
}

bool group_is_offered(enum counter_group group, uint64_t capabilities);

/* The names of the bits that are set, with commas between. */
char *capabilities_spell(uint64_t capabilities);
