/* What crosses the control connection, including the InfiniBand form that Soft-RoCE never uses. */
#include "probe/diagnosis.h"
#include "probe/gid.h"
#include "probe/messages.h"
#include "probe/samples.h"

static const struct plan sweep = {OPERATION_SEND, SWEEP_FIRST_BYTES, SWEEP_LAST_BYTES, 1000, 0, 7};

static void test_short_address(void)
{
	static const char stock[] = "002a:0010:00015f:7e57be:0000029f:000055f3ed982000:00000000";
	char ours[LONG_ADDRESS_BYTES];
	struct qp_address address;

	g_assert_cmpuint(qp_address_length(stock), ==, sizeof(stock));
	g_assert_true(qp_address_decode(stock, &address, NULL));
	g_assert_cmpuint(address.lid, ==, 42);
	g_assert_cmpuint(address.reads, ==, 16);
	g_assert_cmpuint(address.buffer, ==, 0x55f3ed982000);
	g_assert_true(gid_is_zero(&address.gid));
	g_assert_cmpuint(qp_address_encode(&address, ours), ==, SHORT_ADDRESS_BYTES);
	g_assert_cmpstr(ours, ==, stock);
}

static void test_damaged_address(void)
{
	const struct qp_address sent = {
		1, 16, 2, 3, 4, UINT64_MAX, {.raw = {0xfe, 0x80, [15] = 9}}};
	char bytes[LONG_ADDRESS_BYTES];
	struct qp_address got;

	g_assert_cmpuint(qp_address_encode(&sent, bytes), ==, LONG_ADDRESS_BYTES);
	g_assert_true(qp_address_decode(bytes, &got, NULL));
	g_assert_cmpmem(&got, sizeof(got), &sent, sizeof(sent));
	for (unsigned i = 0; i < sizeof(bytes); i++) {
		qp_address_encode(&sent, bytes);
		bytes[i] = '-';
		g_assert_false(qp_address_decode(bytes, &got, NULL));
	}
}

static void test_link_types_must_agree(void)
{
	const struct qp_address by_lid = {.lid = 1}, last = {.lid = 0xbfff},
				group = {.lid = 0xc000};
	const struct qp_address global = {.lid = 2, .gid.raw = {0xfe, 0x80, [15] = 2}};
	const struct qp_address roce = {.gid.raw = {0xfe, 0x80, [15] = 3}};

	g_assert_true(qp_address_check(&by_lid, &last, false, NULL));
	g_assert_true(qp_address_check(&global, &global, false, NULL));
	g_assert_true(qp_address_check(&roce, &roce, true, NULL));
	g_assert_false(qp_address_check(&by_lid, &group, false, NULL));
	g_assert_false(qp_address_check(&by_lid, &global, false, NULL));
	g_assert_false(qp_address_check(&global, &roce, false, NULL));
	g_assert_false(qp_address_check(&roce, &by_lid, true, NULL));
}

static void test_greetings(void)
{
	bool is_stock;

	g_assert_true(greeting_decode(greeting, &is_stock, NULL));
	g_assert_false(is_stock);
	g_assert_true(greeting_decode((char[GREETING_BYTES]){"6.29"}, &is_stock, NULL));
	g_assert_true(is_stock);
	g_assert_false(greeting_decode((char[GREETING_BYTES]){"5.60"}, &is_stock, NULL));
	g_assert_false(greeting_decode("6666666666666666", &is_stock, NULL));
}

static void test_damaged_offer_stays_within_limits(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(5);
	struct qp_address address = {.rkey = 0x80000001, .buffer = 0x8877665544332211};
	struct qp_address got = {0};
	unsigned accepted = 0;
	char bytes[OFFER_BYTES];
	struct plan plan;

	offer_encode(&sweep, &address, bytes);
	g_assert_false(offer_decode(bytes, sizeof(bytes) - 1, &plan, &got, NULL));
	g_assert_true(offer_decode(bytes, sizeof(bytes), &plan, &got, NULL));
	g_assert_cmpmem(&plan, sizeof(plan), &sweep, sizeof(sweep));
	g_assert_cmpmem(&got, sizeof(got), &address, sizeof(address));
	for (int round = 0; round < 20000; round++) {
		offer_encode(&sweep, &address, bytes);
		for (int i = 0; i < 2; i++)
			bytes[g_rand_int_range(random, 0, OFFER_BYTES)] = g_rand_int(random);
		if (!offer_decode(bytes, sizeof(bytes), &plan, &got, NULL))
			continue;
		accepted++;
		g_assert_cmpuint(plan.operation, <, OPERATIONS);
		g_assert_true(plan.first_size && plan.first_size <= plan.last_size);
		g_assert_cmpuint(plan.last_size, <=, MAX_MESSAGE_BYTES);
		g_assert_cmpuint(MAX(plan.iterations, plan.warmup), <=, MAX_SAMPLES);
		g_assert_cmpuint(plan.seconds, <=, MAX_SECONDS);
	}
	g_assert_cmpuint(accepted, >, 1000);
}

static void test_verdict_need_not_end(void)
{
	g_autoptr(GError) error = NULL;

	g_assert_false(verdict_decode((char[]){'n', 'o'}, 2, &error));
	g_assert_true(g_str_has_suffix(error->message, ": no"));
}

/* Soft-RoCE never gives up retrying, so the guest cannot show the commonest status. */
static void test_status_12_says_what_to_check(void)
{
	const char *meaning = completion_meaning(12);

	g_assert_nonnull(strstr(meaning, "does not answer"));
	g_assert_nonnull(strstr(meaning, "MTU"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/messages/short-address", test_short_address);
	g_test_add_func("/messages/damaged-address", test_damaged_address);
	g_test_add_func("/messages/link-types", test_link_types_must_agree);
	g_test_add_func("/messages/greetings", test_greetings);
	g_test_add_func("/messages/damaged-offer", test_damaged_offer_stays_within_limits);
	g_test_add_func("/messages/verdict", test_verdict_need_not_end);
	g_test_add_func("/messages/status-12", test_status_12_says_what_to_check);
	return g_test_run();
}
