/*
 * The ports being watched. A census owns all that it refers to and never changes once it is
 * finished, so other threads may read it while the fabric is discovered anew.
 */
#pragma once

#include "counters/link_rate.h"

enum role { ROLE_UNKNOWN, ROLE_SWITCH, ROLE_HOST, ROLE_AGGREGATOR };

/* Beside enum port_state: the link was there, and now cannot be reached to be looked at. */
enum { PORT_UNREACHABLE = 0 };

#define LOST_LINKS_STAY G_TIME_SPAN_DAY

struct census_end {
	uint64_t key;	  /* tells nodes apart: the GUID, unless that may be shared */
	uint64_t guid;	  /* of the node; 0 if unknown */
	const char *name; /* printable; NULL if unknown */
	uint16_t lid;
	uint8_t number;
	enum role role;
};

struct census_port {
	struct census_end at, peer;	    /* a lost link keeps the peer that it had */
	const struct census_port *opposite; /* the peer's own entry, if it is watched */
	uint8_t state;
	bool shares_lid;
	struct link_rate rate;	 /* no lanes if unknown, or not InfiniBand */
	double bytes_per_second; /* the data rate; 0 if unknown */
	int64_t lost_at;	 /* on the monotonic clock; 0 unless the link has gone */
};

struct census_node {
	unsigned first, count; /* its ports */
};

struct census {
	GArray *ports; /* struct census_port: switches first, then by name and number */
	GArray *nodes; /* struct census_node */
	unsigned blind_spots;
	const char *unmatched; /* the first pattern that no node matches */
	bool is_selection;     /* by patterns */
	GStringChunk *names;
	GHashTable *index;
};

struct census *census_new(void);
void census_add(struct census *census, const struct census_port *port);
void census_finish(struct census *census);

const struct census *census_ref(const struct census *census);
void census_unref(const struct census *census);

/* NULL if there is no such port, or no census. */
const struct census_port *census_find(const struct census *census, const struct census_end *end);

/* Moves an array with an item for each port from one census to the next. New ports get zeros. */
void *census_carry(const struct census *from, const struct census *to, void *items, size_t size);

static inline const struct census_port *census_port(const struct census *census, unsigned index)
{
	return &g_array_index(census->ports, struct census_port, index);
}

static inline const struct census_node *census_node(const struct census *census, unsigned index)
{
	return &g_array_index(census->nodes, struct census_node, index);
}

static inline unsigned census_index(const struct census *census, const struct census_port *port)
{
	return port - census_port(census, 0);
}

static inline bool census_port_is_up(const struct census_port *port)
{
	return port->state > PORT_DOWN;
}

const char *census_state_name(const struct census_port *port);
const char *role_name(enum role role);
