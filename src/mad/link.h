/* A link's width, speed and MTU, as PortInfo has them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* From slowest to fastest. */
enum link_speed {
	SPEED_UNKNOWN,
	SPEED_SDR,
	SPEED_DDR,
	SPEED_QDR,
	SPEED_FDR10,
	SPEED_FDR,
	SPEED_EDR,
	SPEED_HDR,
	SPEED_NDR,
	SPEED_XDR,
};

/* Sets, with one bit for each enum link_speed, or for each count of lanes. */
struct link_modes {
	uint16_t active, supported, enabled;
};

struct link_fields {
	struct link_modes widths;
	struct link_modes speeds;  /* from all three fields, whether or not the port has them */
	uint16_t valid_speeds;	   /* by the capability masks, which on a switch only port 0 has */
	uint16_t mtu, largest_mtu; /* bytes; 0 if invalid */
};

struct link_fields link_fields_decode(const uint8_t *port_info, uint32_t mask, uint16_t mask2);
struct link_modes link_fdr10_decode(const uint8_t *vendor_port_info);

/* The attributes of a port that can run at just this rate; an unknown part stays unset. */
void link_fields_encode(uint8_t *port_info, unsigned lanes, enum link_speed speed);
void link_fdr10_encode(uint8_t *vendor_port_info);

/* The fastest speed or the most lanes in a set; 0 if it is empty. */
static inline unsigned link_best(uint16_t set)
{
	return set ? 31 - __builtin_clz(set) : 0;
}

const char *link_speed_name(enum link_speed speed);

/* The data rate, after encoding. */
double link_gbps(unsigned lanes, enum link_speed speed);
