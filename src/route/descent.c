#include "route/descent.h"

#include "route/unicast.h"

static void lay_out(struct descent *descent, struct junction *junction)
{
	struct node *node = junction->node;
	const struct forwarding *forwarding = node->forwarding;

	junction->top = forwarding->info_fact == FACT_KNOWN ? unicast_top(&forwarding->info) : 0;
	junction->port_count = node->port_count;
	junction->table = forwarding->lft;
	junction->table_facts = forwarding->lft_facts;
	junction->outlets = g_new0(struct outlet, node->port_count + 1);
	for (unsigned number = 1; number <= node->port_count; number++) {
		struct port *port = &node->ports[number];

		if (!link_obstacle(descent->fabric, port).cause)
			junction->outlets[number].next = descent->by_node[port->peer->node->index];
	}
}

void descent_init(struct descent *descent, struct fabric *fabric, const struct roster *roster,
		  struct causes *causes)
{
	unsigned count = roster->switches->len;

	*descent = (struct descent){
		.fabric = fabric,
		.causes = causes,
		.count = count,
		.junctions = g_new0(struct junction, count),
		.by_node = g_new0(struct junction *, fabric->nodes->len),
		.leaves = g_ptr_array_new(),
		.order = g_new(struct junction *, count),
	};
	for (unsigned i = 0; i < count; i++) {
		struct node *node = ((struct port *)roster->switches->pdata[i])->node;

		descent->junctions[i].node = node;
		descent->by_node[node->index] = &descent->junctions[i];
	}
	for (unsigned i = 0; i < count; i++)
		lay_out(descent, &descent->junctions[i]);
}

void descent_clear(struct descent *descent)
{
	for (unsigned i = 0; i < descent->count; i++)
		g_free(descent->junctions[i].outlets);
	g_free(descent->junctions);
	g_free(descent->by_node);
	g_ptr_array_unref(descent->leaves);
	g_free(descent->order);
}

void descent_add_host(struct descent *descent, struct port *host)
{
	struct junction *leaf = descent->by_node[host->peer->node->index];

	if (leaf->hosts++)
		return;
	leaf->first_host = host;
	g_ptr_array_add(descent->leaves, leaf);
}

struct cause_group *descent_judge(struct descent *descent, struct path *path,
				  const struct port *owner)
{
	if (!path->fault.cause && port_addressed(path_end(path)) != owner)
		path_misdeliver(path);
	return path->fault.cause ? causes_note(descent->causes, &path->fault) : NULL;
}

/* The usual case, a hop over a working trunk. All else is left to the walk of a single trace. */
static struct junction *step(struct junction *junction, uint16_t lid)
{
	if (lid > junction->top || junction->table_facts[lid / LFT_BLOCK_LIDS] != FACT_KNOWN)
		return NULL;
	junction->exit = junction->table[lid];
	return junction->exit <= junction->port_count ? junction->outlets[junction->exit].next
						      : NULL;
}

/* At the last switch of a route, or on a loop. */
static void walk_rest(struct descent *descent, struct junction *junction, uint16_t lid,
		      const struct port *owner)
{
	struct path path;

	path_begin(&path, junction->node->ports, lid);
	unicast_continue(descent->fabric, WALK_CHECK, &path);
	junction->fault = descent_judge(descent, &path, owner);
	junction->hops = path.length;
	junction->next = NULL;
}

static void descend(struct descent *descent, struct junction *leaf, uint16_t lid,
		    const struct port *owner)
{
	struct junction **way = descent->order + descent->visited;
	unsigned length = 0;

	for (struct junction *at = leaf; at && at->serial != descent->serial; at = at->next) {
		at->serial = descent->serial;
		at->is_on_the_way = true;
		at->flow = 0;
		at->first_source = leaf->first_host->index;
		at->next = step(at, lid);
		way[length++] = at;
	}
	for (unsigned i = length; i-- > 0;) {
		struct junction *at = way[i];

		if (!at->next || at->next->is_on_the_way) {
			walk_rest(descent, at, lid, owner);
		} else {
			at->fault = at->next->fault;
			at->hops = at->next->hops + 1;
		}
		at->is_on_the_way = false;
	}
	for (unsigned i = 0; i < length / 2; i++) {
		struct junction *swapped = way[i];

		way[i] = way[length - 1 - i];
		way[length - 1 - i] = swapped;
	}
	descent->visited += length;
}

void descent_follow(struct descent *descent, uint16_t lid, const struct port *owner)
{
	descent->serial++;
	descent->visited = 0;
	for (unsigned i = 0; i < descent->leaves->len; i++)
		descend(descent, descent->leaves->pdata[i], lid, owner);
}
