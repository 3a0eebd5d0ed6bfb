/*
 * The fabric model: nodes, ports, and what is known of them. Read a member that has a fact beside
 * it only after the matching need_*() in facts.h has returned FACT_KNOWN.
 */
#pragma once

#include "common/address.h"
#include "common/name_map.h"
#include "mad/attributes.h"

enum __attribute__((packed)) fact {
	FACT_UNKNOWN,
	FACT_ASKED,
	FACT_KNOWN,
	/* The rest say why it cannot be had. */
	FACT_SILENT,
	FACT_REFUSED,
	FACT_NONSENSE,
	FACT_CONFLICT, /* the neighbour claims to be a port that is cabled elsewhere */
	FACT_TOO_FAR,
	FACT_ABSENT, /* the port is down, or the source has no such facts */
};

/* The kinds of fact that a source may have none of; the checks that need them are skipped. */
enum topic {
	TOPIC_STATES = 1 << 0, /* and MTUs, and the rates that ports support */
	TOPIC_ROUTES = 1 << 1,
	TOPIC_MULTICAST = 1 << 2,
	TOPIC_COUNTERS = 1 << 3,
	TOPIC_SM = 1 << 4,
};

enum { LFT_BLOCKS = (MAX_UNICAST_LID + 1) / LFT_BLOCK_LIDS };

struct port {
	struct node *node;
	struct port *peer;
	uint64_t guid;	/* of an adapter's or router's port, and of a switch's port 0 */
	uint32_t index; /* in the fabric's ports */
	uint8_t number;
	enum fact peer_fact, info_fact, fdr10_fact, fec_fact, sm_fact;
	bool has_rs_fec;
	bool shares_lid;	 /* by discovery; what is sent to its LID may reach another port */
	struct link_modes fdr10; /* holds at most SPEED_FDR10 */
	struct sm_info sm;
	char *name; /* kept by port_name() */
	struct port_info info;
};

struct mft_block {
	enum fact fact;
	uint16_t masks[MFT_BLOCK_LIDS];
};

/* The VL on which each SL leaves, for one pair of a switch's ports. */
struct vl_map {
	enum fact fact;
	uint8_t vls[SERVICE_LEVELS];
};

struct forwarding {
	enum fact info_fact;
	struct switch_info info;
	uint8_t *lft;		   /* by LID */
	GHashTable *mft, *vl_maps; /* by attribute modifier */
	enum fact lft_facts[LFT_BLOCKS];
};

struct node {
	uint64_t guid;
	uint32_t index; /* in the fabric's nodes */
	enum node_type type;
	uint8_t port_count;
	bool knows_fdr10, is_aggregator;
	uint8_t raw_info[MAD_PAYLOAD_BYTES]; /* NodeInfo, through whichever port came first */
	enum fact description_fact;
	char description[DESCRIPTION_BYTES + 1]; /* raw and untrusted */
	struct forwarding *forwarding;		 /* switches only */
	struct port ports[];			 /* by number; only a switch has a port 0 */
};

/* The base LID that the SA gives for a port GUID. */
struct sa_answer {
	uint64_t guid;
	enum fact fact;
	uint16_t lid;
};

/* The service level that the SA gives for the path between two LIDs. */
struct path_level {
	enum fact fact;
	uint8_t sl;
};

/* The performance management agent at one LID. */
struct agent {
	enum fact fact;
	uint16_t lid;
	uint64_t capabilities; /* CapMask, with CapMask2 above it */
	/* An outline of its node, from SMPs that go by LID too. */
	enum fact node_fact, switch_fact;
	struct node_info node;
	struct switch_info switch_info;
};

/*
 * One request to an agent, and its reply. Counters move, so the model keeps none: whoever wants
 * them owns the reading, and must keep it while it is asked for.
 */
struct reading {
	enum fact fact;
	bool is_reset;
	uint16_t lid, attribute;
	int64_t time_us;	       /* of the reply, on the monotonic clock */
	uint8_t data[PMA_REPLY_BYTES]; /* the request's payload, until the reply's replaces it */
};

struct fabric {
	GPtrArray *nodes, *ports;
	GHashTable *nodes_by_guid;
	GHashTable *sa_answers, *agents;
	GHashTable *path_levels; /* by source LID << 16 | destination LID */
	bool skips_fdr10;	 /* never ask for the vendor's attribute */
	struct port *origin;	 /* where this host is attached */
	enum fact origin_fact;
	enum fact topology_fact;     /* every reachable link and LID has been asked for */
	enum fact descriptions_fact; /* and so has every node's description */
	GPtrArray *blind_spots; /* ports that discovery could not read, or could not see past */
	const struct name_map *name_map;
	struct fact_source *source; /* NULL if the model is all there is */
	struct witness *witness;    /* optional; see answers.h */

	/* For a fabric that comes from files. */
	bool is_stored;
	enum fact loose_node_fact; /* of the last node that was told of without a cable */
	unsigned lacks;		   /* enum topic */
	int64_t taken_at;	   /* seconds since 1970; 0 if the files do not say */
	int64_t interval_us;	   /* between its two samples of the counters; 0 if it has one */

	/* What the running analysis lacks; see facts.h. */
	const enum fact *awaited;
	size_t misses;
};

struct fabric *fabric_new(void);
void fabric_free(struct fabric *fabric);

/*
 * Returns the port that answered with this NodeInfo, adding its node if that is new. NULL if the
 * GUID belongs to a node of another kind.
 */
struct port *fabric_add(struct fabric *fabric, const struct node_info *info);

/* Records a link at both ends. False if either is already cabled to something else. */
bool port_connect(struct port *a, struct port *b);

void port_set_info(struct port *port, const struct port_info *info);

/* These return the place for the fact, making it if need be. */
uint8_t *node_lft_block(struct node *node, unsigned block);
struct mft_block *node_mft_block(struct node *node, uint32_t modifier);
struct vl_map *node_vl_map(struct node *node, uint32_t modifier);
struct path_level *fabric_path_level(struct fabric *fabric, uint32_t lids);
struct sa_answer *fabric_sa_answer(struct fabric *fabric, uint64_t guid);
struct agent *fabric_agent(struct fabric *fabric, uint16_t lid);

static inline bool node_is_switch(const struct node *node)
{
	return node->type == NODE_SWITCH;
}

/* A SHARP aggregation node: an adapter inside a switch, which is no host. */
static inline bool node_is_aggregator(const struct node *node)
{
	return node->is_aggregator;
}

/* The port whose LID and GUID stand for this one: port 0 on a switch, otherwise itself. */
static inline struct port *port_addressed(const struct port *port)
{
	return &port->node->ports[node_is_switch(port->node) ? 0 : port->number];
}

/* Whether it has been seen, and can have a LID. */
static inline bool port_is_addressable(const struct port *port)
{
	return node_is_switch(port->node) ? !port->number : port->guid != 0;
}

static inline unsigned port_lid_count(const struct port *port)
{
	return 1U << port->info.lmc;
}

/* The base LID of the port or its switch, or 0 if that is unknown or unassigned. */
static inline uint16_t port_known_lid(const struct port *port)
{
	port = port_addressed(port);
	return port->info_fact == FACT_KNOWN ? port->info.lid : 0;
}

static inline bool port_owns_lid(const struct port *port, unsigned lid)
{
	return port->info.lid && lid - port->info.lid < port_lid_count(port);
}

/* By node GUID and number, so that no output depends on the order in which replies came. */
int port_compare(const struct port *a, const struct port *b);
void ports_sort(GPtrArray *ports);

const char *node_type_name(const struct node *node);
