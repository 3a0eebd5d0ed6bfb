#include "fabric/facts.h"

uint16_t subject_attribute(enum subject subject)
{
	static const uint16_t attributes[] = {
		[SUBJECT_ORIGIN] = IB_ATTR_NODE_INFO,
		[SUBJECT_PEER] = IB_ATTR_NODE_INFO,
		[SUBJECT_PORT_INFO] = IB_ATTR_PORT_INFO,
		[SUBJECT_DESCRIPTION] = IB_ATTR_NODE_DESC,
		[SUBJECT_SWITCH_INFO] = IB_ATTR_SWITCH_INFO,
		[SUBJECT_LFT] = IB_ATTR_LINEARFORWTBL,
		[SUBJECT_MFT] = IB_ATTR_MULTICASTFORWTBL,
		[SUBJECT_FDR10] = IB_ATTR_MLNX_EXT_PORT_INFO,
		[SUBJECT_FEC] = IB_ATTR_PORT_INFO_EXT,
		[SUBJECT_VL_MAP] = IB_ATTR_SLVL_TABLE,
		[SUBJECT_SM] = IB_ATTR_SMINFO,
		[SUBJECT_SA_LID] = IB_SA_ATTR_PATHRECORD,
		[SUBJECT_SA_LEVEL] = IB_SA_ATTR_PATHRECORD,
		[SUBJECT_AGENT] = CLASS_PORT_INFO,
		[SUBJECT_AGENT_NODE] = IB_ATTR_NODE_INFO,
		[SUBJECT_AGENT_SWITCH] = IB_ATTR_SWITCH_INFO,
		[SUBJECT_READING] = 0,
	};

	return attributes[subject];
}

/*
 * An analysis waits for one fact. That is the last one that stopped it, if there is one: the
 * others were asked for earlier, and waiting for them would only delay its next questions.
 */
static enum fact note(struct fabric *fabric, const enum fact *fact, bool stops_analysis)
{
	if (*fact == FACT_ASKED) {
		fabric->misses++;
		if (stops_analysis || !fabric->awaited)
			fabric->awaited = fact;
	}
	return *fact;
}

static enum fact ask(struct fabric *fabric, const struct question *question)
{
	enum subject subject = question->subject;

	if (*question->fact == FACT_UNKNOWN && !fabric->source)
		return FACT_ABSENT;
	if (*question->fact == FACT_UNKNOWN) {
		*question->fact = FACT_ASKED;
		fabric->source->ask(fabric->source, question);
	}
	return note(fabric, question->fact,
		    subject != SUBJECT_PORT_INFO && subject != SUBJECT_DESCRIPTION &&
			    subject != SUBJECT_SWITCH_INFO);
}

static inline enum fact need(struct fabric *fabric, enum fact *fact, enum subject subject,
			     struct port *port, uint64_t detail)
{
	if (G_LIKELY(*fact == FACT_KNOWN))
		return FACT_KNOWN;
	return ask(fabric, &(struct question){subject, port, detail, fact});
}

enum fact need_origin(struct fabric *fabric)
{
	return need(fabric, &fabric->origin_fact, SUBJECT_ORIGIN, NULL, 0);
}

enum fact need_peer(struct fabric *fabric, struct port *port)
{
	return need(fabric, &port->peer_fact, SUBJECT_PEER, port, 0);
}

enum fact need_port_info(struct fabric *fabric, struct port *port)
{
	return need(fabric, &port->info_fact, SUBJECT_PORT_INFO, port, port->number);
}

enum fact need_description(struct fabric *fabric, struct port *port)
{
	return need(fabric, &port->node->description_fact, SUBJECT_DESCRIPTION, port, 0);
}

enum fact need_switch_info(struct fabric *fabric, struct node *node)
{
	return need(fabric, &node->forwarding->info_fact, SUBJECT_SWITCH_INFO, node->ports, 0);
}

enum fact need_lft_entry(struct fabric *fabric, struct node *node, uint16_t lid, uint8_t *entry)
{
	unsigned block = lid / LFT_BLOCK_LIDS;
	enum fact fact =
		need(fabric, &node->forwarding->lft_facts[block], SUBJECT_LFT, node->ports, block);

	if (fact == FACT_KNOWN)
		*entry = node->forwarding->lft[lid];
	return fact;
}

enum fact need_mft_block(struct fabric *fabric, struct node *node, uint32_t modifier,
			 const uint16_t **masks)
{
	struct mft_block *block = node_mft_block(node, modifier);

	*masks = block->masks;
	return need(fabric, &block->fact, SUBJECT_MFT, node->ports, modifier);
}

enum fact need_mft_entry(struct fabric *fabric, struct node *node, uint16_t mlid, unsigned port,
			 bool *forwards)
{
	unsigned offset = mlid - FIRST_MULTICAST_LID;
	const uint16_t *masks;
	enum fact fact = need_mft_block(
		fabric, node, mft_modifier(offset / MFT_BLOCK_LIDS, port / MFT_MASK_PORTS), &masks);

	*forwards = masks[offset % MFT_BLOCK_LIDS] >> port % MFT_MASK_PORTS & 1;
	return fact;
}

enum fact need_vl(struct fabric *fabric, const struct port *entry, const struct port *exit,
		  uint8_t sl, uint8_t *vl)
{
	uint32_t modifier = vl_map_modifier(entry->number, exit->number);
	struct vl_map *map = node_vl_map(exit->node, modifier);
	enum fact fact = need(fabric, &map->fact, SUBJECT_VL_MAP, exit->node->ports, modifier);

	*vl = map->vls[sl];
	return fact;
}

enum fact need_sm(struct fabric *fabric, struct port *port)
{
	return need(fabric, &port->sm_fact, SUBJECT_SM, port, 0);
}

enum fact need_fdr10(struct fabric *fabric, struct port *port)
{
	if (!port->node->knows_fdr10 || fabric->skips_fdr10)
		return FACT_ABSENT;
	return need(fabric, &port->fdr10_fact, SUBJECT_FDR10, port, port->number);
}

enum fact need_fec(struct fabric *fabric, struct port *port)
{
	enum fact fact = need_port_info(fabric, port_addressed(port));

	if (fact != FACT_KNOWN || !port_addressed(port)->info.has_extended_info)
		return fact;
	return need(fabric, &port->fec_fact, SUBJECT_FEC, port, port->number);
}

enum fact need_agent(struct fabric *fabric, struct agent *agent)
{
	return need(fabric, &agent->fact, SUBJECT_AGENT, NULL, agent->lid);
}

enum fact need_outline(struct fabric *fabric, struct agent *agent)
{
	enum fact fact = need(fabric, &agent->node_fact, SUBJECT_AGENT_NODE, NULL, agent->lid);

	if (fact != FACT_KNOWN || agent->node.type != NODE_SWITCH)
		return fact;
	return need(fabric, &agent->switch_fact, SUBJECT_AGENT_SWITCH, NULL, agent->lid);
}

enum fact need_reading(struct fabric *fabric, struct reading *reading)
{
	return need(fabric, &reading->fact, SUBJECT_READING, NULL, reading->lid);
}

enum fact need_sa_lid(struct fabric *fabric, uint64_t guid, uint16_t *lid)
{
	struct sa_answer *answer = fabric_sa_answer(fabric, guid);
	enum fact fact = need(fabric, &answer->fact, SUBJECT_SA_LID, NULL, guid);

	*lid = answer->lid;
	return fact;
}

enum fact need_sa_level(struct fabric *fabric, uint16_t source, uint16_t destination, uint8_t *sl)
{
	uint32_t lids = (uint32_t)source << 16 | destination;
	struct path_level *level = fabric_path_level(fabric, lids);
	enum fact fact = need(fabric, &level->fact, SUBJECT_SA_LEVEL, NULL, lids);

	*sl = level->sl;
	return fact;
}

static enum fact need_sweep(struct fabric *fabric, enum fact *fact)
{
	if (*fact == FACT_UNKNOWN)
		*fact = fabric->source ? FACT_ASKED : FACT_KNOWN;
	return note(fabric, fact, true);
}

enum fact need_topology(struct fabric *fabric)
{
	return need_sweep(fabric, &fabric->topology_fact);
}

enum fact need_descriptions(struct fabric *fabric)
{
	need_topology(fabric);
	return need_sweep(fabric, &fabric->descriptions_fact);
}
