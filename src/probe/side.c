#include "probe/side.h"

#include <poll.h>
#include <unistd.h>

#include "common/status.h"
#include "probe/quantity.h"

enum { PSN_LIMIT = 1 << 24 };

void side_init(struct side *side, const struct latency_options *options, bool is_server)
{
	*side = (struct side){
		.options = options,
		.is_server = is_server,
		.plan = options->plan,
		.clock = clock_get(),
		.socket = -1,
	};
}

bool side_adopt(struct side *side, const struct plan *plan, GError **error)
{
	/* Whoever can connect decides how much memory is pinned here. */
	unsigned largest = MAX(side->options->plan.last_size, SWEEP_LAST_BYTES);

	if (plan->last_size > largest)
		return fail(error, STATUS_BAD_INPUT,
			    "messages may have up to %s; start the server with -s %u to allow more",
			    quantity_size(largest).text, plan->last_size);
	if (side->options->use_events && plan->operation == OPERATION_WRITE)
		return fail(error, STATUS_BAD_INPUT,
			    "a write raises no event; start the server without -e");
	side->plan = *plan;
	return true;
}

static bool check_device(const struct side *side, GError **error)
{
	const struct device *device = &side->device;
	const struct ibv_port_attr *port = &device->port_attributes;

	/* iWARP has no immediate data, which the farewell needs, and no way to connect but -R. */
	if (device->context->device->transport_type != IBV_TRANSPORT_IB)
		return fail(error, STATUS_UNCHECKED,
			    "%s is neither InfiniBand nor RoCE; choose another device with -d",
			    device->name);
	if (side->plan.operation == OPERATION_ATOMIC &&
	    device->attributes.orig_attr.atomic_cap == IBV_ATOMIC_NONE)
		return fail(error, STATUS_UNCHECKED,
			    "%s has no atomic operations; choose another --op", device->name);
	if (side->plan.last_size > port->max_msg_sz)
		return fail(error, STATUS_BAD_INPUT, "%s carries messages of up to %s; lower -s",
			    device->name, quantity_size(port->max_msg_sz).text);
	return true;
}

static bool prepare_samples(struct side *side, GError **error)
{
	if (!side_measures(side))
		return true;
	if (side->plan.seconds)
		return samples_init_for_ticks(&side->samples,
					      clock_ticks(&side->clock, side_longest_seconds(side)),
					      error);
	return samples_init_for_count(&side->samples, side->plan.iterations, error);
}

bool side_prepare(struct side *side, GError **error)
{
	const struct latency_options *options = side->options;
	const struct queue_pair_wish wish = {
		.operation = side->plan.operation,
		.size = side->plan.last_size,
		.inline_size = options->inline_size,
		.memory_node = options->placement.memory_node,
		.has_twin = options->is_loopback,
		.id = side->id,
	};

	if ((!side->device.context && !device_open(&side->device, &options->device, error)) ||
	    !check_device(side, error) ||
	    !locality_place_thread(&options->placement, side->device.numa_node, error) ||
	    !prepare_samples(side, error) ||
	    !queue_pair_create(&side->pair, &side->device, &wish, error))
		return false;
	side->local = (struct qp_address){
		.lid = side->device.port_attributes.lid,
		.reads = READS_AT_ONCE,
		.qpn = side->pair.qp->qp_num,
		.psn = g_random_int_range(0, PSN_LIMIT),
		.rkey = side->pair.incoming->rkey,
		.buffer = (uintptr_t)side->pair.incoming->addr,
	};
	return true;
}

enum ibv_mtu side_largest_mtu(const struct side *side)
{
	const struct device *device = &side->device;
	enum ibv_mtu active = device->port_attributes.active_mtu;
	unsigned asked = side->options->mtu;

	/* Scripts give perftest -m 4096 whatever the port, and it does the same. */
	if (asked != UNSET && asked > active)
		complain("%s port %u has an MTU of %u, so -m %u is lowered to that", device->name,
			 device->port, mtu_bytes(active), mtu_bytes(asked));
	return MIN(asked, active);
}

bool side_peer_has_left(const struct side *side, int milliseconds)
{
	/* Once a connection is established, the connection manager speaks only of its end. */
	struct pollfd control = side->id ? (struct pollfd){side->id_events->fd, POLLIN, 0}
					 : (struct pollfd){side->socket, POLLRDHUP, 0};

	return poll(&control, 1, milliseconds) > 0;
}

unsigned side_sample_count(const struct side *side)
{
	const struct plan *plan = &side->plan;

	/* perftest makes exactly that many exchanges, so the warm-up comes out of them. */
	return plan->iterations && side->peer_is_stock ? plan->iterations - plan->warmup
						       : plan->iterations;
}

void side_close(struct side *side)
{
	if (side->socket >= 0)
		close(side->socket);
	if (side->id)
		rdma_disconnect(side->id);
	queue_pair_destroy(&side->pair);
	samples_free(&side->samples);
	device_close(&side->device);
	g_clear_pointer(&side->id, rdma_destroy_id);
	g_clear_pointer(&side->id_events, rdma_destroy_event_channel);
}
