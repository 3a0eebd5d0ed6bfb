#include "fabric/answers.h"

#include <string.h>

static enum fact learn_node(struct fabric *fabric, const struct question *question,
			    const uint8_t *payload)
{
	struct port *via = question->port;
	struct node_info info;

	if (!node_info_decode(payload, &info) || (via && !info.entry_port))
		return FACT_NONSENSE;

	struct port *port = fabric_add(fabric, &info);

	if (!port || (via && !port_connect(via, port)))
		return FACT_CONFLICT;
	if (question->subject == SUBJECT_ORIGIN)
		fabric->origin = port_addressed(port);
	return FACT_KNOWN;
}

static enum fact learn_port(struct port *port, const uint8_t *payload)
{
	struct port_info info;

	if (!port_info_decode(payload, !port->number, &info))
		return FACT_NONSENSE;
	port_set_info(port, &info);
	return FACT_KNOWN;
}

static enum fact learn_sa_lid(struct fabric *fabric, uint64_t guid, const uint8_t *payload)
{
	uint16_t lid = path_record_lid(payload);

	fabric_sa_answer(fabric, guid)->lid = lid;
	return lid && lid <= MAX_UNICAST_LID ? FACT_KNOWN : FACT_NONSENSE;
}

static enum fact learn_agent(struct agent *agent, enum subject subject, const uint8_t *payload)
{
	if (subject == SUBJECT_AGENT_NODE)
		return node_info_decode(payload, &agent->node) ? FACT_KNOWN : FACT_NONSENSE;
	if (subject == SUBJECT_AGENT_SWITCH)
		switch_info_decode(payload, &agent->switch_info);
	else
		agent->capabilities = pma_capabilities_decode(payload);
	return FACT_KNOWN;
}

static enum fact learn(struct fabric *fabric, const struct question *question,
		       const uint8_t *payload)
{
	struct port *port = question->port;

	switch (question->subject) {
	case SUBJECT_ORIGIN:
	case SUBJECT_PEER:
		return learn_node(fabric, question, payload);
	case SUBJECT_PORT_INFO:
		return learn_port(port, payload);
	case SUBJECT_SA_LID:
		return learn_sa_lid(fabric, question->detail, payload);
	case SUBJECT_AGENT:
	case SUBJECT_AGENT_NODE:
	case SUBJECT_AGENT_SWITCH:
		return learn_agent(fabric_agent(fabric, question->detail), question->subject,
				   payload);
	case SUBJECT_READING:
		memcpy(((struct reading *)question->fact)->data, payload, PMA_REPLY_BYTES);
		break;
	case SUBJECT_SA_LEVEL:
		fabric_path_level(fabric, question->detail)->sl = path_record_sl(payload);
		break;
	case SUBJECT_SM:
		port->sm = sm_info_decode(payload);
		break;
	case SUBJECT_VL_MAP:
		vl_map_decode(payload, node_vl_map(port->node, question->detail)->vls);
		break;
	case SUBJECT_FDR10:
		port->fdr10 = link_fdr10_decode(payload);
		break;
	case SUBJECT_FEC:
		port->has_rs_fec = fec_mode_is_reed_solomon(payload);
		break;
	case SUBJECT_DESCRIPTION:
		memcpy(port->node->description, payload, DESCRIPTION_BYTES);
		break;
	case SUBJECT_SWITCH_INFO:
		switch_info_decode(payload, &port->node->forwarding->info);
		break;
	case SUBJECT_LFT:
		memcpy(node_lft_block(port->node, question->detail), payload, LFT_BLOCK_LIDS);
		break;
	case SUBJECT_MFT:
		mft_block_decode(payload, node_mft_block(port->node, question->detail)->masks);
		break;
	}
	return FACT_KNOWN;
}

void fabric_settle(struct fabric *fabric, const struct question *question, enum fact outcome,
		   const uint8_t *payload)
{
	if (fabric->witness)
		fabric->witness->note(fabric->witness, question, outcome, payload);
	*question->fact = payload ? learn(fabric, question, payload) : outcome;
}

static enum fact *switch_fact(struct node *node, enum subject subject, uint32_t detail)
{
	if (!node_is_switch(node))
		return NULL;
	if (subject == SUBJECT_SWITCH_INFO)
		return &node->forwarding->info_fact;
	if (subject == SUBJECT_LFT)
		return detail < LFT_BLOCKS ? &node->forwarding->lft_facts[detail] : NULL;
	if (subject == SUBJECT_MFT)
		return &node_mft_block(node, detail)->fact;
	return subject == SUBJECT_VL_MAP ? &node_vl_map(node, detail)->fact : NULL;
}

static enum fact *port_fact(struct port *port, enum subject subject, uint32_t detail)
{
	switch (subject) {
	case SUBJECT_PEER:
		return port->number ? &port->peer_fact : NULL;
	case SUBJECT_PORT_INFO:
		return &port->info_fact;
	case SUBJECT_DESCRIPTION:
		return &port->node->description_fact;
	case SUBJECT_FDR10:
		return &port->fdr10_fact;
	case SUBJECT_SM:
		return &port->sm_fact;
	default:
		return switch_fact(port->node, subject, detail);
	}
}

struct question question_about(struct fabric *fabric, enum subject subject, struct port *port,
			       uint32_t detail)
{
	struct question question = {subject, port, detail, NULL};

	if (port) {
		question.fact = port_fact(port, subject, detail);
	} else if (subject == SUBJECT_PEER) {
		fabric->loose_node_fact = FACT_UNKNOWN;
		question.fact = &fabric->loose_node_fact;
	} else if (subject == SUBJECT_ORIGIN) {
		question.fact = &fabric->origin_fact;
	} else if (subject == SUBJECT_SA_LEVEL) {
		question.fact = &fabric_path_level(fabric, detail)->fact;
	} else if (subject == SUBJECT_AGENT) {
		question.fact = &fabric_agent(fabric, detail)->fact;
	}
	return question;
}

enum fact fabric_tell(struct fabric *fabric, enum subject subject, struct port *port,
		      uint32_t detail, const uint8_t *payload)
{
	const struct question question = question_about(fabric, subject, port, detail);

	if (!question.fact)
		return FACT_NONSENSE;
	if (*question.fact == FACT_UNKNOWN)
		fabric_settle(fabric, &question, payload ? FACT_KNOWN : FACT_SILENT, payload);
	return *question.fact;
}
