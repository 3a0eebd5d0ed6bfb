#include "counters/table.h"

/* Neighbouring libibmad fields that differ only in name, and take consecutive reset bits. */
struct run {
	unsigned count;
	struct counter first;
};

#define RUN(count, field, bits, unit, ...)                                                         \
	{                                                                                          \
		count,                                                                             \
		{                                                                                  \
			field, bits, unit, .reset_bit = __VA_ARGS__                                \
		}                                                                                  \
	}
#define SELECTORS(count, field, bits) RUN(count, field, bits, UNIT_SELECTOR, NO_RESET_BIT)
#define SETTINGS(count, field, bits) RUN(count, field, bits, UNIT_SETTING, NO_RESET_BIT)
#define ONLY_WITH(capability) .valid_with = (capability), .listed_with = (capability)
#define RUNS(...) ((const struct run[]){__VA_ARGS__, {0}})
/* Most attributes are the two selectors and then one run. */
#define PLAIN(count, field, bits, unit)                                                            \
	RUNS(SELECTORS(2, IB_PC_EXT_PORT_SELECT_F, 16), RUN(count, field, bits, unit, 0))

/* clang-format off */
static const struct run basic[] = {
	SELECTORS(2, IB_PC_PORT_SELECT_F, 16),
	RUN(1, IB_PC_ERR_SYM_F,          16, UNIT_ERRORS,   0),
	RUN(2, IB_PC_LINK_RECOVERS_F,     8, UNIT_ERRORS,   1),
	RUN(4, IB_PC_ERR_RCV_F,          16, UNIT_ERRORS,   3),
	RUN(2, IB_PC_ERR_XMTCONSTR_F,     8, UNIT_ERRORS,   7),
	SELECTORS(1, IB_PC_COUNTER_SELECT2_F, 8),
	RUN(2, IB_PC_ERR_LOCALINTEG_F,    4, UNIT_ERRORS,   9),
	RUN(1, IB_PC_QP1_DROP_F,         16, UNIT_EVENTS,  17, .valid_with = PMA_QP1_DROPPED),
	RUN(1, IB_PC_VL15_DROPPED_F,     16, UNIT_ERRORS,  11),
	RUN(2, IB_PC_XMT_BYTES_F,        32, UNIT_WORDS,   12),
	RUN(2, IB_PC_XMT_PKTS_F,         32, UNIT_PACKETS, 14),
	RUN(1, IB_PC_XMT_WAIT_F,         32, UNIT_TICKS,   16, .valid_with = PMA_XMIT_WAIT),
	{0},
};

static const struct run extended[] = {
	SELECTORS(2, IB_PC_EXT_PORT_SELECT_F, 16),
	RUN(2,  IB_PC_EXT_XMT_BYTES_F,   64, UNIT_WORDS,    0),
	RUN(2,  IB_PC_EXT_XMT_PKTS_F,    64, UNIT_PACKETS,  2),
	RUN(4,  IB_PC_EXT_XMT_UPKTS_F,   64, UNIT_PACKETS,  4, ONLY_WITH(PMA_EXTENDED)),
	RUN(1,  IB_PC_EXT_COUNTER_SELECT2_F, 32, UNIT_SELECTOR, NO_RESET_BIT,
	    ONLY_WITH(PMA_EXTENDED_ERRORS)),
	RUN(12, IB_PC_EXT_ERR_SYM_F,     64, UNIT_ERRORS,  16, ONLY_WITH(PMA_EXTENDED_ERRORS)),
	RUN(1,  IB_PC_EXT_XMT_WAIT_F,    64, UNIT_TICKS,   28, .listed_with = PMA_EXTENDED_ERRORS,
	    .valid_with = PMA_EXTENDED_ERRORS | PMA_XMIT_WAIT),
	RUN(1,  IB_PC_EXT_QP1_DROP_F,    64, UNIT_EVENTS,  29, .listed_with = PMA_EXTENDED_ERRORS,
	    .valid_with = PMA_EXTENDED_ERRORS | PMA_QP1_DROPPED),
	{0},
};

/* No open source gives these two layouts' reset bits, so they are reset whole or by a mask. */
static const struct run speeds[] = {
	SELECTORS(1, IB_PESC_PORT_SELECT_F, 8),
	SELECTORS(1, IB_PESC_COUNTER_SELECT_F, 64),
	RUN(14, IB_PESC_SYNC_HDR_ERR_CTR_F,             16, UNIT_EVENTS, NO_RESET_BIT),
	RUN(24, IB_PESC_FEC_CORR_BLOCK_CTR_LANE0_F,     32, UNIT_EVENTS, NO_RESET_BIT),
	{0},
};

static const struct run speeds_rs_fec[] = {
	SELECTORS(1, IB_PESC_RSFEC_PORT_SELECT_F, 8),
	SELECTORS(1, IB_PESC_RSFEC_COUNTER_SELECT_F, 64),
	RUN(2,  IB_PESC_RSFEC_SYNC_HDR_ERR_CTR_F,          16, UNIT_EVENTS, NO_RESET_BIT),
	RUN(15, IB_PESC_RSFEC_FEC_CORR_SYMBOL_CTR_LANE0_F, 32, UNIT_EVENTS, NO_RESET_BIT),
	{0},
};

static const struct run samples_control[] = {
	SETTINGS(9,  IB_PSC_OPCODE_F, 32),
	SETTINGS(2,  IB_PSC_OPTION_MASK_F, 64),
	SETTINGS(18, IB_PSC_SAMPLE_START_F, 32),
	SETTINGS(1,  IB_PSC_SAMPLES_ONLY_OPT_MASK_F, 64),
	{0},
};

static const struct {
	const char *name;
	uint16_t attribute;
	const struct run *runs;
} groups[GROUP_COUNT] = {
	[GROUP_BASIC] = {"PortCounters", IB_GSI_PORT_COUNTERS, basic},
	[GROUP_EXTENDED] = {"PortCountersExtended", IB_GSI_PORT_COUNTERS_EXT, extended},
	[GROUP_XMIT_SL] = {"PortXmitDataSL", IB_GSI_PORT_XMIT_DATA_SL,
		PLAIN(16, IB_PC_XMT_DATA_SL_FIRST_F, 32, UNIT_WORDS)},
	[GROUP_RCV_SL] = {"PortRcvDataSL", IB_GSI_PORT_RCV_DATA_SL,
		PLAIN(16, IB_PC_RCV_DATA_SL_FIRST_F, 32, UNIT_WORDS)},
	[GROUP_XMIT_DISCARDS] = {"PortXmitDiscardDetails", IB_GSI_PORT_XMIT_DISCARD_DETAILS,
		PLAIN(4, IB_PC_XMT_INACT_DISC_F, 16, UNIT_EVENTS)},
	[GROUP_RCV_ERRORS] = {"PortRcvErrorDetails", IB_GSI_PORT_RCV_ERROR_DETAILS,
		PLAIN(6, IB_PC_RCV_LOCAL_PHY_ERR_F, 16, UNIT_EVENTS)},
	[GROUP_SPEEDS] = {"PortExtendedSpeedsCounters", IB_GSI_PORT_EXT_SPEEDS_COUNTERS, speeds},
	[GROUP_SPEEDS_RS_FEC] = {"PortExtendedSpeedsCounters with RS-FEC Active",
		IB_GSI_PORT_EXT_SPEEDS_COUNTERS, speeds_rs_fec},
	[GROUP_OP_RCV] = {"PortOpRcvCounters", IB_GSI_PORT_PORT_OP_RCV_COUNTERS,
		RUNS(SELECTORS(2, IB_PC_EXT_PORT_SELECT_F, 16),
		     RUN(1, IB_PC_PORT_OP_RCV_PKTS_F, 32, UNIT_PACKETS, 0),
		     RUN(1, IB_PC_PORT_OP_RCV_DATA_F, 32, UNIT_WORDS, 1))},
	[GROUP_FLOW_CONTROL] = {"PortFlowCtlCounters", IB_GSI_PORT_PORT_FLOW_CTL_COUNTERS,
		PLAIN(2, IB_PC_PORT_FLOW_CTL_COUNTERS_FIRST_F, 32, UNIT_PACKETS)},
	[GROUP_VL_OP_PACKETS] = {"PortVLOpPackets", IB_GSI_PORT_PORT_VL_OP_PACKETS,
		PLAIN(16, IB_PC_PORT_VL_OP_PACKETS_FIRST_F, 16, UNIT_PACKETS)},
	[GROUP_VL_OP_DATA] = {"PortVLOpData", IB_GSI_PORT_PORT_VL_OP_DATA,
		PLAIN(16, IB_PC_PORT_VL_OP_DATA_FIRST_F, 32, UNIT_WORDS)},
	[GROUP_VL_FLOW_ERRORS] = {"PortVLXmitFlowCtlUpdateErrors",
		IB_GSI_PORT_PORT_VL_XMIT_FLOW_CTL_UPDATE_ERRORS,
		PLAIN(16, IB_PC_PORT_VL_XMIT_FLOW_CTL_UPDATE_ERRORS_FIRST_F, 2, UNIT_EVENTS)},
	[GROUP_VL_XMIT_WAIT] = {"PortVLXmitWaitCounters", IB_GSI_PORT_PORT_VL_XMIT_WAIT_COUNTERS,
		PLAIN(16, IB_PC_PORT_VL_XMIT_WAIT_COUNTERS_FIRST_F, 16, UNIT_TICKS)},
	[GROUP_VL_CONGESTION] = {"SwPortVLCongestion", IB_GSI_SW_PORT_VL_CONGESTION,
		PLAIN(16, IB_PC_SW_PORT_VL_CONGESTION_FIRST_F, 16, UNIT_EVENTS)},
	[GROUP_RCV_CONGESTION] = {"PortRcvConCtrl", IB_GSI_PORT_RCV_CON_CTRL,
		PLAIN(2, IB_PC_RCV_CON_CTRL_FIRST_F, 32, UNIT_PACKETS)},
	[GROUP_SL_FECN] = {"PortSLRcvFECN", IB_GSI_PORT_SL_RCV_FECN,
		PLAIN(16, IB_PC_SL_RCV_FECN_FIRST_F, 32, UNIT_PACKETS)},
	[GROUP_SL_BECN] = {"PortSLRcvBECN", IB_GSI_PORT_SL_RCV_BECN,
		PLAIN(16, IB_PC_SL_RCV_BECN_FIRST_F, 32, UNIT_PACKETS)},
	[GROUP_XMIT_CONGESTION] = {"PortXmitConCtrl", IB_GSI_PORT_XMIT_CON_CTRL,
		PLAIN(1, IB_PC_XMIT_CON_CTRL_FIRST_F, 32, UNIT_TICKS)},
	[GROUP_VL_TIME_CONGESTED] = {"PortVLXmitTimeCong", IB_GSI_PORT_VL_XMIT_TIME_CONG,
		PLAIN(15, IB_PC_VL_XMIT_TIME_CONG_FIRST_F, 32, UNIT_TICKS)},
	[GROUP_SAMPLES_CONTROL] = {"PortSamplesControl", IB_GSI_PORT_SAMPLES_CONTROL,
		samples_control},
};
/* clang-format on */

const struct counter_layout *counter_layout(enum counter_group group)
{
	static struct counter_layout layouts[GROUP_COUNT];
	struct counter_layout *layout = &layouts[group];

	if (layout->name)
		return layout;
	layout->name = groups[group].name;
	layout->attribute = groups[group].attribute;
	for (const struct run *run = groups[group].runs; run->count; run++) {
		for (unsigned i = 0; i < run->count; i++) {
			struct counter *counter = &layout->counters[layout->count++];

			*counter = run->first;
			counter->field += i;
			counter->reset_bit += counter->reset_bit == NO_RESET_BIT ? 0 : i;
			counter->name = mad_field_name(counter->field);
		}
	}
	return layout;
}

const char *counter_attribute_name(uint16_t attribute)
{
	for (int group = 0; group < GROUP_COUNT; group++)
		if (groups[group].attribute == attribute)
			return groups[group].name;
	return NULL;
}

int counter_find(enum counter_group group, const char *name)
{
	const struct counter_layout *layout = counter_layout(group);

	for (unsigned i = 0; i < layout->count; i++)
		if (layout->counters[i].unit != UNIT_SELECTOR &&
		    !g_ascii_strcasecmp(layout->counters[i].name, name))
			return (int)i;
	return -1;
}

uint64_t counter_read(const struct counter *counter, const uint8_t *data)
{
	enum { QP1_DROPPED_BYTE = 20 };

	/* libibmad's field for it is two bytes off, and reads VL15Dropped. */
	if (counter->field == IB_PC_QP1_DROP_F)
		return data[QP1_DROPPED_BYTE] << 8 | data[QP1_DROPPED_BYTE + 1];
	return counter->bits > 32 ? field64(data, counter->field) : field32(data, counter->field);
}

bool group_is_offered(enum counter_group group, uint64_t capabilities)
{
	return group != GROUP_EXTENDED || capabilities & (PMA_EXTENDED | PMA_EXTENDED_DATA_ONLY);
}

char *capabilities_spell(uint64_t capabilities)
{
	static const char *const names[] = {
		[0] = "traps",
		[1] = "notices",
		[2] = "CapMask2",
		[8] = "AllPortSelect",
		[9] = "extended counters",
		[10] = "extended data and packet counters only",
		[11] = "samples only",
		[12] = "PortXmitWait",
		[13] = "no constraint errors for limited P_Key multicast",
		[14] = "RS-FEC counters",
		[15] = "QP1Dropped",
		[16] = "PM key",
		[17] = "extended error counters",
	};
	GString *text = g_string_new(capabilities ? NULL : "none");

	for (unsigned bit = 0; bit < 64; bit++) {
		if (!(capabilities >> bit & 1))
			continue;
		g_string_append(text, text->len ? ", " : "");
		if (bit < G_N_ELEMENTS(names) && names[bit])
			g_string_append(text, names[bit]);
		else
			g_string_append_printf(text, "CapMask%s bit %u", bit < 16 ? "" : "2",
					       bit < 16 ? bit : bit - 16);
	}
	return g_string_free(text, FALSE);
}
