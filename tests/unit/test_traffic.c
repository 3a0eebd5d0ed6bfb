/* Rates, unknowns and sums, from replies and figures that ibsim cannot give. */
#include "traffic/frame.h"
#include "traffic/reader.h"

enum { SECOND = G_USEC_PER_SEC, NONE = 0 };

static const struct census_port qdr_port = {
	.at.lid = 1, .state = PORT_ACTIVE, .bytes_per_second = 4e9};

struct replies {
	uint64_t wide_data; /* NONE withholds PortCountersExtended */
	uint32_t narrow_data, symbol_errors, waits;
	bool defers_errors, is_silent;
};

static struct figures read_at(struct reader *reader, double seconds, struct replies replies)
{
	struct port_sample sample;
	int64_t time_us = (int64_t)(seconds * SECOND);

	reader->is_silent = false;
	reader->wants_errors = !replies.defers_errors;
	reader->extended =
		(struct reading){replies.wide_data ? FACT_KNOWN : FACT_SILENT, .time_us = time_us};
	reader->basic = (struct reading){replies.defers_errors || replies.is_silent ? FACT_UNKNOWN
										    : FACT_KNOWN,
					 .time_us = time_us};
	mad_set_field64(reader->extended.data, 0, IB_PC_EXT_XMT_BYTES_F, replies.wide_data);
	mad_set_field64(reader->extended.data, 0, IB_PC_EXT_ERR_SYM_F, (uint64_t)time_us);
	mad_set_field(reader->basic.data, 0, IB_PC_XMT_BYTES_F, replies.narrow_data);
	mad_set_field(reader->basic.data, 0, IB_PC_ERR_SYM_F, replies.symbol_errors);
	mad_set_field(reader->basic.data, 0, IB_PC_XMT_WAIT_F, replies.waits);
	reader_collect(reader, &qdr_port, meter_advance, &sample);
	return sample.figures;
}

#define READ(seconds, ...) read_at(&reader, seconds, (struct replies){.wide_data = __VA_ARGS__})

static void expect(struct figures figures, enum figure figure, double value, enum reason reason)
{
	g_assert_cmpfloat_with_epsilon(figures.values[figure], value, 1e-9);
	g_assert_cmpstr(reason_name(figures.reasons[figure]), ==, reason_name(reason));
}

static void test_wide_counters(void)
{
	struct reader reader = {1, .capabilities = 0x1600};
	const uint64_t start = 299195507523;

	expect(READ(1, start, UINT32_MAX), FIGURE_TX_RATE, UNKNOWN, REASON_NO_BASELINE);

	struct figures figures = READ(1.5, start + 1000000, UINT32_MAX, 2);

	expect(figures, FIGURE_TX_RATE, 8e6, REASON_NONE);
	expect(figures, FIGURE_TX_USE, 0.002, REASON_NONE);
	/* Not from the extended attribute, whose errors this device does not fill in. */
	expect(figures, FIGURE_ERRORS, 2, REASON_NONE);
	expect(READ(2, 50), FIGURE_TX_RATE, UNKNOWN, REASON_RESET);
	expect(READ(3, 60), FIGURE_TX_RATE, 40, REASON_NONE);
	expect(READ(4, start), FIGURE_TX_RATE, UNKNOWN, REASON_IMPLAUSIBLE);
}

static void test_extended_errors(void)
{
	struct reader reader = {1, .capabilities = PMA_EXTENDED | PMA_EXTENDED_ERRORS};

	READ(1, 10, .is_silent = true);

	struct figures figures = READ(2, 10, .is_silent = true);

	g_assert_false(reader_pays_for_errors(&reader));
	expect(figures, FIGURE_ERRORS, SECOND, REASON_NONE);
	expect(figures, FIGURE_WAITS, UNKNOWN, REASON_UNSUPPORTED);
}

static void test_narrow_counters(void)
{
	struct reader reader = {1, .capabilities = 0};

	READ(1, NONE, 1000);
	expect(READ(2, NONE, 2000), FIGURE_TX_RATE, 4000, REASON_NONE);
	expect(READ(3, NONE, UINT32_MAX), FIGURE_TX_RATE, UNKNOWN, REASON_SATURATED);
	expect(READ(4, NONE, UINT32_MAX), FIGURE_TX_RATE, UNKNOWN, REASON_SATURATED);
	expect(READ(5, NONE, 7), FIGURE_TX_RATE, UNKNOWN, REASON_RESET);
}

static void test_gaps(void)
{
	struct reader reader = {1, .capabilities = PMA_EXTENDED | PMA_XMIT_WAIT};

	READ(1, 100);
	expect(READ(2, 100, .defers_errors = true), FIGURE_WAITS, UNKNOWN, REASON_DEFERRED);
	expect(READ(3, 100, .waits = 80), FIGURE_WAITS, 40, REASON_NONE);

	struct figures deferred = READ(4, 200, .defers_errors = true);

	expect(deferred, FIGURE_WAITS, 40, REASON_NONE);
	expect(deferred, FIGURE_ERRORS, UNKNOWN, REASON_DEFERRED);
	expect(READ(5, NONE, .is_silent = true), FIGURE_TX_RATE, UNKNOWN, REASON_NO_RESPONSE);

	struct figures after = READ(6, 900, .symbol_errors = 3, .waits = 80);

	expect(after, FIGURE_TX_RATE, UNKNOWN, REASON_NO_BASELINE);
	expect(after, FIGURE_ERRORS, 3, REASON_NONE);
}

/* A leaf with two hosts, an aggregation node and an uplink. Each link has a sender's two rates. */
static const struct {
	enum role role;
	double to_leaf, from_leaf;
} links[] = {{ROLE_HOST, 6e6, 1e6},
	     {ROLE_HOST, 2e6, 7e6},
	     {ROLE_AGGREGATOR, 9e6, 9e6},
	     {ROLE_SWITCH, 2e6, 2e6}};

static void set_rates(struct frame *frame, unsigned index, double tx, double rx)
{
	frame->ports[index] = (struct port_sample){0};
	frame->ports[index].figures.values[FIGURE_TX_RATE] = tx;
	frame->ports[index].figures.values[FIGURE_RX_RATE] = rx;
	frame->ports[index].figures.values[FIGURE_LOCAL] = UNKNOWN;
}

/* The leaf's ports come first, and then those of the hosts and the aggregation node. */
static struct frame *leaf_frame(bool watches_peers)
{
	struct census *census = census_new();

	for (unsigned i = 0; i < G_N_ELEMENTS(links); i++) {
		struct census_end leaf = {1, .number = i + 1, .role = ROLE_SWITCH};
		struct census_end peer = {2 + i, .number = 1, .role = links[i].role};

		census_add(census, &(struct census_port){leaf, peer, .state = PORT_ACTIVE});
		if (watches_peers && peer.role != ROLE_SWITCH)
			census_add(census, &(struct census_port){peer, leaf, .state = PORT_ACTIVE});
	}
	census_finish(census);

	struct frame *frame = frame_new(census);

	for (unsigned i = 0; i < census->ports->len; i++) {
		if (i < 4)
			set_rates(frame, i, links[i].from_leaf, links[i].to_leaf);
		else
			set_rates(frame, i, links[i - 4].to_leaf, links[i - 4].from_leaf);
	}
	census_unref(census);
	return frame;
}

static void test_sums(void)
{
	for (int watches_peers = 0; watches_peers < 2; watches_peers++) {
		struct frame *frame = leaf_frame(watches_peers);

		frame_sum(frame);
		expect(frame->nodes[0], FIGURE_TX_RATE, 19e6, REASON_NONE);
		expect(frame->nodes[0], FIGURE_LOCAL, 0.75, REASON_NONE);
		expect(frame->total, FIGURE_TX_RATE, 8e6, REASON_NONE);
		expect(frame->total, FIGURE_LOCAL, 0.75, REASON_NONE);
		g_assert_cmpuint(frame->hosts, ==, watches_peers ? 2 : 0);
		g_assert_cmpint(frame_status(frame), ==, STATUS_OK);
		frame_unref(frame);
	}
}

static void test_sums_with_unknown_parts(void)
{
	struct frame *frame = leaf_frame(true);

	figure_set(&frame->ports[4].figures, FIGURE_TX_RATE, UNKNOWN, REASON_NO_RESPONSE);
	figure_set(&frame->ports[5].figures, FIGURE_RX_RATE, UNKNOWN, REASON_RESET);
	figure_set(&frame->ports[1].figures, FIGURE_TX_RATE, UNKNOWN, REASON_RESET);
	figure_set(&frame->ports[3].figures, FIGURE_TX_RATE, UNKNOWN, REASON_RESET);
	frame_sum(frame);
	expect(frame->total, FIGURE_TX_RATE, 8e6, REASON_NONE);
	expect(frame->total, FIGURE_RX_RATE, 1e6, REASON_RESET);
	expect(frame->nodes[0], FIGURE_TX_RATE, UNKNOWN, REASON_RESET);
	expect(frame->nodes[0], FIGURE_LOCAL, UNKNOWN, REASON_RESET);
	g_assert_cmpint(frame_status(frame), ==, STATUS_UNCHECKED);
	frame_unref(frame);
}

static void test_local_floor_rises_with_own_traffic(void)
{
	struct frame *frame = leaf_frame(false);

	frame->seconds = 1;
	frame->mads = 3000;
	frame_sum(frame);
	expect(frame->nodes[0], FIGURE_LOCAL, UNKNOWN, REASON_IDLE);
	frame_unref(frame);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/traffic/wide-counters", test_wide_counters);
	g_test_add_func("/traffic/extended-errors", test_extended_errors);
	g_test_add_func("/traffic/narrow-counters", test_narrow_counters);
	g_test_add_func("/traffic/gaps", test_gaps);
	g_test_add_func("/traffic/sums", test_sums);
	g_test_add_func("/traffic/unknown-parts", test_sums_with_unknown_parts);
	g_test_add_func("/traffic/local-floor", test_local_floor_rises_with_own_traffic);
	return g_test_run();
}
