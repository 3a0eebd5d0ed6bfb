#include "probe/gid.h"

#include <arpa/inet.h>

#include "common/status.h"
#include "probe/locality.h"

enum { IPV4_OFFSET = 12 };

static struct in6_addr as_address(const union ibv_gid *gid)
{
	struct in6_addr address;

	memcpy(&address, gid->raw, sizeof(address));
	return address;
}

bool gid_is_zero(const union ibv_gid *gid)
{
	return !gid->global.subnet_prefix && !gid->global.interface_id;
}

bool gid_is_ipv4(const union ibv_gid *gid)
{
	struct in6_addr address = as_address(gid);

	return IN6_IS_ADDR_V4MAPPED(&address);
}

struct gid_text gid_to_text(const union ibv_gid *gid)
{
	struct gid_text text;

	if (gid_is_ipv4(gid))
		inet_ntop(AF_INET, gid->raw + IPV4_OFFSET, text.text, sizeof(text.text));
	else
		inet_ntop(AF_INET6, gid->raw, text.text, sizeof(text.text));
	return text;
}

unsigned gid_merit(const struct ibv_gid_entry *entry, const struct in6_addr *reaching)
{
	struct in6_addr address = as_address(&entry->gid);

	return (entry->gid_type == IBV_GID_TYPE_ROCE_V2) << 3 | gid_is_ipv4(&entry->gid) << 2 |
	       (reaching && IN6_ARE_ADDR_EQUAL(&address, reaching)) << 1 |
	       !IN6_IS_ADDR_LINKLOCAL(&address);
}

bool gid_choose(const struct device *device, unsigned index, const struct in6_addr *reaching,
		struct ibv_gid_entry *chosen, GError **error)
{
	g_autoptr(GString) present = g_string_new(NULL);
	bool found = false;

	for (unsigned i = 0; i < (unsigned)device->port_attributes.gid_tbl_len; i++) {
		struct ibv_gid_entry entry;

		if (ibv_query_gid_ex(device->context, device->port, i, &entry, 0) ||
		    gid_is_zero(&entry.gid))
			continue;
		g_string_append_printf(present, "%s%u (%s)", present->len ? ", " : "", i,
				       gid_to_text(&entry.gid).text);
		if (index != UNSET && index != i)
			continue;
		if (!found || gid_merit(&entry, reaching) > gid_merit(chosen, reaching))
			*chosen = entry;
		found = true;
	}
	if (!present->len)
		return fail(error, STATUS_UNCHECKED,
			    "%s port %u has no GID; give its network interface an address",
			    device->name, device->port);
	return found ||
	       fail(error, STATUS_BAD_INPUT, "%s port %u has no GID at index %u; -x can be %s",
		    device->name, device->port, index, present->str);
}
