/* The figures against their definitions, whichever way the samples were stored. */
#include <math.h>

#include "probe/statistics.h"

static uint64_t count_up_to(const GArray *values, double limit, bool inclusive)
{
	uint64_t count = 0;

	for (unsigned i = 0; i < values->len; i++) {
		double value = g_array_index(values, double, i);

		count += value < limit || (inclusive && value == limit);
	}
	return count;
}

static void assert_percentile(const GArray *values, double value, uint64_t per_mille)
{
	g_assert_cmpuint(count_up_to(values, value, true) * 1000, >=, values->len * per_mille);
	g_assert_cmpuint(count_up_to(values, value, false) * 1000, <, values->len * per_mille);
}

static void assert_histogram(const struct statistics *statistics, const GArray *values)
{
	struct bin bins[MAX_BINS];
	unsigned count = statistics_histogram(statistics, bins);
	uint64_t below = 0;

	g_assert_cmpfloat(bins[0].from, ==, statistics->min);
	for (unsigned i = 0; i < count; i++) {
		below += bins[i].count;
		g_assert_cmpuint(below, ==, count_up_to(values, bins[i].to, i == count - 1));
	}
	g_assert_cmpuint(below, ==, values->len);
}

static void assert_figures(const struct samples *samples, const GArray *values)
{
	struct statistics figures;
	double sum = 0, squares = 0;

	statistics_compute(&figures, samples, 0.5);
	for (unsigned i = 0; i < values->len; i++) {
		sum += g_array_index(values, double, i);
		squares += pow(g_array_index(values, double, i) - figures.mean, 2);
	}
	g_assert_cmpuint(figures.count, ==, values->len);
	g_assert_cmpuint(count_up_to(values, figures.min, false), ==, 0);
	g_assert_cmpuint(count_up_to(values, figures.min, true), >, 0);
	g_assert_cmpuint(count_up_to(values, figures.median, false), <=, values->len / 2);
	g_assert_cmpuint(count_up_to(values, figures.median, true), >=, (values->len + 1) / 2);
	g_assert_cmpfloat_with_epsilon(figures.mean, sum / values->len, 1e-6);
	g_assert_cmpfloat_with_epsilon(figures.deviation, sqrt(squares / values->len), 1e-6);
	assert_percentile(values, figures.p99.value, 990);
	assert_percentile(values, figures.p99_9.value, 999);
	assert_percentile(values, figures.max, 1000);
	assert_histogram(&figures, values);
	statistics_clear(&figures);
}

static void test_random_runs(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(4);

	for (int round = 0; round < 300; round++) {
		g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
		uint64_t duration = 1 << g_rand_int_range(random, 0, 22);
		int longest = 2 << g_rand_int_range(random, 0, 14);
		struct samples counted, logged;

		g_assert_true(samples_init_for_ticks(&counted, duration, NULL));
		g_assert_true(samples_init_for_count(&logged, 5000, NULL));
		for (uint64_t now = 0; now < duration && values->len < 5000;) {
			uint64_t ticks = g_rand_int_range(random, 0, longest);
			double value = ticks * 0.5;

			samples_add(&counted, ticks);
			samples_add(&logged, ticks);
			g_array_append_val(values, value);
			now += ticks;
		}
		assert_figures(&counted, values);
		assert_figures(&logged, values);
		samples_free(&counted);
		samples_free(&logged);
	}
}

/* The most that can be logged: each sample is just too long to be counted. */
static void test_worst_case_fits(void)
{
	for (uint64_t duration = 1; duration < 200; duration++) {
		struct samples samples;
		uint64_t added = 0;

		g_assert_true(samples_init_for_ticks(&samples, duration, NULL));
		for (; added * samples.counted_below < duration; added++)
			samples_add(&samples, samples.counted_below);
		g_assert_cmpuint(samples.log_next - samples.log, ==, added);
		samples_free(&samples);
	}
}

/* perftest drops the outlier, cuts the small deviations to 0, and overflows on a large one. */
static void test_outlier_and_small_deviation(void)
{
	struct samples samples;
	struct statistics figures;

	g_assert_true(samples_init_for_count(&samples, 4, NULL));
	samples_add(&samples, 1000);
	samples_add(&samples, 1060);
	statistics_compute(&figures, &samples, 0.001);
	g_assert_cmpfloat_with_epsilon(figures.median, 1.03, 1e-9);
	g_assert_cmpfloat_with_epsilon(figures.deviation, 0.03, 1e-9);
	statistics_clear(&figures);

	samples_add(&samples, UINT64_C(9000000000));
	statistics_compute(&figures, &samples, 0.001);
	g_assert_cmpfloat_with_epsilon(figures.max, 9e6, 1e-6);
	g_assert_cmpfloat_with_epsilon(figures.deviation, 4242640.2, 0.1);
	statistics_clear(&figures);
	samples_free(&samples);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/statistics/random-runs", test_random_runs);
	g_test_add_func("/statistics/worst-case-fits", test_worst_case_fits);
	g_test_add_func("/statistics/outlier", test_outlier_and_small_deviation);
	return g_test_run();
}
