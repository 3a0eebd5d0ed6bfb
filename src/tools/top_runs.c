#include "tools/top_runs.h"

#include <signal.h>
#include <sys/wait.h>

#include "tools/sampling.h"

enum { CANNOT_RUN = 126, NOT_FOUND = 127, KILLED = 128, CHILD_CHECK_US = 200 * 1000 };

static bool take_baseline(struct sampler *sampler, struct traffic_report *report, GError **error)
{
	const struct frame *frame = sampler_take(sampler, true, error);

	if (!frame)
		return false;
	traffic_report_changes(report, frame);
	frame_unref(frame);
	return true;
}

/* The last one reads every port's errors, so that none is left unchecked. */
static bool write_report(struct sampler *sampler, struct traffic_report *report, bool is_last,
			 enum status *status, GError **error)
{
	const struct frame *frame = sampler_take(sampler, is_last, error);

	if (!frame)
		return false;
	*status = status_worst(*status, frame_status(frame));
	traffic_report_write(report, frame);
	frame_unref(frame);
	return true;
}

bool report_intervals(struct sampler *sampler, struct traffic_report *report, unsigned count,
		      enum status *status, GError **error)
{
	uint64_t written = 0;

	if (!take_baseline(sampler, report, error))
		return false;
	while (!report->log.error && (!count || written < count)) {
		if (!sampler_wait(sampler, error))
			return false;
		if (stop_signal)
			break;
		if (!write_report(sampler, report, ++written == count, status, error))
			return false;
	}
	if (!report->log.error && written < MAX(count, 1))
		return fail(error, STATUS_UNCHECKED, "interrupted before report %" G_GUINT64_FORMAT,
			    written + 1);
	return true;
}

/* Waits even if the sampler fails. The terminal's signals reach the command by themselves. */
static int await_command(struct sampler *sampler, GPid child, GError **error)
{
	int64_t glanced_at = g_get_monotonic_time();
	int result = 0;

	for (;;) {
		int number = atomic_exchange(&stop_signal, 0);

		if (number == SIGTERM || number == SIGHUP)
			kill(child, number);
		if (waitpid(child, &result, WNOHANG))
			return WIFSIGNALED(result) ? KILLED + WTERMSIG(result)
						   : WEXITSTATUS(result);

		int64_t now = g_get_monotonic_time();

		if (*error) {
			g_usleep(CHILD_CHECK_US);
		} else if (now - glanced_at >= sampler->options.recheck_us) {
			sampler_glance(sampler, error);
			glanced_at = g_get_monotonic_time();
		} else {
			sampler_wait_until(sampler, now + CHILD_CHECK_US, error);
		}
	}
}

bool report_command(struct sampler *sampler, struct traffic_report *report, char **command,
		    int *command_status, enum status *status, GError **error)
{
	GSpawnFlags flags =
		G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN;
	g_autoptr(GError) cause = NULL;
	GPid child;

	if (!take_baseline(sampler, report, error))
		return false;
	if (stop_signal)
		return fail(error, STATUS_UNCHECKED, "interrupted before the command was run");
	stop_on_signal(SIGCHLD);
	if (!g_spawn_async(NULL, command, NULL, flags, NULL, NULL, &child, &cause)) {
		bool is_missing = cause->code == G_SPAWN_ERROR_NOENT;

		*command_status = is_missing ? NOT_FOUND : CANNOT_RUN;
		return fail(error, STATUS_BAD_INPUT, "cannot run \"%.200s\": %s", *command,
			    is_missing ? "no such command" : "it is not a program that may be run");
	}
	*command_status = await_command(sampler, child, error);
	signal(SIGCHLD, SIG_DFL);
	stop_signal = 0;
	return !*error && write_report(sampler, report, true, status, error);
}
