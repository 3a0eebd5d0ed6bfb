#include "traffic/census.h"

#include <string.h>

static unsigned hash_end(const void *data)
{
	const struct census_end *end = data;

	return (unsigned)(end->key ^ end->key >> 32) * 257 + end->number;
}

static gboolean ends_are_equal(const void *a, const void *b)
{
	const struct census_end *first = a;
	const struct census_end *second = b;

	return first->key == second->key && first->number == second->number;
}

struct census *census_new(void)
{
	struct census *census = g_atomic_rc_box_new0(struct census);

	census->ports = g_array_new(FALSE, FALSE, sizeof(struct census_port));
	census->nodes = g_array_new(FALSE, FALSE, sizeof(struct census_node));
	census->names = g_string_chunk_new(4096);
	census->index = g_hash_table_new(hash_end, ends_are_equal);
	return census;
}

static const char *keep_name(struct census *census, const char *name)
{
	return name ? g_string_chunk_insert_const(census->names, name) : NULL;
}

void census_add(struct census *census, const struct census_port *port)
{
	struct census_port copy = *port;

	copy.at.name = keep_name(census, port->at.name);
	copy.peer.name = keep_name(census, port->peer.name);
	g_array_append_val(census->ports, copy);
}

static int compare_ends(const void *a, const void *b)
{
	const struct census_end *first = a;
	const struct census_end *second = b;

	if (first->role != second->role)
		return first->role < second->role ? -1 : 1;
	/* Equal names share their storage. */
	if (first->name != second->name)
		return first->name && second->name ? strverscmp(first->name, second->name)
						   : !first->name - !second->name;
	if (first->key != second->key)
		return first->key < second->key ? -1 : 1;
	return first->number - second->number;
}

void census_finish(struct census *census)
{
	g_array_sort(census->ports, compare_ends);

	struct census_port *ports = (void *)census->ports->data;

	for (unsigned i = 0; i < census->ports->len; i++) {
		if (!i || ports[i].at.key != ports[i - 1].at.key)
			g_array_append_vals(census->nodes, &(struct census_node){.first = i}, 1);
		g_array_index(census->nodes, struct census_node, census->nodes->len - 1).count++;
		g_hash_table_add(census->index, &ports[i]);
	}
	for (unsigned i = 0; i < census->ports->len; i++)
		ports[i].opposite = ports[i].peer.role ? census_find(census, &ports[i].peer) : NULL;
}

const struct census *census_ref(const struct census *census)
{
	return g_atomic_rc_box_acquire((struct census *)census);
}

static void clear(void *data)
{
	struct census *census = data;

	g_hash_table_unref(census->index);
	g_string_chunk_free(census->names);
	g_array_unref(census->nodes);
	g_array_unref(census->ports);
}

void census_unref(const struct census *census)
{
	if (census)
		g_atomic_rc_box_release_full((void *)census, clear);
}

const struct census_port *census_find(const struct census *census, const struct census_end *end)
{
	return census ? g_hash_table_lookup(census->index, end) : NULL;
}

void *census_carry(const struct census *from, const struct census *to, void *items, size_t size)
{
	char *carried = g_malloc0_n(to->ports->len, size);

	for (unsigned i = 0; i < to->ports->len; i++) {
		const struct census_port *former = census_find(from, &census_port(to, i)->at);

		if (former)
			memcpy(carried + i * size,
			       (char *)items + census_index(from, former) * size, size);
	}
	g_free(items);
	return carried;
}

const char *census_state_name(const struct census_port *port)
{
	return port->state == PORT_UNREACHABLE ? "Unreachable" : port_state_name(port->state);
}

const char *role_name(enum role role)
{
	static const char *const names[] = {"unknown", "switch", "host", "aggregator"};

	return names[role];
}
