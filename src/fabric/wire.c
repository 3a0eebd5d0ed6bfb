#include "fabric/wire.h"

#include <string.h>

/* How a switch, or one port of an adapter, is reached. */
struct station {
	struct mad_target target;
	struct port *via; /* the last port on the directed route; NULL at the origin */
};

struct wire {
	struct fact_source source;
	struct fabric *fabric;
	struct mad_engine *engine;
	GPtrArray *stations; /* by the index of the addressed port */
	struct sa_access sa;
	struct mad_target sa_target;
	GHashTable *agent_targets; /* by LID */
	struct mad_transport *clock;
};

struct errand {
	struct mad_request request;
	struct wire *wire;
	struct question question;
	struct mad_target stranger; /* the target, where the node is not known in advance */
};

static struct station *station_of(struct wire *wire, const struct port *port)
{
	unsigned index = port_addressed(port)->index;

	if (index >= wire->stations->len)
		g_ptr_array_set_size(wire->stations, (int)wire->fabric->ports->len);
	if (!wire->stations->pdata[index])
		wire->stations->pdata[index] = g_new0(struct station, 1);
	return wire->stations->pdata[index];
}

/* The hops from the origin to what lies behind this port. */
static unsigned distance_via(struct wire *wire, const struct port *via)
{
	unsigned hops = 0;

	for (; via; via = station_of(wire, via)->via)
		hops++;
	return hops;
}

static bool build_path(struct wire *wire, const struct port *via, ib_dr_path_t *path)
{
	unsigned hops = distance_via(wire, via);

	if (hops > MAX_HOPS)
		return false;
	path->cnt = (int)hops;
	for (; via; via = station_of(wire, via)->via)
		path->p[hops--] = via->number;
	return true;
}

/* Keeps the shortest way known to the far end of a link; only switches pass SMPs on. */
static void offer_route(struct wire *wire, struct port *via)
{
	struct station *far = station_of(wire, via->peer);
	bool forwards = node_is_switch(via->node) || via == wire->fabric->origin;

	if (forwards && port_addressed(via->peer) != wire->fabric->origin &&
	    (!far->via || distance_via(wire, via) < distance_via(wire, far->via)))
		far->via = via;
}

static void address_agent(const struct question *question, struct mad_message *message)
{
	message->to = (struct mad_destination){question->detail, .qp = 1, IB_DEFAULT_QP1_QKEY};
	if (question->subject == SUBJECT_READING) {
		const struct reading *reading = (const struct reading *)question->fact;

		message->is_set = reading->is_reset;
		memcpy(message->payload, reading->data, sizeof(message->payload));
	}
}

static void address_sa(const struct sa_access *sa, const struct question *question,
		       struct mad_message *message)
{
	message->to = sa->at;
	if (question->subject == SUBJECT_SA_LID)
		path_record_query(message, sa->gid_prefix, sa->guid, question->detail);
	else
		path_record_query_by_lid(message, question->detail >> 16, question->detail);
}

static bool is_outline(const struct question *question)
{
	return question->subject == SUBJECT_AGENT_NODE || question->subject == SUBJECT_AGENT_SWITCH;
}

static bool prepare(struct mad_request *request, struct mad_message *message, unsigned attempt)
{
	struct errand *errand = (struct errand *)request;
	struct wire *wire = errand->wire;
	const struct question *question = &errand->question;
	struct port *via = NULL;

	if (*question->fact != FACT_ASKED)
		return false;
	if (message->lane == LANE_PMA) {
		address_agent(question, message);
		return true;
	}
	if (is_outline(question)) {
		message->to.lid = question->detail;
		/* The directed route is the second attempt. */
		if (attempt)
			*question->fact = FACT_SILENT;
		return !attempt;
	}
	if (message->lane == LANE_SA) {
		address_sa(&wire->sa, question, message);
		return true;
	}
	if (question->subject == SUBJECT_PEER) {
		via = question->port;
		/* If the port turns out to be down, that settles the question and ends the retries.
		 */
		if (attempt)
			need_port_info(wire->fabric, via);
	} else if (question->port) {
		via = station_of(wire, question->port)->via;
	}
	message->modifier = question->detail;
	if (build_path(wire, via, &message->path))
		return true;
	*question->fact = FACT_TOO_FAR;
	return false;
}

static enum fact learn_node(struct wire *wire, struct port *via, const uint8_t *payload)
{
	struct node_info info;

	if (!node_info_decode(payload, &info) || (via && !info.entry_port))
		return FACT_NONSENSE;

	struct port *port = fabric_add(wire->fabric, &info);

	if (!via) {
		wire->fabric->origin = port_addressed(port);
		return FACT_KNOWN;
	}
	if (!port || !port_connect(via, port))
		return FACT_CONFLICT;
	offer_route(wire, via);
	offer_route(wire, port);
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

static enum fact learn_sa_lid(struct wire *wire, uint64_t guid, const uint8_t *payload)
{
	uint16_t lid = path_record_lid(payload);

	fabric_sa_answer(wire->fabric, guid)->lid = lid;
	return lid && lid <= MAX_UNICAST_LID ? FACT_KNOWN : FACT_NONSENSE;
}

static void learn_reading(struct wire *wire, struct reading *reading, const uint8_t *payload)
{
	memcpy(reading->data, payload, sizeof(reading->data));
	reading->time_us = wire->clock->now_us(wire->clock);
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

static enum fact learn(struct wire *wire, const struct question *question, const uint8_t *payload)
{
	struct port *port = question->port;

	switch (question->subject) {
	case SUBJECT_ORIGIN:
	case SUBJECT_PEER:
		return learn_node(wire, port, payload);
	case SUBJECT_PORT_INFO:
		return learn_port(port, payload);
	case SUBJECT_SA_LID:
		return learn_sa_lid(wire, question->detail, payload);
	case SUBJECT_AGENT:
	case SUBJECT_AGENT_NODE:
	case SUBJECT_AGENT_SWITCH:
		return learn_agent(fabric_agent(wire->fabric, question->detail), question->subject,
				   payload);
	case SUBJECT_READING:
		learn_reading(wire, (struct reading *)question->fact, payload);
		break;
	case SUBJECT_SA_LEVEL:
		fabric_path_level(wire->fabric, question->detail)->sl = path_record_sl(payload);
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

static void finish(struct mad_request *request, enum mad_outcome outcome, const uint8_t *payload)
{
	struct errand *errand = (struct errand *)request;
	enum fact *fact = errand->question.fact;
	/* A link may have been learnt from its other end, and a reading's owner may be gone. */
	bool is_wanted = outcome != OUTCOME_WITHDRAWN && *fact == FACT_ASKED;

	if (is_wanted && outcome == OUTCOME_ANSWERED)
		*fact = learn(errand->wire, &errand->question, payload);
	else if (is_wanted)
		*fact = outcome == OUTCOME_REFUSED ? FACT_REFUSED : FACT_SILENT;
	g_free(errand);
}

static struct mad_target *agent_target(struct wire *wire, uint16_t lid)
{
	struct mad_target *target = g_hash_table_lookup(wire->agent_targets, GUINT_TO_POINTER(lid));

	if (!target) {
		target = g_new0(struct mad_target, 1);
		target->lane = LANE_PMA;
		g_hash_table_insert(wire->agent_targets, GUINT_TO_POINTER(lid), target);
	}
	return target;
}

static struct mad_target *target_of(struct errand *errand)
{
	const struct question *question = &errand->question;

	switch (question->subject) {
	case SUBJECT_ORIGIN:
	case SUBJECT_PEER:
	case SUBJECT_AGENT_NODE:
	case SUBJECT_AGENT_SWITCH:
		return &errand->stranger;
	case SUBJECT_SA_LID:
	case SUBJECT_SA_LEVEL:
		return &errand->wire->sa_target;
	case SUBJECT_AGENT:
	case SUBJECT_READING:
		return agent_target(errand->wire, question->detail);
	default:
		return &station_of(errand->wire, question->port)->target;
	}
}

static void ask(struct fact_source *source, const struct question *question)
{
	static const struct mad_handler handler = {prepare, finish};
	struct wire *wire = (struct wire *)source;

	/* More GUIDs than there are LIDs can only be junk, which the SM is spared. */
	if ((question->subject == SUBJECT_SA_LID || question->subject == SUBJECT_SA_LEVEL) &&
	    (!wire->sa.at.lid || g_hash_table_size(wire->fabric->sa_answers) > MAX_UNICAST_LID)) {
		*question->fact = FACT_ABSENT;
		return;
	}

	struct errand *errand = g_new(struct errand, 1);

	*errand = (struct errand){.request.handler = &handler, .wire = wire, .question = *question};
	errand->request.target = target_of(errand);
	errand->request.attribute = question->subject == SUBJECT_READING
					    ? ((const struct reading *)question->fact)->attribute
					    : subject_attribute(question->subject);
	mad_engine_submit(wire->engine, &errand->request);
}

static bool wait_for_answers(struct fact_source *source, bool *stalled, GError **error)
{
	struct wire *wire = (struct wire *)source;
	bool working = mad_engine_run(wire->engine, error);

	*stalled = mad_engine_stalled(wire->engine);
	return working;
}

struct wire *wire_attach(struct fabric *fabric, struct mad_transport *transport,
			 const struct mad_engine_config *config, const struct sa_access *sa)
{
	struct wire *wire = g_new(struct wire, 1);

	*wire = (struct wire){
		.source = {ask, wait_for_answers},
		.fabric = fabric,
		.engine = mad_engine_new(transport, config),
		.stations = g_ptr_array_new_with_free_func(g_free),
		.sa = *sa,
		.sa_target.lane = LANE_SA,
		.agent_targets = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.clock = transport,
	};
	fabric->source = &wire->source;
	return wire;
}

void wire_detach(struct wire *wire)
{
	mad_engine_free(wire->engine);
	wire->fabric->source = NULL;
	g_ptr_array_unref(wire->stations);
	g_hash_table_unref(wire->agent_targets);
	g_free(wire);
}

struct mad_totals wire_totals(const struct wire *wire)
{
	return mad_engine_totals(wire->engine);
}

struct mad_engine *wire_engine(const struct wire *wire)
{
	return wire->engine;
}

void wire_move(struct wire *wire, struct fabric *fabric)
{
	mad_engine_withdraw(wire->engine);
	g_ptr_array_set_size(wire->stations, 0);
	g_hash_table_remove_all(wire->agent_targets);
	wire->fabric->source = NULL;
	wire->fabric = fabric;
	fabric->source = &wire->source;
}

void wire_forgive(struct wire *wire)
{
	GHashTableIter agents;

	g_hash_table_iter_init(&agents, wire->agent_targets);
	for (void *target; g_hash_table_iter_next(&agents, NULL, &target);)
		((struct mad_target *)target)->ignored = 0;
	for (unsigned i = 0; i < wire->stations->len; i++)
		if (wire->stations->pdata[i])
			((struct station *)wire->stations->pdata[i])->target.ignored = 0;
}
