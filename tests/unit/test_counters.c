/* Counters that ibsim lacks, on a scripted agent with the capability masks of real devices. */
#include <string.h>

#include "counters/reset.h"
#include "fabric/wire.h"
#include "report/counter_format.h"
#include "toy_fabric.h"

enum {
	SWITCH_MASKS = 0x2 << 16 | 0x5300,
	ADAPTER_MASKS = 0x5a00,
	OLD_MASKS = 0x1600,
	EVERYTHING = 0x2 << 16 | 0xd300
};

/* A host, and a switch at LID 2 whose every port has the same counters. */
struct rig {
	struct toy_fabric *toy;
	uint32_t capabilities;
	unsigned fec_mode;
	uint8_t data[PMA_REPLY_BYTES];
	uint8_t last_set[MAD_PAYLOAD_BYTES];
	unsigned gets;
	struct query_options options;
	struct counter_values values;
};

static void respond_as_agent(struct rig *rig, struct exchange *exchange)
{
	uint8_t *payload = exchange_payload(exchange);
	unsigned port = field32(payload, IB_PC_PORT_SELECT_F);

	if (field32(exchange->reply, IB_MAD_ATTRID_F) == CLASS_PORT_INFO) {
		mad_set_field(payload, 0, IB_CPI_CAPMASK_F, rig->capabilities & UINT16_MAX);
		mad_set_field(payload, 0, IB_CPI_CAPMASK2_F, rig->capabilities >> 16);
		mad_set_field(payload, 0, IB_CPI_RESP_TIME_VALUE_F, 0x1f);
	} else if (field32(exchange->reply, IB_MAD_METHOD_F) == IB_MAD_METHOD_SET) {
		memcpy(rig->last_set, payload, sizeof(rig->last_set));
		mad_set_field(exchange->reply, 0, IB_MAD_METHOD_F, IB_MAD_METHOD_GET);
	} else {
		rig->gets++;
		memcpy(payload, rig->data, sizeof(rig->data));
		mad_set_field(payload, 0, IB_PC_PORT_SELECT_F, port);
	}
}

static void respond(void *context, struct exchange *exchange)
{
	struct rig *rig = context;
	uint8_t *payload = exchange_payload(exchange);
	unsigned attribute = field32(exchange->reply, IB_MAD_ATTRID_F);

	if (exchange->lane == LANE_PMA) {
		respond_as_agent(rig, exchange);
	} else if (exchange->to.lid) {
		/* As on XDR, an SMP that goes by LID is dropped. */
		exchange->is_dropped = true;
	} else if (attribute == IB_ATTR_PORT_INFO_EXT) {
		mad_set_field(payload, 0, IB_PORT_EXT_CAPMASK_F, 1);
		mad_set_field(payload, 0, IB_PORT_EXT_FEC_MODE_ACTIVE_F, rig->fec_mode);
	} else {
		toy_respond(rig->toy, exchange);
	}
	if (exchange->lane == LANE_SMP && attribute == IB_ATTR_PORT_INFO) {
		mad_set_field(payload, 0, IB_PORT_CAPMASK_F, 0x8000);
		mad_set_field(payload, 0, IB_PORT_CAPMASK2_F, 0x2);
	}
}

static void render(struct rig *rig, const struct fabric *fabric, const struct target *target,
		   GString *text)
{
	struct counter_view view = {fabric, &rig->options.selection, target,
				    .block = target->blocks->pdata[0]};

	if (view.block->trouble)
		return;
	block_values(view.block, &rig->values);
	counter_text.values(&view, &rig->values, text);
}

/* Returns the text of the first block, or "" if it has trouble. "reset" is a mask, names or "". */
static char *run(struct rig *rig, enum counter_group group, const char *ports, const char *reset)
{
	struct scripted_transport *script = scripted_transport_new(respond, rig);
	struct fabric *fabric = fabric_new();
	struct wire *wire = wire_attach(fabric, &script->base,
					&(struct mad_engine_config){1000, .smp_window = 8},
					&(struct sa_access){0});
	GString *text = g_string_new(NULL);
	struct target_list list;
	struct query query;

	rig->toy = toy_new(1);
	toy_generate(rig->toy, 1, 1);
	rig->options.selection = (struct selection){0};
	rig->options.selection.groups[group] = true;
	g_assert_true(selection_complete(&rig->options.selection, reset && *reset ? reset : NULL,
					 group, reset != NULL, NULL));
	target_list_init(&list, ADDRESS_LID);
	g_assert_true(target_list_add(&list, "2", ports, 0, NULL));
	g_assert_true(query_init(&query, fabric, &list, &rig->options, NULL));
	g_assert_true(query_read(&query, fabric, NULL));
	render(rig, fabric, query.targets->pdata[0], text);
	if (reset && reset_is_sound(&query))
		g_assert_true(query_reset(&query, fabric, NULL));
	query_clear(&query);
	target_list_clear(&list);
	wire_detach(wire);
	fabric_free(fabric);
	script->base.close(&script->base);
	toy_free(rig->toy);
	return g_string_free(text, FALSE);
}

static void test_every_layout_reads_as_libibmad_dumps_it(void)
{
	static ib_mad_dump_fn *const dumps[GROUP_COUNT] = {
		mad_dump_perfcounters,
		mad_dump_perfcounters_ext,
		mad_dump_perfcounters_xmt_sl,
		mad_dump_perfcounters_rcv_sl,
		mad_dump_perfcounters_xmt_disc,
		mad_dump_perfcounters_rcv_err,
		mad_dump_port_ext_speeds_counters,
		mad_dump_port_ext_speeds_counters_rsfec_active,
		mad_dump_perfcounters_port_op_rcv_counters,
		mad_dump_perfcounters_port_flow_ctl_counters,
		mad_dump_perfcounters_port_vl_op_packet,
		mad_dump_perfcounters_port_vl_op_data,
		mad_dump_perfcounters_port_vl_xmit_flow_ctl_update_errors,
		mad_dump_perfcounters_port_vl_xmit_wait_counters,
		mad_dump_perfcounters_sw_port_vl_congestion,
		mad_dump_perfcounters_rcv_con_ctrl,
		mad_dump_perfcounters_sl_rcv_fecn,
		mad_dump_perfcounters_sl_rcv_becn,
		mad_dump_perfcounters_xmit_con_ctrl,
		mad_dump_perfcounters_vl_xmit_time_cong,
		mad_dump_portsamples_control,
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(4);

	for (int round = 0; round < 20 * GROUP_COUNT; round++) {
		enum counter_group group = round % GROUP_COUNT;
		struct rig rig = {.capabilities = EVERYTHING,
				  .fec_mode = group == GROUP_SPEEDS_RS_FEC ? 2 : 1};
		bool is_full = round < GROUP_COUNT;
		char expected[4096];

		for (size_t i = 0; i < sizeof(rig.data); i++)
			rig.data[i] = is_full ? 0xff : g_rand_int(random);
		rig.data[1] = 7;
		/* Where libibmad takes VL15Dropped for QP1Dropped, make the two agree. */
		memcpy(rig.data + 20, rig.data + 22, 2);
		dumps[group](expected, sizeof(expected), rig.data, sizeof(rig.data));

		g_autofree char *text =
			run(&rig, group == GROUP_SPEEDS_RS_FEC ? GROUP_SPEEDS : group, "7", NULL);

		g_assert_cmpstr(strchr(text, '\n') + 1, ==, expected);
		/* All ones is saturation only if the table has each width right. */
		for (unsigned i = 0; is_full && i < counter_layout(group)->count; i++)
			g_assert_cmpint(rig.values.states[i] == VALUE_SATURATED, ==,
					counter_counts(&counter_layout(group)->counters[i]));
	}
}

static void assert_has(const char *text, const char *part)
{
	if (!strstr(text, part))
		g_assert_cmpstr(text, ==, part);
}

static void test_capabilities_decide_what_exists(void)
{
	struct rig rig = {.capabilities = EVERYTHING, .data = {[21] = 5, [23] = 9}};
	g_autofree char *all = run(&rig, GROUP_BASIC, "1", NULL);

	assert_has(all, "QP1Dropped:......................5\nVL15Dropped:.....................9\n");
	rig.capabilities = 0x0400;

	g_autofree char *basic = run(&rig, GROUP_BASIC, "1", NULL);
	g_autofree char *data_only = run(&rig, GROUP_EXTENDED, "1", NULL);

	assert_has(basic, "PortXmitWait:....................unsupported\n");
	g_assert_true(g_str_has_suffix(data_only, "PortRcvPkts:.....................0\n"));
	rig.capabilities = 0x1000;

	g_autofree char *none = run(&rig, GROUP_EXTENDED, "1", NULL);

	g_assert_cmpstr(none, ==, "");
}

static void test_widest_counters_in_fewest_mads(void)
{
	static const struct {
		uint32_t capabilities;
		unsigned gets;
		enum value_state data;
	} cases[] = {{SWITCH_MASKS, 1, VALUE_GOOD},
		     {ADAPTER_MASKS, 2, VALUE_GOOD},
		     {OLD_MASKS, 2, VALUE_GOOD},
		     {0x1000, 1, VALUE_SATURATED}};
	int data = counter_find(GROUP_EXTENDED, "PortXmitData");
	int symbols = counter_find(GROUP_EXTENDED, "SymbolErrorCounter");

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct rig rig = {.capabilities = cases[i].capabilities,
				  .options.takes_widest = true};

		mad_set_field(rig.data, 0, IB_PC_XMT_BYTES_F, UINT32_MAX);
		mad_set_field(rig.data, 0, IB_PC_ERR_SYM_F, 16);
		mad_set_field64(rig.data, 0, IB_PC_EXT_ERR_SYM_F, 64);
		g_free(run(&rig, GROUP_EXTENDED, "1", NULL));
		g_assert_cmpuint(rig.gets, ==, cases[i].gets);
		g_assert_cmpint(rig.values.states[data], ==, cases[i].data);
		g_assert_cmpuint(rig.values.counts[symbols], ==,
				 cases[i].capabilities == SWITCH_MASKS ? 64 : 16);
	}
}

static void test_sum_without_all_port_select(void)
{
	struct rig rig = {.capabilities = ADAPTER_MASKS, .options.sums = true};

	mad_set_field(rig.data, 0, IB_PC_ERR_SYM_F, 40000);

	g_autofree char *text = run(&rig, GROUP_BASIC, "", NULL);

	assert_has(text, "port 255 (CapMask: 0x5A00)\nPortSelect:......................255\n");
	g_assert_cmpuint(rig.values.counts[counter_find(GROUP_BASIC, "SymbolErrorCounter")], ==,
			 UINT64_C(40000) * TOY_PORTS);
}

static void test_reset_bits(void)
{
	static const struct {
		uint32_t capabilities;
		enum counter_group group;
		const char *what;
		uint16_t select;
		enum MAD_FIELDS field;
		uint64_t more;
	} cases[] = {
		{SWITCH_MASKS, GROUP_EXTENDED, "0x1", 0x1, IB_PC_EXT_COUNTER_SELECT2_F, 0},
		{SWITCH_MASKS, GROUP_EXTENDED, "", 0xff, IB_PC_EXT_COUNTER_SELECT2_F, 0x1fff},
		{SWITCH_MASKS, GROUP_EXTENDED, "VL15Dropped,PortRcvData", 0x2,
		 IB_PC_EXT_COUNTER_SELECT2_F, 0x800},
		{ADAPTER_MASKS, GROUP_EXTENDED, "", 0xff, IB_PC_EXT_COUNTER_SELECT2_F, 0},
		{ADAPTER_MASKS, GROUP_BASIC, "", 0xffff, IB_PC_COUNTER_SELECT2_F, 0x1},
		{EVERYTHING, GROUP_BASIC, "QP1Dropped", 0, IB_PC_COUNTER_SELECT2_F, 0x2},
		{EVERYTHING, GROUP_SL_FECN, "PortSLRcvFECN15", 0x8000, IB_PC_COUNTER_SELECT2_F, 0},
		{EVERYTHING, GROUP_SPEEDS, "0x3000000001", 0, IB_PESC_COUNTER_SELECT_F,
		 0x3000000001},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct rig rig = {.capabilities = cases[i].capabilities};
		enum MAD_FIELDS field = cases[i].field;

		g_free(run(&rig, cases[i].group, "3", cases[i].what));
		g_assert_cmpuint(field32(rig.last_set, IB_PC_PORT_SELECT_F), ==, 3);
		g_assert_cmphex(field32(rig.last_set, IB_PC_COUNTER_SELECT_F), ==, cases[i].select);
		g_assert_cmphex(field == IB_PESC_COUNTER_SELECT_F ? field64(rig.last_set, field)
								  : field32(rig.last_set, field),
				==, cases[i].more);
	}
}

/* Loads the first block of a real device's "perfquery -x" into the agent, and reads it back. */
static void replay(const char *folder, const char *name, uint32_t capabilities,
		   const char *last_line)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *capture = NULL;
	struct rig rig = {.capabilities = capabilities};

	g_assert_true(g_file_get_contents(path, &capture, NULL, NULL));

	g_auto(GStrv) lines = g_strsplit(capture, "\n", -1);

	for (char **line = lines + 1; **line && **line != '#'; line++) {
		int index = counter_find(GROUP_EXTENDED, g_strdelimit(*line, ":", '\0'));

		if (index >= 0)
			mad_set_field64(
				rig.data, 0, counter_layout(GROUP_EXTENDED)->counters[index].field,
				g_ascii_strtoull(strrchr(*line + strlen(*line) + 1, '.') + 1, NULL,
						 10));
	}

	g_autofree char *text = run(&rig, GROUP_EXTENDED, "1", NULL);

	strchr(strstr(capture, last_line), '\n')[1] = '\0';
	g_assert_cmpstr(strstr(text, " port 1 "), ==, strstr(capture, " port 1 "));
}

static void test_captures(void)
{
	const char *folder = g_getenv("IBSCOPE_TEST_FABRICS");

	if (!folder) {
		g_test_skip("IBSCOPE_TEST_FABRICS does not name the folder of real captures");
		return;
	}
	replay(folder, "perfquery-x-switch.txt", SWITCH_MASKS, "QP1Dropped");
	/* Its error counters, which its masks do not promise, are left out. */
	replay(folder, "perfquery-x-adapter.txt", ADAPTER_MASKS, "PortMulticastRcvPkts");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/counters/layouts", test_every_layout_reads_as_libibmad_dumps_it);
	g_test_add_func("/counters/capabilities", test_capabilities_decide_what_exists);
	g_test_add_func("/counters/widest", test_widest_counters_in_fewest_mads);
	g_test_add_func("/counters/sum", test_sum_without_all_port_select);
	g_test_add_func("/counters/reset-bits", test_reset_bits);
	g_test_add_func("/counters/captures", test_captures);
	return g_test_run();
}
