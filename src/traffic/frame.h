/* One interval's figures at all three levels. It never changes once summed, and may be shared. */
#pragma once

#include "common/status.h"
#include "traffic/census.h"
#include "traffic/meter.h"

/* LOCAL needs hosts to send this many bytes a second, and this many times the sampler's own. */
enum { LOCAL_FLOOR = 1000 * 1000, LOCAL_FLOOR_FACTOR = 10 };

struct frame {
	const struct census *census;
	struct port_sample *ports;
	struct figures *nodes;
	struct figures total;

	int64_t real_time_us, started_at; /* when the reading began, on both clocks */
	double seconds;			  /* since the one before began; 0 for the first */
	double reading_seconds;
	size_t mads; /* sent since the one before */

	unsigned hosts, switches;
	unsigned lost_ports, inactive_ports, erring_ports;
	unsigned unknown_ports;		    /* that should have been checked, and were not */
	unsigned unknown_for[REASON_COUNT]; /* ports, by their gravest reason */
};

/* The caller fills the ports and the times, and then has it summed. */
struct frame *frame_new(const struct census *census);
void frame_sum(struct frame *frame);

const struct frame *frame_ref(const struct frame *frame);
void frame_unref(const struct frame *frame);

enum status frame_status(const struct frame *frame);

enum reason figures_gravest_reason(const struct figures *figures);
