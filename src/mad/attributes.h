/*
 * The subnet management attributes that ibscope reads, decoded. "raw" is the attribute as it came,
 * less any key, for the files that store a fabric.
 */
#pragma once

#include "mad/link.h"
#include "mad/packet.h"

enum {
	DESCRIPTION_BYTES = 64,
	LFT_BLOCK_LIDS = 64,
	LFT_NO_ROUTE = 255,
	MFT_BLOCK_LIDS = 32,
	MFT_MASK_PORTS = 16,
	SERVICE_LEVELS = 16,
};

enum node_type { NODE_ADAPTER = 1, NODE_SWITCH, NODE_ROUTER };
enum port_state { PORT_DOWN = 1, PORT_INIT, PORT_ARMED, PORT_ACTIVE, PORT_ACTIVE_DEFER };
enum physical_state { PHYSICAL_POLLING = 2, PHYSICAL_DISABLED, PHYSICAL_LINK_UP = 5 };

enum sm_state { SM_NOT_ACTIVE, SM_DISCOVERING, SM_STANDBY, SM_MASTER };

struct node_info {
	enum node_type type;
	uint8_t port_count;
	uint8_t entry_port; /* by which the request came in */
	uint64_t guid, port_guid;
	bool knows_fdr10; /* it has the vendor's attribute that tells FDR10 from QDR */
	uint8_t raw[MAD_PAYLOAD_BYTES];
};

struct port_info {
	uint64_t gid_prefix;
	uint16_t lid;
	uint8_t lmc;
	uint8_t state, physical_state;
	bool has_extended_info; /* PortInfoExtended; on a switch, port 0 says so for all */
	bool runs_sm;
	uint8_t data_vls; /* in operation; 0 if it does not say */
	struct link_fields link;
	uint8_t raw[MAD_PAYLOAD_BYTES];
};

struct switch_info {
	uint16_t unicast_capacity, unicast_top;
	uint16_t multicast_capacity, multicast_top;
	bool enhanced_port0;
	uint8_t raw[MAD_PAYLOAD_BYTES];
};

struct sm_info {
	uint8_t state, priority;
};

/* These return false for values that no working device reports. */
bool node_info_decode(const uint8_t *payload, struct node_info *info);
bool port_info_decode(const uint8_t *payload, bool is_switch_port0, struct port_info *info);
void switch_info_decode(const uint8_t *payload, struct switch_info *info);

struct sm_info sm_info_decode(const uint8_t *payload);

/* A SHARP aggregation node poses as an adapter, inside a switch. */
bool node_info_is_aggregator(const uint8_t *payload);

/* From PortInfoExtended. */
bool fec_mode_is_reed_solomon(const uint8_t *payload);

/* From a performance agent's ClassPortInfo: CapMask, with CapMask2 above it. */
uint64_t pma_capabilities_decode(const uint8_t *payload);

uint32_t mft_modifier(unsigned block, unsigned port_group);
void mft_block_decode(const uint8_t *payload, uint16_t masks[MFT_BLOCK_LIDS]);

uint32_t vl_map_modifier(unsigned entry_port, unsigned exit_port);
void vl_map_decode(const uint8_t *payload, uint8_t vls[SERVICE_LEVELS]);

/* Asks the SA for the path between two ports, which gives the destination's base LID. */
void path_record_query(struct mad_message *message, uint64_t gid_prefix, uint64_t source_guid,
		       uint64_t destination_guid);
uint16_t path_record_lid(const uint8_t *payload);

/* Asks for the path between two LIDs, which gives its service level. */
void path_record_query_by_lid(struct mad_message *message, uint16_t source, uint16_t destination);
uint8_t path_record_sl(const uint8_t *payload);

const char *port_state_name(unsigned state);
const char *physical_state_name(unsigned state);
/* NULL for the counter attributes, which counters/table.h names. */
const char *attribute_name(enum mad_lane lane, uint16_t attribute);
