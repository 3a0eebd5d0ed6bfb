/* What every MAD command starts with: the name map, the local port, and a model on the wire. */
#pragma once

#include "common/settings.h"
#include "fabric/wire.h"
#include "mad/local_port.h"

struct session {
	const struct settings *settings;
	struct name_map *name_map;
	struct local_endpoints local;
	struct mad_transport *transport;
	struct fabric *fabric;
	struct wire *wire;
	gint64 started_at;
};

enum { ALL_LANES = (1 << LANE_COUNT) - 1 };

/* With an empty model and no port. Close the session even if this fails. */
bool session_begin(struct session *session, const struct settings *settings, GError **error);

/* "lanes" has a bit for each enum mad_lane to use. Close the session even if this fails. */
bool session_open(struct session *session, const struct settings *settings, unsigned lanes,
		  GError **error);

/* For a command that can do nothing without SMPs. */
bool session_find_origin(struct session *session, GError **error);

void session_close(struct session *session);
