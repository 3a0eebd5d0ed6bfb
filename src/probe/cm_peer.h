/*
 * Connecting through librdmacm (-R), which finds the device and the path from an IP address. The
 * offer and the answer travel as the private data of the one connection that is then measured.
 */
#pragma once

#include "probe/side.h"

struct rdma_cm_id *cm_listen(const struct latency_options *options, GError **error);
void cm_stop_listening(struct rdma_cm_id *listener);

/* Waits for a client. The request is then the side's to answer. */
struct rdma_cm_event *cm_await_request(struct rdma_cm_id *listener, GError **error);

/* Each prepares the side, and leaves the queue pairs connected. */
bool cm_peer_answer(struct side *side, struct rdma_cm_event *request, GError **error);
bool cm_peer_call(struct side *side, const char *host, GError **error);
