#include "probe/loopback.h"

#include <errno.h>
#include <sched.h>

#include "common/status.h"
#include "probe/tcp_peer.h"

/* The far end is on the near end's port unless told otherwise, and on its own adapter's node. */
static struct latency_options far_options(const struct side *near, const struct device_wish *wish)
{
	struct latency_options options = *near->options;

	options.placement = DEFAULT_PLACEMENT;
	options.device = *wish;
	if (!wish->name)
		options.device.name = near->device.name;
	if (!wish->name && !wish->port)
		options.device.port = near->device.port;
	return options;
}

/* Each step places this thread, so the near end comes last. */
static bool prepare_both(struct side *near, const struct latency_options *far, GError **error)
{
	bool both_spin = operation_is_echoed(near->plan.operation) && !far->use_events;
	cpu_set_t far_cpus, cpus;

	if (!latency_rehearse(far, error))
		return false;

	bool knows_cpus = !sched_getaffinity(0, sizeof(far_cpus), &far_cpus);

	if (!side_prepare(near, error))
		return false;
	if (!both_spin || !knows_cpus || sched_getaffinity(0, sizeof(cpus), &cpus))
		return true;
	CPU_OR(&cpus, &cpus, &far_cpus);
	return CPU_COUNT(&cpus) > 1 ||
	       fail(error, STATUS_UNCHECKED,
		    "both ends of this test spin, and on one CPU it would time the scheduler; "
		    "allow two, or use --op read");
}

/* Returns the thread's error. */
static void *serve_far_end(void *side)
{
	GError *error = NULL;

	if (tcp_peer_meet(side, &error))
		latency_run(side, &(struct latency_observer){0}, &error);
	side_close(side);
	return error;
}

static bool run_both(struct side *near, const struct latency_options *options,
		     const struct latency_observer *observer, GError **error)
{
	struct side far;
	int sockets[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets))
		return fail(error, STATUS_UNCHECKED, "cannot make a socket: %s", g_strerror(errno));
	side_init(&far, options, true);
	near->socket = sockets[0];
	far.socket = sockets[1];

	GThread *thread = g_thread_new("far end", serve_far_end, &far);
	bool done = tcp_peer_meet(near, error) && latency_run(near, observer, error);

	shutdown(near->socket, SHUT_RDWR);

	g_autoptr(GError) far_error = g_thread_join(thread);

	/* A refusal has reached the near end, which repeats it. */
	if (far_error && (done || !strstr((*error)->message, far_error->message)))
		complain("the far end: %s", far_error->message);
	return done && (!far_error || fail(error, far_error->code, "the far end failed"));
}

bool loopback_run(const struct latency_options *options, const struct device_wish *far_end,
		  const struct latency_observer *observer, GError **error)
{
	struct side near;
	bool done = false;

	side_init(&near, options, false);
	if (device_open(&near.device, &options->device, error)) {
		struct latency_options far = far_options(&near, far_end);

		done = prepare_both(&near, &far, error) && run_both(&near, &far, observer, error);
	}
	side_close(&near);
	return done;
}
