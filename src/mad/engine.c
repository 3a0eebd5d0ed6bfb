#include "mad/engine.h"

#include "mad/lane.h"

#define MS INT64_C(1000)

enum {
	/* Newer kernels hold back an agent's requests beyond these. */
	MOST_SMPS = 128,
	MOST_SA_QUERIES = 16,
	MOST_PMA_QUERIES = 256,
	MAX_FLIGHTS = MOST_SMPS + MOST_SA_QUERIES + MOST_PMA_QUERIES,

	/* Attempts wait 1/8, 1/4 and 1/2 of the time-out before they wait all of it. */
	SHORT_TIMEOUTS = 3,
	SHORTEST_TIMEOUT_MS = 10,
	/* The kernel reports time-outs, but not a send that failed on the wire. */
	BACKSTOP_MS = 50,
	MAX_REDIRECTS = 3,

	/* A request is overdue at this age, or at the earlier one if many others have passed it. */
	OVERDUE_MS = 50,
	OVERTAKEN_MS = 5,
	OVERTAKING_WINDOWS = 8,

	/* The longest that a run keeps the caller from adding work and showing progress. */
	RUN_FINISHES = 256,
	RUN_MS = 100,
};

struct flight {
	struct mad_request *request;
	struct mad_message message;
	uint32_t tid; /* 0 while it pauses after BUSY */
	unsigned attempt, redirects;
	struct mad_destination redirected_to;
	bool overdue;
	int64_t started_at, deadline;
	size_t engine_replies_at_start;
	unsigned target_replies_at_start;
};

struct mad_engine {
	struct mad_transport *transport;
	struct mad_engine_config config;
	struct lane lanes[LANE_COUNT];
	int64_t now, wake_at;
	uint32_t last_tid;
	size_t replies;
	struct mad_totals totals;
	GError *failure;
	unsigned finishes;	  /* in this run */
	unsigned lanes_with_news; /* one bit for each with a finished or newly overdue request */
	unsigned flight_count;
	struct flight *flights;
};

struct mad_engine *mad_engine_new(struct mad_transport *transport,
				  const struct mad_engine_config *config)
{
	struct mad_engine *engine = g_new0(struct mad_engine, 1);

	/* Not cleared, so that a short run touches only a page of them. */
	engine->flights = g_new(struct flight, MAX_FLIGHTS);
	engine->transport = transport;
	engine->config = *config;
	lane_init(&engine->lanes[LANE_SMP], (struct lane_limits){config->smp_window, MOST_SMPS,
								 .per_target = 2, .attempts = 5});
	/* The SA is only ever a short cut, so a dead one is not waited for long. */
	lane_init(&engine->lanes[LANE_SA],
		  (struct lane_limits){8, MOST_SA_QUERIES, .per_target = 8, .attempts = 2});
	lane_init(&engine->lanes[LANE_PMA],
		  (struct lane_limits){128, MOST_PMA_QUERIES, .per_target = 4, .attempts = 5,
				       .has_optional_attributes = true});
	return engine;
}

static struct lane *lane_of(struct mad_engine *engine, const struct mad_request *request)
{
	return &engine->lanes[request->target->lane];
}

static void observe(const struct mad_engine *engine, enum mad_event event,
		    const struct flight *flight, uint16_t status)
{
	if (engine->config.observe)
		engine->config.observe(engine->config.observer, event, &flight->message, status);
}

/* Standard attributes are below 0x3f, and the vendor's share the last bit. */
static uint64_t attribute_bit(const struct mad_request *request)
{
	return UINT64_C(1) << MIN(request->attribute, 63);
}

/* A node that ignored one attribute is not asked for it again; after two, for nothing. */
static bool is_futile(struct mad_engine *engine, const struct mad_request *request)
{
	uint64_t ignored = request->target->ignored;

	return ignored & attribute_bit(request) ||
	       (ignored & (ignored - 1) &&
		!lane_of(engine, request)->limits.has_optional_attributes);
}

static void finish(struct mad_engine *engine, struct mad_request *request, enum mad_outcome outcome,
		   const uint8_t *payload)
{
	engine->finishes++;
	engine->lanes_with_news |= 1U << request->target->lane;
	request->handler->finish(request, outcome, payload);
}

/* Moves the last flight into this one's place. */
static void land(struct mad_engine *engine, struct flight *flight, enum mad_outcome outcome,
		 const uint8_t *payload)
{
	struct mad_request *request = flight->request;

	lane_release(lane_of(engine, request), request->target, flight->overdue);
	*flight = engine->flights[--engine->flight_count];
	finish(engine, request, outcome, payload);
}

static unsigned attempt_timeout_ms(const struct mad_engine *engine, unsigned step)
{
	unsigned full = engine->config.timeout_ms;

	if (step >= SHORT_TIMEOUTS)
		return full;
	return MAX(full >> (SHORT_TIMEOUTS - step), MIN(full, SHORTEST_TIMEOUT_MS));
}

static void transmit(struct mad_engine *engine, struct flight *flight)
{
	struct mad_request *request = flight->request;
	struct mad_message *message = &flight->message;
	unsigned timeout_ms =
		attempt_timeout_ms(engine, MAX(flight->attempt, request->target->slowness));
	uint8_t mad[MAD_BYTES];

	*message = (struct mad_message){request->target->lane, .attribute = request->attribute};
	if (engine->failure || !request->handler->prepare(request, message, flight->attempt)) {
		land(engine, flight, OUTCOME_WITHDRAWN, NULL);
		return;
	}
	if (flight->redirects)
		message->to = flight->redirected_to;
	/* Each attempt has a new TID: the kernel refuses one that it has not yet retired. */
	engine->last_tid = engine->last_tid % UINT32_MAX + 1;
	flight->tid = engine->last_tid;
	flight->deadline = engine->now + (timeout_ms + BACKSTOP_MS) * MS;
	packet_encode(mad, message, flight->tid, engine->config.m_key);
	observe(engine, EVENT_SENT, flight, 0);
	engine->totals.sent++;
	engine->transport->send(engine->transport, message->lane, mad, &message->to, timeout_ms,
				&engine->failure);
}

static void launch(struct mad_engine *engine, struct mad_request *request)
{
	struct flight *flight = &engine->flights[engine->flight_count++];

	*flight = (struct flight){
		.request = request,
		.started_at = engine->now,
		.engine_replies_at_start = engine->replies,
		.target_replies_at_start = request->target->replies,
	};
	lane_occupy(lane_of(engine, request), request->target);
	transmit(engine, flight);
}

static void fill_windows(struct mad_engine *engine)
{
	for (struct lane *lane = engine->lanes; lane < engine->lanes + LANE_COUNT; lane++) {
		struct mad_request *request;

		while (!engine->failure && lane_has_room(lane) && (request = lane_take(lane))) {
			if (is_futile(engine, request))
				finish(engine, request, OUTCOME_SILENT, NULL);
			else
				launch(engine, request);
		}
	}
}

static void retry(struct mad_engine *engine, struct flight *flight)
{
	struct mad_request *request = flight->request;
	struct mad_target *target = request->target;

	if (++flight->attempt < lane_of(engine, request)->limits.attempts) {
		transmit(engine, flight);
		return;
	}

	bool was_bad_luck = target->answered & attribute_bit(request) &&
			    target->replies != flight->target_replies_at_start;

	if (!was_bad_luck)
		target->ignored |= attribute_bit(request);
	land(engine, flight, OUTCOME_SILENT, NULL);
}

static void time_out(struct mad_engine *engine, struct flight *flight)
{
	engine->totals.timeouts++;
	observe(engine, EVENT_TIMEOUT, flight, 0);
	lane_note_loss(lane_of(engine, flight->request), flight->started_at, engine->now);
	retry(engine, flight);
}

static void note_reply(struct mad_engine *engine, const struct flight *flight)
{
	struct mad_target *target = flight->request->target;

	engine->replies++;
	target->replies++;
	target->answered |= attribute_bit(flight->request);
	target->slowness = MAX(target->slowness, flight->attempt);
	lane_note_reply(lane_of(engine, flight->request));
}

static void handle_reply(struct mad_engine *engine, struct flight *flight, const uint8_t *mad,
			 size_t length)
{
	enum mad_lane lane = flight->message.lane;
	enum mad_verdict verdict = packet_judge(mad, length, &flight->message);

	if (verdict == VERDICT_ANSWER) {
		note_reply(engine, flight);
		land(engine, flight, OUTCOME_ANSWERED, packet_payload(mad, lane));
	} else if (verdict == VERDICT_BUSY) {
		observe(engine, EVENT_BUSY, flight, 0);
		flight->tid = 0;
		flight->deadline =
			engine->now + attempt_timeout_ms(engine, flight->attempt) * MS / 4;
	} else if (verdict == VERDICT_GARBLED) {
		observe(engine, EVENT_GARBLED, flight, 0);
		retry(engine, flight);
	} else if (verdict == VERDICT_REDIRECT && flight->redirects++ < MAX_REDIRECTS &&
		   packet_redirection(mad, lane, &flight->redirected_to)) {
		transmit(engine, flight);
	} else {
		observe(engine, EVENT_REFUSED, flight, packet_status(mad));
		note_reply(engine, flight);
		land(engine, flight, OUTCOME_REFUSED, NULL);
	}
}

static struct flight *find_flight(struct mad_engine *engine, uint32_t tid)
{
	for (unsigned i = 0; tid && i < engine->flight_count; i++)
		if (engine->flights[i].tid == tid)
			return &engine->flights[i];
	return NULL;
}

/* Returns whether anything arrived. */
static bool receive(struct mad_engine *engine, int64_t until)
{
	struct mad_transport *transport = engine->transport;
	unsigned wait_ms = (MAX(until - engine->now, 0) + MS - 1) / MS;
	uint8_t mad[MAD_BYTES];
	size_t length = 0;
	enum mad_arrival arrival =
		transport->receive(transport, mad, &length, wait_ms, &engine->failure);

	engine->now = transport->now_us(transport);
	if (arrival == ARRIVAL_NONE || arrival == ARRIVAL_FAILURE)
		return false;

	/* A late or repeated reply matches no flight. */
	struct flight *flight =
		length >= MAD_HEADER_BYTES ? find_flight(engine, packet_tid(mad)) : NULL;

	if (flight && arrival == ARRIVAL_TIMEOUT)
		time_out(engine, flight);
	else if (flight)
		handle_reply(engine, flight, mad, length);
	return flight != NULL;
}

static bool is_overtaken(const struct mad_engine *engine, const struct flight *flight)
{
	size_t window = engine->lanes[flight->message.lane].limits.window;

	return engine->replies - flight->engine_replies_at_start >= OVERTAKING_WINDOWS * window;
}

static int64_t overdue_at(const struct mad_engine *engine, const struct flight *flight)
{
	unsigned age_ms = is_overtaken(engine, flight) ? OVERTAKEN_MS : OVERDUE_MS;

	return flight->started_at + MIN(age_ms, attempt_timeout_ms(engine, 0)) * MS;
}

static int64_t next_alarm(const struct mad_engine *engine, int64_t alarm)
{
	for (unsigned i = 0; i < engine->flight_count; i++) {
		const struct flight *flight = &engine->flights[i];

		alarm = MIN(alarm, flight->deadline);
		if (!flight->overdue)
			alarm = MIN(alarm, overdue_at(engine, flight));
	}
	return alarm;
}

static void ring_alarms(struct mad_engine *engine, bool quiet)
{
	/* Backwards, because a landing moves the last flight. */
	for (unsigned i = engine->flight_count; i-- > 0;) {
		struct flight *flight = &engine->flights[i];

		/* If this process was paused, the reply may be next in the queue and not late. */
		if (!quiet && !is_overtaken(engine, flight))
			continue;
		if (!flight->overdue && engine->now >= overdue_at(engine, flight)) {
			flight->overdue = true;
			lane_of(engine, flight->request)->counted--;
			engine->lanes_with_news |= 1U << flight->message.lane;
		}
		if (engine->now < flight->deadline)
			continue;
		if (flight->tid)
			time_out(engine, flight);
		else
			retry(engine, flight);
	}
}

static bool wants_more_work(const struct mad_engine *engine)
{
	for (unsigned lane = 0; lane < LANE_COUNT; lane++)
		if (engine->lanes_with_news & 1U << lane && lane_has_room(&engine->lanes[lane]))
			return true;
	return !engine->flight_count || engine->finishes >= RUN_FINISHES;
}

void mad_engine_submit(struct mad_engine *engine, struct mad_request *request)
{
	if (is_futile(engine, request))
		finish(engine, request, OUTCOME_SILENT, NULL);
	else
		lane_enqueue(lane_of(engine, request), request);
}

bool mad_engine_run(struct mad_engine *engine, GError **error)
{
	engine->now = engine->transport->now_us(engine->transport);
	engine->finishes = 0;
	engine->lanes_with_news = 0;

	int64_t end = engine->now + RUN_MS * MS;

	if (engine->wake_at > engine->now)
		end = MIN(end, engine->wake_at);
	fill_windows(engine);
	while (!engine->failure && !wants_more_work(engine) && engine->now < end) {
		int64_t alarm = next_alarm(engine, end);
		bool quiet = !receive(engine, alarm);

		if (engine->now >= alarm)
			ring_alarms(engine, quiet);
		fill_windows(engine);
	}
	if (!engine->failure)
		return true;
	g_propagate_error(error, g_error_copy(engine->failure));
	return false;
}

bool mad_engine_stalled(const struct mad_engine *engine)
{
	for (const struct lane *lane = engine->lanes; lane < engine->lanes + LANE_COUNT; lane++)
		if (lane->outstanding > lane->counted && lane_has_room(lane) && !lane->round.length)
			return true;
	return false;
}

struct mad_totals mad_engine_totals(const struct mad_engine *engine)
{
	return engine->totals;
}

void mad_engine_wake_at(struct mad_engine *engine, int64_t time_us)
{
	engine->wake_at = time_us;
}

void mad_engine_withdraw(struct mad_engine *engine)
{
	while (engine->flight_count)
		land(engine, engine->flights, OUTCOME_WITHDRAWN, NULL);
	for (struct lane *lane = engine->lanes; lane < engine->lanes + LANE_COUNT; lane++)
		for (struct mad_request *request; (request = lane_take(lane));)
			finish(engine, request, OUTCOME_WITHDRAWN, NULL);
}

void mad_engine_free(struct mad_engine *engine)
{
	mad_engine_withdraw(engine);
	g_clear_error(&engine->failure);
	g_free(engine->flights);
	g_free(engine);
}
