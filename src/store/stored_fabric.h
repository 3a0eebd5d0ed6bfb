/* A fabric from files, in place of a live one. */
#pragma once

#include "fabric/facts.h"

/* At most one of the first three is set. */
struct fabric_files {
	const char *snapshot, *topology, *cache;
	GPtrArray *routes; /* NULL for none */
};

static inline const char *fabric_files_first(const struct fabric_files *files)
{
	if (files->snapshot)
		return files->snapshot;
	return files->topology ? files->topology : files->cache;
}

/* Into an empty fabric. */
bool fabric_load(struct fabric *fabric, const struct fabric_files *files, GError **error);
