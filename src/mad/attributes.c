#include "mad/attributes.h"

#include "common/address.h"

enum { PATH_RECORD_BY_DGID = 1 << 2, PATH_RECORD_BY_SGID = 1 << 3, MFT_PORT_GROUP_SHIFT = 28 };

bool node_info_decode(const uint8_t *payload, struct node_info *info)
{
	*info = (struct node_info){
		.type = field32(payload, IB_NODE_TYPE_F),
		.port_count = field32(payload, IB_NODE_NPORTS_F),
		.entry_port = field32(payload, IB_NODE_LOCAL_PORT_F),
		.guid = field64(payload, IB_NODE_GUID_F),
		.port_guid = field64(payload, IB_NODE_PORT_GUID_F),
	};
	return info->type >= NODE_ADAPTER && info->type <= NODE_ROUTER && info->guid &&
	       info->port_count && info->port_count <= MAX_PORTS &&
	       info->entry_port <= info->port_count &&
	       (info->entry_port || info->type == NODE_SWITCH);
}

bool port_info_decode(const uint8_t *payload, bool is_switch_port0, struct port_info *info)
{
	*info = (struct port_info){
		.gid_prefix = field64(payload, IB_PORT_GID_PREFIX_F),
		.lid = field32(payload, IB_PORT_LID_F),
		.lmc = field32(payload, IB_PORT_LMC_F),
		.state = field32(payload, IB_PORT_STATE_F),
		.physical_state = field32(payload, IB_PORT_PHYS_STATE_F),
	};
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
		{LANE_SA, IB_SA_ATTR_PATHRECORD, "PathRecord"},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (names[i].lane == lane && names[i].attribute == attribute)
			return names[i].name;
	return "an attribute";
}
