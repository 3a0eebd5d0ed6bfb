#include "tools/sampling.h"

#include <signal.h>

#include "common/host_list.h"

#define DEFAULT_RECHECK "10"

atomic_int stop_signal;

const struct option_spec sampling_options[] = {
	{"local", 0, NULL, "read this host's ports from sysfs, with no MADs", OPTION_FLAG,
	 .offset = offsetof(struct sampling, is_local)},
	{"recheck", 0, "SECONDS", "how often to look for new links (" DEFAULT_RECHECK ")",
	 OPTION_TEXT, .offset = offsetof(struct sampling, recheck)},
	{0},
};

static void note_signal(int number)
{
	stop_signal = number;
}

static void do_nothing(G_GNUC_UNUSED int number)
{
}

/* One that was ignored, as under nohup, stays so. */
static void handle(int number, void (*handler)(int), int flags)
{
	struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | flags};
	struct sigaction before;

	if (!sigaction(number, NULL, &before) &&
	    (before.sa_handler != SIG_IGN || number == SIGCHLD))
		sigaction(number, &action, NULL);
}

void stop_on_signal(int number)
{
	handle(number, note_signal, SA_NOCLDSTOP);
}

static void take_signals(void)
{
	stop_on_signal(SIGINT);
	stop_on_signal(SIGTERM);
	stop_on_signal(SIGHUP);
	stop_on_signal(SIGQUIT);
	/* The write fails instead. Unlike SIG_IGN, a handler is not passed on to a command. */
	handle(SIGPIPE, do_nothing, 0);
	handle(SIGXFSZ, do_nothing, 0);
}

static bool expand_patterns(struct sampling *sampling, char *const *patterns, GError **error)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);

	for (; *patterns; patterns++) {
		g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

		if (!host_list_expand(*patterns, names, MAX_TARGETS - all->len, error))
			return false;
		g_ptr_array_extend_and_steal(all, g_steal_pointer(&names));
	}
	g_ptr_array_add(all, NULL);
	sampling->patterns = (char **)g_ptr_array_steal(all, NULL);
	return true;
}

bool sampling_start(struct sampling *sampling, char *const *patterns, GError **error)
{
	if (!expand_patterns(sampling, patterns, error))
		return false;

	struct session *session = &sampling->session;
	struct sampler_options options = {
		.patterns = sampling->patterns,
		.interval_us = sampling->interval_us,
		.timeout_us = sampling->settings.timeout_ms * G_TIME_SPAN_MILLISECOND,
		.stop = &stop_signal,
	};

	if (!seconds_parse("--recheck", sampling->recheck ? sampling->recheck : DEFAULT_RECHECK,
			   &options.recheck_us, error))
		return false;
	take_signals();
	/* The counter table is built on first use, which must come before there are two threads. */
	slot_name(SLOT_WAIT);
	if (sampling->is_local)
		sampling->sampler = local_sampler_new(&options, error);
	else if (session_open(session, &sampling->settings, 1U << LANE_SMP | 1U << LANE_PMA,
			      error) &&
		 session_find_origin(session, error))
		sampling->sampler =
			wire_sampler_new(&session->fabric, session->wire, &options, error);
	if (sampling->sampler && sampling->sampler->unmatched)
		complain("no node's name matches \"%.80s\" now; the others are watched",
			 sampling->sampler->unmatched);
	if (!sampling->is_local && !session->transport && (*error)->code == STATUS_UNCHECKED)
		complain("the fabric cannot be reached, but --local reads this host's own ports");
	return sampling->sampler;
}

void sampling_end(struct sampling *sampling)
{
	g_clear_pointer(&sampling->sampler, sampler_free);
	session_close(&sampling->session);
	g_strfreev(sampling->patterns);
}
