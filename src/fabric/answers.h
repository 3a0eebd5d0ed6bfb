/* How the model learns: every source, live or stored, hands it attributes as devices send them. */
#pragma once

#include "fabric/facts.h"

/* Sees all that a fabric learns, in order. The payload is NULL unless a reply came. */
struct witness {
	void (*note)(struct witness *witness, const struct question *question, enum fact outcome,
		     const uint8_t *payload);
};

/*
 * Settles the question's fact. With a payload the outcome is FACT_KNOWN, though the fact may still
 * turn out to be nonsense; without one it says why there is none.
 */
void fabric_settle(struct fabric *fabric, const struct question *question, enum fact outcome,
		   const uint8_t *payload);

/*
 * Finds the place of a fact that nobody has asked for; "fact" stays NULL if there can be none.
 * SUBJECT_PEER with no port stands for a node whose cables are not known yet.
 */
struct question question_about(struct fabric *fabric, enum subject subject, struct port *port,
			       uint32_t detail);

/* For a source that makes attributes up from a file. Returns what became of the fact. */
enum fact fabric_tell(struct fabric *fabric, enum subject subject, struct port *port,
		      uint32_t detail, const uint8_t *payload);
