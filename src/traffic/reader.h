/* Reads one port's counters over the wire, again and again. */
#pragma once

#include "traffic/census.h"
#include "traffic/meter.h"

/* Zero it to start with. It must not move while it is pending. */
struct reader {
	uint16_t lid; /* 0 if the port cannot be asked */
	uint8_t number;
	bool knows_agent;
	bool is_wide;	/* the last traffic came from 64-bit counters */
	bool is_silent; /* it missed a sample, and has not answered since */
	bool wants_errors;
	uint64_t capabilities;
	struct reading extended, basic;
	uint16_t metered_lid;
	struct meter meter;
};

/* For a new census, and after the reader's requests were withdrawn. */
void reader_aim(struct reader *reader, const struct census_port *port);

/* Whether its errors cost a request of their own. */
bool reader_pays_for_errors(const struct reader *reader);

void reader_ask(struct reader *reader, struct fabric *fabric, bool wants_errors);

/* Also takes the step from the agent's capabilities to its counters. */
bool reader_is_pending(struct reader *reader, struct fabric *fabric);

bool reader_was_answered(const struct reader *reader);

/* Makes the port's sample out of whatever has arrived. */
void reader_collect(struct reader *reader, const struct census_port *port, meter_step *step,
		    struct port_sample *sample);
