/* perftest's control protocol, with one more step between two ends of ours. */
#pragma once

#include "probe/side.h"

/* From an open socket to connected queue pairs. A client has been prepared; a server is here. */
bool tcp_peer_meet(struct side *side, GError **error);

/* What perftest expects before each size, and after the last. */
bool tcp_peer_begin_size(struct side *side, GError **error);
bool tcp_peer_finish(struct side *side, GError **error);
