#include "route/endpoint.h"

#include <string.h>

#include "fabric/discovery.h"
#include "fabric/names.h"
#include "route/unicast.h"

#define LINK_LOCAL_PREFIX UINT64_C(0xfe80000000000000)

void endpoint_init(struct endpoint *endpoint, const struct address *address)
{
	*endpoint = (struct endpoint){.address = address, .lid = address->lid};
}

void endpoint_clear(struct endpoint *endpoint)
{
	g_clear_pointer(&endpoint->candidates, g_ptr_array_unref);
}

static void set_missing(struct endpoint *endpoint, struct finding fault)
{
	endpoint->state = ENDPOINT_MISSING;
	endpoint->fault = fault;
}

void endpoint_set_unknown(struct endpoint *endpoint)
{
	set_missing(endpoint, (struct finding){CAUSE_UNKNOWN_ADDRESS, .culprit = endpoint->address,
					       .address = endpoint->address});
}

void endpoint_set_port(struct endpoint *endpoint, struct port *entry)
{
	endpoint->state = ENDPOINT_FOUND;
	endpoint->port = port_addressed(entry);
	endpoint->entry_number = entry->number;
	endpoint->lid = endpoint->address->lid ? endpoint->address->lid : port_known_lid(entry);
}

static void set_found(struct endpoint *endpoint, struct fabric *fabric, struct port *entry)
{
	struct port *port = port_addressed(entry);
	uint64_t prefix = endpoint->address->gid_prefix;
	struct path path;

	path_begin(&path, port, 0);
	if (!path_require(&path, need_port_info(fabric, port), SUBJECT_PORT_INFO, port)) {
		if (path.fault.cause)
			set_missing(endpoint, path.fault);
	} else if (prefix && prefix != LINK_LOCAL_PREFIX && prefix != port->info.gid_prefix) {
		endpoint_set_unknown(endpoint);
	} else {
		endpoint_set_port(endpoint, entry);
	}
}

static void follow_directed_path(struct endpoint *endpoint, struct fabric *fabric,
				 struct path *path)
{
	const struct address *address = endpoint->address;

	path_begin(path, fabric->origin, 0);
	for (unsigned hop = 0; hop < address->hop_count; hop++) {
		struct node *node = path_end(path)->node;
		unsigned number = address->hops[hop];
		bool passes_on = node_is_switch(node) ? number <= node->port_count
						      : !hop && number == fabric->origin->number;

		if (!passes_on) {
			path_fail(path, (struct finding){.cause = CAUSE_UNKNOWN_ADDRESS});
			return;
		}
		if (!path_cross(fabric, path, &node->ports[number], false))
			return;
	}
}

/* Leaves the path empty, with no start, if there is no LID to look for. */
static void seek(struct endpoint *endpoint, struct fabric *fabric, struct path *path)
{
	const struct address *address = endpoint->address;
	uint16_t lid = address->lid;

	path_begin(path, NULL, 0);
	if (address->kind == ADDRESS_PATH) {
		follow_directed_path(endpoint, fabric, path);
		return;
	}
	if (address->kind == ADDRESS_GUID && address->port == ANY_PORT &&
	    need_sa_lid(fabric, address->guid, &lid) == FACT_KNOWN)
		endpoint->lid = lid;
	if (endpoint->lid)
		unicast_walk(fabric, fabric->origin, endpoint->lid, WALK_SEEK, path);
}

static bool arrived(const struct path *path)
{
	return path->start && !path->fault.cause;
}

/* Discovery has not seen the port, so the way that the tables go is all there is to tell. */
static void settle_by_route(struct endpoint *endpoint, struct fabric *fabric,
			    const struct path *path)
{
	const char *name = endpoint->address->name;

	if (arrived(path)) {
		/* The SA knows a port by the GUIDs of its virtual functions too. */
		set_found(endpoint, fabric, path_end(path));
	} else if (finding_is_obstacle(&path->fault)) {
		set_missing(endpoint, path->fault);
	} else if (name && (g_ascii_isdigit(*name) || strpbrk(name, "*?["))) {
		endpoint->state = ENDPOINT_MISTYPED;
	} else {
		endpoint_set_unknown(endpoint);
		if (endpoint->address->kind != ADDRESS_PATH && fabric_hides_only_labels(fabric))
			endpoint->fault.why = FACT_SILENT;
	}
}

/*
 * The route from this host may be cut short by some other fault. The routes from several switches
 * have only the missing port's own link in common, so what stops most of them is the cause.
 */
static void poll_switches(const struct endpoint *endpoint, struct fabric *fabric,
			  const struct directory *directory, struct path *path)
{
	struct finding faults[VANTAGE_POINTS + 1] = {path->fault};
	unsigned count = 1;
	unsigned most_votes = 0;

	for (unsigned i = 0; i < directory->vantage_count; i++) {
		struct path other;

		unicast_walk(fabric, directory->vantage_points[i], endpoint->lid, WALK_SEEK,
			     &other);
		if (other.fault.cause && finding_is_fault(&other.fault))
			faults[count++] = other.fault;
	}
	for (unsigned i = 0; i < count; i++) {
		unsigned votes = 0;

		for (unsigned j = 0; j < count && finding_is_obstacle(&faults[i]); j++)
			votes += faults[j].cause == faults[i].cause && faults[j].at == faults[i].at;
		if (votes > most_votes)
			path->fault = faults[i];
		most_votes = MAX(most_votes, votes);
	}
}

/* Whether "node:port" names a node that exists, and a port that it cannot be addressed by. */
static bool has_wrong_port(struct endpoint *endpoint, struct fabric *fabric,
			   struct directory *directory)
{
	struct address node = *endpoint->address;
	int number = node.port;

	if (number == ANY_PORT)
		return false;

	g_autofree char *name =
		node.name ? g_strndup(node.name, strrchr(node.name, ':') - node.name) : NULL;

	node.name = name;
	node.port = ANY_PORT;

	g_autoptr(GPtrArray) ports = directory_search(directory, fabric, &node);

	for (unsigned i = 0; i < ports->len; i++) {
		const struct node *found = ((struct port *)ports->pdata[i])->node;

		if (!node_is_switch(found) && number && number <= found->port_count)
			return false;
	}
	if (!ports->len)
		return false;
	endpoint->state = ENDPOINT_WRONG_PORT;
	endpoint->candidates = g_steal_pointer(&ports);
	return true;
}

/* Returns whether the search leaves nothing more to try, for now or for good. */
static bool search(struct endpoint *endpoint, struct fabric *fabric, struct directory *directory)
{
	g_autoptr(GPtrArray) matches = directory_search(directory, fabric, endpoint->address);

	if (!matches)
		return true;
	if (!matches->len)
		return has_wrong_port(endpoint, fabric, directory);
	if (matches->len == 1) {
		set_found(endpoint, fabric, matches->pdata[0]);
	} else {
		endpoint->state = ENDPOINT_AMBIGUOUS;
		endpoint->candidates = g_steal_pointer(&matches);
	}
	return true;
}

static void resolve(struct endpoint *endpoint, struct fabric *fabric, struct directory *directory)
{
	const struct address *address = endpoint->address;
	bool is_guid = address->kind == ADDRESS_GUID;
	size_t mark = fabric->misses;
	struct path path;

	if (need_origin(fabric) != FACT_KNOWN) {
		if (fact_is_unobtainable(fabric->origin_fact)) {
			endpoint_set_unknown(endpoint);
			endpoint->fault.why = fabric->origin_fact;
		}
		return;
	}
	/* Discovery that is under way anyhow spares the SM a query. */
	if (is_guid && fabric->topology_fact != FACT_UNKNOWN && search(endpoint, fabric, directory))
		return;
	seek(endpoint, fabric, &path);
	if (facts_missed_since(fabric, mark))
		return;
	if (arrived(&path) &&
	    (!is_guid || port_addressed(path_end(&path))->guid == address->guid)) {
		set_found(endpoint, fabric, path_end(&path));
		return;
	}
	if (address->kind != ADDRESS_PATH && search(endpoint, fabric, directory))
		return;
	if (endpoint->lid && !arrived(&path))
		poll_switches(endpoint, fabric, directory, &path);
	if (!facts_missed_since(fabric, mark))
		settle_by_route(endpoint, fabric, &path);
}

bool endpoint_resolve(struct endpoint *endpoint, struct fabric *fabric, struct directory *directory)
{
	if (endpoint->state == ENDPOINT_UNRESOLVED)
		resolve(endpoint, fabric, directory);
	return endpoint->state != ENDPOINT_UNRESOLVED;
}

void endpoint_label_candidates(const struct endpoint *endpoint, struct fabric *fabric)
{
	for (unsigned i = 0; i < endpoint_shown_candidates(endpoint); i++)
		need_label(fabric, endpoint->candidates->pdata[i]);
}
