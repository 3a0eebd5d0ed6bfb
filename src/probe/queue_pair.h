/* One RC queue pair, with its completion queues and its two buffers. */
#pragma once

#include <rdma/rdma_cma.h>

#include "probe/device.h"
#include "probe/memory.h"
#include "probe/messages.h"

enum { SEND_DEPTH = 4, RECEIVE_DEPTH = 16, RETRY_COUNT = 7, READS_AT_ONCE = 1 };

struct queue_pair {
	struct memory memory;
	struct ibv_mr *outgoing; /* the peer has no access to it */
	struct ibv_mr *incoming; /* the peer has only the access that the operation needs */
	struct ibv_comp_channel *events;
	struct ibv_cq *sent, *received;
	struct ibv_qp *qp;
	struct rdma_cm_id *id; /* if librdmacm manages the queue pair; borrowed */
	unsigned inline_size;
	unsigned remote_access;
	uint64_t pinned; /* by all of the ends in this process */
};

struct queue_pair_wish {
	enum operation operation;
	unsigned size;
	unsigned inline_size; /* UNSET for perftest's default, or as much of it as can be had */
	unsigned memory_node;
	bool has_twin; /* the other end is in this process too */
	struct rdma_cm_id *id;
};

/* How to reach the peer. */
struct qp_path {
	enum ibv_mtu mtu;
	unsigned gid_index; /* UNSET if the ports are addressed by LID alone */
	unsigned service_level, timeout;
};

/* Leaves it ready to connect, with every receive posted. */
bool queue_pair_create(struct queue_pair *pair, const struct device *device,
		       const struct queue_pair_wish *wish, GError **error);

bool queue_pair_connect(struct queue_pair *pair, const struct device *device,
			const struct qp_path *path, const struct qp_address *local,
			const struct qp_address *remote, GError **error);

/* Returns an errno. */
int queue_pair_post_receive(struct queue_pair *pair);

void queue_pair_destroy(struct queue_pair *pair);

static inline unsigned mtu_bytes(enum ibv_mtu mtu)
{
	return 128U << mtu;
}
