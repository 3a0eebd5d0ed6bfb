#include "mad/local_port.h"

#include <arpa/inet.h>
#include <string.h>

#include "common/address.h"
#include "common/status.h"
#include "common/sysfs.h"
#include "mad/attributes.h"

enum { CAPABILITY_NO_SMI = 0x400 };

/* Asks libibumad for nothing, as it would read each of a port's 128 P_Keys from the firmware. */
static bool read_port(const char *device, unsigned number, struct local_port *port)
{
	char layer[SYSFS_VALUE_BYTES];
	char gid[SYSFS_VALUE_BYTES];
	uint64_t halves[2];

	if (!sysfs_port_text(device, number, "gids/0", gid) ||
	    inet_pton(AF_INET6, gid, halves) != 1)
		return false;
	*port = (struct local_port){
		.number = number,
		/* Kernels before RoCE have no link layer. */
		.is_infiniband = !sysfs_port_text(device, number, "link_layer", layer) ||
				 !strcmp(layer, "InfiniBand"),
		.has_smi = !(sysfs_port_number(device, number, "cap_mask") & CAPABILITY_NO_SMI),
		.state = sysfs_port_number(device, number, "state"),
		.physical_state = sysfs_port_number(device, number, "phys_state"),
		.gid_prefix = GUINT64_FROM_BE(halves[0]),
		.guid = GUINT64_FROM_BE(halves[1]),
	};
	g_strlcpy(port->device, device, sizeof(port->device));
	return true;
}

static void add_ports_of(const char *device, GArray *ports)
{
	bool exists[MAX_PORTS + 1] = {false};
	struct local_port port;

	sysfs_list_ports(device, exists);
	for (unsigned number = 0; number <= MAX_PORTS; number++)
		if (exists[number] && read_port(device, number, &port))
			g_array_append_val(ports, port);
}

/* A full member's index, or else a limited member's, or else 0. */
static uint16_t find_management_pkey(const struct local_port *port)
{
	char name[sizeof("pkeys/65535")];
	char pkey[SYSFS_VALUE_BYTES];
	uint16_t limited = 0;

	for (uint16_t index = 0; index < UINT16_MAX; index++) {
		g_snprintf(name, sizeof(name), "pkeys/%u", index);
		if (!sysfs_port_text(port->device, port->number, name, pkey))
			break;
		if (!strcmp(pkey, "0xffff"))
			return index;
		if (!strcmp(pkey, "0x7fff"))
			limited = index;
	}
	return limited;
}

static void read_addressing(struct local_port *port, bool needs_pkey)
{
	port->lid = sysfs_port_number(port->device, port->number, "lid");
	port->sm_lid = sysfs_port_number(port->device, port->number, "sm_lid");
	port->sm_sl = sysfs_port_number(port->device, port->number, "sm_sl");
	port->management_pkey_index = needs_pkey ? find_management_pkey(port) : 0;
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
		/* Each file may take a call to the firmware, so stop once no port can be better. */
		if (best && best->state == PORT_ACTIVE && best->has_smi && !may_lack_gsi)
			break;
	}
	if (!best)
		return explain_absence(ports, wish, error);
	chosen->smi = *find_side(ports, best, true);
	chosen->gsi = *find_side(ports, best, false);
	read_addressing(&chosen->gsi, wish->needs_gsi);
	return true;
}
