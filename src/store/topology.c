#include "store/topology.h"

#include <inttypes.h>
#include <string.h>

#include "common/status.h"
#include "common/typed_file.h"
#include "fabric/answers.h"
#include "store/scan.h"
#include "store/topology_line.h"

#define CUT_SHORT "the file is cut short or was edited, so save ibnetdiscover's output again"

struct listed_link {
	struct link_line line;
	uint32_t line_number; /* 0 if the port has none */
};

struct listed_node {
	struct node_line line;
	uint32_t line_number;
	uint8_t info[MAD_PAYLOAD_BYTES];
	struct listed_link links[]; /* by port */
};

struct listing {
	GPtrArray *nodes;
	GHashTable *by_guid;
	uint8_t next_info[MAD_PAYLOAD_BYTES]; /* from the lines above a node's */
	uint64_t origin_guid, origin_port_guid;
	bool lists_vports; /* ibdiagnet adds a port's virtual ports, in lines that look like links
			    */
	const char *file;
};

static void read_heading(struct listing *listing, const char *text)
{
	uint64_t value;

	if (scan_word(&text, "vPorts"))
		listing->lists_vports = true;
	else if (scan_word(&text, "vendid=") && scan_number(&text, 16, 0xffffff, &value))
		mad_set_field(listing->next_info, 0, IB_NODE_VENDORID_F, value);
	else if (scan_word(&text, "devid=") && scan_number(&text, 16, UINT16_MAX, &value))
		mad_set_field(listing->next_info, 0, IB_NODE_DEVID_F, value);
	else if (scan_word(&text, "sysimgguid=") && scan_number(&text, 16, UINT64_MAX, &value))
		mad_set_field64(listing->next_info, 0, IB_NODE_SYSTEM_GUID_F, value);
	else if (scan_word(&text, "switchguid=") && scan_past(&text, "(") &&
		 scan_number(&text, 16, UINT64_MAX, &value))
		mad_set_field64(listing->next_info, 0, IB_NODE_PORT_GUID_F, value);
	else if (scan_word(&text, "# Initiated from node") &&
		 scan_number(&text, 16, UINT64_MAX, &listing->origin_guid) &&
		 scan_word(&text, "port"))
		scan_number(&text, 16, UINT64_MAX, &listing->origin_port_guid);
}

static bool add_node(struct listing *listing, const struct node_line *parsed,
		     const struct typed_line *line, GError **error)
{
	struct listed_node *node = g_hash_table_lookup(listing->by_guid, &parsed->guid);

	if (node)
		return typed_line_refuse(line, error,
					 "node 0x%016" PRIx64 " is on line %u too; keep one run of "
					 "ibnetdiscover in a file",
					 parsed->guid, node->line_number);
	if (listing->nodes->len == MAX_UNICAST_LID)
		return typed_line_refuse(line, error,
					 "more nodes than a subnet's 49,151 LIDs allow");
	node = g_malloc0(sizeof(*node) + (parsed->port_count + 1) * sizeof(*node->links));
	node->line = *parsed;
	node->line_number = line->number;
	memcpy(node->info, listing->next_info, sizeof(node->info));
	memset(listing->next_info, 0, sizeof(listing->next_info));
	mad_set_field(node->info, 0, IB_NODE_TYPE_F, parsed->type);
	mad_set_field(node->info, 0, IB_NODE_NPORTS_F, parsed->port_count);
	mad_set_field64(node->info, 0, IB_NODE_GUID_F, parsed->guid);
	listing->lists_vports = false;
	g_ptr_array_add(listing->nodes, node);
	g_hash_table_insert(listing->by_guid, &node->line.guid, node);
	return true;
}

static bool add_link(struct listing *listing, const struct link_line *parsed,
		     const struct typed_line *line, GError **error)
{
	GPtrArray *nodes = listing->nodes;
	struct listed_node *node = nodes->len ? nodes->pdata[nodes->len - 1] : NULL;

	if (!node || parsed->port > node->line.port_count || node->links[parsed->port].line_number)
		return typed_line_refuse(line, error,
					 "port %u belongs to no node above it; " CUT_SHORT,
					 parsed->port);
	if (node->line.type != NODE_SWITCH && !parsed->lids.is_given)
		return typed_line_refuse(line, error, "no \"# lid N lmc N\" follows; " CUT_SHORT);
	node->links[parsed->port] = (struct listed_link){*parsed, line->number};
	return true;
}

/* Whatever else a terminal or a grouped listing has is passed over. */
static bool read_line(void *context, struct typed_line *line, GError **error)
{
	struct listing *listing = context;
	struct node_line node;
	struct link_line link;
	enum line_match as_link = link_line_parse(line->text, &link);
	enum line_match as_node = node_line_parse(line->text, &node);

	/* If this loses a real link, its other end will tell. */
	if (as_link && listing->lists_vports) {
		if (as_link == LINE_READ)
			add_link(listing, &link, line, NULL);
		return true;
	}
	if (as_link == LINE_BROKEN || as_node == LINE_BROKEN)
		return typed_line_refuse(
			line, error,
			"this %s is not as ibnetdiscover writes it, with up to 254 "
			"ports; if the line was wrapped or cut, save the output again",
			as_link ? "link" : "node");
	if (as_link)
		return add_link(listing, &link, line, error);
	if (as_node)
		return add_node(listing, &node, line, error);
	read_heading(listing, line->text);
	return true;
}

/* NULL unless the far end lists the same cable. */
static const struct listed_node *far_node(const struct listing *listing,
					  const struct listed_node *node,
					  const struct link_line *link)
{
	const struct listed_node *far = g_hash_table_lookup(listing->by_guid, &link->peer_guid);

	if (!far || link->peer_port > far->line.port_count)
		return NULL;

	const struct link_line *back = &far->links[link->peer_port].line;

	return back->peer_guid == node->line.guid && back->peer_port == link->port ? far : NULL;
}

static struct port *tell_node(struct fabric *fabric, enum subject subject, struct port *via,
			      const struct listed_node *node, unsigned number)
{
	uint8_t info[MAD_PAYLOAD_BYTES];

	memcpy(info, node->info, sizeof(info));
	mad_set_field(info, 0, IB_NODE_LOCAL_PORT_F, number);
	if (node->line.type != NODE_SWITCH)
		mad_set_field64(info, 0, IB_NODE_PORT_GUID_F, node->links[number].line.port_guid);
	fabric_tell(fabric, subject, via, 0, info);
	return &((struct node *)g_hash_table_lookup(fabric->nodes_by_guid, &node->line.guid))
			->ports[number];
}

static void tell_port(struct fabric *fabric, struct port *port, const struct listed_node *node,
		      const struct link_line *rate)
{
	const struct lid_range *lids =
		port->number ? &node->links[port->number].line.lids : &node->line.lids;
	bool is_up = port->peer || !port->number;
	uint8_t info[MAD_PAYLOAD_BYTES] = {0};
	uint8_t vendor_info[MAD_PAYLOAD_BYTES] = {0};

	mad_set_field(info, 0, IB_PORT_LID_F, lids->lid);
	mad_set_field(info, 0, IB_PORT_LMC_F, lids->lmc);
	mad_set_field(info, 0, IB_PORT_STATE_F, is_up ? PORT_ACTIVE : PORT_DOWN);
	mad_set_field(info, 0, IB_PORT_PHYS_STATE_F, is_up ? PHYSICAL_LINK_UP : PHYSICAL_POLLING);
	link_fields_encode(info, rate->lanes, rate->speed);
	fabric_tell(fabric, SUBJECT_PORT_INFO, port, port->number, info);
	fabric_tell(fabric, SUBJECT_DESCRIPTION, port, 0, (const uint8_t *)node->line.description);
	if (rate->speed == SPEED_FDR10) {
		link_fdr10_encode(vendor_info);
		fabric_tell(fabric, SUBJECT_FDR10, port, port->number, vendor_info);
	}
}

static bool tell_ports(struct fabric *fabric, const struct listing *listing,
		       const struct listed_node *node, GError **error)
{
	for (unsigned number = 0; number <= node->line.port_count; number++) {
		const struct listed_link *listed = &node->links[number];
		const struct link_line *link = &listed->line;
		const struct listed_node *far = far_node(listing, node, link);

		if (listed->line_number && !far)
			return typed_line_refuse(
				&(struct typed_line){listing->file, listed->line_number, NULL},
				error,
				"port %u of node 0x%016" PRIx64
				" does not list this link; " CUT_SHORT,
				link->peer_port, link->peer_guid);
		if (!far && node->line.type != NODE_SWITCH)
			continue;

		struct port *port = tell_node(fabric, SUBJECT_PEER, NULL, node, number);

		if (far)
			tell_node(fabric, SUBJECT_PEER, port, far, link->peer_port);
		tell_port(fabric, port, node,
			  far && !link->speed ? &far->links[link->peer_port].line : link);
	}
	return true;
}

/* Where the file does not say, or names what it lacks, any port will do. */
static void tell_origin(struct fabric *fabric, const struct listing *listing)
{
	const struct port *origin = NULL;

	for (unsigned i = 0; i < fabric->ports->len; i++) {
		const struct port *port = fabric->ports->pdata[i];

		if (port_is_addressable(port) &&
		    (!origin || (port->node->guid == listing->origin_guid &&
				 port->guid == listing->origin_port_guid)))
			origin = port;
	}
	if (origin)
		tell_node(fabric, SUBJECT_ORIGIN, NULL,
			  g_hash_table_lookup(listing->by_guid, &origin->node->guid),
			  origin->number);
}

bool topology_load(struct fabric *fabric, const char *path, GError **error)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
	struct listing listing = {nodes, by_guid, .file = typed_file_name(path)};

	if (!dump_file_read(path, "topology file", read_line, &listing, error))
		return false;
	for (unsigned i = 0; i < nodes->len; i++)
		if (!tell_ports(fabric, &listing, nodes->pdata[i], error))
			return false;
	tell_origin(fabric, &listing);
	fabric->lacks = TOPIC_STATES | TOPIC_ROUTES | TOPIC_MULTICAST | TOPIC_COUNTERS | TOPIC_SM;
	return fabric->origin ||
	       fail(error, STATUS_BAD_INPUT,
		    "%s lists no node with its links; save the output of ibnetdiscover, "
		    "without -p or -l",
		    listing.file);
}
