#include "tools/metrics_server.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <netdb.h>
#include <string.h>

#include "common/text.h"
#include "report/metrics.h"

enum {
	CHUNK_BYTES = 256 * 1024,
	/* Each may hold a frame of its own. */
	MOST_SCRAPES = 64,
	IDLE_SECONDS = 30,
	MOST_HEADER_BYTES = 16 * 1024,
	TICK_US = 100 * 1000,
};

struct metrics_server {
	struct event_base *base;
	struct evhttp *http;
	struct evconnlistener *listener; /* the evhttp's */
	struct feed *feed;
	struct metric_labels *labels;
	GString *chunk;
	unsigned scrapes;
};

struct scrape {
	struct metrics_server *server;
	struct evhttp_request *request;
	struct metrics_writer writer;
};

static void end_scrape(struct evhttp_connection *connection, struct scrape *scrape)
{
	evhttp_connection_set_closecb(connection, NULL, NULL);
	metrics_writer_clear(&scrape->writer);
	scrape->server->scrapes--;
	g_free(scrape);
}

static void abandon_scrape(struct evhttp_connection *connection, void *data)
{
	struct scrape *scrape = data;

	/* libevent leaves an unfinished request that has lost its connection to its handler. */
	if (!evhttp_request_get_connection(scrape->request))
		evhttp_request_free(scrape->request);
	end_scrape(connection, scrape);
}

/* The next piece is made when the last has gone, so a slow client costs only that much memory. */
static void send_chunk(struct evhttp_connection *connection, void *data)
{
	struct scrape *scrape = data;
	struct evhttp_request *request = scrape->request;
	GString *chunk = g_string_truncate(scrape->server->chunk, 0);

	metrics_write(&scrape->writer, CHUNK_BYTES, chunk);
	if (!chunk->len) {
		end_scrape(connection, scrape);
		evhttp_send_reply_end(request);
		return;
	}

	struct evbuffer *buffer = evbuffer_new();

	evbuffer_add(buffer, chunk->str, chunk->len);
	evhttp_send_reply_chunk_with_cb(request, buffer, send_chunk, scrape);
	evbuffer_free(buffer);
}

static void reply(struct evhttp_request *request, int code, const char *reason, const char *text)
{
	if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD)
		evbuffer_add(evhttp_request_get_output_buffer(request), text, strlen(text));
	evhttp_send_reply(request, code, reason, NULL);
}

static void begin_scrape(struct metrics_server *server, struct evhttp_request *request,
			 const struct frame *frame)
{
	struct evhttp_connection *connection = evhttp_request_get_connection(request);
	struct scrape *scrape = g_new(struct scrape, 1);

	*scrape = (struct scrape){server, .request = request};
	server->scrapes++;
	metrics_writer_init(&scrape->writer, frame, &server->labels, true);
	evhttp_connection_set_closecb(connection, abandon_scrape, scrape);
	bufferevent_set_max_single_write(evhttp_connection_get_bufferevent(connection),
					 2 * (size_t)CHUNK_BYTES);
	evhttp_send_reply_start(request, HTTP_OK, "OK");
	send_chunk(connection, scrape);
}

static void answer(struct evhttp_request *request, void *data)
{
	struct metrics_server *server = data;
	const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
	const struct frame *frame = feed_latest(server->feed);

	evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type",
			  "text/plain; version=0.0.4; charset=utf-8");
	if (g_strcmp0(path, "/metrics"))
		reply(request, HTTP_NOTFOUND, "Not Found", "The metrics are at /metrics.\n");
	else if (!frame)
		reply(request, HTTP_SERVUNAVAIL, "Service Unavailable", "No sample yet.\n");
	else if (server->scrapes >= MOST_SCRAPES)
		reply(request, HTTP_SERVUNAVAIL, "Service Unavailable", "Too many scrapes.\n");
	else if (evhttp_request_get_command(request) == EVHTTP_REQ_HEAD)
		reply(request, HTTP_OK, "OK", "");
	else
		begin_scrape(server, request, frame);
	frame_unref(frame);
}

static struct addrinfo *parse_address(const char *address, GError **error)
{
	const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
				       .ai_socktype = SOCK_STREAM};
	const char *colon = strrchr(address, ':');
	const char *port = colon ? colon + 1 : address;
	bool is_bracketed = colon && *address == '[' && colon[-1] == ']';
	g_autofree char *host =
		colon ? g_strndup(address + is_bracketed, colon - address - (is_bracketed ? 2 : 0))
		      : g_strdup("localhost");
	struct addrinfo *found = NULL;
	uint64_t number;

	if (!text_to_number(port, 0, UINT16_MAX, &number) || (!is_bracketed && strchr(host, ':')) ||
	    getaddrinfo(strcmp(host, "localhost") ? host : "127.0.0.1", port, &hints, &found))
		fail(error, STATUS_BAD_INPUT,
		     "--listen takes a port, or an address and port such as 0.0.0.0:9683 or "
		     "[::1]:9683, not \"%.80s\"",
		     address);
	return found;
}

/* With no descriptor left, accept() would fail again at once, for ever. The next tick resumes. */
static void rest_listener(struct evconnlistener *listener, G_GNUC_UNUSED void *http)
{
	evconnlistener_disable(listener);
}

static bool listen_at(struct metrics_server *server, const char *address, GError **error)
{
	struct addrinfo *found = parse_address(address, error);

	if (!found)
		return false;
	server->listener = evconnlistener_new_bind(server->base, NULL, NULL,
						   LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC |
							   LEV_OPT_REUSEABLE,
						   -1, found->ai_addr, (int)found->ai_addrlen);

	int cause = errno;

	freeaddrinfo(found);
	if (!server->listener)
		return fail(error, STATUS_UNCHECKED,
			    "cannot listen on %s: %s; choose another with --listen", address,
			    g_strerror(cause));
	evhttp_bind_listener(server->http, server->listener);
	evconnlistener_set_error_cb(server->listener, rest_listener);
	return true;
}

struct metrics_server *metrics_server_new(const char *address, GError **error)
{
	struct event_base *base = event_base_new();

	if (!base) {
		fail(error, STATUS_UNCHECKED, "cannot start libevent: %s", g_strerror(errno));
		return NULL;
	}

	struct metrics_server *server = g_new(struct metrics_server, 1);

	*server = (struct metrics_server){base, evhttp_new(base), .chunk = g_string_new(NULL)};
	evhttp_set_allowed_methods(server->http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
	evhttp_set_timeout(server->http, IDLE_SECONDS);
	evhttp_set_max_headers_size(server->http, MOST_HEADER_BYTES);
	evhttp_set_max_body_size(server->http, 0);
	evhttp_set_gencb(server->http, answer, server);
	if (!listen_at(server, address, error))
		g_clear_pointer(&server, metrics_server_free);
	return server;
}

static void tell_address(const struct metrics_server *server)
{
	struct sockaddr_storage address = {0};
	socklen_t length = sizeof(address);
	char host[NI_MAXHOST];
	char port[NI_MAXSERV];

	if (!getsockname(evconnlistener_get_fd(server->listener), (void *)&address, &length) &&
	    !getnameinfo((void *)&address, length, host, sizeof(host), port, sizeof(port),
			 NI_NUMERICHOST | NI_NUMERICSERV))
		complain(strchr(host, ':') ? "serving http://[%s]:%s/metrics"
					   : "serving http://%s:%s/metrics",
			 host, port);
}

void metrics_server_run(struct metrics_server *server, struct feed *feed)
{
	server->feed = feed;
	tell_address(server);
	while (!feed_has_ended(feed)) {
		evconnlistener_enable(server->listener);
		event_base_loopexit(server->base, &(struct timeval){.tv_usec = TICK_US});
		event_base_dispatch(server->base);
	}
}

void metrics_server_free(struct metrics_server *server)
{
	evhttp_free(server->http);
	event_base_free(server->base);
	metric_labels_release(server->labels);
	g_string_free(server->chunk, TRUE);
	g_free(server);
}
