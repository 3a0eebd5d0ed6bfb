#include "probe/queue_pair.h"

#include <errno.h>
#include <unistd.h>

#include "common/status.h"
#include "probe/gid.h"
#include "probe/locality.h"
#include "probe/quantity.h"

/* perftest's settings, so that figures can be compared. */
enum { MIN_RNR_TIMER = 12, HOP_LIMIT = 255 };

static const struct {
	unsigned remote_access, inline_size;
} needs[OPERATIONS] = {
	[OPERATION_WRITE] = {IBV_ACCESS_REMOTE_WRITE, 220},
	[OPERATION_SEND] = {0, 236},
	[OPERATION_READ] = {IBV_ACCESS_REMOTE_READ, 0},
	[OPERATION_ATOMIC] = {IBV_ACCESS_REMOTE_ATOMIC, 0},
};

static bool create_buffers(struct queue_pair *pair, const struct device *device,
			   const struct queue_pair_wish *wish, GError **error)
{
	uint64_t half = round_up(wish->size, sysconf(_SC_PAGESIZE));
	const struct memory_wish both = {
		.size = 2 * half,
		.bound_node = wish->memory_node,
		.adapter_node = device->numa_node,
	};

	pair->pinned = wish->has_twin ? 2 * both.size : both.size;
	if (!memory_map(&pair->memory, &both, error) || !memory_fault_in(&pair->memory, error))
		return false;

	g_autofree char *action = g_strdup_printf("register %s", quantity_size(both.size).text);

	return ((pair->outgoing = ibv_reg_mr(device->domain, pair->memory.start, half,
					     IBV_ACCESS_LOCAL_WRITE)) &&
		(pair->incoming = ibv_reg_mr(device->domain, pair->memory.start + half, half,
					     IBV_ACCESS_LOCAL_WRITE | pair->remote_access))) ||
	       device_refused(device, action, pair->pinned, error);
}

static bool create_completion_queues(struct queue_pair *pair, const struct device *device,
				     GError **error)
{
	struct ibv_context *context = device->context;

	return ((pair->events = ibv_create_comp_channel(context)) &&
		(pair->sent = ibv_create_cq(context, SEND_DEPTH, NULL, pair->events, 0)) &&
		(pair->received = ibv_create_cq(context, RECEIVE_DEPTH, NULL, pair->events, 0))) ||
	       device_refused(device, "make a completion queue", pair->pinned, error);
}

static bool try_create(struct queue_pair *pair, const struct device *device, unsigned inline_size)
{
	struct ibv_qp_init_attr attributes = {
		.send_cq = pair->sent,
		.recv_cq = pair->received,
		.cap = {SEND_DEPTH, RECEIVE_DEPTH, 1, 1, inline_size},
		.qp_type = IBV_QPT_RC,
	};

	if (!pair->id)
		pair->qp = ibv_create_qp(device->domain, &attributes);
	else if (!rdma_create_qp(pair->id, device->domain, &attributes))
		pair->qp = pair->id->qp;
	pair->inline_size = inline_size;
	return pair->qp;
}

static void destroy_qp(struct queue_pair *pair)
{
	if (pair->qp && pair->id)
		rdma_destroy_qp(pair->id);
	else if (pair->qp)
		ibv_destroy_qp(pair->qp);
	pair->qp = NULL;
}

/* No verb tells how much a device can inline, so it is found by trial. */
static unsigned find_inline_limit(struct queue_pair *pair, const struct device *device,
				  unsigned too_much)
{
	unsigned works = 0;

	while (works + 1 < too_much) {
		unsigned middle = (works + too_much) / 2;

		if (try_create(pair, device, middle))
			works = middle;
		else
			too_much = middle;
		destroy_qp(pair);
	}
	return works;
}

static bool create_qp(struct queue_pair *pair, const struct device *device,
		      const struct queue_pair_wish *wish, GError **error)
{
	bool is_given = wish->inline_size != UNSET && operation_is_echoed(wish->operation);
	unsigned size = is_given ? wish->inline_size : needs[wish->operation].inline_size;

	if (try_create(pair, device, size))
		return true;
	if (!try_create(pair, device, find_inline_limit(pair, device, size)))
		return device_refused(device, "make a queue pair", pair->pinned, error);
	return !is_given ||
	       fail(error, STATUS_BAD_INPUT, "%s cannot send %u bytes inline; -I can be up to %u",
		    device->name, size, pair->inline_size);
}

int queue_pair_post_receive(struct queue_pair *pair)
{
	const struct ibv_mr *region = pair->incoming;
	struct ibv_sge piece = {(uintptr_t)region->addr, region->length, region->lkey};
	struct ibv_recv_wr request = {.sg_list = &piece, .num_sge = 1};
	struct ibv_recv_wr *refused;

	return ibv_post_recv(pair->qp, &request, &refused);
}

static bool initialize(struct queue_pair *pair, const struct device *device, GError **error)
{
	struct ibv_qp_attr attributes = {
		.qp_state = IBV_QPS_INIT,
		.port_num = device->port,
		.qp_access_flags = pair->remote_access,
	};
	int reason = pair->id ? 0
			      : ibv_modify_qp(pair->qp, &attributes,
					      IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT |
						      IBV_QP_ACCESS_FLAGS);

	for (int i = 0; !reason && i < RECEIVE_DEPTH; i++)
		reason = queue_pair_post_receive(pair);
	return !(errno = reason) || device_refused(device, "prepare the queue pair", 0, error);
}

bool queue_pair_create(struct queue_pair *pair, const struct device *device,
		       const struct queue_pair_wish *wish, GError **error)
{
	*pair = (struct queue_pair){
		.id = wish->id,
		.remote_access = needs[wish->operation].remote_access,
	};
	return create_buffers(pair, device, wish, error) &&
	       create_completion_queues(pair, device, error) &&
	       create_qp(pair, device, wish, error) && initialize(pair, device, error);
}

static int make_ready_to_receive(struct ibv_qp *qp, unsigned port, const struct qp_path *path,
				 const struct qp_address *remote)
{
	struct ibv_qp_attr attributes = {
		.qp_state = IBV_QPS_RTR,
		.path_mtu = path->mtu,
		.dest_qp_num = remote->qpn,
		.rq_psn = remote->psn,
		.max_dest_rd_atomic = READS_AT_ONCE,
		.min_rnr_timer = MIN_RNR_TIMER,
		.ah_attr = {.dlid = remote->lid, .sl = path->service_level, .port_num = port},
	};

	if (path->gid_index != UNSET) {
		attributes.ah_attr.is_global = true;
		attributes.ah_attr.grh = (struct ibv_global_route){
			.dgid = remote->gid, .sgid_index = path->gid_index, .hop_limit = HOP_LIMIT};
	}
	return ibv_modify_qp(qp, &attributes,
			     IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
				     IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
				     IBV_QP_MIN_RNR_TIMER);
}

static int make_ready_to_send(struct ibv_qp *qp, const struct qp_path *path,
			      const struct qp_address *local)
{
	struct ibv_qp_attr attributes = {
		.qp_state = IBV_QPS_RTS,
		.timeout = path->timeout,
		.retry_cnt = RETRY_COUNT,
		.rnr_retry = RETRY_COUNT,
		.sq_psn = local->psn,
		.max_rd_atomic = READS_AT_ONCE,
	};

	return ibv_modify_qp(qp, &attributes,
			     IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
				     IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC);
}

bool queue_pair_connect(struct queue_pair *pair, const struct device *device,
			const struct qp_path *path, const struct qp_address *local,
			const struct qp_address *remote, GError **error)
{
	int reason = make_ready_to_receive(pair->qp, device->port, path, remote);

	/* On RoCE the kernel looks for the peer's MAC address now. */
	if (reason && device_is_ethernet(device))
		return fail(error, STATUS_FAULT,
			    "%s cannot reach %s from %s: %s; check the route between them, or "
			    "choose others with -d and -x",
			    device->name, gid_to_text(&remote->gid).text,
			    gid_to_text(&local->gid).text, g_strerror(reason));
	errno = reason ? reason : make_ready_to_send(pair->qp, path, local);
	return !errno || device_refused(device, "connect the queue pair", 0, error);
}

void queue_pair_destroy(struct queue_pair *pair)
{
	destroy_qp(pair);
	g_clear_pointer(&pair->sent, ibv_destroy_cq);
	g_clear_pointer(&pair->received, ibv_destroy_cq);
	g_clear_pointer(&pair->events, ibv_destroy_comp_channel);
	g_clear_pointer(&pair->outgoing, ibv_dereg_mr);
	g_clear_pointer(&pair->incoming, ibv_dereg_mr);
	memory_unmap(&pair->memory);
}
