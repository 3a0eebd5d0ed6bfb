/* Choosing the port of this host through which MADs are sent. */
#pragma once

#include <glib.h>
#include <infiniband/umad.h>
#include <stdbool.h>
#include <stdint.h>

struct local_port {
	char device[UMAD_CA_NAME_LEN];
	unsigned number;
	bool is_infiniband;
	bool has_smi;
	unsigned state, physical_state;
	uint64_t guid, gid_prefix;
	/* Only for the chosen GSI port. */
	uint16_t lid, sm_lid;
	uint8_t sm_sl;
	uint16_t management_pkey_index;
};

/* The same port twice, except on multi-plane adapters, where SMPs need a device of their own. */
struct local_endpoints {
	struct local_port smi, gsi;
};

struct port_wish {
	const char *device; /* NULL for any */
	unsigned number;    /* 0 for any */
	bool needs_gsi;
};

/* The first Active InfiniBand port that meets the wish, else the first whose link is up. */
bool local_port_choose(const struct port_wish *wish, struct local_endpoints *chosen,
		       GError **error);
