/* Encoding a request, and judging whether a packet answers it. */
#pragma once

#include <infiniband/mad.h>

#include "mad/transport.h"

enum { MAD_HEADER_BYTES = 24, MAD_PAYLOAD_BYTES = 64, PMA_REPLY_BYTES = 192 };

struct mad_message {
	enum mad_lane lane;
	uint16_t attribute;
	uint32_t modifier;
	bool is_set;
	ib_dr_path_t path; /* SMPs that have no LID to go by */
	struct mad_destination to;
	uint64_t component_mask; /* SA */
	uint8_t payload[MAD_PAYLOAD_BYTES];
};

enum mad_verdict {
	VERDICT_ANSWER,
	VERDICT_BUSY,
	VERDICT_REDIRECT,
	VERDICT_REFUSAL,
	VERDICT_GARBLED,
};

uint8_t mad_lane_class(enum mad_lane lane);

void packet_encode(uint8_t mad[MAD_BYTES], const struct mad_message *message, uint32_t tid,
		   uint64_t m_key);

/* The low half alone: the kernel overwrites the rest. */
uint32_t packet_tid(const uint8_t *mad);
uint16_t packet_status(const uint8_t *mad);
const uint8_t *packet_payload(const uint8_t *mad, enum mad_lane lane);

enum mad_verdict packet_judge(const uint8_t *mad, size_t length, const struct mad_message *request);

/* False for a redirect that gives no LID to follow. */
bool packet_redirection(const uint8_t *mad, enum mad_lane lane, struct mad_destination *to);

/* libibmad's readers do not write, but are not declared const. */
static inline uint32_t field32(const uint8_t *data, enum MAD_FIELDS field)
{
	return mad_get_field((void *)data, 0, field);
}

static inline uint64_t field64(const uint8_t *data, enum MAD_FIELDS field)
{
	return mad_get_field64((void *)data, 0, field);
}
