/* Fills the model from a live fabric: SMPs by directed route, the SA for GUIDs, PMAs by LID. */
#pragma once

#include "fabric/facts.h"
#include "mad/engine.h"

struct sa_access {
	struct mad_destination at; /* LID 0 if the SA is not to be asked */
	uint64_t gid_prefix, guid; /* of this host's port */
};

struct wire;

/* Becomes the fabric's source. The transport must outlive it. */
struct wire *wire_attach(struct fabric *fabric, struct mad_transport *transport,
			 const struct mad_engine_config *config, const struct sa_access *sa);
void wire_detach(struct wire *wire);

struct mad_totals wire_totals(const struct wire *wire);

/* The rest is for commands that outlast changes to the fabric. */
struct mad_engine *wire_engine(const struct wire *wire);

/* Withdraws every question, and becomes the source of an empty model in place of the old one. */
void wire_move(struct wire *wire, struct fabric *fabric);

/* Gives the nodes that have fallen silent another chance. */
void wire_forgive(struct wire *wire);
