/* What the samples say. None is left out, rounded or estimated. */
#pragma once

#include "probe/samples.h"

/* A value that occurred, in microseconds, and how often. */
struct tally {
	double value;
	uint64_t count;
};

/* The nearest rank. It says nothing until one sample can lie above it. */
struct percentile {
	double value;
	unsigned samples_needed;
};

struct statistics {
	const struct samples *samples;
	double tick;	 /* what one tick of a sample stands for, in microseconds */
	GArray *tallies; /* ascending */
	uint64_t count;
	double min, max, median, mean;
	double deviation; /* of the population */
	struct percentile p99, p99_9;
};

/* There must be at least one sample. */
void statistics_compute(struct statistics *statistics, const struct samples *samples, double tick);
void statistics_clear(struct statistics *statistics);

enum { MAX_BINS = 16 };

struct bin {
	double from, to;
	uint64_t count;
};

/* Bins of equal ratio from the least sample to the greatest, since tails are long. */
unsigned statistics_histogram(const struct statistics *statistics, struct bin bins[MAX_BINS]);
