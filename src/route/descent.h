/* The routes from every switch that has hosts to one LID, which merge into a tree. */
#pragma once

#include "route/causes.h"
#include "route/path.h"
#include "route/roster.h"

struct junction;

/* One port of a switch. */
struct outlet {
	struct junction *next; /* NULL unless it is a working trunk */
	uint64_t pairs;
	uint32_t lids;
	uint64_t turns[(MAX_PORTS + 64) / 64]; /* the next switch's ports that routes go on by */
};

/* A switch, laid out for being visited once for each LID. */
struct junction {
	/* Its route to the current LID. */
	uint32_t serial;
	uint8_t exit;
	bool is_on_the_way; /* of the walk in progress */
	uint16_t hops;
	struct junction *next;
	struct cause_group *fault; /* NULL if packets arrive */
	uint32_t flow;		   /* the hosts whose packets pass */
	uint32_t first_source;	   /* the port index of one of those */

	uint32_t hosts; /* that can send to it */
	uint16_t top;
	uint8_t port_count;
	const uint8_t *table;
	const enum fact *table_facts;
	struct outlet *outlets;
	struct node *node;
	struct port *first_host;
};

struct descent {
	struct fabric *fabric;
	struct causes *causes;
	unsigned count;
	struct junction *junctions, **by_node;
	GPtrArray *leaves; /* the junctions with hosts */
	uint32_t serial;
	/* The junctions on the routes to the current LID, each after the next on its way. */
	struct junction **order;
	unsigned visited;
};

void descent_init(struct descent *descent, struct fabric *fabric, const struct roster *roster,
		  struct causes *causes);
void descent_clear(struct descent *descent);

/* For a host whose link to a switch works. */
void descent_add_host(struct descent *descent, struct port *host);

/* The owner is NULL for a LID that no port has. */
void descent_follow(struct descent *descent, uint16_t lid, const struct port *owner);

/* Why a path that a walk has finished does not end at the owner; NULL if it does. */
struct cause_group *descent_judge(struct descent *descent, struct path *path,
				  const struct port *owner);
