/* The engine's windows and retries, against replies that ibsim cannot give. */
#include "mad/attributes.h"
#include "mad/engine.h"
#include "scripted_transport.h"

enum { MAX_REQUESTS = 2000, TIMEOUT_MS = 1000, FULL_TIMEOUT_US = 3 * TIMEOUT_MS * 1000 };

struct probe {
	struct mad_request request;
	struct rig *rig;
	bool is_finished, is_unwanted;
	enum mad_outcome outcome;
	uint8_t first_byte;
};

/* A request's number is its attribute modifier, which a good reply repeats in its first byte. */
struct rig {
	struct scripted_transport *script;
	struct mad_engine *engine;
	void (*misbehave)(struct exchange *exchange, unsigned request, unsigned attempt);
	unsigned count, finished;
	struct probe probes[MAX_REQUESTS];
	unsigned attempts[MAX_REQUESTS];
	struct mad_target targets[MAX_REQUESTS];
};

static void respond(void *context, struct exchange *exchange)
{
	struct rig *rig = context;
	unsigned request = field32(exchange->reply, IB_MAD_ATTRMOD_F);

	*exchange_payload(exchange) = request;
	if (rig->misbehave)
		rig->misbehave(exchange, request, rig->attempts[request]);
	rig->attempts[request]++;
}

static bool prepare(struct mad_request *request, struct mad_message *message,
		    G_GNUC_UNUSED unsigned attempt)
{
	struct probe *probe = (struct probe *)request;

	message->modifier = probe - probe->rig->probes;
	if (message->lane != LANE_SMP)
		message->to = (struct mad_destination){.lid = 7, .qp = 1};
	return !probe->is_unwanted;
}

static void finish(struct mad_request *request, enum mad_outcome outcome, const uint8_t *payload)
{
	struct probe *probe = (struct probe *)request;

	g_assert_false(probe->is_finished);
	g_assert_cmpint(payload != NULL, ==, outcome == OUTCOME_ANSWERED);
	probe->is_finished = true;
	probe->outcome = outcome;
	probe->first_byte = payload ? *payload : 0;
	probe->rig->finished++;
}

static void set_up(struct rig *rig, const void *misbehave)
{
	const struct mad_engine_config config = {TIMEOUT_MS, .smp_window = 8, .m_key = 0x1234};

	rig->misbehave = misbehave;
	rig->script = scripted_transport_new(respond, rig);
	rig->engine = mad_engine_new(&rig->script->base, &config);
}

static void tear_down(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	mad_engine_free(rig->engine);
	g_assert_cmpuint(rig->finished, ==, rig->count);
	rig->script->base.close(&rig->script->base);
}

static void submit(struct rig *rig, enum mad_lane lane, unsigned target, uint16_t attribute)
{
	static const struct mad_handler handler = {prepare, finish};
	struct probe *probe = &rig->probes[rig->count++];

	rig->targets[target].lane = lane;
	*probe = (struct probe){{&handler, &rig->targets[target], .attribute = attribute},
				.rig = rig};
	mad_engine_submit(rig->engine, &probe->request);
}

static void drain(struct rig *rig)
{
	while (rig->finished < rig->count)
		g_assert_true(mad_engine_run(rig->engine, NULL));
}

static void run_many(struct rig *rig, enum mad_lane lane, unsigned requests, unsigned targets)
{
	for (unsigned i = 0; i < requests; i++)
		submit(rig, lane, i % targets, IB_ATTR_PORT_INFO);
	drain(rig);
}

static void assert_answered(const struct rig *rig, unsigned first)
{
	for (unsigned i = first; i < rig->count; i++) {
		g_assert_cmpint(rig->probes[i].outcome, ==, OUTCOME_ANSWERED);
		g_assert_cmpuint(rig->probes[i].first_byte, ==, i % 256);
	}
}

static void test_windows(void)
{
	static const struct {
		enum mad_lane lane;
		unsigned targets, window;
	} cases[] = {
		{LANE_SMP, 100, 8}, {LANE_SMP, 1, 2}, {LANE_PMA, 100, 128},
		{LANE_PMA, 1, 4},   {LANE_SA, 1, 8},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree struct rig *rig = g_new0(struct rig, 1);

		set_up(rig, NULL);
		run_many(rig, cases[i].lane, 1280, cases[i].targets);
		assert_answered(rig, 0);
		g_assert_cmpuint(rig->script->sent, ==, 1280);
		g_assert_cmpuint(rig->script->peak_in_flight, ==, cases[i].window);
		/* The window was never less than full. */
		g_assert_cmpint(rig->script->now_us, ==,
				INT64_C(1280) / cases[i].window * SCRIPTED_DELAY_US);
		tear_down(rig, NULL);
	}
}

static void spoil_first_attempts(struct exchange *exchange, unsigned request, unsigned attempt)
{
	if (attempt)
		return;
	*exchange_payload(exchange) = 0xee;
	switch (request) {
	case 0:
		exchange->is_dropped = true;
		break;
	case 1:
		exchange->vanishes = true;
		break;
	case 2:
		exchange_set_status(exchange, IB_MAD_STS_BUSY);
		break;
	case 3:
		exchange->length = 100;
		break;
	case 4:
		exchange->length = 10;
		break;
	case 5:
		mad_set_field(exchange->reply, 0, IB_MAD_ATTRID_F, IB_ATTR_NODE_DESC);
		break;
	case 6:
		mad_set_field(exchange->reply, 0, IB_MAD_ATTRMOD_F, 99);
		break;
	case 7:
		mad_set_field(exchange->reply, 0, IB_MAD_RESPONSE_F, 0);
		break;
	case 8:
		mad_set_field(exchange->reply, 0, IB_MAD_MGMTCLASS_F, IB_SA_CLASS);
		break;
	default:
		mad_set_field64(exchange->reply, 0, IB_MAD_TRID_F, 0x7777777);
	}
}

static void test_bad_replies_are_retried(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	run_many(rig, LANE_SMP, 10, 10);
	assert_answered(rig, 0);
	g_assert_cmpuint(rig->script->sent, ==, 20);
}

static void repeat(struct exchange *exchange, G_GNUC_UNUSED unsigned request,
		   G_GNUC_UNUSED unsigned attempt)
{
	exchange->is_repeated = true;
	g_assert_cmphex(field64(exchange->reply, IB_MAD_MKEY_F), ==, 0x1234);
}

static void test_repeated_replies_count_once(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	run_many(rig, LANE_SMP, 50, 5);
	assert_answered(rig, 0);
}

static void refuse(struct exchange *exchange, G_GNUC_UNUSED unsigned request,
		   G_GNUC_UNUSED unsigned attempt)
{
	exchange_set_status(exchange, IB_MAD_STS_INV_ATTR_VALUE);
}

static void test_refusal_is_final(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	run_many(rig, LANE_SMP, 1, 1);
	g_assert_cmpint(rig->probes[0].outcome, ==, OUTCOME_REFUSED);
	g_assert_cmpuint(rig->script->sent, ==, 1);
}

/* Request 0 is served at LID 9, request 1 is passed on for ever, and request 2 to no LID. */
static void redirect(struct exchange *exchange, unsigned request, G_GNUC_UNUSED unsigned attempt)
{
	g_assert_cmphex(field64(exchange->reply, IB_MAD_MKEY_F), ==, 0);
	if (!request && exchange->to.lid == 9 && exchange->to.qp == 77)
		return;
	exchange_set_status(exchange, IB_MAD_STS_REDIRECT);
	mad_set_field(exchange->reply, 0, IB_MAD_ATTRID_F, CLASS_PORT_INFO);
	mad_set_field(exchange_payload(exchange), 0, IB_CPI_REDIRECT_LID_F, request == 2 ? 0 : 9);
	mad_set_field(exchange_payload(exchange), 0, IB_CPI_REDIRECT_QP_F, 77);
}

static void test_redirects_are_bounded(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	run_many(rig, LANE_PMA, 3, 3);
	g_assert_cmpint(rig->probes[0].outcome, ==, OUTCOME_ANSWERED);
	g_assert_cmpint(rig->probes[1].outcome, ==, OUTCOME_REFUSED);
	g_assert_cmpint(rig->probes[2].outcome, ==, OUTCOME_REFUSED);
	g_assert_cmpuint(rig->attempts[1], ==, 4);
}

static void mute_first_50(struct exchange *exchange, unsigned request,
			  G_GNUC_UNUSED unsigned attempt)
{
	exchange->is_dropped = request < 50;
}

static void test_dead_nodes_wait_together(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	run_many(rig, LANE_SMP, 1000, 1000);
	assert_answered(rig, 50);
	for (unsigned i = 0; i < 50; i++)
		g_assert_cmpint(rig->probes[i].outcome, ==, OUTCOME_SILENT);
	g_assert_cmpint(rig->script->now_us, <, 3 * FULL_TIMEOUT_US / 2);
}

static void test_silent_node_is_spared(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	for (unsigned i = 0; i < 50; i++)
		submit(rig, LANE_SMP, 0, IB_ATTR_NODE_DESC + i % 5);
	drain(rig);
	g_assert_cmpint(rig->probes[49].outcome, ==, OUTCOME_SILENT);
	g_assert_cmpuint(rig->script->sent, <=, 15);
}

static void test_one_lost_attribute_spares_the_rest(struct rig *rig,
						    G_GNUC_UNUSED const void *unused)
{
	for (unsigned i = 0; i < 60; i++)
		submit(rig, LANE_SMP, 0, i < 50 ? IB_ATTR_LINEARFORWTBL : IB_ATTR_PORT_INFO);
	drain(rig);
	assert_answered(rig, 50);
	g_assert_cmpint(rig->script->now_us, <, FULL_TIMEOUT_US);
}

static void dawdle(struct exchange *exchange, G_GNUC_UNUSED unsigned request,
		   G_GNUC_UNUSED unsigned attempt)
{
	exchange->delay_us = 900 * INT64_C(1000);
}

static void test_slow_node_gets_the_whole_timeout(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	run_many(rig, LANE_SMP, 20, 1);
	assert_answered(rig, 0);
	/* Only the first two had to find that out. */
	g_assert_cmpuint(rig->script->sent, ==, 20 + 2 * 3);
}

static void lose_the_first(struct exchange *exchange, unsigned request, unsigned attempt)
{
	exchange->is_dropped = !request && !attempt;
}

static void test_window_shrinks_and_recovers(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	run_many(rig, LANE_SMP, 1, 1);
	rig->script->peak_in_flight = 0;
	run_many(rig, LANE_SMP, 6, 6);
	g_assert_cmpuint(rig->script->peak_in_flight, ==, 4);
	run_many(rig, LANE_SMP, 100, 100);
	g_assert_cmpuint(rig->script->peak_in_flight, ==, 8);
}

static void test_unwanted_request_is_not_sent(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	submit(rig, LANE_SMP, 0, IB_ATTR_NODE_INFO);
	rig->probes[0].is_unwanted = true;
	drain(rig);
	g_assert_cmpint(rig->probes[0].outcome, ==, OUTCOME_WITHDRAWN);
	g_assert_cmpuint(rig->script->sent, ==, 0);
}

static void test_lost_device_is_an_error(struct rig *rig, G_GNUC_UNUSED const void *unused)
{
	g_autoptr(GError) error = NULL;

	for (unsigned i = 0; i < 30; i++)
		submit(rig, LANE_SMP, i % 3, IB_ATTR_NODE_INFO);
	rig->script->is_unplugged = true;
	g_assert_false(mad_engine_run(rig->engine, &error));
	g_assert_cmpstr(error->message, ==, "the device is gone");
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*test)(struct rig *, const void *);
		void (*misbehave)(struct exchange *, unsigned, unsigned);
	} tests[] = {
		{"/engine/bad-replies", test_bad_replies_are_retried, spoil_first_attempts},
		{"/engine/repeated-replies", test_repeated_replies_count_once, repeat},
		{"/engine/refusal", test_refusal_is_final, refuse},
		{"/engine/redirects", test_redirects_are_bounded, redirect},
		{"/engine/dead-nodes", test_dead_nodes_wait_together, mute_first_50},
		{"/engine/silent-node", test_silent_node_is_spared, mute_first_50},
		{"/engine/lost-attribute", test_one_lost_attribute_spares_the_rest, mute_first_50},
		{"/engine/slow-node", test_slow_node_gets_the_whole_timeout, dawdle},
		{"/engine/shrinking-window", test_window_shrinks_and_recovers, lose_the_first},
		{"/engine/unwanted", test_unwanted_request_is_not_sent, NULL},
		{"/engine/lost-device", test_lost_device_is_an_error, NULL},
	};

	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/engine/windows", test_windows);
	for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
		g_test_add(tests[i].name, struct rig, tests[i].misbehave, set_up, tests[i].test,
			   tear_down);
	return g_test_run();
}
