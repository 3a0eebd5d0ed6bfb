/* What the two ends tell each other, as bytes. Nothing from a peer is trusted. */
#pragma once

#include <infiniband/verbs.h>

#include "probe/plan.h"

enum {
	GREETING_BYTES = 16,
	MTU_BYTES = 2,
	SHORT_ADDRESS_BYTES = 59,
	LONG_ADDRESS_BYTES = 108,
	OFFER_BYTES = 44,
	VERDICT_BYTES = 148, /* what a rejection by the connection manager can carry */
};

struct qp_address {
	uint16_t lid;
	uint16_t reads; /* how many it accepts at once */
	uint32_t qpn, psn, rkey;
	uint64_t buffer;
	union ibv_gid gid; /* zero if the ports are addressed by LID alone */
};

/* A version of perftest, and after its NUL a mark that only ibscope looks for. */
extern const char greeting[GREETING_BYTES];

bool greeting_decode(const char bytes[GREETING_BYTES], bool *is_stock, GError **error);

bool mtu_decode(const char bytes[MTU_BYTES], enum ibv_mtu *mtu, GError **error);

/* perftest's address message: the long form if there is a GID. Returns the length. */
size_t qp_address_encode(const struct qp_address *address, char bytes[LONG_ADDRESS_BYTES]);

/* The whole length of a message that starts so. */
size_t qp_address_length(const char bytes[SHORT_ADDRESS_BYTES]);
bool qp_address_decode(const char *bytes, struct qp_address *address, GError **error);

/* Whether a port with the one address can reach the other. */
bool qp_address_check(const struct qp_address *local, const struct qp_address *remote,
		      bool is_ethernet, GError **error);

/* Between two ends of ours: the plan, and the sender's buffer and key. */
void offer_encode(const struct plan *plan, const struct qp_address *address,
		  char bytes[OFFER_BYTES]);
bool offer_decode(const void *bytes, size_t length, struct plan *plan, struct qp_address *address,
		  GError **error);

/* The server's answer to an offer: why it refuses, or empty. */
void verdict_encode(const GError *refusal, char bytes[VERDICT_BYTES]);
bool verdict_decode(const char *bytes, size_t length, GError **error);
