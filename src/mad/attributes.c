#include "mad/attributes.h"

#include <string.h>

#include "common/address.h"

enum { PATH_RECORD_BY_DGID = 1 << 2, PATH_RECORD_BY_SGID = 1 << 3, MFT_PORT_GROUP_SHIFT = 28 };
enum { PATH_RECORD_BY_DLID = 1 << 4, PATH_RECORD_BY_SLID = 1 << 5 };

enum { IS_SM = 0x2, HAS_CAPABILITY_MASK2 = 0x8000, HAS_PORT_INFO_EXTENDED = 0x0002 };
enum { HAS_FEC_MODES = 0x1, FEC_RS = 2, FEC_RS_544 = 4 };

/* Others may ignore the vendor's attribute, which would cost a time-out. */
static bool device_knows_fdr10(uint32_t vendor, uint16_t device)
{
	enum { ANY_VENDOR = 0, BULL = 0x119f };
	static const struct {
		uint32_t vendor;
		uint16_t first, last;
	} devices[] = {
		{ANY_VENDOR, 0x1003, 0x101b}, /* ConnectX-3 to ConnectX-6 */
		{ANY_VENDOR, 0xa2d2, 0xa2d2}, /* BlueField */
		{ANY_VENDOR, 0xc738, 0xc73b}, /* SwitchX */
		{ANY_VENDOR, 0xc839, 0xc839}, {ANY_VENDOR, 0xcb20, 0xcb20}, /* Switch-IB */
		{ANY_VENDOR, 0xcf08, 0xcf09}, {ANY_VENDOR, 0xd2f0, 0xd2f0}, /* Quantum */
		{BULL, 0x1b02, 0x1bf0},					    /* the same chips */
	};

	for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
		if ((!devices[i].vendor || devices[i].vendor == vendor) &&
		    device >= devices[i].first && device <= devices[i].last)
			return true;
	return false;
}

bool node_info_decode(const uint8_t *payload, struct node_info *info)
{
	*info = (struct node_info){
		.type = field32(payload, IB_NODE_TYPE_F),
		.port_count = field32(payload, IB_NODE_NPORTS_F),
		.entry_port = field32(payload, IB_NODE_LOCAL_PORT_F),
		.guid = field64(payload, IB_NODE_GUID_F),
		.port_guid = field64(payload, IB_NODE_PORT_GUID_F),
		.knows_fdr10 = device_knows_fdr10(field32(payload, IB_NODE_VENDORID_F),
						  field32(payload, IB_NODE_DEVID_F)),
	};
	memcpy(info->raw, payload, sizeof(info->raw));
	return info->type >= NODE_ADAPTER && info->type <= NODE_ROUTER && info->guid &&
	       info->port_count && info->port_count <= MAX_PORTS &&
	       info->entry_port <= info->port_count &&
	       (info->entry_port || info->type == NODE_SWITCH);
}

bool node_info_is_aggregator(const uint8_t *payload)
{
	enum { AGGREGATION_NODE = 0xcf09 };

	return field32(payload, IB_NODE_TYPE_F) == NODE_ADAPTER &&
	       field32(payload, IB_NODE_DEVID_F) == AGGREGATION_NODE;
}

static uint8_t count_data_vls(const uint8_t *port_info)
{
	static const uint8_t counts[16] = {0, 1, 2, 4, 8, 15};

	return counts[field32(port_info, IB_PORT_OPER_VLS_F)];
}

bool port_info_decode(const uint8_t *payload, bool is_switch_port0, struct port_info *info)
{
	uint32_t mask = field32(payload, IB_PORT_CAPMASK_F);
	uint16_t mask2 = mask & HAS_CAPABILITY_MASK2 ? field32(payload, IB_PORT_CAPMASK2_F) : 0;

	*info = (struct port_info){
		.gid_prefix = field64(payload, IB_PORT_GID_PREFIX_F),
		.lid = field32(payload, IB_PORT_LID_F),
		.lmc = field32(payload, IB_PORT_LMC_F),
		.state = field32(payload, IB_PORT_STATE_F),
		.physical_state = field32(payload, IB_PORT_PHYS_STATE_F),
		.has_extended_info = mask2 & HAS_PORT_INFO_EXTENDED,
		.runs_sm = mask & IS_SM,
		.data_vls = count_data_vls(payload),
		.link = link_fields_decode(payload, mask, mask2),
	};
	memcpy(info->raw, payload, sizeof(info->raw));
	mad_set_field64(info->raw, 0, IB_PORT_MKEY_F, 0);
	/* Until an SM sets one, some adapters report the permissive LID and others 0. */
	if (info->lid > MAX_UNICAST_LID)
		info->lid = 0;
	/* A base port 0 has no link, and its state is undefined. */
	return is_switch_port0 || (info->state >= PORT_DOWN && info->state <= PORT_ACTIVE_DEFER);
}

void switch_info_decode(const uint8_t *payload, struct switch_info *info)
{
	*info = (struct switch_info){
		.unicast_capacity = field32(payload, IB_SW_LINEAR_FDB_CAP_F),
		.unicast_top = field32(payload, IB_SW_LINEAR_FDB_TOP_F),
		.multicast_capacity = field32(payload, IB_SW_MCAST_FDB_CAP_F),
		.multicast_top = field32(payload, IB_SW_MCAST_FDB_TOP_F),
		.enhanced_port0 = field32(payload, IB_SW_ENHANCED_PORT0_F),
	};
	memcpy(info->raw, payload, sizeof(info->raw));
}

struct sm_info sm_info_decode(const uint8_t *payload)
{
	return (struct sm_info){field32(payload, IB_SMINFO_STATE_F),
				field32(payload, IB_SMINFO_PRIO_F)};
}

bool fec_mode_is_reed_solomon(const uint8_t *payload)
{
	unsigned mode = field32(payload, IB_PORT_EXT_FEC_MODE_ACTIVE_F);

	return field32(payload, IB_PORT_EXT_CAPMASK_F) & HAS_FEC_MODES &&
	       (mode == FEC_RS || mode == FEC_RS_544);
}

uint64_t pma_capabilities_decode(const uint8_t *payload)
{
	return (uint64_t)field32(payload, IB_CPI_CAPMASK2_F) << 16 |
	       field32(payload, IB_CPI_CAPMASK_F);
}

uint32_t mft_modifier(unsigned block, unsigned port_group)
{
	return port_group << MFT_PORT_GROUP_SHIFT | block;
}

void mft_block_decode(const uint8_t *payload, uint16_t masks[MFT_BLOCK_LIDS])
{
	for (size_t i = 0; i < MFT_BLOCK_LIDS; i++)
		masks[i] = payload[2 * i] << 8 | payload[2 * i + 1];
}

uint32_t vl_map_modifier(unsigned entry_port, unsigned exit_port)
{
	return entry_port << 8 | exit_port;
}

void vl_map_decode(const uint8_t *payload, uint8_t vls[SERVICE_LEVELS])
{
	for (size_t sl = 0; sl < SERVICE_LEVELS; sl++)
		vls[sl] = payload[sl / 2] >> (sl % 2 ? 0 : 4) & 0xf;
}

static void set_gid(uint8_t *record, enum MAD_FIELDS field, uint64_t prefix, uint64_t guid)
{
	uint64_t gid[] = {GUINT64_TO_BE(prefix), GUINT64_TO_BE(guid)};

	mad_set_array(record, 0, field, gid);
}

void path_record_query(struct mad_message *message, uint64_t gid_prefix, uint64_t source_guid,
		       uint64_t destination_guid)
{
	message->component_mask = PATH_RECORD_BY_DGID | PATH_RECORD_BY_SGID;
	set_gid(message->payload, IB_SA_PR_SGID_F, gid_prefix, source_guid);
	set_gid(message->payload, IB_SA_PR_DGID_F, gid_prefix, destination_guid);
}

uint16_t path_record_lid(const uint8_t *payload)
{
	return field32(payload, IB_SA_PR_DLID_F);
}

void path_record_query_by_lid(struct mad_message *message, uint16_t source, uint16_t destination)
{
	message->component_mask = PATH_RECORD_BY_DLID | PATH_RECORD_BY_SLID;
	mad_set_field(message->payload, 0, IB_SA_PR_SLID_F, source);
	mad_set_field(message->payload, 0, IB_SA_PR_DLID_F, destination);
}

uint8_t path_record_sl(const uint8_t *payload)
{
	return field32(payload, IB_SA_PR_SL_F);
}

const char *port_state_name(unsigned state)
{
	static const char *const names[] = {"unknown", "Down",	 "Init",
					    "Armed",   "Active", "ActiveDefer"};

	return names[state < G_N_ELEMENTS(names) ? state : 0];
}

const char *physical_state_name(unsigned state)
{
	static const char *const names[] = {"unknown",	"Sleep",  "Polling",	       "Disabled",
					    "Training", "LinkUp", "LinkErrorRecovery", "PhyTest"};

	return names[state < G_N_ELEMENTS(names) ? state : 0];
}

const char *attribute_name(enum mad_lane lane, uint16_t attribute)
{
	static const struct {
		enum mad_lane lane;
		uint16_t attribute;
		const char *name;
	} names[] = {
		{LANE_SMP, IB_ATTR_NODE_DESC, "NodeDescription"},
		{LANE_SMP, IB_ATTR_NODE_INFO, "NodeInfo"},
		{LANE_SMP, IB_ATTR_SWITCH_INFO, "SwitchInfo"},
		{LANE_SMP, IB_ATTR_PORT_INFO, "PortInfo"},
		{LANE_SMP, IB_ATTR_LINEARFORWTBL, "LinearForwardingTable"},
		{LANE_SMP, IB_ATTR_MULTICASTFORWTBL, "MulticastForwardingTable"},
		{LANE_SMP, IB_ATTR_SLVL_TABLE, "SLtoVLMappingTable"},
		{LANE_SMP, IB_ATTR_SMINFO, "SMInfo"},
		{LANE_SMP, IB_ATTR_PORT_INFO_EXT, "PortInfoExtended"},
		{LANE_SMP, IB_ATTR_MLNX_EXT_PORT_INFO, "MlnxExtPortInfo"},
		{LANE_PMA, CLASS_PORT_INFO, "ClassPortInfo"},
		{LANE_SA, IB_SA_ATTR_PATHRECORD, "PathRecord"},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (names[i].lane == lane && names[i].attribute == attribute)
			return names[i].name;
	return NULL;
}
