/* Finds the ports that an address could mean, among all that discovery has seen. */
#pragma once

#include "fabric/facts.h"

/* Zero it to start with. Each index is built when it is first needed. */
struct directory {
	GHashTable *by_lid, *by_guid, *by_name, *by_short_name;
};

void directory_clear(struct directory *directory);

/*
 * Starts discovery, and returns NULL until that is done. Then it returns a new array of the
 * addressable ports that match a LID, GUID or name, in the order of their GUIDs.
 */
GPtrArray *directory_search(struct directory *directory, struct fabric *fabric,
			    const struct address *address);
