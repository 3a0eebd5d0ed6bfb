/* The lines of ibnetdiscover's text. */
#pragma once

#include "common/address.h"
#include "mad/attributes.h"

struct lid_range {
	bool is_given;
	uint16_t lid;
	uint8_t lmc;
};

/* Switch 36 "S-0002c90300000090" # "leaf1" base port 0 lid 18 lmc 0 */
struct node_line {
	enum node_type type;
	uint8_t port_count;
	uint64_t guid;
	bool enhanced_port0;
	struct lid_range lids;
	char description[DESCRIPTION_BYTES];
};

/* [1](2c90300000051) "S-0002c90300000090"[7] # lid 12 lmc 0 "leaf1" lid 18 4xQDR */
struct link_line {
	uint8_t port, peer_port;
	uint64_t port_guid; /* 0 on a switch */
	uint64_t peer_guid;
	struct lid_range lids;
	uint8_t lanes; /* these two are 0 if the line does not say */
	enum link_speed speed;
};

enum line_match { LINE_OTHER, LINE_READ, LINE_BROKEN };

enum line_match node_line_parse(const char *text, struct node_line *node);
enum line_match link_line_parse(const char *text, struct link_line *link);
