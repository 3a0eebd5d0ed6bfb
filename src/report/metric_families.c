#include "report/metric_families.h"

#include "report/figures.h"

/* Up to the value. The key of one more label may be NULL. */
static GString *begin_line(const struct item *item, const char *key, const char *word)
{
	GString *to = g_string_append(item->to, item->family->name);

	if (!*item->labels && !key)
		return g_string_append_c(to, ' ');
	g_string_append(g_string_append_c(to, '{'), item->labels);
	if (key)
		g_string_append_printf(to, "%s%s=\"%s\"", *item->labels ? "," : "", key, word);
	return g_string_append(to, "} ");
}

static void write_count(const struct item *item, const char *key, const char *word, uint64_t count)
{
	append_count(count, begin_line(item, key, word));
	g_string_append_c(item->to, '\n');
}

static void write_seconds(const struct item *item, double seconds)
{
	append_decimal(seconds, 3, begin_line(item, NULL, NULL));
	g_string_append_c(item->to, '\n');
}

/* A counter that is stuck or unread is left out, since a flat one would give a rate of 0. */
static void write_counter(const struct item *item)
{
	const struct counts *counts = &item->sample->counts;

	if (!counts->reasons[item->family->which])
		write_count(item, NULL, NULL, counts->values[item->family->which]);
}

static void write_figure(const struct item *item)
{
	if (item->figures->values[item->family->which] < 0)
		return;
	append_exact_figure(item->figures, item->family->which, begin_line(item, NULL, NULL));
	g_string_append_c(item->to, '\n');
}

static void write_errors_seen(const struct item *item)
{
	if (item->sample->counts.errors_at &&
	    item->figures->reasons[FIGURE_ERRORS] != REASON_UNSUPPORTED)
		write_count(item, NULL, NULL, item->sample->errors_seen);
}

static void write_error_counters(const struct item *item)
{
	const struct counts *counts = &item->sample->counts;

	for (unsigned slot = SLOT_FIRST_ERROR; slot < SLOT_WAIT; slot++)
		if (counts->values[slot] && !counts->reasons[slot])
			write_count(item, "counter", slot_name(slot), counts->values[slot]);
}

static void write_saturated(const struct item *item)
{
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (item->sample->counts.reasons[slot] == REASON_SATURATED)
			write_count(item, "counter", slot_name(slot), 1);
}

static void write_state(const struct item *item)
{
	write_count(item, NULL, NULL, item->port->state);
}

static void write_link_rate(const struct item *item)
{
	if (item->port->bytes_per_second)
		write_count(item, NULL, NULL, (uint64_t)item->port->bytes_per_second);
}

/* The first frame lacks every rate, which is no news. */
static bool is_worth_telling(const struct item *item, enum reason reason)
{
	return reason > REASON_NO_BASELINE ||
	       (reason == REASON_NO_BASELINE && item->frame->seconds);
}

static void write_unknown(const struct item *item)
{
	enum reason reason = figures_gravest_reason(item->figures);

	if (is_worth_telling(item, reason))
		write_count(item, "reason", reason_name(reason), 1);
}

static void write_unknown_ports(const struct item *item)
{
	for (unsigned reason = REASON_NO_BASELINE; reason < REASON_COUNT; reason++)
		write_count(item, "reason", reason_name(reason),
			    is_worth_telling(item, reason) ? item->frame->unknown_for[reason] : 0);
}

static void write_nodes(const struct item *item)
{
	write_count(item, "kind", role_name(ROLE_HOST), item->frame->hosts);
	write_count(item, "kind", role_name(ROLE_SWITCH), item->frame->switches);
}

static void write_blind_spots(const struct item *item)
{
	write_count(item, NULL, NULL,
		    item->frame->census->blind_spots + (item->frame->census->unmatched != NULL));
}

static void write_mads(const struct item *item)
{
	write_count(item, NULL, NULL, item->frame->mads);
}

static void write_time(const struct item *item)
{
	write_seconds(item, (double)item->frame->real_time_us / G_USEC_PER_SEC);
}

static void write_duration(const struct item *item)
{
	write_seconds(item, item->frame->reading_seconds);
}

static void write_age(const struct item *item)
{
	write_seconds(item,
		      (double)(g_get_monotonic_time() - item->frame->started_at) / G_USEC_PER_SEC);
}

#define PORT(name, help, write, which)                                                             \
	{                                                                                          \
		"ibscope_port_" name, help, SCOPE_PORT, write, which                               \
	}
#define FABRIC(name, help, write)                                                                  \
	{                                                                                          \
		"ibscope_" name, help, SCOPE_FABRIC, write, 0                                      \
	}
#define SUMS(name, help, figure)                                                                   \
	{"ibscope_node_" name, help ", over the last interval.", SCOPE_NODE, write_figure,         \
	 figure},                                                                                  \
	{                                                                                          \
		"ibscope_fabric_" name, help ", for all hosts together.", SCOPE_FABRIC,            \
			write_figure, figure                                                       \
	}

/* A name that ends in _total is a counter's. */
/* clang-format off */
const struct family metric_families[] = {
	FABRIC("sample_age_seconds", "Time since the sample began.", write_age),
	FABRIC("sample_timestamp_seconds", "When the sample began.", write_time),
	FABRIC("sample_duration_seconds", "Time that the sample took.", write_duration),
	FABRIC("sample_mads", "MADs sent since the sample before.", write_mads),
	FABRIC("fabric_nodes", "Watched nodes that have a link.", write_nodes),
	FABRIC("fabric_unknown_ports", "Ports with a figure that is unknown.", write_unknown_ports),
	FABRIC("fabric_blind_spots", "Ports behind which nothing answers.", write_blind_spots),
	SUMS("transmit_bytes_per_second", "Data sent", FIGURE_TX_RATE),
	SUMS("receive_bytes_per_second", "Data received", FIGURE_RX_RATE),
	SUMS("local_ratio", "Share of hosts' traffic that stays on their leaf", FIGURE_LOCAL),
	PORT("state", "0 unreachable, 1 Down, 2 Init, 3 Armed, 4 Active.", write_state, 0),
	PORT("link_bytes_per_second", "The link's data rate, each way.", write_link_rate, 0),
	PORT("transmit_bytes_total", "PortXmitData, in bytes.", write_counter, SLOT_TX_DATA),
	PORT("receive_bytes_total", "PortRcvData, in bytes.", write_counter, SLOT_RX_DATA),
	PORT("transmit_packets_total", "PortXmitPkts.", write_counter, SLOT_TX_PACKETS),
	PORT("receive_packets_total", "PortRcvPkts.", write_counter, SLOT_RX_PACKETS),
	PORT("transmit_wait_ticks_total", "PortXmitWait.", write_counter, SLOT_WAIT),
	PORT("transmit_utilisation_ratio", "Share of the data rate sent in the last interval.",
	     write_figure, FIGURE_TX_USE),
	PORT("receive_utilisation_ratio", "Share of the data rate received in the last interval.",
	     write_figure, FIGURE_RX_USE),
	PORT("errors_total", "Errors of all kinds since the exporter started.",
	     write_errors_seen, 0),
	PORT("device_errors_total", "Each error counter of the device that is not 0.",
	     write_error_counters, 0),
	PORT("saturated", "1 for each counter that is stuck at its maximum.", write_saturated, 0),
	PORT("unknown", "1 if a figure of the port is unknown, with the reason.", write_unknown, 0),
	{0},
};
/* clang-format on */
