/* Reading chosen ports of chosen nodes: what perfquery is asked, planned as blocks of output. */
#pragma once

#include "common/status.h"
#include "common/targets.h"
#include "counters/sample.h"
#include "counters/selection.h"
#include "route/endpoint.h"

struct query_options {
	struct selection selection;
	bool sums, loops; /* -a and -l */
	bool takes_widest;
	bool identifies;  /* find each node, even where its LID alone would do */
	bool wants_peers; /* and what each port is cabled to */
};

enum trouble {
	TROUBLE_NONE,
	TROUBLE_BAD_ADDRESS, /* the endpoint is refused */
	TROUBLE_FAULT,	     /* the target's fault says what is in the way */
	TROUBLE_NO_SUCH_PORT,
	TROUBLE_OTHER_PORT, /* an adapter refuses to speak for its other port */
	TROUBLE_OFF_FABRIC, /* that port has no LID here to be asked by */
	TROUBLE_SHARED_LID,
	TROUBLE_UNSUPPORTED,
	TROUBLE_UNKNOWN_FEC,
	TROUBLE_REFUSED,
	TROUBLE_SILENT,
};

struct part {
	struct counter_source source;
	struct sample sample, earlier;
	struct reading *reset;
};

/* One attribute of one port, or its sum over several. */
struct block {
	bool is_sum;
	enum trouble trouble;
	uint8_t troubled_port;
	unsigned count;
	struct part parts[];
};

struct target {
	const struct target_spec *spec;
	struct endpoint endpoint;
	uint16_t lid;
	enum trouble trouble; /* of the whole target */
	struct finding fault;
	GPtrArray *blocks;	   /* NULL until they are planned */
	bool shows_only_port0;	   /* of a switch, because no port was given */
	struct port_list left_out; /* of "all ports", for TROUBLE_OFF_FABRIC */
};

struct query {
	const struct query_options *options;
	struct directory directory;
	GPtrArray *targets;
	bool has_patterns;
};

/* Expands the patterns. Clear the query even if this fails. */
bool query_init(struct query *query, struct fabric *fabric, const struct target_list *list,
		const struct query_options *options, GError **error);
void query_clear(struct query *query);

/* Takes a new sample of every part. The last becomes the earlier one. */
bool query_read(struct query *query, struct fabric *fabric, GError **error);

enum status trouble_status(const struct target *target, enum trouble trouble);

static inline enum counter_group block_group(const struct block *block)
{
	return block->parts[0].source.group;
}

static inline unsigned block_number(const struct block *block)
{
	return block->is_sum ? ALL_PORTS : block->parts[0].source.port;
}

/* The port of that number, if the target's node is known and has it. */
struct port *target_port(const struct target *target, unsigned number);

/* For a block without trouble. The rates need two such readings in a row. */
void block_values(const struct block *block, struct counter_values *values);
bool block_rates(const struct block *block, struct counter_rates *rates);
