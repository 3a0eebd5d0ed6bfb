#include "mad/packet.h"

#include <string.h>

static const struct {
	uint8_t class;
	uint8_t payload_offset;
	uint8_t reply_bytes; /* of the payload, that callers may read */
} layouts[LANE_COUNT] = {
	[LANE_SMP] = {IB_SMI_DIRECT_CLASS, IB_SMP_DATA_OFFS, MAD_PAYLOAD_BYTES},
	[LANE_SA] = {IB_SA_CLASS, IB_SA_DATA_OFFS, MAD_PAYLOAD_BYTES},
	[LANE_PMA] = {IB_PERFORMANCE_CLASS, IB_PC_DATA_OFFS, PMA_REPLY_BYTES},
};

uint8_t mad_lane_class(enum mad_lane lane)
{
	return layouts[lane].class;
}

static uint8_t class_of(const struct mad_message *message)
{
	return message->lane == LANE_SMP && message->to.lid ? IB_SMI_CLASS
							    : layouts[message->lane].class;
}

void packet_encode(uint8_t mad[MAD_BYTES], const struct mad_message *message, uint32_t tid,
		   uint64_t m_key)
{
	ib_rpc_t rpc = {
		.mgtclass = class_of(message),
		.method = message->is_set ? IB_MAD_METHOD_SET : IB_MAD_METHOD_GET,
		.attr = {message->attribute, message->modifier},
		.dataoffs = layouts[message->lane].payload_offset,
		.datasz = MAD_PAYLOAD_BYTES,
		.mkey = message->lane == LANE_SMP ? m_key : 0,
		.trid = tid,
		.mask = message->component_mask,
	};

	memset(mad, 0, MAD_BYTES);
	mad_encode(mad, &rpc, (ib_dr_path_t *)&message->path, (void *)message->payload);
}

uint32_t packet_tid(const uint8_t *mad)
{
	return (uint32_t)field64(mad, IB_MAD_TRID_F);
}

uint16_t packet_status(const uint8_t *mad)
{
	/* A directed-route SMP keeps its direction in the status's top bit. */
	bool directed = field32(mad, IB_MAD_MGMTCLASS_F) == IB_SMI_DIRECT_CLASS;

	return field32(mad, directed ? IB_DRSMP_STATUS_F : IB_MAD_STATUS_F);
}

const uint8_t *packet_payload(const uint8_t *mad, enum mad_lane lane)
{
	return mad + layouts[lane].payload_offset;
}

enum mad_verdict packet_judge(const uint8_t *mad, size_t length, const struct mad_message *request)
{
	bool has_payload = length >= layouts[request->lane].payload_offset +
					     (size_t)layouts[request->lane].reply_bytes;
	uint16_t status = packet_status(mad);

	if (field32(mad, IB_MAD_BASEVER_F) != 1 ||
	    field32(mad, IB_MAD_MGMTCLASS_F) != class_of(request) ||
	    !field32(mad, IB_MAD_RESPONSE_F) || field32(mad, IB_MAD_METHOD_F) != IB_MAD_METHOD_GET)
		return VERDICT_GARBLED;
	if (status & IB_MAD_STS_BUSY)
		return VERDICT_BUSY;
	if (status == IB_MAD_STS_REDIRECT && request->lane != LANE_SMP)
		return has_payload ? VERDICT_REDIRECT : VERDICT_GARBLED;
	if (field32(mad, IB_MAD_ATTRID_F) != request->attribute ||
	    field32(mad, IB_MAD_ATTRMOD_F) != request->modifier)
		return VERDICT_GARBLED;
	if (status)
		return VERDICT_REFUSAL;
	return has_payload ? VERDICT_ANSWER : VERDICT_GARBLED;
}

bool packet_redirection(const uint8_t *mad, enum mad_lane lane, struct mad_destination *to)
{
	const uint8_t *class_port_info = packet_payload(mad, lane);

	*to = (struct mad_destination){
		.lid = field32(class_port_info, IB_CPI_REDIRECT_LID_F),
		.sl = field32(class_port_info, IB_CPI_REDIRECT_SL_F),
		.qp = field32(class_port_info, IB_CPI_REDIRECT_QP_F),
		.qkey = field32(class_port_info, IB_CPI_REDIRECT_QKEY_F),
	};
	return to->lid != 0;
}
