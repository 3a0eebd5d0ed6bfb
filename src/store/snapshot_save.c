#include <string.h>

#include "common/files.h"
#include "store/snapshot.h"
#include "store/snapshot_format.h"

/* Returns its length. Keys stay out, and so does what a device leaves beyond the attribute. */
static size_t copy_payload(enum subject subject, const uint8_t *payload, uint8_t *copy)
{
	size_t length = subject == SUBJECT_READING ? PMA_REPLY_BYTES : MAD_PAYLOAD_BYTES;

	if (subject == SUBJECT_AGENT)
		length = sizeof(uint64_t);
	memcpy(copy, payload, length);
	if (subject == SUBJECT_PORT_INFO)
		mad_set_field64(copy, 0, IB_PORT_MKEY_F, 0);
	if (subject == SUBJECT_SM)
		mad_set_field64(copy, 0, IB_SMINFO_KEY_F, 0);
	while (length && !copy[length - 1])
		length--;
	return length;
}

static struct record_head head_of(const struct question *question)
{
	const struct reading *reading = (const struct reading *)question->fact;
	const struct port *port = question->port;

	if (question->subject == SUBJECT_READING)
		return (struct record_head){
			.port = field32(reading->data, IB_PC_PORT_SELECT_F),
			.detail = GUINT32_TO_BE((uint32_t)reading->attribute << 16 | reading->lid),
			.node_guid = GUINT64_TO_BE(reading->time_us),
		};
	return (struct record_head){
		.port = port ? port->number : 0,
		.detail = GUINT32_TO_BE(question->detail),
		.node_guid = port ? GUINT64_TO_BE(port->node->guid) : 0,
	};
}

static void note(struct witness *witness, const struct question *question, enum fact outcome,
		 const uint8_t *payload)
{
	GString *bytes = ((struct transcript *)witness)->bytes;
	struct record_head head = head_of(question);
	uint8_t copy[PMA_REPLY_BYTES];

	for (size_t kind = 1; kind < G_N_ELEMENTS(record_kinds); kind++)
		if (record_kinds[kind] == question->subject)
			head.kind = kind;
	if (!head.kind)
		return;
	while (record_outcomes[head.outcome] != outcome)
		head.outcome++;
	head.length = payload ? copy_payload(question->subject, payload, copy) : 0;
	g_string_append_len(bytes, (const char *)&head, sizeof(head));
	g_string_append_len(bytes, (const char *)copy, head.length);
}

void transcript_init(struct transcript *transcript)
{
	*transcript = (struct transcript){{note}, g_string_new(NULL)};
	g_string_set_size(transcript->bytes, sizeof(struct snapshot_header));
}

void transcript_clear(struct transcript *transcript)
{
	g_string_free(transcript->bytes, TRUE);
}

bool snapshot_save(struct transcript *transcript, const struct fabric *fabric, const char *path,
		   GError **error)
{
	const struct snapshot_header header = {
		SNAPSHOT_MAGIC, GUINT32_TO_BE(SNAPSHOT_VERSION), GUINT32_TO_BE(fabric->lacks),
		GUINT64_TO_BE(fabric->taken_at), GUINT64_TO_BE(fabric->interval_us)};
	const struct record_head end = {.kind = KIND_END};
	g_autoptr(GChecksum) checksum = g_checksum_new(SNAPSHOT_CHECKSUM);
	GString *bytes = transcript->bytes;
	uint8_t digest[SNAPSHOT_DIGEST_BYTES];
	gsize length = sizeof(digest);

	memcpy(bytes->str, &header, sizeof(header));
	g_string_append_len(bytes, (const char *)&end, sizeof(end));
	g_checksum_update(checksum, (const guchar *)bytes->str, (gssize)bytes->len);
	g_checksum_get_digest(checksum, digest, &length);
	g_string_append_len(bytes, (const char *)digest, sizeof(digest));
	return file_replace(path, bytes->str, bytes->len, error);
}
