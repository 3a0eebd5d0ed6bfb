/* What carries MADs: libibumad in the product, a script in the unit tests. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAD_BYTES = 256 };

/* The management classes in use. Each has its own window, and SMPs their own endpoint. */
enum mad_lane { LANE_SMP, LANE_SA, LANE_PMA, LANE_COUNT };

/* Where a request goes. An SMP without a LID carries its directed route inside. */
struct mad_destination {
	uint16_t lid;
	uint8_t sl;
	uint32_t qp, qkey;
};

enum mad_arrival {
	ARRIVAL_NONE,
	ARRIVAL_REPLY,
	ARRIVAL_TIMEOUT, /* only the request's 24-byte header comes back */
	ARRIVAL_FAILURE, /* the device is gone; the error is set */
};

struct mad_transport {
	bool (*send)(struct mad_transport *transport, enum mad_lane lane,
		     const uint8_t mad[MAD_BYTES], const struct mad_destination *to,
		     unsigned timeout_ms, GError **error);
	enum mad_arrival (*receive)(struct mad_transport *transport, uint8_t mad[MAD_BYTES],
				    size_t *length, unsigned wait_ms, GError **error);
	int64_t (*now_us)(struct mad_transport *transport);
	void (*close)(struct mad_transport *transport);
};
