#include "fabric/directory.h"

#include <fnmatch.h>
#include <string.h>

#include "common/text.h"
#include "fabric/names.h"

void directory_clear(struct directory *directory)
{
	g_clear_pointer(&directory->by_lid, g_hash_table_unref);
	g_clear_pointer(&directory->by_guid, g_hash_table_unref);
	g_clear_pointer(&directory->by_name, g_hash_table_unref);
	g_clear_pointer(&directory->by_short_name, g_hash_table_unref);
}

static GHashTable *new_index(GHashFunc hash, GEqualFunc equal)
{
	return g_hash_table_new_full(hash, equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

/* Takes the key over. */
static void file_under(GHashTable *index, void *key, struct port *port)
{
	GPtrArray *ports = g_hash_table_lookup(index, key);

	if (ports) {
		g_free(key);
	} else {
		ports = g_ptr_array_new();
		g_hash_table_insert(index, key, ports);
	}
	if (!ports->len || ports->pdata[ports->len - 1] != port)
		g_ptr_array_add(ports, port);
}

static void file_under_number(GHashTable *index, uint64_t number, struct port *port)
{
	file_under(index, g_memdup2(&number, sizeof(number)), port);
}

static void file_numbers(struct directory *directory, struct port *port)
{
	file_under_number(directory->by_guid, port->guid, port);
	file_under_number(directory->by_guid, port->node->guid, port);
	for (unsigned i = 0; port_known_lid(port) && i < port_lid_count(port); i++)
		file_under_number(directory->by_lid, port->info.lid + i, port);
}

static void file_name(struct directory *directory, const char *name, struct port *port)
{
	char *folded = text_folded(name);

	file_under(directory->by_short_name, g_strndup(folded, strcspn(folded, " ")), port);
	file_under(directory->by_short_name, g_strndup(folded, strcspn(folded, " .")), port);
	/* A managed NVIDIA switch describes itself as "MF0;its-host-name:model". */
	if (g_str_has_prefix(folded, "mf0;")) {
		const char *host = strchr(folded, ';') + 1;

		file_under(directory->by_short_name, g_strndup(host, strcspn(host, ":")), port);
	}
	file_under(directory->by_name, folded, port);
}

static void choose_vantage_points(struct directory *directory, const struct fabric *fabric)
{
	g_autoptr(GPtrArray) switches = g_ptr_array_new();

	for (unsigned i = 0; i < fabric->nodes->len; i++)
		if (node_is_switch(fabric->nodes->pdata[i]))
			g_ptr_array_add(switches, ((struct node *)fabric->nodes->pdata[i])->ports);
	ports_sort(switches);
	directory->vantage_count = MIN(switches->len, VANTAGE_POINTS);
	for (unsigned i = 0; i < directory->vantage_count; i++)
		directory->vantage_points[i] =
			switches->pdata[i * switches->len / directory->vantage_count];
}

static void build_indexes(struct directory *directory, const struct fabric *fabric, bool of_names)
{
	if (of_names) {
		directory->by_name = new_index(g_str_hash, g_str_equal);
		directory->by_short_name = new_index(g_str_hash, g_str_equal);
	} else {
		directory->by_lid = new_index(g_int64_hash, g_int64_equal);
		directory->by_guid = new_index(g_int64_hash, g_int64_equal);
		choose_vantage_points(directory, fabric);
	}
	for (unsigned i = 0; i < fabric->ports->len; i++) {
		struct port *port = fabric->ports->pdata[i];

		if (!port_is_addressable(port))
			continue;
		if (!of_names)
			file_numbers(directory, port);
		if (of_names && port_mapped_name(fabric, port))
			file_name(directory, port_mapped_name(fabric, port), port);
		if (of_names && port->node->description_fact == FACT_KNOWN)
			file_name(directory, port->node->description, port);
	}
}

static void collect(GPtrArray *matches, GHashTable *index, const void *key, int number)
{
	const GPtrArray *ports = g_hash_table_lookup(index, key);

	for (unsigned i = 0; ports && i < ports->len; i++) {
		struct port *port = ports->pdata[i];

		if (number == ANY_PORT || port->number == number)
			g_ptr_array_add(matches, port);
	}
}

/* A whole name comes before a first word, so "node1" is not lost among "node1 HCA-2" and kin. */
static void collect_name(GPtrArray *matches, const struct directory *directory, const char *name,
			 int number)
{
	g_autofree char *key = text_folded(name);

	collect(matches, directory->by_name, key, number);
	if (!matches->len)
		collect(matches, directory->by_short_name, key, number);
	/* A host typed with its domain may describe itself without one; with another is another
	 * host. */
	if (matches->len || !strchr(key, '.') || strpbrk(key, " :"))
		return;
	*strchr(key, '.') = '\0';
	collect(matches, directory->by_short_name, key, number);
	for (unsigned i = matches->len; i-- > 0;) {
		const char *description = ((struct port *)matches->pdata[i])->node->description;

		if (description[strcspn(description, " .")] == '.')
			g_ptr_array_remove_index(matches, i);
	}
}

static void collect_by_name(GPtrArray *matches, const struct directory *directory,
			    const struct address *address)
{
	/* The name itself may end in a colon and a number. */
	collect_name(matches, directory, address->name, ANY_PORT);
	if (matches->len || address->port == ANY_PORT)
		return;

	g_autofree char *node =
		g_strndup(address->name, strrchr(address->name, ':') - address->name);

	collect_name(matches, directory, node, address->port);
}

static void collect_by_guid(GPtrArray *matches, const struct directory *directory,
			    const struct address *address)
{
	collect(matches, directory->by_guid, &address->guid, address->port);
	/* Some adapters' node GUID is also the GUID of one port, which is then the one meant. */
	for (unsigned i = 0; i < matches->len; i++) {
		struct port *port = matches->pdata[i];

		if (port->guid == address->guid) {
			g_ptr_array_set_size(matches, 0);
			g_ptr_array_add(matches, port);
		}
	}
}

GPtrArray *directory_search(struct directory *directory, struct fabric *fabric,
			    const struct address *address)
{
	bool by_name = address->kind == ADDRESS_NAME;

	if ((by_name ? need_descriptions(fabric) : need_topology(fabric)) != FACT_KNOWN)
		return NULL;
	if (!(by_name ? directory->by_name : directory->by_lid))
		build_indexes(directory, fabric, by_name);

	GPtrArray *matches = g_ptr_array_new();

	if (by_name)
		collect_by_name(matches, directory, address);
	else if (address->kind == ADDRESS_GUID)
		collect_by_guid(matches, directory, address);
	else
		collect(matches, directory->by_lid, &(uint64_t){address->lid}, ANY_PORT);
	ports_sort(matches);
	return matches;
}

static void add_all(GHashTable *matches, const GPtrArray *ports)
{
	for (unsigned i = 0; ports && i < ports->len; i++)
		g_hash_table_add(matches, ports->pdata[i]);
}

static void collect_matches(GHashTable *matches, GHashTable *index, const char *pattern)
{
	GHashTableIter entries;
	void *name;
	void *ports;

	if (!strpbrk(pattern, "*?[")) {
		add_all(matches, g_hash_table_lookup(index, pattern));
		return;
	}
	g_hash_table_iter_init(&entries, index);
	while (g_hash_table_iter_next(&entries, &name, &ports))
		if (!fnmatch(pattern, name, 0))
			add_all(matches, ports);
}

static int compare_names(const void *a, const void *b, void *fabric)
{
	return strverscmp(port_name(fabric, *(struct port *const *)a),
			  port_name(fabric, *(struct port *const *)b));
}

GPtrArray *directory_match(struct directory *directory, struct fabric *fabric, const char *pattern)
{
	if (need_descriptions(fabric) != FACT_KNOWN)
		return NULL;
	if (!directory->by_name)
		build_indexes(directory, fabric, true);

	g_autofree char *folded = text_folded(pattern);
	g_autoptr(GHashTable) matches = g_hash_table_new(NULL, NULL);
	GPtrArray *ports = g_ptr_array_new();
	GHashTableIter entries;

	collect_matches(matches, directory->by_name, folded);
	collect_matches(matches, directory->by_short_name, folded);
	g_hash_table_iter_init(&entries, matches);
	for (void *port; g_hash_table_iter_next(&entries, &port, NULL);)
		g_ptr_array_add(ports, port);
	ports_sort(ports);
	g_ptr_array_sort_with_data(ports, compare_names, fabric);
	return ports;
}
