#include "probe/cm_peer.h"

#include <errno.h>
#include <poll.h>

#include "common/status.h"
#include "probe/gid.h"
#include "probe/tcp.h"

enum { BACKLOG = 16, REJECTED_BY_PROGRAM = 28 };

/* What is kept of an event, since nothing can be destroyed until it is acknowledged. */
struct news {
	enum rdma_cm_event_type type;
	int status;
	size_t length;
	char data[UINT8_MAX];
};

static struct news take_news(struct rdma_cm_event *event)
{
	const struct rdma_conn_param *carried = &event->param.conn;
	struct news news = {.type = event->event, .status = event->status};

	if (carried->private_data) {
		news.length = carried->private_data_len;
		memcpy(news.data, carried->private_data, news.length);
	}
	rdma_ack_cm_event(event);
	return news;
}

static bool cannot(const char *action, GError **error)
{
	return fail(error, STATUS_UNCHECKED,
		    "librdmacm cannot %s: %s; -R needs the rdma_ucm module, and IP addresses that "
		    "belong to RDMA ports",
		    action, g_strerror(errno));
}

static bool explain_news(const struct news *news, const char *action, GError **error)
{
	if (news->type != RDMA_CM_EVENT_REJECTED) {
		errno = news->status < 0 ? -news->status : ECONNABORTED;
		return cannot(action, error);
	}
	if (news->status == REJECTED_BY_PROGRAM && !verdict_decode(news->data, news->length, error))
		return false;
	return fail(error, STATUS_UNCHECKED,
		    "the peer rejected the connection (reason %d); start the server first, with -R "
		    "and the same -p",
		    news->status);
}

static bool await(const struct side *side, enum rdma_cm_event_type wanted, const char *action,
		  struct news *news, GError **error)
{
	unsigned seconds = side->options->peer_timeout;
	struct rdma_cm_event *event;

	if (!poll(&(struct pollfd){side->id_events->fd, POLLIN, 0}, 1, seconds * 1000))
		return fail(error, STATUS_UNCHECKED,
			    "librdmacm cannot %s: no answer in %u s; the peer is unreachable, "
			    "stopped, or busy with another client",
			    action, seconds);
	if (rdma_get_cm_event(side->id_events, &event))
		return cannot(action, error);
	*news = take_news(event);
	return news->type == wanted || explain_news(news, action, error);
}

static bool create_id(struct rdma_event_channel **events, struct rdma_cm_id **id, GError **error)
{
	return ((*events = rdma_create_event_channel()) &&
		!rdma_create_id(*events, id, NULL, RDMA_PS_TCP)) ||
	       cannot("start", error);
}

struct rdma_cm_id *cm_listen(const struct latency_options *options, GError **error)
{
	g_autoptr(AddressList) address =
		tcp_resolve(options->bind_address, options->tcp_port, AF_UNSPEC, error);
	struct rdma_event_channel *events = NULL;
	struct rdma_cm_id *listener = NULL;
	int only_ipv6 = false;

	if (address && create_id(&events, &listener, error)) {
		rdma_set_option(listener, RDMA_OPTION_ID, RDMA_OPTION_ID_AFONLY, &only_ipv6,
				sizeof(only_ipv6));
		if (!rdma_bind_addr(listener, address->ai_addr) && !rdma_listen(listener, BACKLOG))
			return listener;
		cannot("listen (check -p and --bind)", error);
	}
	g_clear_pointer(&listener, rdma_destroy_id);
	g_clear_pointer(&events, rdma_destroy_event_channel);
	return NULL;
}

void cm_stop_listening(struct rdma_cm_id *listener)
{
	struct rdma_event_channel *events = listener->channel;

	rdma_destroy_id(listener);
	rdma_destroy_event_channel(events);
}

struct rdma_cm_event *cm_await_request(struct rdma_cm_id *listener, GError **error)
{
	struct rdma_cm_event *event;

	if (rdma_get_cm_event(listener->channel, &event)) {
		cannot("wait for a client", error);
		return NULL;
	}
	if (event->event == RDMA_CM_EVENT_CONNECT_REQUEST)
		return event;
	fail(error, STATUS_UNCHECKED, "the listening address is gone (%s)",
	     rdma_event_str(take_news(event).type));
	return NULL;
}

static bool prepare(struct side *side, GError **error)
{
	uint8_t timeout = side->options->qp_timeout;

	if (!device_borrow(&side->device, side->id->verbs, side->id->port_num, error))
		return false;
	if (!device_meets(&side->device, &side->options->device))
		return fail(error, STATUS_BAD_INPUT,
			    "with -R the addresses choose the port, and they lead to %s port %u; "
			    "correct them, or -d and -i",
			    side->device.name, side->device.port);
	if (rdma_set_option(side->id, RDMA_OPTION_ID, RDMA_OPTION_ID_ACK_TIMEOUT, &timeout,
			    sizeof(timeout)))
		return cannot("set the queue pair's time-out", error);
	return side_prepare(side, error);
}

static struct rdma_conn_param connection_with(const struct side *side, char offer[OFFER_BYTES])
{
	offer_encode(&side->plan, &side->local, offer);
	return (struct rdma_conn_param){
		.private_data = offer,
		.private_data_len = OFFER_BYTES,
		.responder_resources = READS_AT_ONCE,
		.initiator_depth = READS_AT_ONCE,
		.retry_count = RETRY_COUNT,
		.rnr_retry_count = RETRY_COUNT,
	};
}

static bool check_choice(char letter, unsigned asked, unsigned chosen, GError **error)
{
	return asked == UNSET || asked == chosen ||
	       fail(error, STATUS_BAD_INPUT,
		    "with -R the route decides, and it does not agree with -%c; leave that out",
		    letter);
}

static bool learn_path(struct side *side, GError **error)
{
	const struct latency_options *options = side->options;
	const struct rdma_ib_addr *gids = &side->id->route.addr.addr.ibaddr;
	struct ibv_qp_attr qp;

	errno = ibv_query_qp(side->pair.qp, &qp,
			     IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
				     IBV_QP_SQ_PSN,
			     &(struct ibv_qp_init_attr){0});
	if (errno)
		return device_refused(&side->device, "describe the queue pair", 0, error);
	side->path = (struct qp_path){
		.mtu = qp.path_mtu,
		.gid_index = qp.ah_attr.is_global ? qp.ah_attr.grh.sgid_index : UNSET,
		.service_level = qp.ah_attr.sl,
		.timeout = options->qp_timeout,
	};
	side->local.psn = qp.sq_psn;
	side->remote.reads = READS_AT_ONCE;
	side->remote.psn = qp.rq_psn;
	side->remote.qpn = qp.dest_qp_num;
	side->remote.lid = device_is_ethernet(&side->device) ? 0 : qp.ah_attr.dlid;
	if (qp.ah_attr.is_global) {
		side->local.gid = gids->sgid;
		side->remote.gid = gids->dgid;
	}
	return (options->mtu == UNSET ||
		check_choice('m', side_largest_mtu(side), side->path.mtu, error)) &&
	       check_choice('x', options->gid_index, side->path.gid_index, error) &&
	       check_choice('S', options->service_level, side->path.service_level, error);
}

/* With a channel of its own, the connection hears nothing of clients that wait their turn. */
static bool separate_from_listener(struct side *side, GError **error)
{
	return ((side->id_events = rdma_create_event_channel()) &&
		!rdma_migrate_id(side->id, side->id_events)) ||
	       cannot("take the client", error);
}

bool cm_peer_answer(struct side *side, struct rdma_cm_event *request, GError **error)
{
	char offer[OFFER_BYTES], verdict[VERDICT_BYTES];
	struct plan plan;

	side->id = request->id;

	struct news news = take_news(request);

	if (!separate_from_listener(side, error) ||
	    !offer_decode(news.data, news.length, &plan, &side->remote, error) ||
	    !side_adopt(side, &plan, error) || !prepare(side, error)) {
		verdict_encode(*error, verdict);
		rdma_reject(side->id, verdict, sizeof(verdict));
		return false;
	}

	struct rdma_conn_param connection = connection_with(side, offer);

	return (!rdma_accept(side->id, &connection) || cannot("accept the client", error)) &&
	       await(side, RDMA_CM_EVENT_ESTABLISHED, "accept the client", &news, error) &&
	       learn_path(side, error);
}

/* A RoCE port's GIDs are its IP addresses, so -d and -x can steer the route. */
static bool find_source(const struct latency_options *options, int family, struct gid_text *source,
			GError **error)
{
	struct device device;
	struct ibv_gid_entry entry;

	if (!options->device.name && !options->device.port && options->gid_index == UNSET)
		return true;

	bool found = device_open(&device, &options->device, error) &&
		     gid_choose(&device, options->gid_index, NULL, &entry, error);

	if (found && device_is_ethernet(&device) && gid_is_ipv4(&entry.gid) == (family == AF_INET))
		*source = gid_to_text(&entry.gid);
	device_close(&device);
	return found;
}

static bool find_route(struct side *side, const char *host, GError **error)
{
	const struct latency_options *options = side->options;
	g_autoptr(AddressList) to = tcp_resolve(host, options->tcp_port, AF_UNSPEC, error);
	g_autoptr(AddressList) from = NULL;
	int milliseconds = options->peer_timeout * 1000;
	struct gid_text source = {""};
	struct news news;

	if (!to || !find_source(options, to->ai_family, &source, error))
		return false;

	const char *local = options->bind_address ? options->bind_address : source.text;

	if (*local && !(from = tcp_resolve(local, 0, to->ai_family, error)))
		return false;
	return create_id(&side->id_events, &side->id, error) &&
	       (!rdma_resolve_addr(side->id, from ? from->ai_addr : NULL, to->ai_addr,
				   milliseconds) ||
		cannot("resolve the address", error)) &&
	       await(side, RDMA_CM_EVENT_ADDR_RESOLVED, "resolve the address", &news, error) &&
	       (!rdma_resolve_route(side->id, milliseconds) || cannot("find a route", error)) &&
	       await(side, RDMA_CM_EVENT_ROUTE_RESOLVED, "find a route", &news, error);
}

bool cm_peer_call(struct side *side, const char *host, GError **error)
{
	char offer[OFFER_BYTES];
	struct news news = {0};

	if (!find_route(side, host, error) || !prepare(side, error))
		return false;

	struct rdma_conn_param connection = connection_with(side, offer);

	return (!rdma_connect(side->id, &connection) || cannot("connect", error)) &&
	       await(side, RDMA_CM_EVENT_ESTABLISHED, "connect", &news, error) &&
	       offer_decode(news.data, news.length, &(struct plan){0}, &side->remote, error) &&
	       learn_path(side, error);
}
