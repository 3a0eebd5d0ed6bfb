#include "counters/link_rate.h"

#include <string.h>

enum { USUAL_LANES = 4, ENOUGH_TO_COMPARE = 3 };

struct modes {
	struct link_modes widths, speeds;
};

static enum fact need_modes(struct fabric *fabric, struct port *port, struct modes *modes)
{
	enum fact own = need_port_info(fabric, port);
	enum fact masks = need_port_info(fabric, port_addressed(port));

	if (own != FACT_KNOWN || masks != FACT_KNOWN)
		return own != FACT_KNOWN ? own : masks;

	uint16_t valid = port_addressed(port)->info.link.valid_speeds;
	const struct link_modes *speeds = &port->info.link.speeds;

	/* FDR10 shows as QDR, and stays so if the vendor's attribute cannot be read. */
	if (link_best(speeds->active & valid) == SPEED_QDR &&
	    need_fdr10(fabric, port) == FACT_ASKED)
		return FACT_ASKED;
	modes->widths = port->info.link.widths;
	modes->speeds = (struct link_modes){
		(speeds->active & valid) | port->fdr10.active,
		(speeds->supported & valid) | port->fdr10.supported,
		(speeds->enabled & valid) | port->fdr10.enabled,
	};
	return FACT_KNOWN;
}

static struct link_rate active_rate(const struct modes *modes)
{
	return (struct link_rate){link_best(modes->widths.active), link_best(modes->speeds.active)};
}

enum fact need_link_rate(struct fabric *fabric, struct port *port, struct link_rate *rate)
{
	struct modes modes = {0};
	enum fact fact = need_modes(fabric, port, &modes);

	*rate = active_rate(&modes);
	return fact == FACT_KNOWN && !rate_gbps(*rate) ? FACT_NONSENSE : fact;
}

/* The other links that are up at the switches of a link's two ends. */
struct neighbours {
	unsigned count;
	struct port *ports[2 * MAX_PORTS];
	struct link_rate rates[2 * MAX_PORTS];
};

static void add_neighbours(struct fabric *fabric, const struct port *end,
			   struct neighbours *neighbours)
{
	for (unsigned number = 1; node_is_switch(end->node) && number <= end->node->port_count;
	     number++) {
		struct port *port = &end->node->ports[number];

		if (port != end && need_port_info(fabric, port) == FACT_KNOWN &&
		    port->info.state != PORT_DOWN &&
		    need_link_rate(fabric, port, &neighbours->rates[neighbours->count]) ==
			    FACT_KNOWN)
			neighbours->ports[neighbours->count++] = port;
	}
}

static bool is_trunk(const struct port *port)
{
	return node_is_switch(port->node) && node_is_switch(port->peer->node);
}

/* Hosts are often a generation behind the trunks, so like is compared with like where possible. */
static void keep_alike(struct fabric *fabric, const struct port *port,
		       struct neighbours *neighbours)
{
	struct link_rate alike[G_N_ELEMENTS(neighbours->rates)];
	unsigned count = 0;

	for (unsigned i = 0; i < neighbours->count; i++)
		if (need_peer(fabric, neighbours->ports[i]) == FACT_KNOWN &&
		    is_trunk(neighbours->ports[i]) == is_trunk(port))
			alike[count++] = neighbours->rates[i];
	if (count < ENOUGH_TO_COMPARE)
		return;
	memcpy(neighbours->rates, alike, count * sizeof(*alike));
	neighbours->count = count;
}

/* The best width that at least half of them reach, and likewise the best speed. */
static struct link_rate typical_rate(const struct neighbours *neighbours)
{
	struct link_rate typical = {0};

	for (unsigned i = 0; i < neighbours->count; i++) {
		struct link_rate rate = neighbours->rates[i];
		unsigned as_wide = 0;
		unsigned as_fast = 0;

		for (unsigned j = 0; j < neighbours->count; j++) {
			as_wide += neighbours->rates[j].lanes >= rate.lanes;
			as_fast += neighbours->rates[j].speed >= rate.speed;
		}
		if (2 * as_wide >= neighbours->count)
			typical.lanes = MAX(typical.lanes, rate.lanes);
		if (2 * as_fast >= neighbours->count)
			typical.speed = MAX(typical.speed, rate.speed);
	}
	return typical;
}

/* Asks for the neighbours' far ends only if one of them is faster at all. */
static struct link_rate comparable_rate(struct fabric *fabric, struct port *port,
					struct link_rate own, struct link_rate if_alone)
{
	struct neighbours neighbours;
	size_t mark = fabric->misses;
	bool is_outrun = false;
	enum link_speed fastest = own.speed;

	neighbours.count = 0;
	add_neighbours(fabric, port, &neighbours);
	add_neighbours(fabric, port->peer, &neighbours);
	if (!neighbours.count)
		return if_alone;
	for (unsigned i = 0; i < neighbours.count; i++) {
		is_outrun |= rate_gbps(neighbours.rates[i]) > rate_gbps(own);
		fastest = MAX(fastest, neighbours.rates[i].speed);
	}
	if (!is_outrun || facts_missed_since(fabric, mark))
		return own;
	keep_alike(fabric, port, &neighbours);

	struct link_rate typical = typical_rate(&neighbours);

	/* A link that has fallen back all the way is slow, however many others have too. */
	if (own.speed == SPEED_SDR && typical.speed == SPEED_SDR && fastest >= SPEED_QDR)
		typical.speed = fastest;
	return typical;
}

enum fact need_due_rate(struct fabric *fabric, struct port *port, struct link_rate *due)
{
	struct modes near;
	struct modes far;
	enum fact near_fact = need_modes(fabric, port, &near);
	enum fact far_fact = need_modes(fabric, port->peer, &far);

	if (near_fact != FACT_KNOWN || far_fact != FACT_KNOWN)
		return near_fact != FACT_KNOWN ? near_fact : far_fact;

	struct link_rate own = active_rate(&near);
	struct link_rate best = {link_best(near.widths.supported & far.widths.supported),
				 link_best(near.speeds.supported & far.speeds.supported)};
	enum link_speed enabled = link_best(near.speeds.enabled & far.speeds.enabled);
	/* Only from NDR on are ports split down to one lane. */
	bool has_lost_lanes = own.lanes == 1 && own.speed < SPEED_NDR;
	size_t mark = fabric->misses;

	*due = own;
	/* A dump does not say what ports support. */
	if (fabric->lacks & TOPIC_STATES && has_lost_lanes)
		best.lanes = USUAL_LANES;
	if (best.lanes <= own.lanes && best.speed <= own.speed)
		return FACT_KNOWN;

	struct link_rate typical =
		comparable_rate(fabric, port, own, (struct link_rate){USUAL_LANES, enabled});
	enum link_speed speed = MIN(best.speed, typical.speed);
	/* A port that is set one generation down was meant to be; one that failed to train was not.
	 */
	bool is_held_back =
		enabled <= own.speed && link_gbps(1, speed) <= 2 * link_gbps(1, own.speed);

	if (has_lost_lanes)
		typical = (struct link_rate){MAX(typical.lanes, USUAL_LANES), typical.speed};
	if (rate_gbps(typical) > rate_gbps(own)) {
		due->lanes = MAX(own.lanes, MIN(best.lanes, typical.lanes));
		due->speed = is_held_back ? own.speed : MAX(own.speed, speed);
	}
	return facts_missed_since(fabric, mark) ? FACT_ASKED : FACT_KNOWN;
}
