/* Choosing the GID that a port sends from. */
#pragma once

#include <netinet/in.h>

#include "probe/device.h"

/*
 * Higher is better: RoCE v2, which can be routed; IPv4, as perftest prefers and both ends must
 * agree on; the address that already reaches the peer, if known; and any but a link-local one.
 */
unsigned gid_merit(const struct ibv_gid_entry *entry, const struct in6_addr *reaching);

/* The entry at that index, or the best if it is UNSET. */
bool gid_choose(const struct device *device, unsigned index, const struct in6_addr *reaching,
		struct ibv_gid_entry *chosen, GError **error);

bool gid_is_zero(const union ibv_gid *gid);
bool gid_is_ipv4(const union ibv_gid *gid);

struct gid_text {
	char text[INET6_ADDRSTRLEN];
};

/* As an IPv4 address if it is one, and otherwise as IPv6. */
struct gid_text gid_to_text(const union ibv_gid *gid);
