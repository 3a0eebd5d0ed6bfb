#include "probe/latency.h"

#include <unistd.h>

#include "common/status.h"
#include "probe/cm_peer.h"
#include "probe/exchange.h"
#include "probe/gid.h"
#include "probe/tcp.h"
#include "probe/tcp_peer.h"

static bool measure_sizes(struct watch *watch, const struct latency_observer *observer)
{
	struct side *side = watch->side;

	for (unsigned size = side->plan.first_size; size <= side->plan.last_size; size *= 2) {
		if ((side->peer_is_stock && !tcp_peer_begin_size(side, watch->error)) ||
		    !exchange_measure(watch, size))
			return false;
		/* The peer need not wait while the last samples are printed. */
		if (size == side->plan.last_size && !side->peer_is_stock && !side->is_server &&
		    !watch_signal(watch, SIGNAL_FAREWELL))
			return false;
		if (observer->measured)
			observer->measured(observer->context, side, size);
	}
	return true;
}

static bool part(struct watch *watch)
{
	struct side *side = watch->side;

	if (side->peer_is_stock)
		return tcp_peer_finish(side, watch->error);
	if (!side->is_server)
		return true;
	if (!watch->peer_is_done && !watch_await_farewell(watch))
		return false;
	/* The queue pair must stay until the client has its acknowledgement. */
	side_peer_has_left(side, side->options->peer_timeout * 1000);
	return true;
}

bool latency_run(struct side *side, const struct latency_observer *observer, GError **error)
{
	struct watch watch = {.side = side, .may_stop = UINT64_MAX, .error = error};

	if (observer->connected)
		observer->connected(observer->context, side);
	if ((side_measures(side) && !measure_sizes(&watch, observer)) || !part(&watch))
		return false;
	if (observer->finished)
		observer->finished(observer->context, side);
	return true;
}

static bool call_over_tcp(struct side *side, const char *host, GError **error)
{
	const struct latency_options *options = side->options;

	if (!side_prepare(side, error))
		return false;
	side->socket = tcp_connect(options->bind_address, host, options->tcp_port,
				   options->peer_timeout, error);
	return side->socket >= 0 && tcp_peer_meet(side, error);
}

bool latency_call(const struct latency_options *options, const char *host,
		  const struct latency_observer *observer, GError **error)
{
	struct side side;

	side_init(&side, options, false);

	bool done = (options->use_cm ? cm_peer_call : call_over_tcp)(&side, host, error) &&
		    latency_run(&side, observer, error);

	side_close(&side);
	return done;
}

bool latency_rehearse(const struct latency_options *options, GError **error)
{
	struct side side;

	side_init(&side, options, true);

	bool fine =
		side_prepare(&side, error) &&
		(options->gid_index == UNSET || gid_choose(&side.device, options->gid_index, NULL,
							   &(struct ibv_gid_entry){0}, error));

	side_close(&side);
	return fine;
}

bool latency_server_open(struct latency_server *server, const struct latency_options *options,
			 GError **error)
{
	*server = (struct latency_server){.options = options, .socket = -1};
	if (!latency_rehearse(options, error))
		return false;
	if (options->use_cm)
		server->listener = cm_listen(options, error);
	else
		server->socket = tcp_listen(options->bind_address, options->tcp_port, error);
	return server->listener || server->socket >= 0;
}

static bool meet_client(struct latency_server *server, struct side *side, GError **error)
{
	struct rdma_cm_event *request = NULL;

	if (server->listener)
		request = cm_await_request(server->listener, error);
	else
		side->socket = tcp_accept(server->socket, error);
	server->is_broken = !request && side->socket < 0;
	if (server->is_broken)
		return false;
	return request ? cm_peer_answer(side, request, error) : tcp_peer_meet(side, error);
}

bool latency_serve(struct latency_server *server, const struct latency_observer *observer,
		   GError **error)
{
	struct side side;

	side_init(&side, server->options, true);

	bool done = meet_client(server, &side, error) && latency_run(&side, observer, error);

	side_close(&side);
	return done;
}

void latency_server_close(struct latency_server *server)
{
	if (server->socket >= 0)
		close(server->socket);
	g_clear_pointer(&server->listener, cm_stop_listening);
}
