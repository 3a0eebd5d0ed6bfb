/* A fabric in plain arrays that answers SMPs over the scripted transport. Node n has LID n + 1. */
#pragma once

#include "fabric/model.h"
#include "scripted_transport.h"

enum { TOY_NODES = 512, TOY_PORTS = 24, TOY_MTU_CODE = 5 };
#define TOY_KEY UINT64_C(0x7365637265742121) /* "secret!!", as M_Key and SM_Key */

struct toy_port {
	struct toy_node *peer;
	uint8_t peer_number;
	uint8_t state;
};

struct toy_node {
	uint64_t guid;
	uint16_t lid, top;
	bool is_switch, is_mute, hides_lid;
	enum sm_state sm_state; /* 0 if it runs none */
	uint8_t mtu_code;
	uint8_t claimed_type; /* 0 for the truth */
	struct toy_port ports[TOY_PORTS + 1];
	uint8_t lft[TOY_NODES + LFT_BLOCK_LIDS];
};

struct toy_fabric {
	unsigned count;
	struct toy_node nodes[TOY_NODES]; /* the first is this host */
	double loss;
	bool tells_lies; /* someone spoils its replies, so senseless questions are to be expected */
	GRand *random;
	GHashTable *answered; /* the distinct questions, by node, attribute and modifier */
	size_t answers;
};

struct toy_fabric *toy_new(uint32_t seed);
void toy_free(struct toy_fabric *toy);

struct toy_node *toy_add(struct toy_fabric *toy, bool is_switch);

/* Uses the first free port of each, and returns a's; 0 if either has none. */
unsigned toy_link(struct toy_node *a, struct toy_node *b);
void toy_set_link_state(struct toy_node *node, unsigned number, enum port_state state);

/* A host first, then a random connected graph of switches with the other hosts on it. */
void toy_generate(struct toy_fabric *toy, unsigned switches, unsigned hosts);

/* Fills the tables with shortest paths. */
void toy_route(struct toy_fabric *toy);

/* A dead link or node, or a wrong table, in a generated fabric. */
void toy_plant_fault(struct toy_fabric *toy, unsigned switches);

/* Of a random size, with up to seven such faults. */
struct toy_fabric *toy_new_faulty(uint32_t seed);

/* A responder for scripted_transport_new(). */
void toy_respond(void *fabric, struct exchange *exchange);
