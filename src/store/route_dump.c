#include "store/route_dump.h"

#include <inttypes.h>
#include <string.h>

#include "common/status.h"
#include "common/text.h"
#include "common/typed_file.h"
#include "fabric/answers.h"
#include "route/roster.h"
#include "store/scan.h"

enum { LID_COUNT = MAX_UNICAST_LID + 1, NOT_LISTED = UINT16_MAX };

/* One switch's table. A LID that it leaves out has no route if it lies from "first" to "last". */
struct table {
	struct node *node; /* NULL between tables */
	struct typed_line heading;
	unsigned first, last, announced_last;
	unsigned listed;
	uint16_t exits[LID_COUNT];
};

struct loader {
	struct fabric *fabric;
	struct roster roster;
	GHashTable *ports_by_guid;
	unsigned highest_lid;
	unsigned tables, strangers; /* of this file; the latter of switches that the fabric lacks */
	bool is_owner_checked[LID_COUNT];
	struct table table;
};

/* The range of a dump may be the user's choice, so it never stands for a low LinearFDBTop. */
static void tell_switch_info(struct loader *loader, struct node *node, unsigned top)
{
	uint8_t info[MAD_PAYLOAD_BYTES] = {0};

	mad_set_field(info, 0, IB_SW_LINEAR_FDB_CAP_F, LID_COUNT);
	mad_set_field(info, 0, IB_SW_LINEAR_FDB_TOP_F, MAX(top, loader->highest_lid));
	fabric_tell(loader->fabric, SUBJECT_SWITCH_INFO, node->ports, 0, info);
}

/* False if the dump leaves the route to some port's LID in doubt. */
static bool fill_block(const struct loader *loader, unsigned first_lid, uint8_t *block)
{
	const struct table *table = &loader->table;
	bool has_exit = false;
	bool keeps_foreign_lid = false;

	for (unsigned lid = first_lid; lid < first_lid + LFT_BLOCK_LIDS; lid++) {
		bool is_listed = table->exits[lid] != NOT_LISTED;
		const struct port *owner = loader->roster.owners[lid];

		if (!is_listed && owner && (lid < table->first || lid > table->last))
			return false;
		block[lid - first_lid] = is_listed ? table->exits[lid] : LFT_NO_ROUTE;
		has_exit |= is_listed && table->exits[lid];
		keeps_foreign_lid |= !table->exits[lid] && !port_owns_lid(table->node->ports, lid);
	}
	/* dump_fts prints port 0 throughout a block that it could not read. */
	return has_exit || !keeps_foreign_lid;
}

static bool tell_table(struct loader *loader, GError **error)
{
	const struct table *table = &loader->table;
	struct forwarding *forwarding = table->node->forwarding;
	unsigned top = MAX(table->announced_last, loader->highest_lid);
	uint8_t block[LFT_BLOCK_LIDS];

	tell_switch_info(loader, table->node, top);
	top = MIN(MAX(top, forwarding->info.unicast_top), MAX_UNICAST_LID);
	for (unsigned lid = 0; lid <= top; lid += LFT_BLOCK_LIDS) {
		if (!fill_block(loader, lid, block))
			continue;
		fabric_tell(loader->fabric, SUBJECT_LFT, table->node->ports, lid / LFT_BLOCK_LIDS,
			    block);
		if (memcmp(forwarding->lft + lid, block, sizeof(block)) != 0)
			return typed_line_refuse(&table->heading, error,
						 "an earlier table of switch 0x%016" PRIx64
						 " differs; give the dumps of one moment",
						 table->node->guid);
	}
	return true;
}

static bool end_table(struct loader *loader, GError **error)
{
	struct table *table = &loader->table;
	bool told = !table->node || !table->listed || tell_table(loader, error);

	memset(table->exits, 0xff, (table->announced_last + 1) * sizeof(*table->exits));
	table->node = NULL;
	table->first = table->last = table->announced_last = table->listed = 0;
	return told;
}

static bool begin_table(struct loader *loader, const struct typed_line *line, const char *text,
			GError **error)
{
	struct table *table = &loader->table;
	uint64_t first = 0;
	uint64_t last = 0;
	uint64_t guid;

	if (!end_table(loader, error))
		return false;
	if (scan_word(&text, "[") &&
	    !(scan_number(&text, 0, UINT16_MAX, &first) && scan_word(&text, "-") &&
	      scan_number(&text, 0, UINT16_MAX, &last) && scan_past(&text, " guid ")))
		return true;
	if (!scan_number(&text, 16, UINT64_MAX, &guid))
		return true;

	struct node *node = g_hash_table_lookup(loader->fabric->nodes_by_guid, &guid);

	loader->tables++;
	if (!node || !node_is_switch(node)) {
		loader->strangers++;
		return true;
	}
	table->node = node;
	table->heading = *line;
	table->first = first;
	table->announced_last = MIN(last, MAX_UNICAST_LID);
	return true;
}

/* Routes mean nothing if the SM has given the LIDs out anew between the two files. */
static bool check_owner(struct loader *loader, const struct typed_line *line, const char *text,
			unsigned lid, GError **error)
{
	uint64_t guid;

	if (loader->is_owner_checked[lid] || !scan_past(&text, "portguid ") ||
	    !scan_number(&text, 16, UINT64_MAX, &guid))
		return true;
	loader->is_owner_checked[lid] = true;

	const struct port *port = g_hash_table_lookup(loader->ports_by_guid, &guid);
	const struct port *owner = loader->roster.owners[lid];

	if (!port || port_owns_lid(port, lid) || (owner && owner->guid == guid))
		return true;
	return typed_line_refuse(line, error,
				 "port 0x%016" PRIx64 " has LID %u here, and %u in the topology; "
				 "save both at the same time",
				 guid, lid, port->info.lid);
}

/* "0x0002 004 : ...", or "0x0002 : 004 : ...". The digits are counted, to know a cut line. */
static bool scan_entry(const char **at, uint64_t *lid, uint64_t *exit)
{
	const char *start = *at;

	if (!text_has_hex_prefix(start) || !scan_number(at, 16, MAX_UNICAST_LID, lid) ||
	    *at - start != 6)
		return false;
	scan_word(at, ":");
	scan_word(at, "");
	start = *at;
	*exit = LFT_NO_ROUTE;
	return scan_number(at, 10, UINT8_MAX, exit) ? *at - start == 3
						    : scan_word(at, "UNREACHABLE");
}

static bool add_entry(struct loader *loader, unsigned lid, unsigned exit, GError **error)
{
	struct table *table = &loader->table;

	/* The heading of the next table was lost, so nobody knows whose these are. */
	if (table->listed && lid <= table->last)
		return end_table(loader, error);
	table->exits[lid] = exit;
	table->last = lid;
	table->announced_last = MAX(table->announced_last, lid);
	table->listed++;
	return true;
}

/* "31 valid lids dumped" vouches for the whole range, unless lines have been lost. */
static bool read_trailer(struct loader *loader, const char *text, GError **error)
{
	struct table *table = &loader->table;
	uint64_t count;

	if (!scan_number(&text, 10, UINT32_MAX, &count))
		return true;

	bool is_exact = scan_word(&text, "valid");

	if (!scan_word(&text, "lids dumped"))
		return true;
	if (is_exact && count != table->listed)
		table->first = LID_COUNT;
	/* The stock tools miss their last LID if it begins a block. */
	else if (table->last < table->announced_last)
		table->last = table->announced_last - !(table->announced_last % LFT_BLOCK_LIDS);
	return end_table(loader, error);
}

static bool read_line(void *context, struct typed_line *line, GError **error)
{
	struct loader *loader = context;
	const char *text = line->text;
	uint64_t lid;
	uint64_t exit;

	if (scan_entry(&text, &lid, &exit))
		return !loader->table.node || (check_owner(loader, line, text, lid, error) &&
					       add_entry(loader, lid, exit, error));
	text = line->text;
	if (scan_word(&text, "Unicast lids") ||
	    (*text != '#' && scan_past(&text, "dump_ucast_routes: Switch")))
		return begin_table(loader, line, text, error);
	return read_trailer(loader, text, error);
}

static bool read_file(struct loader *loader, const char *path, GError **error)
{
	const char *name = typed_file_name(path);

	loader->tables = loader->strangers = 0;
	if (!dump_file_read(path, "routes file", read_line, loader, error) ||
	    !end_table(loader, error))
		return false;
	if (!loader->tables)
		return fail(error, STATUS_BAD_INPUT,
			    "%s has no unicast table; give the output of dump_fts or ibroute, "
			    "opensm-lfts.dump, or an .fdbs file",
			    name);
	if (loader->strangers)
		return fail(error, STATUS_BAD_INPUT,
			    "%s has tables of %u switch%s that the topology lacks; "
			    "save both on the same fabric, at the same time",
			    name, loader->strangers, loader->strangers == 1 ? "" : "es");
	return true;
}

static void index_ports(struct loader *loader)
{
	for (unsigned i = 0; i < loader->roster.ports->len; i++) {
		struct port *port = loader->roster.ports->pdata[i];

		if (port_is_addressable(port) && port_known_lid(port))
			g_hash_table_insert(loader->ports_by_guid, &port->guid, port);
	}
	for (unsigned lid = 1; lid <= MAX_UNICAST_LID; lid++)
		if (loader->roster.owners[lid])
			loader->highest_lid = lid;
}

bool route_dumps_load(struct fabric *fabric, const GPtrArray *paths, GError **error)
{
	g_autoptr(GHashTable) ports_by_guid = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autofree struct loader *loader = g_new0(struct loader, 1);
	bool loaded = true;

	loader->fabric = fabric;
	loader->ports_by_guid = ports_by_guid;
	memset(loader->table.exits, 0xff, sizeof(loader->table.exits));
	roster_init(&loader->roster, fabric);
	index_ports(loader);
	for (unsigned i = 0; loaded && i < paths->len; i++)
		loaded = read_file(loader, paths->pdata[i], error);
	/* For those that have no table, so that it is the table that is reported as missing. */
	for (unsigned i = 0; i < loader->roster.switches->len; i++)
		tell_switch_info(loader, ((struct port *)loader->roster.switches->pdata[i])->node,
				 0);
	roster_clear(&loader->roster);
	fabric->lacks &= ~TOPIC_ROUTES;
	return loaded;
}
