#include "probe/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "probe/quantity.h"

static int compare_ticks(const void *a, const void *b)
{
	uint64_t first = *(const uint64_t *)a;
	uint64_t second = *(const uint64_t *)b;

	return (first > second) - (first < second);
}

static const struct tally *tally_at(const struct statistics *statistics, unsigned index)
{
	return &g_array_index(statistics->tallies, struct tally, index);
}

static void add_tally(struct statistics *statistics, uint64_t ticks, uint64_t count)
{
	struct tally tally = {ticks * statistics->tick, count};

	g_array_append_val(statistics->tallies, tally);
	statistics->count += count;
}

static void tally_samples(struct statistics *statistics, const struct samples *samples)
{
	size_t logged = samples->log_next - samples->log;
	g_autofree uint64_t *sorted = g_memdup2(samples->log, logged * sizeof(uint64_t));

	for (uint64_t ticks = 0; ticks < samples->counted_below; ticks++)
		if (samples->counts[ticks])
			add_tally(statistics, ticks, samples->counts[ticks]);
	if (logged)
		qsort(sorted, logged, sizeof(uint64_t), compare_ticks);
	for (size_t first = 0, next = 1; first < logged; next++) {
		if (next < logged && sorted[next] == sorted[first])
			continue;
		add_tally(statistics, sorted[first], next - first);
		first = next;
	}
}

/* The least sample has rank 1. */
static double value_at_rank(const struct statistics *statistics, uint64_t rank)
{
	const struct tally *tally = tally_at(statistics, 0);

	for (; rank > tally->count; tally++)
		rank -= tally->count;
	return tally->value;
}

/* The value that only one sample in so many exceeds. */
static struct percentile exceeded_by_one_in(const struct statistics *statistics, unsigned many)
{
	uint64_t rank = divide_up(statistics->count * (many - 1), many);

	return (struct percentile){value_at_rank(statistics, rank), many};
}

static double mean_of_power(const struct statistics *statistics, double origin, int power)
{
	double sum = 0;

	for (unsigned i = 0; i < statistics->tallies->len; i++) {
		const struct tally *tally = tally_at(statistics, i);

		sum += tally->count * pow(tally->value - origin, power);
	}
	return sum / statistics->count;
}

void statistics_compute(struct statistics *statistics, const struct samples *samples, double tick)
{
	*statistics = (struct statistics){
		.samples = samples,
		.tick = tick,
		.tallies = g_array_new(FALSE, FALSE, sizeof(struct tally)),
	};
	tally_samples(statistics, samples);

	uint64_t count = statistics->count;

	statistics->min = value_at_rank(statistics, 1);
	statistics->max = value_at_rank(statistics, count);
	statistics->median = (value_at_rank(statistics, (count + 1) / 2) +
			      value_at_rank(statistics, count / 2 + 1)) /
			     2;
	statistics->mean = mean_of_power(statistics, 0, 1);
	statistics->deviation = sqrt(mean_of_power(statistics, statistics->mean, 2));
	statistics->p99 = exceeded_by_one_in(statistics, 100);
	statistics->p99_9 = exceeded_by_one_in(statistics, 1000);
}

void statistics_clear(struct statistics *statistics)
{
	g_array_unref(statistics->tallies);
}

unsigned statistics_histogram(const struct statistics *statistics, struct bin bins[MAX_BINS])
{
	unsigned count = MIN(statistics->tallies->len, MAX_BINS);
	double base = MAX(statistics->min, statistics->tick);
	double ratio = pow(statistics->max / base, 1.0 / count);
	unsigned next = 0;

	for (unsigned i = 0; i < count; i++) {
		bool is_last = i == count - 1;

		bins[i] = (struct bin){
			.from = i ? bins[i - 1].to : statistics->min,
			.to = is_last ? statistics->max : base * pow(ratio, i + 1),
		};
		while (next < statistics->tallies->len &&
		       (is_last || tally_at(statistics, next)->value < bins[i].to))
			bins[i].count += tally_at(statistics, next++)->count;
	}
	return count;
}
