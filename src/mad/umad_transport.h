/* The transport on libibumad. */
#pragma once

#include "mad/local_port.h"
#include "mad/transport.h"

/* "lanes" has a bit for each enum mad_lane that will be used. */
struct mad_transport *umad_transport_open(const struct local_endpoints *local, unsigned lanes,
					  GError **error);
