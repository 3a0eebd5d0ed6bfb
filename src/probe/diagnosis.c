#include "probe/diagnosis.h"

#include <sys/socket.h>

#include "common/status.h"

/* A dying process loses its queue pair a moment before its control connection. */
enum { DEPARTURE_MILLISECONDS = 100 };

const char *completion_meaning(enum ibv_wc_status status)
{
	switch (status) {
	case IBV_WC_RETRY_EXC_ERR:
		return "the peer's port does not answer; check the link and the route, that the "
		       "MTU (-m) and the GIDs (-x) suit the path, and that -u is long enough";
	case IBV_WC_RNR_RETRY_EXC_ERR:
		return "the peer posted no receive; check that it runs the send test too";
	case IBV_WC_REM_ACCESS_ERR:
	case IBV_WC_REM_INV_REQ_ERR:
		return "the peer's buffer is too small, or not open to this operation; " SAME_TEST;
	case IBV_WC_LOC_LEN_ERR:
		return "the peer sent more than the buffer holds; " SAME_TEST;
	case IBV_WC_REM_OP_ERR:
		return "the peer could not take the message; see what it says, and its dmesg";
	case IBV_WC_WR_FLUSH_ERR:
		return "the queue pair was shut down, most likely by a request from the peer that "
		       "it had to refuse; " SAME_TEST;
	case IBV_WC_LOC_QP_OP_ERR:
	case IBV_WC_LOC_PROT_ERR:
		return "this adapter refused its own request; try -I 0, and check dmesg for IOMMU "
		       "faults";
	default:
		return NULL;
	}
}

static bool check_port(const struct device *device, GError **error)
{
	struct ibv_port_attr port;

	if (ibv_query_port(device->context, device->port, &port))
		return fail(error, STATUS_FAULT, "%s no longer answers; see dmesg", device->name);
	return port.state == IBV_PORT_ACTIVE ||
	       fail(error, STATUS_FAULT,
		    "the link of %s port %u was lost, and it is now %s; check the cable and the "
		    "switch",
		    device->name, device->port, ibv_port_state_str(port.state));
}

bool diagnose_departure(const struct side *side, GError **error)
{
	int reason = 0;

	if (!check_port(&side->device, error))
		return false;
	getsockopt(side->socket, SOL_SOCKET, SO_ERROR, &reason, &(socklen_t){sizeof(reason)});
	if (reason && reason != ECONNRESET && reason != EPIPE)
		return fail(error, STATUS_FAULT, "lost the connection to the peer: %s",
			    g_strerror(reason));
	return fail(error, STATUS_FAULT,
		    "the peer closed the connection; it was killed, or failed and says why%s",
		    side->peer_is_stock ? ", or it has finished: " SAME_TEST : "");
}

/* A failed send flushes the receives, and that may be what was seen first. */
static enum ibv_wc_status first_failure(const struct side *side, enum ibv_wc_status seen)
{
	struct ibv_wc completion;

	while (seen == IBV_WC_WR_FLUSH_ERR && ibv_poll_cq(side->pair.sent, 1, &completion) > 0)
		if (completion.status)
			seen = completion.status;
	return seen;
}

bool diagnose_completion(const struct side *side, enum ibv_wc_status status, GError **error)
{
	status = first_failure(side, status);

	bool is_symptom = status == IBV_WC_RETRY_EXC_ERR || status == IBV_WC_WR_FLUSH_ERR;
	const char *meaning = completion_meaning(status);

	if (is_symptom && side_peer_has_left(side, DEPARTURE_MILLISECONDS))
		return diagnose_departure(side, error);
	return check_port(&side->device, error) &&
	       fail(error, STATUS_FAULT, "completion status %d (%s): %s", status,
		    ibv_wc_status_str(status), meaning ? meaning : "see dmesg at both ends");
}

bool diagnose_size(unsigned theirs, unsigned ours, GError **error)
{
	return fail(error, STATUS_FAULT, "the peer's messages have %u bytes, not %u; " SAME_TEST,
		    theirs, ours);
}

/* A write ends in its number, and all else in the buffer is zero. */
static unsigned size_written(const struct ibv_mr *incoming)
{
	const uint8_t *bytes = incoming->addr;
	unsigned size = incoming->length;

	while (size && !bytes[size - 1])
		size--;
	return size;
}

bool diagnose_silence(const struct side *side, unsigned size, GError **error)
{
	const struct plan *plan = &side->plan;

	if (!check_port(&side->device, error))
		return false;
	if (side->peer_is_stock && plan->operation == OPERATION_WRITE && size == plan->first_size) {
		unsigned written = size_written(side->pair.incoming);

		if (written && written != size)
			return diagnose_size(written, size, error);
	}
	return fail(error, STATUS_FAULT,
		    "nothing came from the peer for %u s (--peer-timeout); it is stopped, or the "
		    "path to it is broken%s",
		    side->options->peer_timeout,
		    side->peer_is_stock ? ", or the tests differ: " SAME_TEST : "");
}
