#include "mad/local_port.h"

#include <string.h>

#include "common/status.h"
#include "mad/attributes.h"

enum { CAPABILITY_NO_SMI = 0x400, FULL_MANAGEMENT_PKEY = 0xffff, LIMITED_MANAGEMENT_PKEY = 0x7fff };

static uint16_t find_management_pkey(const umad_port_t *port)
{
	uint16_t limited = 0;

	for (unsigned i = port->pkeys_size; i-- > 0;) {
		if (port->pkeys[i] == FULL_MANAGEMENT_PKEY)
			return i;
		if (port->pkeys[i] == LIMITED_MANAGEMENT_PKEY)
			limited = i;
	}
	return limited;
}

static void add_ports_of(const char *device, GArray *ports)
{
	umad_ca_t ca = {0};

	if (umad_get_ca(device, &ca) < 0)
		return;
	for (int number = 0; number <= ca.numports; number++) {
		const umad_port_t *found = ca.ports[number];

		if (!found)
			continue;

		struct local_port port = {
			.number = number,
			/* libibumad says "IB" where sysfs has no link layer. */
			.is_infiniband = !strcmp(found->link_layer, "InfiniBand") ||
					 !strcmp(found->link_layer, "IB"),
			.has_smi = !(GUINT32_FROM_BE(found->capmask) & CAPABILITY_NO_SMI),
			.state = found->state,
			.physical_state = found->phys_state,
			.guid = GUINT64_FROM_BE(found->port_guid),
			.gid_prefix = GUINT64_FROM_BE(found->gid_prefix),
			.lid = found->base_lid,
			.sm_lid = found->sm_lid,
			.sm_sl = found->sm_sl,
			.management_pkey_index = find_management_pkey(found),
		};

		g_strlcpy(port.device, device, sizeof(port.device));
		g_array_append_val(ports, port);
	}
	umad_release_ca(&ca);
}

/* The wished-for device first, then mlx5_2 before mlx5_10. */
static int compare_devices(const void *a, const void *b, void *wished)
{
	const char *first = *(const char *const *)a;
	const char *second = *(const char *const *)b;
	int preference = !g_strcmp0(second, wished) - !g_strcmp0(first, wished);

	return preference ? preference : strverscmp(first, second);
}

static GPtrArray *list_devices(const char *wished)
{
	GPtrArray *devices = g_ptr_array_new_with_free_func(g_free);
	struct umad_device_node *list = umad_get_ca_device_list();

	for (const struct umad_device_node *node = list; node; node = node->next)
		g_ptr_array_add(devices, g_strdup(node->ca_name));
	umad_free_ca_device_list(list);
	g_ptr_array_sort_with_data(devices, compare_devices, (void *)wished);
	return devices;
}

static bool meets(const struct local_port *port, const struct port_wish *wish)
{
	return (!wish->device || !strcmp(port->device, wish->device)) &&
	       (!wish->number || port->number == wish->number);
}

/* The two devices of a multi-plane port share its GUID, and only one has an SMI. */
static const struct local_port *find_side(const GArray *ports, const struct local_port *port,
					  bool smi)
{
	for (unsigned i = 0; port->has_smi != smi && i < ports->len; i++) {
		const struct local_port *other = &g_array_index(ports, struct local_port, i);

		if (other->is_infiniband && other->guid == port->guid && other->has_smi == smi &&
		    other->physical_state == PHYSICAL_LINK_UP)
			return other;
	}
	return port;
}

/* 0 for a port that cannot be used. A virtual function, which has no SMI, is the last resort. */
static int merit(const GArray *ports, const struct local_port *port)
{
	if (!port->is_infiniband ||
	    (port->state != PORT_ACTIVE && port->physical_state != PHYSICAL_LINK_UP))
		return 0;
	return 1 + (port->state == PORT_ACTIVE) + 2 * find_side(ports, port, true)->has_smi;
}

static const struct local_port *find_best(const GArray *ports, const struct port_wish *wish)
{
	const struct local_port *best = NULL;

	for (unsigned i = 0; i < ports->len; i++) {
		const struct local_port *port = &g_array_index(ports, struct local_port, i);

		if (meets(port, wish) && merit(ports, port) > (best ? merit(ports, best) : 0))
			best = port;
	}
	return best;
}

static bool explain_absence(const GArray *ports, const struct port_wish *wish, GError **error)
{
	g_autoptr(GString) wanted = g_string_new(NULL);
	g_autoptr(GString) present = g_string_new(NULL);
	bool exists = false;
	bool is_infiniband = false;

	if (!ports->len)
		return fail(error, STATUS_UNCHECKED,
			    "this host has no InfiniBand device in /sys/class/infiniband; "
			    "load the adapter's driver, or run on a host of the fabric");
	for (unsigned i = 0; i < ports->len; i++) {
		const struct local_port *port = &g_array_index(ports, struct local_port, i);

		exists |= meets(port, wish);
		is_infiniband |= meets(port, wish) && port->is_infiniband;
		g_string_append_printf(
			present, "%s%s port %u (%s)", i ? ", " : "", port->device, port->number,
			port->is_infiniband ? port_state_name(port->state) : "Ethernet");
	}
	if (wish->device)
		g_string_append_printf(wanted, " CA \"%s\"", wish->device);
	if (wish->number)
		g_string_append_printf(wanted, " port %u", wish->number);
	if (!exists)
		return fail(error, STATUS_BAD_INPUT,
			    "there is no%s; correct -C and -P, or ibdiag.conf. This host has %s",
			    wanted->str, present->str);
	return fail(error, STATUS_UNCHECKED, "no usable port%s%s: %s. This host has %s",
		    wanted->len ? " matches" : "", wanted->str,
		    is_infiniband
			    ? "the InfiniBand link is down; check the cable"
			    : "Ethernet (RoCE) has no subnet to manage, so InfiniBand is needed",
		    present->str);
}

bool local_port_choose(const struct port_wish *wish, struct local_endpoints *chosen, GError **error)
{
	g_autoptr(GPtrArray) devices = list_devices(wish->device);
	g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(struct local_port));
	const struct local_port *best = NULL;
	/* Nothing marks an SMI-only device. Unless it is named, its parent comes first. */
	bool may_lack_gsi = wish->needs_gsi && wish->device;

	for (unsigned i = 0; i < devices->len; i++) {
		add_ports_of(devices->pdata[i], ports);
		best = find_best(ports, wish);
		/* Reading a device takes a file for each P_Key, so stop once none can be better. */
		if (best && best->state == PORT_ACTIVE && best->has_smi && !may_lack_gsi)
			break;
	}
	if (!best)
		return explain_absence(ports, wish, error);
	chosen->smi = *find_side(ports, best, true);
	chosen->gsi = *find_side(ports, best, false);
	return true;
}
