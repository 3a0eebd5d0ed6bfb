/* Everything that a peer of rdma_lat sends. What a parser accepts must be within the limits. */
#include "common/text.h"
#include "probe/messages.h"
#include "probe/samples.h"

/* A block of just that length, so that the sanitizer sees a read past the message. */
static char *message(const uint8_t *data, size_t size, size_t length)
{
	return size >= length ? g_memdup2(data, length) : NULL;
}

static void try_greeting(const uint8_t *data, size_t size)
{
	g_autofree char *bytes = message(data, size, GREETING_BYTES);
	bool is_stock;

	if (bytes && greeting_decode(bytes, &is_stock, NULL) && !is_stock)
		g_assert_cmpmem(bytes, GREETING_BYTES, greeting, GREETING_BYTES);
}

static void try_mtu(const uint8_t *data, size_t size)
{
	g_autofree char *bytes = message(data, size, MTU_BYTES);
	enum ibv_mtu mtu;

	if (bytes && mtu_decode(bytes, &mtu, NULL))
		g_assert_true(mtu >= IBV_MTU_256 && mtu <= IBV_MTU_4096);
}

static void try_address(const uint8_t *data, size_t size)
{
	g_autofree char *start = message(data, size, SHORT_ADDRESS_BYTES);
	g_autofree char *bytes = start ? message(data, size, qp_address_length(start)) : NULL;
	const struct qp_address local = {.lid = 1, .gid.raw = {0xfe, 0x80}};
	struct qp_address address, again;
	char encoded[LONG_ADDRESS_BYTES];

	if (!bytes || !qp_address_decode(bytes, &address, NULL))
		return;
	g_assert_cmpuint(MAX(address.qpn, address.psn), <, 1 << 24);
	qp_address_encode(&address, encoded);
	g_assert_true(qp_address_decode(encoded, &again, NULL));
	g_assert_cmpmem(&again, sizeof(again), &address, sizeof(address));
	if (qp_address_check(&local, &address, false, NULL))
		g_assert_true(address.lid && address.lid < 0xc000);
}

/* With -R an offer has whatever length the peer chose. */
static void try_offer(const uint8_t *data, size_t size)
{
	struct qp_address address = {0};
	char encoded[OFFER_BYTES];
	struct plan plan;

	if (!offer_decode(data, size, &plan, &address, NULL))
		return;
	g_assert_cmpuint(plan.operation, <, OPERATIONS);
	g_assert_true(plan.first_size && plan.first_size <= plan.last_size);
	g_assert_cmpuint(plan.last_size, <=, MAX_MESSAGE_BYTES);
	g_assert_true(plan.warmup && !plan.iterations != !plan.seconds);
	g_assert_cmpuint(MAX(plan.iterations, plan.warmup), <=, MAX_SAMPLES);
	g_assert_cmpuint(plan.seconds, <=, MAX_SECONDS);
	offer_encode(&plan, &address, encoded);
	g_assert_cmpmem(encoded, OFFER_BYTES, data, OFFER_BYTES);
}

/* A refusal is shown to the user. */
static void try_verdict(const uint8_t *data, size_t size)
{
	g_autoptr(GError) error = NULL;

	if (verdict_decode((const char *)data, size, &error))
		return;

	g_autofree char *shown = text_printable(error->message);

	for (const char *at = shown; *at; at++)
		g_assert_false(g_ascii_iscntrl(*at));
}

/* Digits at chosen places are hard to come by, so the input also serves to damage a good one. */
static void try_damaged_address(const uint8_t *data, size_t size)
{
	const struct qp_address good = {.lid = 1, .gid.raw = {size % 2}};
	char bytes[LONG_ADDRESS_BYTES] = {0};

	qp_address_encode(&good, bytes);
	for (size_t i = 0; i + 1 < size; i += 2)
		bytes[data[i] % sizeof(bytes)] = (char)data[i + 1];
	try_address((const uint8_t *)bytes, sizeof(bytes));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	try_greeting(data, size);
	try_mtu(data, size);
	try_address(data, size);
	try_damaged_address(data, size);
	try_offer(data, size);
	try_verdict(data, size);
	return 0;
}
