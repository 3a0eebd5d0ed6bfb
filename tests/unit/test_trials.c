/* Whole examinations over a transport that misbehaves: right, or marked incomplete. */
#include <string.h>

#include "toy_exam.h"
#include "toy_fabric.h"

enum { SEEDS = 40 };

enum mischief {
	LATE,
	REPEATED,
	SHORT,
	WRONG_ATTRIBUTE,
	NONSENSE,
	BUSY,
	REDIRECTED,
	LOST,
	VANISHING,
	MISCHIEFS
};

struct trial {
	struct toy_fabric *toy;
	struct scripted_transport *script;
	enum mischief mischief;
	double share;	      /* of the replies */
	size_t turning_point; /* the number of the request at which something happens */
};

static void make_mischief(struct exchange *exchange, enum mischief mischief)
{
	unsigned attribute = field32(exchange->reply, IB_MAD_ATTRID_F);

	exchange->is_repeated = mischief == REPEATED;
	exchange->is_dropped |= mischief == LOST;
	exchange->vanishes = mischief == VANISHING;
	if (mischief == LATE)
		exchange->delay_us = exchange->timeout_ms * INT64_C(1000) + 1;
	else if (mischief == SHORT)
		exchange->length = 100;
	else if (mischief == WRONG_ATTRIBUTE)
		mad_set_field(exchange->reply, 0, IB_MAD_ATTRID_F, attribute + 1);
	else if (mischief == BUSY)
		exchange_set_status(exchange, IB_MAD_STS_BUSY);
	/* Of these two it can be told; nonsense in a table is a wrong table. */
	else if (mischief == NONSENSE && exchange->lane == LANE_SMP &&
		 (attribute == IB_ATTR_NODE_INFO ||
		  (attribute == IB_ATTR_PORT_INFO && field32(exchange->reply, IB_MAD_ATTRMOD_F))))
		memset(exchange_payload(exchange), 0xff, MAD_PAYLOAD_BYTES);
	if (mischief == REDIRECTED) {
		exchange_set_status(exchange, IB_MAD_STS_REDIRECT);
		mad_set_field(exchange_payload(exchange), 0, IB_CPI_REDIRECT_LID_F,
			      exchange->to.lid);
	}
}

static void misbehave(void *context, struct exchange *exchange)
{
	struct trial *trial = context;

	toy_respond(trial->toy, exchange);
	if (trial->script->sent > 1 && g_rand_double(trial->toy->random) < trial->share)
		make_mischief(exchange, trial->mischief);
}

static bool run_trial(struct trial *trial, void (*respond)(void *, struct exchange *),
		      struct exam *exam, GError **error)
{
	*exam = exam_of_new_fabric();
	trial->script = scripted_transport_new(respond, trial);
	return examine_script(exam, trial->script, NULL, error);
}

static struct toy_fabric *healthy_toy(uint32_t seed)
{
	struct toy_fabric *toy = toy_new(seed);

	/* Three switches cannot form a credit loop on shortest paths. */
	toy_generate(toy, 3, 20);
	toy->nodes[0].sm_state = SM_MASTER;
	return toy;
}

/* Returns whether it is whole. Nothing but a lack of answers may be blamed on a healthy fabric. */
static bool assert_right_or_incomplete(const struct exam *exam, const struct toy_fabric *toy)
{
	for (unsigned i = 0; i < exam->diagnoses.all->len; i++) {
		const struct diagnosis *diagnosis = exam->diagnoses.all->pdata[i];

		if (diagnosis->severity != SEVERITY_UNCHECKED)
			g_assert_cmpstr(diagnosis_kind(diagnosis), ==, "no-response");
	}
	if (exam_status(exam) != STATUS_OK) {
		g_assert_false(exam_is_complete(exam));
		return false;
	}
	g_assert_cmpuint(exam->fabric->nodes->len, ==, toy->count);
	g_assert_cmpuint(exam->routes.pairs, ==, 380);
	g_assert_cmpuint(exam->routes.failed + exam->routes.unchecked, ==, 0);
	return true;
}

static void test_bad_replies(void)
{
	static const double shares[] = {0.01, 0.05, 0.2, 0.6};

	for (enum mischief mischief = 0; mischief < MISCHIEFS; mischief++) {
		for (uint32_t seed = 0; seed < SEEDS; seed++) {
			struct trial trial = {healthy_toy(seed), NULL, mischief,
					      .share = shares[seed % 4]};
			struct exam exam;

			g_assert_true(run_trial(&trial, misbehave, &exam, NULL));

			bool is_whole = assert_right_or_incomplete(&exam, trial.toy);

			/* A refusal or a senseless answer is final; the rest is asked again. */
			if (trial.share <= 0.05 && mischief != NONSENSE && mischief != REDIRECTED)
				g_assert_true(is_whole);
			exam_discard(&exam);
			toy_free(trial.toy);
		}
	}
}

static void lose_device(void *context, struct exchange *exchange)
{
	struct trial *trial = context;

	toy_respond(trial->toy, exchange);
	trial->script->is_unplugged = trial->script->sent >= trial->turning_point;
}

static void test_device_disappears(void)
{
	for (uint32_t seed = 0; seed < SEEDS; seed++) {
		struct trial trial = {healthy_toy(seed), .turning_point = 1 + 5 * seed};
		g_autoptr(GError) error = NULL;
		struct exam exam;

		g_assert_false(run_trial(&trial, lose_device, &exam, &error));
		g_assert_cmpint(error->code, ==, STATUS_UNCHECKED);
		exam_discard(&exam);
		toy_free(trial.toy);
	}
}

/* The last host's cable is pulled, and for odd turning points put into another switch. */
static void recable(void *context, struct exchange *exchange)
{
	struct trial *trial = context;
	struct toy_node *host = &trial->toy->nodes[trial->toy->count - 1];
	struct toy_port *port = &host->ports[1];

	if (trial->script->sent == trial->turning_point) {
		struct toy_node *other =
			&trial->toy->nodes[1 + (port->peer == trial->toy->nodes + 1)];

		toy_set_link_state(host, 1, PORT_DOWN);
		port->peer = NULL;
		if (trial->turning_point % 2)
			toy_link(host, other);
	}
	toy_respond(trial->toy, exchange);
}

/* A healthy verdict must describe the fabric as it was before the change. */
static void test_fabric_changes_in_mid_sweep(void)
{
	unsigned noticed = 0;

	for (size_t moment = 1; moment <= 300; moment++) {
		struct trial trial = {healthy_toy(moment), .turning_point = moment};
		struct exam exam;

		g_assert_true(run_trial(&trial, recable, &exam, NULL));
		if (exam_status(&exam) == STATUS_OK)
			g_assert_true(assert_right_or_incomplete(&exam, trial.toy));
		noticed += exam_status(&exam) != STATUS_OK;
		exam_discard(&exam);
		toy_free(trial.toy);
	}
	g_assert_cmpuint(noticed, >, 50);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/trials/bad-replies", test_bad_replies);
	g_test_add_func("/trials/device-disappears", test_device_disappears);
	g_test_add_func("/trials/mid-sweep-change", test_fabric_changes_in_mid_sweep);
	return g_test_run();
}
