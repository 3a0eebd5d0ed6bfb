#include "probe/tcp.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include "common/status.h"

enum { BACKLOG = 16, KEEPALIVE_PROBES = 3 };

static void set_option(int socket, int level, int name, int value)
{
	setsockopt(socket, level, name, &value, sizeof(value));
}

static int give_up(int socket)
{
	int reason = errno;

	if (socket >= 0)
		close(socket);
	errno = reason;
	return -1;
}

static bool has_ipv6(void)
{
	int trial = socket(AF_INET6, SOCK_STREAM, 0);

	return trial >= 0 && !close(trial);
}

AddressList *tcp_resolve(const char *host, unsigned port, int family, GError **error)
{
	g_autofree char *service = g_strdup_printf("%u", port);
	struct addrinfo hints = {
		.ai_flags = AI_PASSIVE | AI_NUMERICSERV,
		.ai_family = family,
		.ai_socktype = SOCK_STREAM,
	};
	AddressList *list;

	if (family == AF_UNSPEC)
		hints.ai_family = !host && has_ipv6() ? AF_INET6 : AF_INET;

	int result = getaddrinfo(host, service, &hints, &list);

	if (result && result != EAI_AGAIN && family == AF_UNSPEC) {
		hints.ai_family = AF_INET6;
		result = getaddrinfo(host, service, &hints, &list) ? result : 0;
	}
	if (!result)
		return list;
	fail(error, result == EAI_AGAIN ? STATUS_UNCHECKED : STATUS_BAD_INPUT,
	     "cannot resolve \"%.80s\": %s", host, gai_strerror(result));
	return NULL;
}

int tcp_listen(const char *local, unsigned port, GError **error)
{
	g_autoptr(AddressList) address = tcp_resolve(local, port, AF_UNSPEC, error);

	if (!address)
		return -1;

	int listener = socket(address->ai_family, SOCK_STREAM, 0);

	if (listener >= 0) {
		set_option(listener, SOL_SOCKET, SO_REUSEADDR, true);
		set_option(listener, IPPROTO_IPV6, IPV6_V6ONLY, false);
		if (!bind(listener, address->ai_addr, address->ai_addrlen) &&
		    !listen(listener, BACKLOG))
			return listener;
	}
	fail(error, STATUS_UNCHECKED, "cannot listen on port %u: %s; check -p and --bind", port,
	     g_strerror(errno));
	return give_up(listener);
}

int tcp_accept(int listener, GError **error)
{
	int client;

	do
		client = accept(listener, NULL, NULL);
	while (client < 0 && (errno == EINTR || errno == ECONNABORTED));
	if (client < 0)
		fail(error, STATUS_UNCHECKED, "cannot accept a client: %s", g_strerror(errno));
	return client;
}

static int connect_to(const struct addrinfo *from, const struct addrinfo *to, unsigned seconds)
{
	struct timeval limit = {.tv_sec = seconds};
	int server = socket(to->ai_family, SOCK_STREAM, 0);

	if (server >= 0 && !setsockopt(server, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) &&
	    (!from || !bind(server, from->ai_addr, from->ai_addrlen)) &&
	    !connect(server, to->ai_addr, to->ai_addrlen))
		return server;
	if (errno == EINPROGRESS)
		errno = ETIMEDOUT;
	return give_up(server);
}

int tcp_connect(const char *local, const char *host, unsigned port, unsigned seconds,
		GError **error)
{
	g_autoptr(AddressList) from = local ? tcp_resolve(local, 0, AF_UNSPEC, error) : NULL;

	if (local && !from)
		return -1;

	g_autoptr(AddressList) list =
		tcp_resolve(host, port, from ? from->ai_family : AF_UNSPEC, error);
	int server = -1;

	for (const struct addrinfo *to = list; to && server < 0; to = to->ai_next)
		server = connect_to(from, to, seconds);
	if (list && server < 0)
		fail(error, STATUS_UNCHECKED,
		     "cannot connect to %s port %u: %s; start the server there first, with the "
		     "same -p and no -R, and check any firewall",
		     host, port, g_strerror(errno));
	return server;
}

static bool lost(int reason, GError **error)
{
	if (!reason || reason == ECONNRESET || reason == EPIPE)
		return fail(
			error, STATUS_FAULT,
			"the peer closed the connection; it was killed, or failed and says why");
	return fail(error, STATUS_FAULT, "lost the connection to the peer: %s", g_strerror(reason));
}

bool tcp_send(int socket, const void *bytes, size_t length, GError **error)
{
	/* A message is tiny and the last one was answered, so there is always room. */
	return send(socket, bytes, length, MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)length ||
	       lost(errno, error);
}

bool tcp_receive(int socket, void *bytes, size_t length, unsigned seconds, GError **error)
{
	/* For the whole message, so that a trickle cannot hold a server. */
	int64_t deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;

	for (size_t have = 0; have < length;) {
		int64_t left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;

		if (!poll(&(struct pollfd){socket, POLLIN, 0}, 1, CLAMP(left, 0, INT_MAX)))
			return fail(
				error, STATUS_FAULT,
				"the peer said nothing for %u s; it is stopped, busy with another "
				"client, or running a different test",
				seconds);

		ssize_t got = recv(socket, (char *)bytes + have, length - have, MSG_DONTWAIT);

		if (got > 0)
			have += got;
		else if (!got || (errno != EAGAIN && errno != EINTR))
			return lost(got ? errno : 0, error);
	}
	return true;
}

void tcp_keep_alive(int socket, unsigned seconds)
{
	int interval = MAX(seconds / (KEEPALIVE_PROBES + 1), 1);

	set_option(socket, SOL_SOCKET, SO_KEEPALIVE, true);
	set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, interval);
	set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, interval);
	set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_PROBES);
}

struct in6_addr tcp_local_address(int socket)
{
	union {
		struct sockaddr any;
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} local = {0};
	struct in6_addr address = IN6ADDR_ANY_INIT;

	getsockname(socket, &local.any, &(socklen_t){sizeof(local)});
	if (local.any.sa_family == AF_INET6)
		return local.v6.sin6_addr;
	if (local.any.sa_family == AF_INET) {
		address.s6_addr32[2] = htonl(0xffff);
		address.s6_addr32[3] = local.v4.sin_addr.s_addr;
	}
	return address;
}
