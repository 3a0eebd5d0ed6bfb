#include "store/stored_fabric.h"

#include "store/cache.h"
#include "store/route_dump.h"
#include "store/snapshot.h"
#include "store/topology.h"

bool fabric_load(struct fabric *fabric, const struct fabric_files *files, GError **error)
{
	struct archive *archive = archive_attach(fabric);

	if ((files->snapshot && !snapshot_load(fabric, archive, files->snapshot, error)) ||
	    (files->topology && !topology_load(fabric, files->topology, error)) ||
	    (files->cache && !cache_load(fabric, files->cache, error)) ||
	    (files->routes && !route_dumps_load(fabric, files->routes, error)))
		return false;
	archive_seal(archive);
	return true;
}
