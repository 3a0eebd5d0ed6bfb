#include "fabric/wire.h"

#include <string.h>

#include "fabric/answers.h"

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
	fabric_settle(wire->fabric, question, FACT_TOO_FAR, NULL);
	return false;
}

static void take_answer(struct wire *wire, const struct question *question, const uint8_t *payload)
{
	if (question->subject == SUBJECT_READING)
		((struct reading *)question->fact)->time_us = wire->clock->now_us(wire->clock);
	fabric_settle(wire->fabric, question, FACT_KNOWN, payload);
	if (question->subject == SUBJECT_PEER && *question->fact == FACT_KNOWN) {
		offer_route(wire, question->port);
		offer_route(wire, question->port->peer);
	}
}

static void finish(struct mad_request *request, enum mad_outcome outcome, const uint8_t *payload)
{
	struct errand *errand = (struct errand *)request;
	const struct question *question = &errand->question;
	/* A link may have been learnt from its other end, and a reading's owner may be gone. */
	bool is_wanted = outcome != OUTCOME_WITHDRAWN && *question->fact == FACT_ASKED;

	if (is_wanted && outcome == OUTCOME_ANSWERED)
		take_answer(errand->wire, question, payload);
	else if (is_wanted)
		fabric_settle(errand->wire->fabric, question,
			      outcome == OUTCOME_REFUSED ? FACT_REFUSED : FACT_SILENT, NULL);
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
		.source = {ask, .wait = wait_for_answers},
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
