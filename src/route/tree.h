/* One multicast group's tree, as the switches' tables have it. */
#pragma once

#include "route/path.h"

/* A diagnosis floods the tree from both ends, and compares. */
enum flood_side { FROM_SOURCE, FROM_DESTINATION, FLOOD_SIDES };

/* What one switch does with the group's packets. */
struct fork {
	struct node *node;
	enum fact fact;	      /* KNOWN, ASKED, or why it cannot be read */
	enum subject unread;  /* what could not be */
	GPtrArray *trunks;    /* the ports that it forwards to and that lead to switches */
	GPtrArray *dead_ends; /* those that are down, or lead to something silent */
	unsigned forward_count;
	bool forwards[MAX_PORTS + 1];
	struct visit {
		size_t flood;
		struct port *entry;
	} visits[FLOOD_SIDES];
};

struct flood {
	size_t serial;
	GPtrArray *forks;  /* in the order in which the packet reaches them */
	struct port *loop; /* a port that sends it to a switch that already has it */
};

struct tree {
	uint16_t mlid;
	GPtrArray *forks; /* by node index */
	struct flood floods[FLOOD_SIDES];
};

struct tree *tree_new(uint16_t mlid);
void tree_free(struct tree *tree);

struct fork *tree_fork(struct tree *tree, struct fabric *fabric, struct node *node);

/*
 * Spreads a packet that enters a switch by this port, level by level, through the level of the
 * goal or else everywhere. Returns NULL while facts are lacking.
 */
const struct flood *tree_flood(struct tree *tree, struct fabric *fabric, enum flood_side side,
			       struct port *entry, const struct node *goal);

/* The port by which the latest flood from that side entered the switch, or NULL. */
struct port *tree_entry(const struct tree *tree, enum flood_side side, const struct node *node);
