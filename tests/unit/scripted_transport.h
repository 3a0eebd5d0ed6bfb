/* A transport whose replies a test writes, on a clock that moves only while the engine waits. */
#pragma once

#include "mad/packet.h"

enum { SCRIPTED_DELAY_US = 200 };

struct exchange {
	enum mad_lane lane;
	struct mad_destination to;
	unsigned timeout_ms;
	/* Starts as a good reply that echoes the request, for the responder to change. */
	uint8_t reply[MAD_BYTES];
	size_t length;
	int64_t delay_us; /* past the time-out, the kernel drops the reply */
	bool is_dropped;  /* the kernel reports a time-out */
	bool vanishes;	  /* not even that */
	bool is_repeated;
};

struct scripted_transport {
	struct mad_transport base;
	void (*respond)(void *context, struct exchange *exchange);
	void *context;
	bool is_unplugged;
	int64_t now_us;
	GQueue arrivals;
	size_t sent;
	unsigned peak_in_flight;
};

struct scripted_transport *scripted_transport_new(void (*respond)(void *, struct exchange *),
						  void *context);

uint8_t *exchange_payload(struct exchange *exchange);
void exchange_set_status(struct exchange *exchange, uint16_t status);
