/*
 * How an analysis reads the model. Each need_*() returns the state of one fact, and asks the
 * source for it the first time. FACT_ASKED means "not yet": the analysis goes on as far as it can
 * without, its result is void, and fabric_solve() runs it again once the fact is settled.
 */
#pragma once

#include "fabric/model.h"

enum subject {
	SUBJECT_ORIGIN,
	SUBJECT_PEER,
	SUBJECT_PORT_INFO,
	SUBJECT_DESCRIPTION,
	SUBJECT_SWITCH_INFO,
	SUBJECT_LFT,
	SUBJECT_MFT,
	SUBJECT_FDR10,
	SUBJECT_FEC,
	SUBJECT_VL_MAP,
	SUBJECT_SM,
	SUBJECT_SA_LID,
	SUBJECT_SA_LEVEL,
	SUBJECT_AGENT,
	SUBJECT_AGENT_NODE,
	SUBJECT_AGENT_SWITCH,
	SUBJECT_READING,
};

/* The attribute that holds the answer; a reading names its own. */
uint16_t subject_attribute(enum subject subject);

struct question {
	enum subject subject;
	struct port *port; /* the port in question, or any known port of the node */
	uint64_t detail;   /* the table block's attribute modifier, the GUID or the LID */
	enum fact *fact;   /* for a reading, its first member */
};

/* What fills the model. */
struct fact_source {
	/* Settles the question's fact, now or during a later wait. */
	void (*ask)(struct fact_source *source, const struct question *question);
	/* Returns when more questions are wanted. "stalled": it idles, waiting on overdue ones. */
	bool (*wait)(struct fact_source *source, bool *stalled, GError **error);
	/* Optional, for a source that the fabric owns. */
	void (*free)(struct fact_source *source);
};

enum fact need_origin(struct fabric *fabric);
enum fact need_peer(struct fabric *fabric, struct port *port);
enum fact need_port_info(struct fabric *fabric, struct port *port);
enum fact need_description(struct fabric *fabric, struct port *port);
enum fact need_switch_info(struct fabric *fabric, struct node *node);
enum fact need_lft_entry(struct fabric *fabric, struct node *node, uint16_t lid, uint8_t *entry);
enum fact need_mft_block(struct fabric *fabric, struct node *node, uint32_t modifier,
			 const uint16_t **masks);
enum fact need_mft_entry(struct fabric *fabric, struct node *node, uint16_t mlid, unsigned port,
			 bool *forwards);
/* The VL on which a packet of this SL leaves a switch. */
enum fact need_vl(struct fabric *fabric, const struct port *entry, const struct port *exit,
		  uint8_t sl, uint8_t *vl);
/* For an addressable port whose PortInfo says that it runs one. */
enum fact need_sm(struct fabric *fabric, struct port *port);
enum fact need_fdr10(struct fabric *fabric, struct port *port);
enum fact need_fec(struct fabric *fabric, struct port *port);
enum fact need_agent(struct fabric *fabric, struct agent *agent);
/* One round trip or two in place of a dozen, but only a short cut: XDR fabrics may drop these. */
enum fact need_outline(struct fabric *fabric, struct agent *agent);
enum fact need_reading(struct fabric *fabric, struct reading *reading);
enum fact need_sa_lid(struct fabric *fabric, uint64_t guid, uint16_t *lid);
enum fact need_sa_level(struct fabric *fabric, uint16_t source, uint16_t destination, uint8_t *sl);

/* Discovery. These are known once all that can be reached has answered or fallen silent. */
enum fact need_topology(struct fabric *fabric);
enum fact need_descriptions(struct fabric *fabric);

static inline bool fact_is_unobtainable(enum fact fact)
{
	return fact > FACT_KNOWN;
}

/* For an analysis that keeps a result: was anything lacking since fabric->misses was "mark"? */
static inline bool facts_missed_since(const struct fabric *fabric, size_t mark)
{
	return fabric->misses != mark;
}
