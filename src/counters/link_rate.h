/* What a link runs at, and whether that is less than it should. */
#pragma once

#include "fabric/facts.h"

struct link_rate {
	unsigned lanes;
	enum link_speed speed;
};

static inline double rate_gbps(struct link_rate rate)
{
	return link_gbps(rate.lanes, rate.speed);
}

enum fact need_link_rate(struct fabric *fabric, struct port *port, struct link_rate *rate);

/*
 * The rate that the port's link should have: its own, unless both ends support a better one
 * and comparable links run it. The port's peer must be known.
 */
enum fact need_due_rate(struct fabric *fabric, struct port *port, struct link_rate *due);
