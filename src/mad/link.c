#include "mad/link.h"

#include "mad/packet.h"

enum { HAS_EXTENDED_SPEEDS = 0x4000, HAS_MASK2 = 0x8000, HAS_EXTENDED_SPEEDS2 = 0x0800 };
enum { EXTENDED_SPEEDS_DISABLED = 30, EXTENDED2_BYTE = 56 };

enum {
	BASE_SPEEDS = (1 << SPEED_FDR) - (1 << SPEED_SDR),
	EXTENDED_SPEEDS = (1 << SPEED_XDR) - (1 << SPEED_FDR),
};

static const struct {
	const char *name;
	double lane_gbps;
} speeds[] = {
	[SPEED_UNKNOWN] = {"?", 0},    [SPEED_SDR] = {"SDR", 2},
	[SPEED_DDR] = {"DDR", 4},      [SPEED_QDR] = {"QDR", 8},
	[SPEED_FDR10] = {"FDR10", 10}, [SPEED_FDR] = {"FDR", 14.0625 * 64 / 66},
	[SPEED_EDR] = {"EDR", 25},     [SPEED_HDR] = {"HDR", 50},
	[SPEED_NDR] = {"NDR", 100},    [SPEED_XDR] = {"XDR", 200},
};

static const uint8_t lanes_by_bit[] = {1, 4, 8, 12, 2};

static uint16_t width_set(const uint8_t *port_info, enum MAD_FIELDS field)
{
	unsigned code = field32(port_info, field);
	uint16_t set = 0;

	for (size_t bit = 0; bit < sizeof(lanes_by_bit); bit++)
		set |= (code >> bit & 1) << lanes_by_bit[bit];
	return set;
}

static uint16_t speed_set(unsigned base, unsigned extended, unsigned extended2)
{
	if (extended == EXTENDED_SPEEDS_DISABLED)
		extended = 0;
	return (base & 0x7) << SPEED_SDR | (extended & 0xf) << SPEED_FDR |
	       (extended2 & 1) << SPEED_XDR;
}

static uint16_t mtu_bytes(unsigned code)
{
	return code >= 1 && code <= 5 ? 128 << code : 0;
}

struct link_fields link_fields_decode(const uint8_t *port_info, uint32_t mask, uint16_t mask2)
{
	/* Older libibmad lacks the fields of this byte. */
	unsigned extended2 = port_info[EXTENDED2_BYTE];
	struct link_fields link = {
		.widths.active = width_set(port_info, IB_PORT_LINK_WIDTH_ACTIVE_F),
		.widths.supported = width_set(port_info, IB_PORT_LINK_WIDTH_SUPPORTED_F),
		.widths.enabled = width_set(port_info, IB_PORT_LINK_WIDTH_ENABLED_F),
		.speeds.active = speed_set(field32(port_info, IB_PORT_LINK_SPEED_ACTIVE_F),
					   field32(port_info, IB_PORT_LINK_SPEED_EXT_ACTIVE_F),
					   extended2 >> 5),
		.speeds.supported = speed_set(
			field32(port_info, IB_PORT_LINK_SPEED_SUPPORTED_F),
			field32(port_info, IB_PORT_LINK_SPEED_EXT_SUPPORTED_F), extended2 >> 3),
		.speeds.enabled =
			speed_set(field32(port_info, IB_PORT_LINK_SPEED_ENABLED_F),
				  field32(port_info, IB_PORT_LINK_SPEED_EXT_ENABLED_F), extended2),
		.valid_speeds = BASE_SPEEDS,
		.mtu = mtu_bytes(field32(port_info, IB_PORT_NEIGHBOR_MTU_F)),
		.largest_mtu = mtu_bytes(field32(port_info, IB_PORT_MTU_CAP_F)),
	};

	if (mask & HAS_EXTENDED_SPEEDS)
		link.valid_speeds |=
			EXTENDED_SPEEDS | (mask2 & HAS_EXTENDED_SPEEDS2 ? 1 << SPEED_XDR : 0);
	return link;
}

struct link_modes link_fdr10_decode(const uint8_t *vendor_port_info)
{
	return (struct link_modes){
		(field32(vendor_port_info, IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F) & 1)
			<< SPEED_FDR10,
		(field32(vendor_port_info, IB_MLNX_EXT_PORT_LINK_SPEED_SUPPORTED_F) & 1)
			<< SPEED_FDR10,
		(field32(vendor_port_info, IB_MLNX_EXT_PORT_LINK_SPEED_ENABLED_F) & 1)
			<< SPEED_FDR10,
	};
}

static void set_modes(uint8_t *port_info, const enum MAD_FIELDS fields[3], unsigned code)
{
	for (unsigned i = 0; i < 3; i++)
		mad_set_field(port_info, 0, fields[i], code);
}

void link_fields_encode(uint8_t *port_info, unsigned lanes, enum link_speed speed)
{
	static const enum MAD_FIELDS widths[] = {IB_PORT_LINK_WIDTH_ACTIVE_F,
						 IB_PORT_LINK_WIDTH_SUPPORTED_F,
						 IB_PORT_LINK_WIDTH_ENABLED_F};
	static const enum MAD_FIELDS base[] = {IB_PORT_LINK_SPEED_ACTIVE_F,
					       IB_PORT_LINK_SPEED_SUPPORTED_F,
					       IB_PORT_LINK_SPEED_ENABLED_F};
	static const enum MAD_FIELDS extended[] = {IB_PORT_LINK_SPEED_EXT_ACTIVE_F,
						   IB_PORT_LINK_SPEED_EXT_SUPPORTED_F,
						   IB_PORT_LINK_SPEED_EXT_ENABLED_F};

	mad_set_field(port_info, 0, IB_PORT_CAPMASK_F, HAS_EXTENDED_SPEEDS | HAS_MASK2);
	mad_set_field(port_info, 0, IB_PORT_CAPMASK2_F, HAS_EXTENDED_SPEEDS2);
	for (size_t bit = 0; bit < sizeof(lanes_by_bit); bit++)
		if (lanes_by_bit[bit] == lanes)
			set_modes(port_info, widths, 1U << bit);
	if (speed)
		set_modes(port_info, base, 1U << (MIN(speed, SPEED_QDR) - SPEED_SDR));
	if (speed == SPEED_XDR)
		port_info[EXTENDED2_BYTE] = 1 << 5 | 1 << 3 | 1;
	else if (speed >= SPEED_FDR)
		set_modes(port_info, extended, 1U << (speed - SPEED_FDR));
}

void link_fdr10_encode(uint8_t *vendor_port_info)
{
	static const enum MAD_FIELDS fields[] = {IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F,
						 IB_MLNX_EXT_PORT_LINK_SPEED_SUPPORTED_F,
						 IB_MLNX_EXT_PORT_LINK_SPEED_ENABLED_F};

	set_modes(vendor_port_info, fields, 1);
}

const char *link_speed_name(enum link_speed speed)
{
	return speeds[speed].name;
}

double link_gbps(unsigned lanes, enum link_speed speed)
{
	return lanes * speeds[speed].lane_gbps;
}
