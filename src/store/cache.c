#include "store/cache.h"

#include <errno.h>
#include <infiniband/ibnetdisc.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"
#include "common/status.h"
#include "fabric/answers.h"

/* Tells of the node, as it answers through this port, and returns the port. */
static struct port *tell_node(struct fabric *fabric, enum subject subject, struct port *via,
			      const ibnd_port_t *cached)
{
	uint8_t info[MAD_PAYLOAD_BYTES];

	memcpy(info, cached->node->info, sizeof(info));
	mad_set_field(info, 0, IB_NODE_LOCAL_PORT_F, cached->portnum);
	if (cached->node->type != NODE_SWITCH)
		mad_set_field64(info, 0, IB_NODE_PORT_GUID_F, cached->guid);
	if (fabric_tell(fabric, subject, via, 0, info) != FACT_KNOWN)
		return NULL;

	struct node *node = g_hash_table_lookup(fabric->nodes_by_guid, &cached->node->guid);

	return node && cached->portnum <= node->port_count && node->ports[cached->portnum].node
		       ? &node->ports[cached->portnum]
		       : NULL;
}

static bool tell_port(struct fabric *fabric, const ibnd_port_t *cached)
{
	struct port *port = tell_node(fabric, SUBJECT_PEER, NULL, cached);

	if (!port)
		return false;
	fabric_tell(fabric, SUBJECT_DESCRIPTION, port, 0, (const uint8_t *)cached->node->nodedesc);
	fabric_tell(fabric, SUBJECT_SWITCH_INFO, port, 0, cached->node->switchinfo);
	if (cached->remoteport && !tell_node(fabric, SUBJECT_PEER, port, cached->remoteport))
		return false;
	fabric_tell(fabric, SUBJECT_PORT_INFO, port, port->number, cached->info);
	/* The link is up, so discovery tried to see past it. */
	if (port->number && port->peer_fact == FACT_UNKNOWN)
		fabric_tell(fabric, SUBJECT_PEER, port, 0, NULL);
	return true;
}

static bool tell_fabric(struct fabric *fabric, const ibnd_fabric_t *cache)
{
	for (const ibnd_node_t *node = cache->nodes; node; node = node->next) {
		for (int number = 0; number <= node->numports; number++) {
			const ibnd_port_t *port = node->ports[number];

			if (port && !tell_port(fabric, port))
				return false;
			if (port && node == cache->from_node && !fabric->origin)
				tell_node(fabric, SUBJECT_ORIGIN, NULL, port);
		}
	}
	return fabric->origin;
}

bool cache_load(struct fabric *fabric, const char *path, GError **error)
{
	if (access(path, R_OK))
		return fail(error, STATUS_BAD_INPUT, "cannot open the cache file %s: %s", path,
			    g_strerror(errno));

	ibnd_fabric_t *cache = ibnd_load_fabric(path, 0);
	bool loaded = cache && tell_fabric(fabric, cache);

	ibnd_destroy_fabric(cache);
	fabric->lacks = TOPIC_ROUTES | TOPIC_MULTICAST | TOPIC_COUNTERS | TOPIC_SM;
	return loaded ||
	       fail(error, STATUS_BAD_INPUT,
		    "%s is damaged, or is no cache file: \"ibnetdiscover --cache\" writes "
		    "those; its text goes with --topology, and a snapshot with --load",
		    path);
}

/* The arrays go by the model's indexes. */
struct copy {
	ibnd_fabric_t fabric;
	ibnd_node_t *nodes;
	ibnd_port_t *ports;
};

/* The stock tools expect every switch to have its port 0. */
static bool is_cached(const struct port *port)
{
	return port && (port->info_fact == FACT_KNOWN || !port->number);
}

static void copy_node(struct copy *copy, const struct node *node)
{
	ibnd_node_t *to = &copy->nodes[node->index];

	*to = (ibnd_node_t){.next = copy->fabric.nodes,
			    .guid = node->guid,
			    .type = (int)node->type,
			    .numports = node->port_count,
			    .ports = g_new0(ibnd_port_t *, node->port_count + 1)};
	memcpy(to->info, node->raw_info, sizeof(to->info));
	memcpy(to->nodedesc, node->description, DESCRIPTION_BYTES);
	if (node_is_switch(node)) {
		to->smalid = node->ports[0].info.lid;
		to->smalmc = node->ports[0].info.lmc;
		to->smaenhsp0 = node->forwarding->info.enhanced_port0;
		memcpy(to->switchinfo, node->forwarding->info.raw, sizeof(to->switchinfo));
	}
	copy->fabric.nodes = to;
}

static void copy_port(struct copy *copy, const struct port *port)
{
	const struct port *addressed = port_addressed(port);
	ibnd_port_t *to = &copy->ports[port->index];

	*to = (ibnd_port_t){
		.guid = addressed->guid,
		.portnum = port->number,
		.node = &copy->nodes[port->node->index],
		.remoteport = is_cached(port->peer) ? &copy->ports[port->peer->index] : NULL,
		.base_lid = addressed->info.lid,
		.lmc = addressed->info.lmc,
		/* The writer only walks the buckets, so one will do. */
		.htnext = copy->fabric.portstbl[0],
	};
	memcpy(to->info, port->info.raw, sizeof(to->info));
	to->node->ports[port->number] = copy->fabric.portstbl[0] = to;
}

/* The library removes the old file first, so it writes elsewhere. */
static bool write_copy(struct copy *copy, const char *path, GError **error)
{
	g_autofree char *folder = g_dir_make_tmp("ibscope-XXXXXX", NULL);
	g_autofree char *draft = folder ? g_build_filename(folder, "cache", NULL) : NULL;
	g_autofree char *bytes = NULL;
	gsize length;
	bool is_drafted = folder && !ibnd_cache_fabric(&copy->fabric, draft, 0) &&
			  g_file_get_contents(draft, &bytes, &length, NULL);

	if (folder) {
		unlink(draft);
		rmdir(folder);
	}
	if (!is_drafted)
		return fail(error, STATUS_UNCHECKED,
			    "cannot write %s by way of %s; make room there, or set TMPDIR", path,
			    g_get_tmp_dir());
	return file_replace(path, bytes, length, error);
}

bool cache_save(const struct fabric *fabric, const char *path, GError **error)
{
	if (fabric->lacks & TOPIC_STATES)
		return fail(
			error, STATUS_UNCHECKED,
			"cannot write %s: a cache file holds port states, which ibnetdiscover's "
			"text lacks; use --save",
			path);

	ibnd_node_t *nodes = g_new0(ibnd_node_t, fabric->nodes->len);
	ibnd_port_t *ports = g_new0(ibnd_port_t, fabric->ports->len);
	struct copy copy = {{.from_node = &nodes[fabric->origin->node->index]}, nodes, ports};

	for (unsigned i = 0; i < fabric->nodes->len; i++)
		copy_node(&copy, fabric->nodes->pdata[i]);
	for (unsigned i = 0; i < fabric->ports->len; i++)
		if (is_cached(fabric->ports->pdata[i]))
			copy_port(&copy, fabric->ports->pdata[i]);

	bool saved = write_copy(&copy, path, error);

	for (unsigned i = 0; i < fabric->nodes->len; i++)
		g_free(nodes[i].ports);
	g_free(nodes);
	g_free(ports);
	return saved;
}
