#include "traffic/patrol.h"

#include "fabric/discovery.h"

void patrol_init(struct patrol *patrol, GPtrArray *ports, int64_t lap_us, int64_t now)
{
	*patrol = (struct patrol){ports, g_hash_table_new(NULL, NULL), lap_us, now,
				  .next = ports->len};
}

void patrol_clear(struct patrol *patrol)
{
	g_clear_pointer(&patrol->ports, g_ptr_array_unref);
	g_clear_pointer(&patrol->suspects, g_hash_table_unref);
	*patrol = (struct patrol){0};
}

void patrol_suspect(struct patrol *patrol, struct port *port)
{
	if (port && patrol->suspects && port->info_fact != FACT_UNKNOWN)
		g_hash_table_add(patrol->suspects, port);
}

/* All that a census takes from a port, in one number. */
static uint64_t signature(const struct port *port)
{
	const struct port_info *info = &port->info;
	uint64_t lid = port_is_addressable(port) ? info->lid : 0;
	uint64_t rate = (uint64_t)info->link.widths.active << 16 | info->link.speeds.active;

	if (port->info_fact != FACT_KNOWN)
		return 0;
	if (info->state == PORT_DOWN)
		return PORT_DOWN;
	return rate << 32 | lid << 16 | (uint64_t)(port->peer != NULL) << 8 | info->state;
}

static void check(struct patrol *patrol, struct fabric *fabric, struct port *port)
{
	if (port->info_fact == FACT_ASKED || port->peer_fact == FACT_ASKED)
		return;
	patrol->checks[patrol->check_count++] = (struct patrol_check){port, signature(port)};
	port->info_fact = FACT_UNKNOWN;
	need_port_info(fabric, port);
	if (port_hides_peer(port)) {
		port->peer_fact = FACT_UNKNOWN;
		need_peer(fabric, port);
	}
}

static void judge_checks(struct patrol *patrol)
{
	for (unsigned i = patrol->check_count; i-- > 0;) {
		const struct port *port = patrol->checks[i].port;

		if (port->info_fact == FACT_ASKED)
			continue;
		patrol->saw_change |= signature(port) != patrol->checks[i].was;
		if (port->peer_fact != FACT_ASKED)
			patrol->checks[i] = patrol->checks[--patrol->check_count];
	}
}

static struct port *next_port(struct patrol *patrol, int64_t now)
{
	GHashTableIter suspects;
	void *suspect;

	g_hash_table_iter_init(&suspects, patrol->suspects);
	if (g_hash_table_iter_next(&suspects, &suspect, NULL)) {
		g_hash_table_iter_remove(&suspects);
		return suspect;
	}
	if (patrol->next == patrol->ports->len && now - patrol->lap_began_at >= patrol->lap_us) {
		patrol->next = 0;
		patrol->lap_began_at = now;
	}

	int64_t allowed = (now - patrol->lap_began_at) * PATROL_SMPS_PER_SECOND / G_USEC_PER_SEC;

	return patrol->next < MIN(allowed, patrol->ports->len)
		       ? patrol->ports->pdata[patrol->next++]
		       : NULL;
}

bool patrol_advance(struct patrol *patrol, struct fabric *fabric, int64_t now)
{
	struct port *port;

	judge_checks(patrol);
	while (patrol->ports && !patrol->saw_change &&
	       patrol->check_count < PATROL_CHECKS_AT_ONCE && (port = next_port(patrol, now)))
		check(patrol, fabric, port);
	return patrol->check_count;
}
