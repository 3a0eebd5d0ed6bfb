#include "route/all_groups.h"

#include "route/multicast.h"

/* The members on one switch, which all fare alike. */
struct branch {
	struct node *node;
	struct port *member;
	unsigned count;
};

unsigned multicast_blocks(const struct node *node, unsigned guess)
{
	const struct switch_info *info = &node->forwarding->info;
	unsigned used = info->multicast_top ? MAX(info->multicast_top + 1, FIRST_MULTICAST_LID) -
						      FIRST_MULTICAST_LID
					    : guess * MFT_BLOCK_LIDS;

	used = MIN(used,
		   MIN(info->multicast_capacity, LAST_MULTICAST_LID + 1 - FIRST_MULTICAST_LID));
	return (used + MFT_BLOCK_LIDS - 1) / MFT_BLOCK_LIDS;
}

enum fact need_groups_in_block(struct fabric *fabric, struct node *node, unsigned block,
			       uint32_t *groups)
{
	enum fact worst = FACT_KNOWN;

	*groups = 0;
	for (unsigned part = 0; part <= node->port_count / MFT_MASK_PORTS; part++) {
		const uint16_t *masks;
		enum fact fact = need_mft_block(fabric, node, mft_modifier(block, part), &masks);

		for (unsigned i = 0; i < MFT_BLOCK_LIDS; i++)
			*groups |= (uint32_t)(masks[i] != 0) << i;
		worst = fact == FACT_KNOWN ? worst : fact;
	}
	return worst;
}

static GArray *find_branches(struct fabric *fabric, struct tree *tree, const GPtrArray *switches)
{
	GArray *branches = g_array_new(FALSE, FALSE, sizeof(struct branch));

	for (unsigned i = 0; i < switches->len; i++) {
		struct branch branch = {.node = switches->pdata[i]};
		const struct fork *fork = tree_fork(tree, fabric, branch.node);

		for (unsigned number = branch.node->port_count; number; number--) {
			struct port *peer = branch.node->ports[number].peer;

			if (fork->forwards[number] && peer && !node_is_switch(peer->node)) {
				branch.member = peer;
				branch.count++;
			}
		}
		if (branch.count && fork->fact == FACT_KNOWN)
			g_array_append_val(branches, branch);
	}
	return branches;
}

/* Whether the latest flood reached the switch, by links that carry the group back as well. */
static bool is_joined(struct fabric *fabric, struct tree *tree, struct node *node)
{
	struct port *entry = tree_entry(tree, FROM_SOURCE, node);

	while (entry && entry->number &&
	       tree_fork(tree, fabric, entry->node)->forwards[entry->number])
		entry = tree_entry(tree, FROM_SOURCE, entry->peer->node);
	return entry && !entry->number;
}

/* Returns the branches that are not joined to the root, and a port that closes a loop, if any. */
static GArray *find_strays(struct fabric *fabric, struct tree *tree, const GArray *branches,
			   const struct branch *root, struct port **loop)
{
	GArray *strays = g_array_new(FALSE, FALSE, sizeof(struct branch));

	*loop = tree_flood(tree, fabric, FROM_SOURCE, root->node->ports, NULL)->loop;
	for (unsigned i = 0; !*loop && i < branches->len; i++)
		if (!is_joined(fabric, tree, g_array_index(branches, struct branch, i).node))
			g_array_append_val(strays, g_array_index(branches, struct branch, i));
	return strays;
}

static void note(struct causes *causes, const struct finding *finding, unsigned members)
{
	if (finding->cause)
		causes_note(causes, finding)->multicast_members += members;
}

static void explain_stray(struct fabric *fabric, struct tree *tree, const struct branch *root,
			  const struct branch *stray, struct causes *causes)
{
	struct path path;

	/* From the stray first, so that a switch that is off the tree is the one named. */
	multicast_walk(fabric, tree, stray->member, root->member, &path);
	if (!path.fault.cause)
		multicast_walk(fabric, tree, root->member, stray->member, &path);
	note(causes, &path.fault, stray->count);
}

static void check_branches(struct fabric *fabric, struct tree *tree, const GArray *branches,
			   struct causes *causes)
{
	struct branch root = g_array_index(branches, struct branch, 0);
	struct port *loop;
	g_autoptr(GArray) strays = find_strays(fabric, tree, branches, &root, &loop);

	/* It is the smaller part that is cut off. */
	if (2 * strays->len > branches->len) {
		root = g_array_index(strays, struct branch, strays->len - 1);
		g_array_unref(strays);
		strays = find_strays(fabric, tree, branches, &root, &loop);
	}
	for (unsigned i = 0; loop && i < branches->len; i++)
		note(causes, &(struct finding){CAUSE_LOOP, loop, .lid = tree->mlid},
		     g_array_index(branches, struct branch, i).count);
	for (unsigned i = 0; i < strays->len; i++)
		explain_stray(fabric, tree, &root, &g_array_index(strays, struct branch, i),
			      causes);
}

static bool check_group(struct fabric *fabric, unsigned mlid, const GPtrArray *switches,
			struct causes *causes)
{
	if (!switches->len)
		return false;

	struct tree *tree = tree_new(mlid);
	g_autoptr(GArray) branches = find_branches(fabric, tree, switches);

	if (branches->len)
		check_branches(fabric, tree, branches, causes);
	tree_free(tree);
	return branches->len;
}

static unsigned check_block(struct fabric *fabric, const struct roster *roster, unsigned block,
			    unsigned guess, struct causes *causes)
{
	g_autofree uint32_t *groups = g_new0(uint32_t, roster->switches->len);
	g_autoptr(GPtrArray) switches = g_ptr_array_new();
	unsigned count = 0;

	for (unsigned i = 0; i < roster->switches->len; i++) {
		struct port *port = roster->switches->pdata[i];
		enum fact fact =
			block < multicast_blocks(port->node, guess)
				? need_groups_in_block(fabric, port->node, block, &groups[i])
				: FACT_KNOWN;

		if (fact != FACT_KNOWN)
			causes_note(causes, &(struct finding){CAUSE_UNREADABLE, port, port->node,
							      .subject = SUBJECT_MFT, .why = fact});
	}
	for (unsigned offset = 0; offset < MFT_BLOCK_LIDS; offset++) {
		g_ptr_array_set_size(switches, 0);
		for (unsigned i = 0; i < roster->switches->len; i++)
			if (groups[i] >> offset & 1)
				g_ptr_array_add(switches,
						((struct port *)roster->switches->pdata[i])->node);
		count += check_group(fabric, FIRST_MULTICAST_LID + block * MFT_BLOCK_LIDS + offset,
				     switches, causes);
	}
	return count;
}

unsigned all_groups_check(struct fabric *fabric, const struct roster *roster, unsigned guess,
			  struct causes *causes)
{
	unsigned blocks = 0;
	unsigned count = 0;

	for (unsigned i = 0; i < roster->switches->len; i++)
		blocks = MAX(
			blocks,
			multicast_blocks(((struct port *)roster->switches->pdata[i])->node, guess));
	for (unsigned block = 0; block < blocks; block++)
		count += check_block(fabric, roster, block, guess, causes);
	return count;
}
