#include "mad/umad_transport.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

#include "common/status.h"
#include "mad/packet.h"

enum { PERMISSIVE_LID = 0xffff, SMI = 0, GSI = 1, SIDES = 2, LINGER_MS = 100 };

struct umad_transport {
	struct mad_transport base;
	struct local_endpoints local;
	int descriptors[SIDES]; /* equal, unless the two sides are different devices */
	int agents[LANE_COUNT], lid_routed_smp_agent;
	void *buffer;
	long unanswered;
};

static int descriptor_of(const struct umad_transport *umad, enum mad_lane lane)
{
	return umad->descriptors[lane == LANE_SMP ? SMI : GSI];
}

static bool send_mad(struct mad_transport *transport, enum mad_lane lane,
		     const uint8_t mad[MAD_BYTES], const struct mad_destination *to,
		     unsigned timeout_ms, GError **error)
{
	struct umad_transport *umad = (struct umad_transport *)transport;
	int agent = lane == LANE_SMP && to->lid ? umad->lid_routed_smp_agent : umad->agents[lane];

	memset(umad->buffer, 0, umad_size());
	memcpy(umad_get_mad(umad->buffer), mad, MAD_BYTES);
	if (lane == LANE_SMP) {
		umad_set_addr(umad->buffer, to->lid ? to->lid : PERMISSIVE_LID, 0, 0, 0);
	} else {
		umad_set_addr(umad->buffer, to->lid, (int)to->qp, to->sl, (int)to->qkey);
		umad_set_pkey(umad->buffer, umad->local.gsi.management_pkey_index);
	}
	if (umad_send(descriptor_of(umad, lane), agent, umad->buffer, MAD_BYTES, (int)timeout_ms,
		      0) < 0)
		return fail(error, STATUS_UNCHECKED, "cannot send through %s port %u: %s",
			    umad->local.gsi.device, umad->local.gsi.number, g_strerror(errno));
	umad->unanswered++;
	return true;
}

/* Returns a descriptor that is worth reading, or -1. */
static int await_input(const struct umad_transport *umad, unsigned wait_ms)
{
	const int *descriptors = umad->descriptors;

	if (descriptors[SMI] == descriptors[GSI])
		return umad_poll(descriptors[SMI], (int)wait_ms) ? -1 : descriptors[SMI];

	struct pollfd polled[SIDES] = {{descriptors[SMI], POLLIN, 0},
				       {descriptors[GSI], POLLIN, 0}};

	if (poll(polled, SIDES, (int)wait_ms) <= 0)
		return -1;
	return descriptors[polled[GSI].revents ? GSI : SMI];
}

static enum mad_arrival receive_mad(struct mad_transport *transport, uint8_t mad[MAD_BYTES],
				    size_t *length, unsigned wait_ms, GError **error)
{
	struct umad_transport *umad = (struct umad_transport *)transport;
	int descriptor = await_input(umad, wait_ms);
	int received = MAD_BYTES;
	int result = descriptor < 0 ? -EAGAIN : umad_recv(descriptor, umad->buffer, &received, 0);

	if (result == -EAGAIN || result == -EINTR)
		return ARRIVAL_NONE;
	if (result < 0) {
		fail(error, STATUS_UNCHECKED,
		     "cannot receive from %s port %u: %s; was the adapter reset or removed?",
		     umad->local.gsi.device, umad->local.gsi.number, g_strerror(-result));
		return ARRIVAL_FAILURE;
	}
	umad->unanswered--;
	*length = received;
	memcpy(mad, umad_get_mad(umad->buffer), *length);
	return umad_status(umad->buffer) ? ARRIVAL_TIMEOUT : ARRIVAL_REPLY;
}

static int64_t monotonic_us(G_GNUC_UNUSED struct mad_transport *transport)
{
	return g_get_monotonic_time();
}

/* A reply that arrives while the port closes is harmless to the kernel, but hangs ibsim's library.
 */
static void collect_stragglers(struct umad_transport *umad)
{
	uint8_t mad[MAD_BYTES];
	size_t length;

	while (umad->unanswered > 0) {
		enum mad_arrival arrival = receive_mad(&umad->base, mad, &length, LINGER_MS, NULL);

		if (arrival != ARRIVAL_REPLY && arrival != ARRIVAL_TIMEOUT)
			return;
	}
}

static void close_transport(struct mad_transport *transport)
{
	struct umad_transport *umad = (struct umad_transport *)transport;

	collect_stragglers(umad);
	if (umad->descriptors[GSI] >= 0 && umad->descriptors[GSI] != umad->descriptors[SMI])
		umad_close_port(umad->descriptors[GSI]);
	if (umad->descriptors[SMI] >= 0)
		umad_close_port(umad->descriptors[SMI]);
	g_free(umad->buffer);
	g_free(umad);
}

static bool explain_open_failure(const struct local_port *port, int cause, GError **error)
{
	char issm[PATH_MAX];

	/* libibumad tells only the path of the issm node, which has the same number. */
	if (umad_get_issm_path(port->device, (int)port->number, issm, sizeof(issm)) < 0)
		return fail(error, STATUS_UNCHECKED,
			    "%s port %u is not in /sys/class/infiniband_mad; run: modprobe ib_umad",
			    port->device, port->number);

	g_autoptr(GString) path = g_string_new(issm);
	const char *remedy = "";

	g_string_replace(path, "issm", "umad", 1);
	if (cause == ENOENT)
		remedy = "; in a container, pass the device in; on a host, check udev";
	else if (cause == EACCES || cause == EPERM)
		remedy = "; run as root, or get read and write access to that device";
	return fail(error, STATUS_UNCHECKED, "cannot open %s for %s port %u: %s%s", path->str,
		    port->device, port->number, g_strerror(cause), remedy);
}

static bool open_side(struct umad_transport *umad, int side, GError **error)
{
	const struct local_port *port = side == SMI ? &umad->local.smi : &umad->local.gsi;

	umad->descriptors[side] = umad_open_port(port->device, (int)port->number);
	return umad->descriptors[side] >= 0 || explain_open_failure(port, errno, error);
}

static bool register_agent(const struct umad_transport *umad, enum mad_lane lane, uint8_t class,
			   int *agent, GError **error)
{
	const struct local_port *port = lane == LANE_SMP ? &umad->local.smi : &umad->local.gsi;

	/* No RMPP: every reply is one packet. */
	*agent = umad_register(descriptor_of(umad, lane), class, lane == LANE_SA ? 2 : 1, 0, NULL);
	return *agent >= 0 ||
	       fail(error, STATUS_UNCHECKED, "%s port %u refuses management class 0x%02x: %s%s",
		    port->device, port->number, class, g_strerror(errno),
		    port->has_smi ? "" : "; a virtual function cannot send SMPs, so use the host");
}

static bool connect_lanes(struct umad_transport *umad, unsigned lanes, GError **error)
{
	bool needs_second_device = lanes != 1U << LANE_SMP &&
				   strcmp(umad->local.smi.device, umad->local.gsi.device) != 0;

	if (!open_side(umad, SMI, error))
		return false;
	umad->descriptors[GSI] = umad->descriptors[SMI];
	if (needs_second_device && !open_side(umad, GSI, error))
		return false;
	for (unsigned lane = 0; lane < LANE_COUNT; lane++)
		if (lanes & 1U << lane &&
		    !register_agent(umad, lane, mad_lane_class(lane), &umad->agents[lane], error))
			return false;
	/* SMPs go by LID only to the nodes whose counters are read. */
	return !(lanes & 1U << LANE_PMA) ||
	       register_agent(umad, LANE_SMP, IB_SMI_CLASS, &umad->lid_routed_smp_agent, error);
}

struct mad_transport *umad_transport_open(const struct local_endpoints *local, unsigned lanes,
					  GError **error)
{
	struct umad_transport *umad = g_new(struct umad_transport, 1);

	*umad = (struct umad_transport){
		.base = {send_mad, receive_mad, monotonic_us, close_transport},
		.local = *local,
		.descriptors = {-1, -1},
	};
	if (!connect_lanes(umad, lanes, error)) {
		close_transport(&umad->base);
		return NULL;
	}
	/* The header's size is known only once a port is open. */
	umad->buffer = g_malloc0(umad_size() + MAD_BYTES);
	return &umad->base;
}
