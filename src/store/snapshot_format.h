/* The layout of a snapshot, which docs/formats.rst describes. Numbers are big-endian. */
#pragma once

#include "fabric/facts.h"

#define SNAPSHOT_MAGIC "ibscope snapshot"
#define SNAPSHOT_CHECKSUM G_CHECKSUM_MD5

enum { SNAPSHOT_VERSION = 1, SNAPSHOT_DIGEST_BYTES = 16, KIND_END = 0 };

struct snapshot_header {
	char magic[sizeof(SNAPSHOT_MAGIC) - 1];
	uint32_t version, lacks;
	uint64_t taken_at, interval_us;
};

struct record_head {
	uint8_t kind, outcome;
	uint8_t port;
	uint8_t length; /* of the payload that follows, less its trailing zeros */
	uint32_t detail;
	uint64_t node_guid; /* for a reading, its time */
};

/* The places in these two are the codes in the file, so they only ever grow at their ends. */
static const enum subject record_kinds[] = {
	[1] = SUBJECT_ORIGIN, SUBJECT_PEER, SUBJECT_PORT_INFO, SUBJECT_DESCRIPTION,
	SUBJECT_SWITCH_INFO,  SUBJECT_LFT,  SUBJECT_MFT,       SUBJECT_FDR10,
	SUBJECT_VL_MAP,	      SUBJECT_SM,   SUBJECT_SA_LEVEL,  SUBJECT_AGENT,
	SUBJECT_READING,
};

static const enum fact record_outcomes[] = {FACT_KNOWN, FACT_SILENT, FACT_REFUSED, FACT_TOO_FAR};

_Static_assert(sizeof(struct snapshot_header) == 40 && sizeof(struct record_head) == 16,
	       "the structures have no padding");
_Static_assert(TOPIC_STATES == 1 && TOPIC_ROUTES == 2 && TOPIC_MULTICAST == 4 &&
		       TOPIC_COUNTERS == 8 && TOPIC_SM == 16,
	       "snapshots hold these bits");
