/* A snapshot, with its digest made right so that the checks see what it holds. */
#include <string.h>

#include "store/snapshot_format.h"
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(SNAPSHOT_CHECKSUM);
	g_autofree uint8_t *bytes = g_memdup2(data, size);
	gsize length = SNAPSHOT_DIGEST_BYTES;

	if (size > length) {
		g_checksum_update(checksum, bytes, (gssize)(size - length));
		g_checksum_get_digest(checksum, bytes + size - length, &length);
	}
	try_files(&(struct fabric_files){.snapshot = file_holding(0, bytes, size)});
	return 0;
}
