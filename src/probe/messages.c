#include "probe/messages.h"

#include <inttypes.h>

#include "common/address.h"
#include "common/status.h"
#include "probe/gid.h"

/* Two ends from 6.28 on would swap a raw C structure, whose layout depends on their build. */
const char greeting[GREETING_BYTES] = "6.06\0ibscope";

#define OLDEST_PERFTEST 5.70
#define OFFER_MARK "ibscope1"

/* An x stands for a hexadecimal digit. */
#define COMMON_FORM "xxxx:xxxx:xxxxxx:xxxxxx:xxxxxxxx:xxxxxxxxxxxxxxxx:"
#define SHORT_FORM COMMON_FORM "xxxxxxxx"
#define LONG_FORM COMMON_FORM "xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xxxxxxxx:"

G_STATIC_ASSERT(sizeof(SHORT_FORM) == SHORT_ADDRESS_BYTES);
G_STATIC_ASSERT(sizeof(LONG_FORM) == LONG_ADDRESS_BYTES);

/* All numbers are big-endian. */
struct offer {
	char mark[8];
	uint32_t operation, first_size, last_size, iterations, seconds, warmup;
	uint32_t rkey, buffer_high, buffer_low;
};

G_STATIC_ASSERT(sizeof(struct offer) == OFFER_BYTES);

bool greeting_decode(const char bytes[GREETING_BYTES], bool *is_stock, GError **error)
{
	if (!g_ascii_isdigit(bytes[0]) || !memchr(bytes, '\0', GREETING_BYTES))
		return fail(error, STATUS_UNCHECKED,
			    "the peer is neither rdma_lat nor perftest; check the host and -p");
	if (g_ascii_strtod(bytes, NULL) < OLDEST_PERFTEST)
		return fail(error, STATUS_UNCHECKED,
			    "the peer is perftest %s, and %.2f or later is needed", bytes,
			    OLDEST_PERFTEST);
	*is_stock = memcmp(bytes, greeting, GREETING_BYTES) != 0;
	return true;
}

bool mtu_decode(const char bytes[MTU_BYTES], enum ibv_mtu *mtu, GError **error)
{
	*mtu = bytes[0] - '0';
	return (*mtu >= IBV_MTU_256 && *mtu <= IBV_MTU_4096) ||
	       fail(error, STATUS_UNCHECKED, "the peer sent an MTU that does not exist");
}

size_t qp_address_encode(const struct qp_address *address, char bytes[LONG_ADDRESS_BYTES])
{
	g_autoptr(GString) text = g_string_new(NULL);
	bool is_long = !gid_is_zero(&address->gid);

	g_string_printf(text, "%04x:%04x:%06x:%06x:%08x:%016" PRIx64 ":", address->lid,
			address->reads, address->qpn, address->psn, address->rkey, address->buffer);
	for (unsigned i = 0; is_long && i < sizeof(address->gid.raw); i++)
		g_string_append_printf(text, "%02x:", address->gid.raw[i]);
	/* The number of a shared receive queue, which RC does not use. */
	g_string_append(text, is_long ? "00000000:" : "00000000");
	return g_strlcpy(bytes, text->str, LONG_ADDRESS_BYTES) + 1;
}

size_t qp_address_length(const char bytes[SHORT_ADDRESS_BYTES])
{
	return bytes[SHORT_ADDRESS_BYTES - 1] ? LONG_ADDRESS_BYTES : SHORT_ADDRESS_BYTES;
}

static bool has_form(const char *bytes, const char *form)
{
	for (; *form; form++, bytes++)
		if (*form == 'x' ? !g_ascii_isxdigit(*bytes) : *bytes != *form)
			return false;
	return !*bytes;
}

static uint64_t take_field(const char **cursor)
{
	char *colon;
	uint64_t value = g_ascii_strtoull(*cursor, &colon, 16);

	*cursor = colon + 1;
	return value;
}

bool qp_address_decode(const char *bytes, struct qp_address *address, GError **error)
{
	bool is_long = qp_address_length(bytes) == LONG_ADDRESS_BYTES;

	if (!has_form(bytes, is_long ? LONG_FORM : SHORT_FORM))
		return fail(error, STATUS_UNCHECKED,
			    "the peer sent a malformed address; a perftest peer must run a latency "
			    "test over RC, with no option that changes what the ends exchange");
	*address = (struct qp_address){.lid = take_field(&bytes)};
	address->reads = take_field(&bytes);
	address->qpn = take_field(&bytes);
	address->psn = take_field(&bytes);
	address->rkey = take_field(&bytes);
	address->buffer = take_field(&bytes);
	for (unsigned i = 0; is_long && i < sizeof(address->gid.raw); i++)
		address->gid.raw[i] = take_field(&bytes);
	return true;
}

bool qp_address_check(const struct qp_address *local, const struct qp_address *remote,
		      bool is_ethernet, GError **error)
{
	const union ibv_gid *ours = &local->gid, *theirs = &remote->gid;

	if (gid_is_zero(ours) != gid_is_zero(theirs))
		return fail(error, STATUS_UNCHECKED,
			    "only %s has a GID; use the same link type at both ends (-d), and on "
			    "InfiniBand give -x to both or neither",
			    gid_is_zero(ours) ? "the peer" : "this end");
	if (!is_ethernet && (!remote->lid || remote->lid > MAX_UNICAST_LID))
		return fail(error, STATUS_UNCHECKED,
			    "this port is InfiniBand, but the peer's has no valid LID (%u); use "
			    "the same link type at both ends (-d)",
			    remote->lid);
	if (gid_is_ipv4(ours) != gid_is_ipv4(theirs))
		return fail(
			error, STATUS_UNCHECKED,
			"the GIDs %s (here) and %s are of different IP versions; choose with -x",
			gid_to_text(ours).text, gid_to_text(theirs).text);
	return true;
}

void offer_encode(const struct plan *plan, const struct qp_address *address,
		  char bytes[OFFER_BYTES])
{
	struct offer offer = {
		.operation = htonl(plan->operation),
		.first_size = htonl(plan->first_size),
		.last_size = htonl(plan->last_size),
		.iterations = htonl(plan->iterations),
		.seconds = htonl(plan->seconds),
		.warmup = htonl(plan->warmup),
		.rkey = htonl(address->rkey),
		.buffer_high = htonl(address->buffer >> 32),
		.buffer_low = htonl(address->buffer),
	};

	memcpy(offer.mark, OFFER_MARK, sizeof(offer.mark));
	memcpy(bytes, &offer, sizeof(offer));
}

bool offer_decode(const void *bytes, size_t length, struct plan *plan, struct qp_address *address,
		  GError **error)
{
	struct offer offer;

	if (length < sizeof(offer) || memcmp(bytes, OFFER_MARK, sizeof(offer.mark)) != 0)
		return fail(
			error, STATUS_UNCHECKED,
			"the peer is not this version of rdma_lat; to pair with perftest, leave "
			"out -R at both ends");
	memcpy(&offer, bytes, sizeof(offer));
	*plan = (struct plan){
		.operation = ntohl(offer.operation),
		.first_size = ntohl(offer.first_size),
		.last_size = ntohl(offer.last_size),
		.iterations = ntohl(offer.iterations),
		.seconds = ntohl(offer.seconds),
		.warmup = ntohl(offer.warmup),
	};
	address->rkey = ntohl(offer.rkey);
	address->buffer = (uint64_t)ntohl(offer.buffer_high) << 32 | ntohl(offer.buffer_low);
	return plan_check(plan, error);
}

void verdict_encode(const GError *refusal, char bytes[VERDICT_BYTES])
{
	memset(bytes, 0, VERDICT_BYTES);
	if (refusal)
		g_strlcpy(bytes, refusal->message, VERDICT_BYTES);
}

bool verdict_decode(const char *bytes, size_t length, GError **error)
{
	return !length || !*bytes ||
	       fail(error, STATUS_UNCHECKED, "the server refused the test: %.*s", (int)length,
		    bytes);
}
