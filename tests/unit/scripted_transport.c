#include "scripted_transport.h"

#include <string.h>

#include "common/status.h"

struct arrival {
	int64_t at_us;
	enum mad_arrival kind;
	size_t length;
	uint8_t mad[MAD_BYTES];
};

uint8_t *exchange_payload(struct exchange *exchange)
{
	return (uint8_t *)packet_payload(exchange->reply, exchange->lane);
}

static bool is_directed(const struct exchange *exchange)
{
	return exchange->lane == LANE_SMP && !exchange->to.lid;
}

void exchange_set_status(struct exchange *exchange, uint16_t status)
{
	mad_set_field(exchange->reply, 0,
		      is_directed(exchange) ? IB_DRSMP_STATUS_F : IB_MAD_STATUS_F, status);
}

static int compare_times(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
	return ((const struct arrival *)a)->at_us > ((const struct arrival *)b)->at_us ? 1 : -1;
}

static void schedule(struct scripted_transport *script, int64_t delay_us, enum mad_arrival kind,
		     const uint8_t *mad, size_t length)
{
	struct arrival *arrival = g_new(struct arrival, 1);

	*arrival = (struct arrival){script->now_us + delay_us, kind, .length = length};
	memcpy(arrival->mad, mad, length);
	g_queue_insert_sorted(&script->arrivals, arrival, compare_times, NULL);
	script->peak_in_flight = MAX(script->peak_in_flight, script->arrivals.length);
}

static bool send_mad(struct mad_transport *transport, enum mad_lane lane,
		     const uint8_t mad[MAD_BYTES], const struct mad_destination *to,
		     unsigned timeout_ms, G_GNUC_UNUSED GError **error)
{
	struct scripted_transport *script = (struct scripted_transport *)transport;
	struct exchange exchange = {lane, *to, timeout_ms, .length = MAD_BYTES,
				    .delay_us = SCRIPTED_DELAY_US};
	int64_t timeout_us = timeout_ms * INT64_C(1000);

	script->sent++;
	memcpy(exchange.reply, mad, MAD_BYTES);
	/* The kernel takes the TID's upper half for itself. */
	mad_set_field64(exchange.reply, 0, IB_MAD_TRID_F, UINT64_C(0xabcd) << 32 | packet_tid(mad));
	mad_set_field(exchange.reply, 0, IB_MAD_RESPONSE_F, 1);
	if (is_directed(&exchange))
		mad_set_field(exchange.reply, 0, IB_DRSMP_DIRECTION_F, 1);
	script->respond(script->context, &exchange);
	if (exchange.vanishes)
		return true;
	if (exchange.is_dropped || exchange.delay_us > timeout_us) {
		schedule(script, timeout_us, ARRIVAL_TIMEOUT, mad, MAD_HEADER_BYTES);
		return true;
	}
	for (int copy = 0; copy <= exchange.is_repeated; copy++)
		schedule(script, exchange.delay_us, ARRIVAL_REPLY, exchange.reply, exchange.length);
	return true;
}

static enum mad_arrival receive_mad(struct mad_transport *transport, uint8_t mad[MAD_BYTES],
				    size_t *length, unsigned wait_ms, GError **error)
{
	struct scripted_transport *script = (struct scripted_transport *)transport;
	const struct arrival *first = g_queue_peek_head(&script->arrivals);
	int64_t until = script->now_us + wait_ms * INT64_C(1000);

	if (script->is_unplugged) {
		fail(error, STATUS_UNCHECKED, "the device is gone");
		return ARRIVAL_FAILURE;
	}
	if (!first || first->at_us > until) {
		script->now_us = until;
		return ARRIVAL_NONE;
	}

	g_autofree struct arrival *arrival = g_queue_pop_head(&script->arrivals);

	script->now_us = MAX(script->now_us, arrival->at_us);
	*length = arrival->length;
	memcpy(mad, arrival->mad, arrival->length);
	return arrival->kind;
}

static int64_t now_us(struct mad_transport *transport)
{
	return ((struct scripted_transport *)transport)->now_us;
}

static void close_script(struct mad_transport *transport)
{
	g_queue_clear_full(&((struct scripted_transport *)transport)->arrivals, g_free);
	g_free(transport);
}

struct scripted_transport *scripted_transport_new(void (*respond)(void *, struct exchange *),
						  void *context)
{
	struct scripted_transport *script = g_new(struct scripted_transport, 1);

	*script = (struct scripted_transport){
		.base = {send_mad, receive_mad, now_us, close_script},
		.respond = respond,
		.context = context,
	};
	return script;
}
