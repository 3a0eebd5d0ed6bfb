/* From an address to the port that it means. */
#pragma once

#include "fabric/directory.h"
#include "route/finding.h"

enum endpoint_state {
	ENDPOINT_UNRESOLVED,
	ENDPOINT_FOUND,
	ENDPOINT_MISSING,    /* the fault says why */
	ENDPOINT_AMBIGUOUS,  /* there are several candidates */
	ENDPOINT_MISTYPED,   /* like a number or a pattern, and no node's name either */
	ENDPOINT_WRONG_PORT, /* the node exists, and the candidates are its ports */
};

struct endpoint {
	const struct address *address;
	enum endpoint_state state;
	uint16_t lid;	      /* the one to send to; 0 if there is none */
	uint8_t entry_number; /* the port by which it was reached from this host */
	struct port *port;
	struct finding fault;
	GPtrArray *candidates;
};

void endpoint_init(struct endpoint *endpoint, const struct address *address);
void endpoint_clear(struct endpoint *endpoint);

/* For a caller that has settled the address itself. */
void endpoint_set_port(struct endpoint *endpoint, struct port *entry);
void endpoint_set_unknown(struct endpoint *endpoint);

/*
 * Tries the cheap ways first: the SA for a GUID's LID, and the forwarding tables from this host
 * for a LID's port. Where they fail, and for names, it discovers the fabric.
 * Returns false while facts are lacking.
 */
bool endpoint_resolve(struct endpoint *endpoint, struct fabric *fabric,
		      struct directory *directory);

static inline bool endpoint_is_refused(const struct endpoint *endpoint)
{
	return endpoint->state >= ENDPOINT_AMBIGUOUS;
}

/* Hundreds of nodes can share a description, so a message lists only the first. */
static inline unsigned endpoint_shown_candidates(const struct endpoint *endpoint)
{
	return endpoint->candidates ? MIN(endpoint->candidates->len, 16) : 0;
}

void endpoint_label_candidates(const struct endpoint *endpoint, struct fabric *fabric);
