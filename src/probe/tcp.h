/* Sockets on which every wait but that for a client has a limit. */
#pragma once

#include <glib.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdbool.h>

typedef struct addrinfo AddressList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddressList, freeaddrinfo)

/* IPv4 comes first, as perftest listens only there. With no host: the wildcard, IPv6 first. */
AddressList *tcp_resolve(const char *host, unsigned port, int family, GError **error);

/* These return a socket, or -1. A NULL local address means any. */
int tcp_listen(const char *local, unsigned port, GError **error);
int tcp_accept(int listener, GError **error);
int tcp_connect(const char *local, const char *host, unsigned port, unsigned seconds,
		GError **error);

/* In one write, since perftest takes a short read for a failure. */
bool tcp_send(int socket, const void *bytes, size_t length, GError **error);
bool tcp_receive(int socket, void *bytes, size_t length, unsigned seconds, GError **error);

/* Makes the connection break within about that long of the peer's host falling silent. */
void tcp_keep_alive(int socket, unsigned seconds);

/* The address of this end, with IPv4 mapped into IPv6; zero if it has none. */
struct in6_addr tcp_local_address(int socket);
