#include "traffic/feed.h"

#include <signal.h>

struct feed {
	struct sampler *sampler;
	atomic_int *stop;
	GThread *thread;
	GMutex lock; /* for the latest */
	const struct frame *latest;
	atomic_bool has_ended;
	/* The thread's, until it is joined. */
	bool has_interval;
	enum status status;
	GError *error;
};

static void publish(struct feed *feed, const struct frame *frame)
{
	const struct frame *former = feed->latest;

	if (former) {
		feed->status = status_worst(feed->status, frame_status(frame));
		feed->has_interval = true;
	}
	g_mutex_lock(&feed->lock);
	feed->latest = frame;
	g_mutex_unlock(&feed->lock);
	frame_unref(former);
}

static void *run(void *data)
{
	struct feed *feed = data;
	const struct frame *frame;

	while (sampler_wait(feed->sampler, &feed->error) && !*feed->stop &&
	       (frame = sampler_take(feed->sampler, false, &feed->error)))
		publish(feed, frame);
	feed->has_ended = true;
	return NULL;
}

struct feed *feed_open(struct sampler *sampler, atomic_int *stop)
{
	struct feed *feed = g_new0(struct feed, 1);
	sigset_t all;
	sigset_t before;

	feed->sampler = sampler;
	feed->stop = stop;
	g_mutex_init(&feed->lock);
	/* Signals are for the caller's thread, where ncurses handles some. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	feed->thread = g_thread_new("sampler", run, feed);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return feed;
}

const struct frame *feed_latest(struct feed *feed)
{
	g_mutex_lock(&feed->lock);

	const struct frame *latest = feed->latest ? frame_ref(feed->latest) : NULL;

	g_mutex_unlock(&feed->lock);
	return latest;
}

bool feed_has_ended(const struct feed *feed)
{
	return feed->has_ended;
}

bool feed_close(struct feed *feed, enum status *status, GError **error)
{
	*feed->stop = true;
	g_thread_join(feed->thread);

	bool is_sound = !feed->error;

	*status = feed->has_interval ? feed->status : STATUS_UNCHECKED;
	if (feed->error)
		g_propagate_error(error, feed->error);
	frame_unref(feed->latest);
	g_mutex_clear(&feed->lock);
	g_free(feed);
	return is_sound;
}
