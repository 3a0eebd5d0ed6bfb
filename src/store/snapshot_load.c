#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "common/status.h"
#include "common/typed_file.h"
#include "store/snapshot.h"
#include "store/snapshot_format.h"

struct replay {
	struct fabric *fabric;
	struct archive *archive;
	FILE *stream;
	GChecksum *checksum;
	uint64_t bytes_read;
};

static bool take(struct replay *replay, void *to, size_t length)
{
	if (fread_unlocked(to, 1, length, replay->stream) != length)
		return false;
	g_checksum_update(replay->checksum, to, (gssize)length);
	replay->bytes_read += length;
	return replay->bytes_read <= MAX_FILE_BYTES;
}

static struct question question_of_reading(struct replay *replay, const struct record_head *head)
{
	uint32_t detail = GUINT32_FROM_BE(head->detail);
	struct reading *reading =
		archive_add_reading(replay->archive, detail, detail >> 16, head->port);

	reading->time_us = (int64_t)(GUINT64_FROM_BE(head->node_guid) & INT64_MAX);
	return (struct question){SUBJECT_READING, .fact = &reading->fact};
}

static struct question question_of(struct replay *replay, const struct record_head *head)
{
	enum subject subject = record_kinds[head->kind];
	uint64_t guid = GUINT64_FROM_BE(head->node_guid);

	if (subject == SUBJECT_READING)
		return question_of_reading(replay, head);

	struct node *node = g_hash_table_lookup(replay->fabric->nodes_by_guid, &guid);

	if (guid && (!node || head->port > node->port_count || !node->ports[head->port].node))
		return (struct question){0};
	return question_about(replay->fabric, subject, node ? &node->ports[head->port] : NULL,
			      GUINT32_FROM_BE(head->detail));
}

static bool replay_record(struct replay *replay, const struct record_head *head)
{
	uint8_t payload[UINT8_MAX] = {0};

	if (head->kind >= G_N_ELEMENTS(record_kinds) ||
	    head->outcome >= G_N_ELEMENTS(record_outcomes) || !take(replay, payload, head->length))
		return false;

	const struct question question = question_of(replay, head);
	enum fact outcome = record_outcomes[head->outcome];

	if (!question.fact || *question.fact != FACT_UNKNOWN)
		return false;
	fabric_settle(replay->fabric, &question, outcome, outcome == FACT_KNOWN ? payload : NULL);
	return replay->fabric->nodes->len <= MAX_UNICAST_LID;
}

static bool digest_matches(struct replay *replay)
{
	uint8_t stored[SNAPSHOT_DIGEST_BYTES + 1];
	uint8_t digest[SNAPSHOT_DIGEST_BYTES];
	gsize length = sizeof(digest);

	g_checksum_get_digest(replay->checksum, digest, &length);
	return fread(stored, 1, sizeof(stored), replay->stream) == sizeof(digest) &&
	       !memcmp(stored, digest, sizeof(digest));
}

static bool replay_records(struct replay *replay)
{
	for (struct record_head head; take(replay, &head, sizeof(head));) {
		if (head.kind == KIND_END)
			return digest_matches(replay) && replay->fabric->origin;
		if (!replay_record(replay, &head))
			break;
	}
	return false;
}

static bool replay_file(struct replay *replay, const char *name, GError **error)
{
	struct snapshot_header header = {0};
	bool has_header = take(replay, &header, sizeof(header));
	uint32_t version = GUINT32_FROM_BE(header.version);
	bool is_snapshot = !memcmp(header.magic, SNAPSHOT_MAGIC, sizeof(header.magic));

	replay->fabric->lacks = GUINT32_FROM_BE(header.lacks);
	replay->fabric->taken_at = (int64_t)GUINT64_FROM_BE(header.taken_at);
	replay->fabric->interval_us = (int64_t)GUINT64_FROM_BE(header.interval_us);
	if (has_header && is_snapshot && version == SNAPSHOT_VERSION && replay_records(replay))
		return true;
	if (ferror(replay->stream))
		return fail(error, STATUS_BAD_INPUT, "cannot read %s: %s", name, g_strerror(errno));
	if (!is_snapshot)
		return fail(error, STATUS_BAD_INPUT,
			    "%s is not a snapshot: \"ibdoctor --save\" writes those, also from "
			    "ibnetdiscover's text (--topology) or cache (--load-cache)",
			    name);
	if (version > SNAPSHOT_VERSION)
		return fail(error, STATUS_BAD_INPUT,
			    "%s has snapshot format %u, and this release reads up to %u; "
			    "upgrade ibscope",
			    name, version, SNAPSHOT_VERSION);
	return fail(error, STATUS_BAD_INPUT,
		    "the snapshot %s is damaged or cut short; copy it again, or save a new one",
		    name);
}

bool snapshot_load(struct fabric *fabric, struct archive *archive, const char *path, GError **error)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(SNAPSHOT_CHECKSUM);
	FILE *stream = strcmp(path, "-") ? fopen(path, "rb") : stdin;

	if (!stream)
		return fail(error, STATUS_BAD_INPUT, "cannot open the snapshot %s: %s", path,
			    g_strerror(errno));

	bool loaded = replay_file(&(struct replay){fabric, archive, stream, checksum, 0},
				  typed_file_name(path), error);

	if (stream != stdin)
		fclose(stream);
	return loaded;
}
