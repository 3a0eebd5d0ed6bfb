/* Finds the ports that an address could mean, among all that discovery has seen. */
#pragma once

#include "fabric/facts.h"

enum { VANTAGE_POINTS = 16 };

/* Zero it to start with. Each index is built when it is first needed. */
struct directory {
	GHashTable *by_lid, *by_guid, *by_name, *by_short_name;
	/* Port 0 of a few switches from all over the fabric; set with the index of LIDs. */
	struct port *vantage_points[VANTAGE_POINTS];
	unsigned vantage_count;
};

void directory_clear(struct directory *directory);

/*
 * Starts discovery, and returns NULL until that is done. Then it returns a new array of the
 * addressable ports that match a LID, GUID or name, in the order of their GUIDs.
 */
GPtrArray *directory_search(struct directory *directory, struct fabric *fabric,
			    const struct address *address);

/* As directory_search(), for a shell pattern of names. The ports come in the order of theirs. */
GPtrArray *directory_match(struct directory *directory, struct fabric *fabric, const char *pattern);
