/* Widths and speeds that ibsim lacks, and the rule for a slow link. */
#include "counters/link_rate.h"

enum { EXTENDED = 0x4000, MASK2 = 0x8000, EXTENDED2 = 0x0800, HOSTS = 6 };

/* The codes of PortInfo. "Enabled" is "supported" unless it is given. */
struct codes {
	uint8_t width, widths, extended, extendeds, enabled, second_byte;
};

static const struct codes hdr = {2, 0x13, 4, .extendeds = 7};

static void set_info(struct port *port, struct codes codes, uint32_t mask, uint16_t mask2)
{
	uint8_t data[MAD_PAYLOAD_BYTES] = {[56] = codes.second_byte};
	struct port_info info;

	mad_set_field(data, 0, IB_PORT_STATE_F, PORT_ACTIVE);
	mad_set_field(data, 0, IB_PORT_CAPMASK_F, mask);
	mad_set_field(data, 0, IB_PORT_CAPMASK2_F, mask2);
	mad_set_field(data, 0, IB_PORT_LINK_WIDTH_ACTIVE_F, codes.width);
	mad_set_field(data, 0, IB_PORT_LINK_WIDTH_SUPPORTED_F, codes.widths);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_ACTIVE_F, 4);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_EXT_ACTIVE_F, codes.extended);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_EXT_SUPPORTED_F, codes.extendeds);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_EXT_ENABLED_F,
		      codes.enabled ? codes.enabled : codes.extendeds);
	g_assert_true(port_info_decode(data, !port->number, &info));
	port_set_info(port, &info);
}

/* An 81-port switch with hosts on its first ports. Only its port 0 has the capability masks. */
static struct node *add_leaf(struct fabric *fabric, uint32_t mask, uint16_t mask2)
{
	struct node *leaf =
		fabric_add(fabric, &(struct node_info){NODE_SWITCH, 81, .guid = 99})->node;

	set_info(leaf->ports, hdr, mask, mask2);
	for (unsigned number = 1; number <= leaf->port_count; number++)
		port_set_info(&leaf->ports[number], &(struct port_info){.state = PORT_DOWN});
	for (unsigned number = 1; number <= HOSTS; number++) {
		struct port *host =
			fabric_add(fabric, &(struct node_info){NODE_ADAPTER, 1, 1, .guid = number});

		port_connect(host, &leaf->ports[number]);
		set_info(host, hdr, EXTENDED, 0);
		set_info(host->peer, hdr, 0, 0);
	}
	return leaf;
}

static void test_speeds(void)
{
	static const struct {
		struct codes codes;
		uint32_t mask;
		uint16_t mask2;
		const char *rate;
	} cases[] = {
		{{2, .extended = 1}, EXTENDED, 0, "4X FDR 54.5"},
		{{16, .extended = 4}, EXTENDED, 0, "2X HDR 100.0"},
		{{8, .extended = 2}, EXTENDED, 0, "12X EDR 300.0"},
		{{2, .extended = 8}, EXTENDED, 0, "4X NDR 400.0"},
		{{2, .extended = 8, .second_byte = 0x29},
		 EXTENDED | MASK2,
		 EXTENDED2,
		 "4X XDR 800.0"},
		/* A field that the masks do not promise may hold anything. */
		{{2, .extended = 8, .second_byte = 0x29}, EXTENDED, EXTENDED2, "4X NDR 400.0"},
		{{4, .extended = 8}, 0, 0, "8X QDR 64.0"},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct fabric *fabric = fabric_new();
		struct port *port = &add_leaf(fabric, cases[i].mask, cases[i].mask2)->ports[1];
		struct link_rate rate;

		set_info(port, cases[i].codes, 0, 0);
		g_assert_cmpint(need_link_rate(fabric, port, &rate), ==, FACT_KNOWN);

		g_autofree char *text = g_strdup_printf(
			"%uX %s %.1f", rate.lanes, link_speed_name(rate.speed), rate_gbps(rate));

		g_assert_cmpstr(text, ==, cases[i].rate);
		fabric_free(fabric);
	}
}

static void test_slow_links(void)
{
	static const struct {
		const char *story;
		struct codes host;
		unsigned hosts_alike;
		double due_gbps;
	} cases[] = {
		{"failed to train past EDR", {2, 0x13, 2, .extendeds = 7}, 1, 200},
		{"lost two lanes", {16, 0x13, 4, .extendeds = 7}, 1, 200},
		{"three lost two lanes", {16, 0x13, 4, .extendeds = 7}, 3, 200},
		{"an EDR adapter", {2, 0x3, 2, .extendeds = 3}, 1, 100},
		{"an EDR adapter on one lane", {1, 0x3, 2, .extendeds = 3}, 1, 100},
		{"a split port", {16, 0x11, 4, .extendeds = 7}, 1, 100},
		{"set to EDR", {2, 0x13, 2, 7, .enabled = 3}, 1, 100},
		{"set far down", {2, 0x13, 1, 7, .enabled = 1}, 1, 200},
		{"EDR cables all round", {2, 0x13, 2, .extendeds = 7}, HOSTS - 1, 100},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct fabric *fabric = fabric_new();
		struct node *leaf = add_leaf(fabric, EXTENDED, 0);
		struct codes at_switch = hdr;
		struct link_rate due;

		g_test_message("%s", cases[i].story);
		at_switch.width = cases[i].host.width;
		at_switch.extended = cases[i].host.extended;
		for (unsigned number = 1; number <= cases[i].hosts_alike; number++) {
			set_info(&leaf->ports[number], at_switch, 0, 0);
			set_info(leaf->ports[number].peer, cases[i].host, EXTENDED, 0);
		}
		g_assert_cmpint(need_due_rate(fabric, &leaf->ports[1], &due), ==, FACT_KNOWN);
		g_assert_cmpfloat(rate_gbps(due), ==, cases[i].due_gbps);
		fabric_free(fabric);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/link-rate/speeds", test_speeds);
	g_test_add_func("/link-rate/slow-links", test_slow_links);
	return g_test_run();
}
