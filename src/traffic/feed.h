/* Runs a sampler in a thread of its own, so that a screen or a server never waits for the wire. */
#pragma once

#include "traffic/sampler.h"

struct feed;

/* The sampler is the feed's until it is closed. "stop" must be the sampler's own flag. */
struct feed *feed_open(struct sampler *sampler, atomic_int *stop);

/* A reference to the newest frame, or NULL before the first. */
const struct frame *feed_latest(struct feed *feed);

/* After a stop, or a failure. */
bool feed_has_ended(const struct feed *feed);

/* Stops the sampler, and gives the worst status of its intervals. False if it had failed. */
bool feed_close(struct feed *feed, enum status *status, GError **error);
