/* What stops a packet, and where. report/sentence.c puts it into words. */
#pragma once

#include "fabric/facts.h"

enum cause {
	CAUSE_NONE,
	CAUSE_UNKNOWN_ADDRESS, /* "address", and "why" if it may be only unreadable; no "at" */
	CAUSE_NO_LID,	       /* "at" has not been given one */
	CAUSE_UNROUTED,	       /* most switches have no entry for the LID of "at" */
	/* In these five, "at" is the port by which the packet enters the switch that drops it. */
	CAUSE_ENTRY_UNSET,
	CAUSE_ENTRY_INVALID, /* "value" is the port that the entry names */
	CAUSE_ABOVE_TOP,     /* "value" is the highest LID that the table holds */
	CAUSE_OFF_TREE,
	CAUSE_TOO_MANY_HOPS,
	/* In these, "at" is the port by which it leaves, or should. */
	CAUSE_NOT_FORWARDED, /* multicast: the port is not in the switch's mask */
	CAUSE_LINK_DOWN,
	CAUSE_NOT_ACTIVE,
	CAUSE_LOOP,
	CAUSE_MISDELIVERED,
	CAUSE_NO_PEER,	  /* "why" */
	CAUSE_UNREADABLE, /* "subject" and "why" */
};

/* How many of the places where an unknown address could hide are named with it. */
enum { NAMED_BLIND_SPOTS = 3 };

struct finding {
	enum cause cause;
	struct port *at;
	/* The same for all findings that one repair would end; NULL where "at" is that. */
	const void *culprit;
	const struct address *address;
	uint16_t lid; /* that the packet is for */
	unsigned value;
	enum subject subject;
	enum fact why;
};

/* The name in the JSON output, such as "link-down". */
const char *finding_kind(const struct finding *finding);

/* False if it only means that something could not be checked. */
bool finding_is_fault(const struct finding *finding);

/* Whether it leaves the rest of the route unseen, though packets might pass. */
bool finding_hides_rest(const struct fabric *fabric, const struct finding *finding);

/* Whether a link or a node is in the way, as opposed to a table or an address being wrong. */
bool finding_is_obstacle(const struct finding *finding);

/* The far end of the link in question, if there is one and it is known. */
struct port *finding_peer(const struct finding *finding);

/* Asks for the names and LIDs that a report of it shows. */
void finding_need_labels(struct fabric *fabric, const struct finding *finding);
