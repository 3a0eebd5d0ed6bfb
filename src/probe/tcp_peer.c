#include "probe/tcp_peer.h"

#include <unistd.h>

#include "common/status.h"
#include "probe/diagnosis.h"
#include "probe/gid.h"
#include "probe/tcp.h"

enum { CACHE_LINE_BYTES = 64, SLOWEST_READS_PER_SECOND = 10 };

static bool receive(const struct side *side, void *bytes, size_t length, GError **error)
{
	return tcp_receive(side->socket, bytes, length, side->options->peer_timeout, error);
}

/* Each step swaps two messages of one length, and the client speaks first. */
static bool swap(const struct side *side, const void *ours, void *theirs, size_t length,
		 GError **error)
{
	if (side->is_server)
		return receive(side, theirs, length, error) &&
		       tcp_send(side->socket, ours, length, error);
	return tcp_send(side->socket, ours, length, error) && receive(side, theirs, length, error);
}

static bool offer_plan(const struct side *side, GError **error)
{
	char offer[OFFER_BYTES], verdict[VERDICT_BYTES];

	offer_encode(&side->plan, &side->local, offer);
	return tcp_send(side->socket, offer, sizeof(offer), error) &&
	       receive(side, verdict, sizeof(verdict), error) &&
	       verdict_decode(verdict, sizeof(verdict), error);
}

static bool answer_offer(struct side *side, GError **error)
{
	char offer[OFFER_BYTES], verdict[VERDICT_BYTES];
	struct plan plan;

	if (!receive(side, offer, sizeof(offer), error))
		return false;

	bool accepted = offer_decode(offer, sizeof(offer), &plan, &side->remote, error) &&
			side_adopt(side, &plan, error) && side_prepare(side, error);

	verdict_encode(*error, verdict);
	return tcp_send(side->socket, verdict, sizeof(verdict), accepted ? error : NULL) &&
	       accepted;
}

static bool settle_plan(struct side *side, GError **error)
{
	char theirs[GREETING_BYTES];

	if (!swap(side, greeting, theirs, sizeof(theirs), error) ||
	    !greeting_decode(theirs, &side->peer_is_stock, error))
		return false;
	if (!side->peer_is_stock)
		return side->is_server ? answer_offer(side, error) : offer_plan(side, error);
	if (side->plan.iterations && side->plan.warmup >= side->plan.iterations)
		return fail(error, STATUS_BAD_INPUT,
			    "with a perftest peer the warm-up is part of -n, and must be less");
	return !side->is_server || side_prepare(side, error);
}

/* perftest lays out its buffer by these. Ours has one message, so the answers do not matter. */
static bool swap_layout(const struct side *side, GError **error)
{
	uint32_t page = htonl(sysconf(_SC_PAGESIZE)), line = htonl(CACHE_LINE_BYTES), theirs;

	return swap(side, &page, &theirs, sizeof(theirs), error) &&
	       swap(side, &line, &theirs, sizeof(theirs), error);
}

static bool settle_path(struct side *side, GError **error)
{
	const struct latency_options *options = side->options;
	enum ibv_mtu mtu = side_largest_mtu(side), their_mtu;
	char ours[MTU_BYTES] = {'0' + mtu}, theirs[MTU_BYTES];

	if (!swap(side, ours, theirs, sizeof(theirs), error) ||
	    !mtu_decode(theirs, &their_mtu, error))
		return false;
	side->path = (struct qp_path){
		.mtu = MIN(mtu, their_mtu),
		.gid_index = UNSET,
		.service_level = options->service_level == UNSET ? 0 : options->service_level,
		.timeout = options->qp_timeout,
	};
	return true;
}

static bool choose_gid(struct side *side, GError **error)
{
	struct in6_addr reaching = tcp_local_address(side->socket);
	struct ibv_gid_entry entry;

	if (side->options->gid_index == UNSET && !device_is_ethernet(&side->device) &&
	    !(side->device.port_attributes.flags & IBV_QPF_GRH_REQUIRED))
		return true;
	if (!gid_choose(&side->device, side->options->gid_index, &reaching, &entry, error))
		return false;
	side->path.gid_index = entry.gid_index;
	side->local.gid = entry.gid;
	return true;
}

/* The form is not agreed on, so it is told from the message, and a mismatch can be named. */
static bool receive_address(const struct side *side, struct qp_address *address, unsigned seconds,
			    GError **error)
{
	char bytes[LONG_ADDRESS_BYTES];

	return tcp_receive(side->socket, bytes, SHORT_ADDRESS_BYTES, seconds, error) &&
	       receive(side, bytes + SHORT_ADDRESS_BYTES,
		       qp_address_length(bytes) - SHORT_ADDRESS_BYTES, error) &&
	       qp_address_decode(bytes, address, error);
}

static bool swap_addresses(const struct side *side, struct qp_address *theirs, unsigned seconds,
			   GError **error)
{
	char ours[LONG_ADDRESS_BYTES];
	size_t length = qp_address_encode(&side->local, ours);

	if (side->is_server)
		return receive_address(side, theirs, seconds, error) &&
		       tcp_send(side->socket, ours, length, error);
	return tcp_send(side->socket, ours, length, error) &&
	       receive_address(side, theirs, seconds, error);
}

/* The addresses are swapped again whenever one end must wait for the other. */
static bool barrier(const struct side *side, GError **error)
{
	return swap_addresses(side, &(struct qp_address){0}, side->options->peer_timeout, error);
}

bool tcp_peer_meet(struct side *side, GError **error)
{
	tcp_keep_alive(side->socket, side->options->peer_timeout);
	return settle_plan(side, error) && swap_layout(side, error) && settle_path(side, error) &&
	       choose_gid(side, error) &&
	       swap_addresses(side, &side->remote, side->options->peer_timeout, error) &&
	       qp_address_check(&side->local, &side->remote, device_is_ethernet(&side->device),
				error) &&
	       (side->plan.operation == OPERATION_SEND || barrier(side, error)) &&
	       queue_pair_connect(&side->pair, &side->device, &side->path, &side->local,
				  &side->remote, error) &&
	       barrier(side, error) && barrier(side, error);
}

bool tcp_peer_begin_size(struct side *side, GError **error)
{
	return side->plan.operation != OPERATION_SEND || barrier(side, error);
}

/* A perftest client gives no sign of life while it reads, so its time is reckoned generously. */
static unsigned seconds_to_finish(const struct side *side)
{
	const struct plan *plan = &side->plan;
	unsigned sizes = g_bit_storage(plan->last_size / plan->first_size);

	if (side_measures(side))
		return side->options->peer_timeout;
	return side_longest_seconds(side) +
	       sizes * (1 + plan->iterations / SLOWEST_READS_PER_SECOND);
}

bool tcp_peer_finish(struct side *side, GError **error)
{
	unsigned seconds = seconds_to_finish(side);

	if (side->plan.operation == OPERATION_WRITE)
		return side_peer_has_left(side, seconds * 1000) ||
		       fail(error, STATUS_FAULT, "the peer is still running; " SAME_TEST);
	if (!swap_addresses(side, &(struct qp_address){0}, seconds, error)) {
		g_prefix_error(error, "perftest did not finish (" SAME_TEST "): ");
		return false;
	}
	/* Old versions write once more, and fail if nobody is there. */
	side_peer_has_left(side, side->options->peer_timeout * 1000);
	return true;
}
