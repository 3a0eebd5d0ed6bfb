/* Samples this host's ports from sysfs, which takes no privilege and sends no MAD. */
#include <errno.h>
#include <fnmatch.h>
#include <infiniband/umad.h>
#include <string.h>

#include "common/sysfs.h"
#include "common/text.h"
#include "traffic/sampler.h"

struct local_sampler {
	struct sampler base;
	const struct census *census;
	struct meter *meters;
};

/* By slot, in counters/. */
static const char *const standard_files[SLOT_COUNT] = {
	"port_xmit_data",
	"port_rcv_data",
	"port_xmit_packets",
	"port_rcv_packets",
	"symbol_error",
	"link_error_recovery",
	"link_downed",
	"port_rcv_errors",
	"port_rcv_remote_physical_errors",
	"port_rcv_switch_relay_errors",
	"port_xmit_discards",
	"port_xmit_constraint_errors",
	"port_rcv_constraint_errors",
	"local_link_integrity_errors",
	"excessive_buffer_overrun_errors",
	"VL15_dropped",
	"port_xmit_wait",
};

/* In hw_counters/, where drivers without a performance agent count bytes and packets. */
static const char *const driver_files[SLOT_FIRST_ERROR][2] = {
	{"tx_bytes", "sent_bytes"},
	{"rx_bytes", "rcvd_bytes"},
	{"tx_pkts", "sent_pkts"},
	{"rx_pkts", "rcvd_pkts"},
};

static enum reason read_file(const struct census_end *at, const char *folder, const char *name,
			     uint64_t *value)
{
	g_autofree char *file = g_strconcat(folder, "/", name, NULL);
	char text[SYSFS_VALUE_BYTES];

	errno = 0;
	if (!sysfs_port_text(at->name, at->number, file, text))
		return errno == ENOENT ? REASON_UNSUPPORTED : REASON_UNREADABLE;
	return text_to_number(text, 0, UINT64_MAX, value) ? REASON_NONE : REASON_UNREADABLE;
}

/* Nothing tells a file's width, so one that stands at the maximum of PortCounters' is stuck. */
static bool is_saturated(enum slot slot, uint64_t value)
{
	int narrow = counter_find(GROUP_BASIC, slot_name(slot));

	return value == UINT64_MAX ||
	       value == (UINT64_C(1) << counter_layout(GROUP_BASIC)->counters[narrow].bits) - 1;
}

static enum reason read_slot(const struct census_end *at, enum slot slot, uint64_t *value)
{
	enum reason reason = read_file(at, "counters", standard_files[slot], value);

	if (!reason && is_saturated(slot, *value))
		return REASON_SATURATED;
	if (!reason && slot <= SLOT_RX_DATA)
		*value *= BYTES_PER_WORD;
	for (unsigned i = 0; reason && slot < SLOT_FIRST_ERROR && i < 2; i++)
		if (!read_file(at, "hw_counters", driver_files[slot][i], value))
			return REASON_NONE;
	return reason;
}

static void read_counts(const struct census_port *port, struct counts *counts)
{
	*counts = (struct counts){0};
	if (!census_port_is_up(port)) {
		counts_lack_traffic(counts, REASON_LINK_DOWN);
		counts_lack_errors(counts, REASON_LINK_DOWN);
		return;
	}
	counts->traffic_at = counts->errors_at = g_get_monotonic_time();
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		counts->reasons[slot] = read_slot(&port->at, slot, &counts->values[slot]);
}

/* From text such as "56 Gb/sec (4X FDR)", whose figure is a data rate only on Ethernet. */
static void read_rate(struct census_port *port)
{
	char text[SYSFS_VALUE_BYTES];
	char layer[SYSFS_VALUE_BYTES];

	if (!sysfs_port_text(port->at.name, port->at.number, "rate", text))
		return;

	bool is_infiniband = sysfs_port_text(port->at.name, port->at.number, "link_layer", layer) &&
			     !strcmp(layer, "InfiniBand");
	const char *mode = strchr(text, '(');

	for (unsigned speed = SPEED_SDR; is_infiniband && mode && speed <= SPEED_XDR; speed++) {
		g_autofree char *ending = g_strdup_printf("X %s)", link_speed_name(speed));

		if (g_str_has_suffix(mode, ending))
			port->rate =
				(struct link_rate){g_ascii_strtoull(mode + 1, NULL, 10), speed};
	}

	double gbps = port->rate.lanes ? rate_gbps(port->rate) : g_ascii_strtod(text, NULL);

	port->bytes_per_second = gbps >= 1 ? gbps * 1e9 / 8 : 0;
}

static void add_port(struct census *census, const struct census *former, const char *device,
		     unsigned number)
{
	char guid[SYSFS_VALUE_BYTES];
	/* Virtual functions may share a GUID, so the name tells devices apart. */
	struct census_port port = {
		.at = {g_quark_from_string(device), 0, device,
		       sysfs_port_number(device, number, "lid"), number, ROLE_HOST},
		.state = CLAMP(sysfs_port_number(device, number, "state"), PORT_DOWN,
			       PORT_ACTIVE_DEFER),
	};
	const struct census_port *before = census_find(former, &port.at);

	if (sysfs_port_text(device, number, "../../node_guid", guid))
		guid_parse(guid, &port.at.guid);
	if (port.at.lid > MAX_UNICAST_LID)
		port.at.lid = 0;
	if (census_port_is_up(&port))
		read_rate(&port);
	else if (before)
		port.lost_at = census_port_is_up(before) ? g_get_monotonic_time() : before->lost_at;
	census_add(census, &port);
}

static bool matches(char *const *patterns, const char *device)
{
	for (char *const *pattern = patterns; *pattern; pattern++)
		if (!fnmatch(*pattern, device, FNM_CASEFOLD))
			return true;
	return !*patterns;
}

/* A device that was removed or reset must not just drop out of the reports. */
static void add_if_gone(struct census *census, const struct census_port *before)
{
	int64_t now = g_get_monotonic_time();
	int64_t lost_at = census_port_is_up(before) ? now : before->lost_at;

	for (unsigned i = 0; i < census->ports->len; i++)
		if (census_port(census, i)->at.key == before->at.key &&
		    census_port(census, i)->at.number == before->at.number)
			return;
	if (lost_at && now - lost_at < LOST_LINKS_STAY)
		census_add(census, &(struct census_port){before->at, .state = PORT_DOWN,
							 .lost_at = lost_at});
}

static struct census *take_census(char *const *patterns, const struct census *former)
{
	g_autoptr(GDir) devices = g_dir_open(SYS_INFINIBAND, 0, NULL);
	struct census *census = census_new();

	for (const char *device; devices && (device = g_dir_read_name(devices));) {
		g_autofree char *printable = text_printable(device);
		bool exists[MAX_PORTS + 1] = {0};

		if (strcmp(printable, device) != 0)
			census->blind_spots++;
		else if (matches(patterns, device))
			sysfs_list_ports(device, exists);
		for (unsigned number = 0; number <= MAX_PORTS; number++)
			if (exists[number])
				add_port(census, former, device, number);
	}
	for (unsigned i = 0; former && i < former->ports->len; i++)
		add_if_gone(census, census_port(former, i));
	census_finish(census);
	return census;
}

static struct frame *read_ports(struct sampler *base, G_GNUC_UNUSED bool wants_all_errors,
				G_GNUC_UNUSED GError **error)
{
	struct local_sampler *sampler = (struct local_sampler *)base;
	const struct census *census = take_census(base->options.patterns, sampler->census);
	struct frame *frame = frame_new(census);

	sampler->meters =
		census_carry(sampler->census, census, sampler->meters, sizeof(struct meter));
	census_unref(sampler->census);
	sampler->census = census;
	for (unsigned i = 0; i < census->ports->len; i++) {
		const struct census_port *port = census_port(census, i);
		struct counts counts;

		read_counts(port, &counts);
		/* A port that counts nothing at all has not been checked. */
		if (counts.reasons[SLOT_TX_DATA] == REASON_UNSUPPORTED &&
		    counts.reasons[SLOT_TX_PACKETS] == REASON_UNSUPPORTED)
			counts_lack_traffic(&counts, REASON_UNREADABLE);
		sampler_step(base)(&sampler->meters[i], &counts, port->bytes_per_second,
				   &frame->ports[i]);
	}
	return frame;
}

static void free_sampler(struct sampler *base)
{
	struct local_sampler *sampler = (struct local_sampler *)base;

	census_unref(sampler->census);
	g_free(sampler->meters);
	g_free(sampler);
}

static bool has_ports(char *pattern)
{
	const struct census *census = take_census((char *[]){pattern, NULL}, NULL);
	bool has_some = census->ports->len;

	census_unref(census);
	return has_some;
}

struct sampler *local_sampler_new(const struct sampler_options *options, GError **error)
{
	if (!has_ports(NULL)) {
		fail(error, STATUS_UNCHECKED,
		     "no RDMA device in " SYS_INFINIBAND "; is the adapter's driver loaded?");
		return NULL;
	}
	for (char *const *pattern = options->patterns; *pattern; pattern++) {
		if (!has_ports(*pattern)) {
			fail(error, STATUS_BAD_INPUT,
			     "no device's name matches \"%.80s\"; see " SYS_INFINIBAND, *pattern);
			return NULL;
		}
	}

	struct local_sampler *sampler = g_new0(struct local_sampler, 1);

	sampler->base = (struct sampler){read_ports, NULL, free_sampler, .options = *options};
	return &sampler->base;
}
