#include "report/sentence.h"

#include <inttypes.h>

#include "common/text.h"
#include "fabric/names.h"

#define SILENCE_HINT " (dead, or needs an M_Key: see -y)"

/* The parts that sentences are made of. */
struct words {
	char *node, *port, *peer_node, *peer_port;
	char *lids;
	char *arrival; /* how the packets enter the switch */
};

char *node_phrase(const struct fabric *fabric, const struct port *port)
{
	char *name = g_strdup(port_name(fabric, port));

	if (name && *g_strstrip(name))
		return name;
	g_free(name);
	return g_strdup_printf("%s 0x%016" PRIx64, node_type_name(port->node), port->node->guid);
}

char *port_phrase(const struct fabric *fabric, const struct port *port)
{
	g_autofree char *node = node_phrase(fabric, port);

	return g_strdup_printf("%s port %u", node, port->number);
}

char *node_identity(const struct port *port)
{
	GString *identity = g_string_new(node_type_name(port->node));

	g_string_append_printf(identity, " 0x%016" PRIx64, port->node->guid);
	if (port_known_lid(port))
		g_string_append_printf(identity, ", LID %u", port_known_lid(port));
	return g_string_free(identity, FALSE);
}

char *examples_phrase(const char *noun, const struct examples *examples)
{
	GString *phrase = g_string_new(noun);

	g_string_append(phrase, plural(examples->count));
	for (unsigned i = 0; i < examples->count; i++)
		g_string_append_printf(phrase, "%s %u", i ? "," : "", examples->values[i]);
	if (examples->has_more)
		g_string_append(phrase, " and more");
	return g_string_free(phrase, FALSE);
}

static char *say_unknown(const struct fabric *fabric, const struct address *address)
{
	const GPtrArray *blind_spots = fabric->blind_spots;

	if (!fabric->origin)
		return g_strdup_printf(
			"%s cannot be looked up, as this host's port does not answer "
			"SMPs (it may need an M_Key: see -y)",
			address->label);
	if (address->kind == ADDRESS_PATH)
		return g_strdup_printf("no port lies at %s (a node on the way has no such port, "
				       "or is not a switch)",
				       address->label);

	GString *sentence = g_string_new(address->name ? "no port is named " : "no port has ");

	g_string_append(sentence, address->label);
	for (unsigned i = 0; i < MIN(blind_spots->len, NAMED_BLIND_SPOTS); i++) {
		g_autofree char *port = port_phrase(fabric, blind_spots->pdata[i]);

		g_string_append(sentence, i ? ", " : ", unless it is a silent one at or behind ");
		g_string_append(sentence, port);
	}
	if (blind_spots->len > NAMED_BLIND_SPOTS)
		g_string_append_printf(sentence, " or %u more",
				       blind_spots->len - NAMED_BLIND_SPOTS);
	if (blind_spots->len)
		g_string_append(sentence, SILENCE_HINT);
	return g_string_free(sentence, FALSE);
}

static char *say_down(const struct words *words, const struct port *port)
{
	unsigned physical = port->info.physical_state;

	/* Polling is what an unplugged port does, and needs no mention. */
	if (physical == PHYSICAL_POLLING)
		return g_strdup_printf("%s is down", words->port);
	return g_strdup_printf("%s is down (%s)", words->port, physical_state_name(physical));
}

static char *say_not_active(const struct words *words, const struct port *port)
{
	g_autofree char *link = words->peer_port
					? g_strdup_printf(", linked to %s,", words->peer_port)
					: g_strdup("");

	return g_strdup_printf("%s%s is in state %s, not Active (check the subnet manager)",
			       words->port, link, port_state_name(port->info.state));
}

static char *say_misdelivered(const struct words *words, const struct finding *finding)
{
	const struct port *receiver = finding_peer(finding);

	if (!receiver)
		return g_strdup_printf("%s keeps packets for %s, which are not meant for it",
				       words->port, words->lids);
	if (port_owns_lid(receiver, finding->lid))
		return g_strdup_printf(
			"%s delivers %s to %s, which has the same LID as the destination",
			words->port, words->lids, words->peer_port);
	return g_strdup_printf("%s delivers %s to the wrong port, %s (LID %u)", words->port,
			       words->lids, words->peer_port, port_known_lid(receiver));
}

/* Any switch of the cycle may hold the wrong entry, so all are named. */
static char *say_loop(const struct fabric *fabric, const struct words *words,
		      const struct finding *finding)
{
	if (finding->lid >= FIRST_MULTICAST_LID)
		return g_strdup_printf("%s sends %s to %s, which already has it: a loop",
				       words->port, words->lids, words->peer_node);

	GString *sentence = g_string_new(NULL);
	const struct port *exit = finding->at;

	g_string_printf(sentence, "packets for %s go round a loop (", words->lids);
	do {
		g_autofree char *port = port_phrase(fabric, exit);
		const struct node *next = exit->peer->node;

		g_string_append_printf(sentence, "%s -> ", port);
		exit = &next->ports[next->forwarding->lft[finding->lid]];
	} while (exit != finding->at);
	g_string_append_printf(sentence, "%s)", words->node);
	return g_string_free(sentence, FALSE);
}

static char *say_no_peer(const struct words *words, enum fact why)
{
	const char *reason = "what lies behind it is not recorded";

	if (why == FACT_SILENT)
		reason = "the node behind it does not answer" SILENCE_HINT;
	else if (why == FACT_REFUSED || why == FACT_NONSENSE)
		reason = "the node behind it gives no valid NodeInfo";
	else if (why == FACT_CONFLICT)
		reason = "the node behind it was also seen elsewhere (two nodes share a GUID, or "
			 "a cable was just moved)";
	else if (why == FACT_TOO_FAR)
		reason = "the node behind it is over the limit of 63 hops from this host";
	return g_strdup_printf("%s is up, but %s", words->port, reason);
}

static char *say_unreadable(const struct words *words, const struct finding *finding)
{
	const char *reason = "it is not recorded";

	if (finding->why == FACT_SILENT)
		reason = "no answer came; it may need an M_Key: see -y";
	else if (finding->why == FACT_REFUSED)
		reason = "the request was refused";
	else if (finding->why == FACT_NONSENSE)
		reason = "the answer makes no sense";
	return g_strdup_printf("%s of %s cannot be read (%s)",
			       attribute_name(LANE_SMP, subject_attribute(finding->subject)),
			       words->node, reason);
}

static char *say(const struct fabric *fabric, const struct words *words,
		 const struct finding *finding)
{
	switch (finding->cause) {
	case CAUSE_NO_LID:
		return g_strdup_printf("%s has no LID (check the subnet manager)", words->port);
	case CAUSE_ENTRY_UNSET:
		return g_strdup_printf("%s has no route for %s%s (the table entry is 255)",
				       words->node, words->lids, words->arrival);
	case CAUSE_ENTRY_INVALID:
		return g_strdup_printf(
			"%s has no route for %s%s (the table names port %u, of only %u)",
			words->node, words->lids, words->arrival, finding->value,
			finding->at->node->port_count);
	case CAUSE_ABOVE_TOP:
		return g_strdup_printf("%s has no route for %s%s (its LinearFDBTop is only %u)",
				       words->node, words->lids, words->arrival, finding->value);
	case CAUSE_OFF_TREE:
		return g_strdup_printf(
			"%s has no route for %s%s (%s)", words->node, words->lids, words->arrival,
			finding->value ? "its part of the tree is not joined to the destination's"
				       : "it is not on the group's tree");
	case CAUSE_NOT_FORWARDED:
		return g_strdup_printf("%s is not in the forwarding mask for %s, so %s %s",
				       words->port, words->lids, words->peer_node,
				       node_is_switch(finding->at->peer->node)
					       ? "is cut off the tree"
					       : "is not a member");
	case CAUSE_TOO_MANY_HOPS:
		return g_strdup_printf("the route for %s passes the limit of 63 hops at %s",
				       words->lids, words->node);
	case CAUSE_LINK_DOWN:
		return say_down(words, finding->at);
	case CAUSE_NOT_ACTIVE:
		return say_not_active(words, finding->at);
	case CAUSE_LOOP:
		return say_loop(fabric, words, finding);
	case CAUSE_MISDELIVERED:
		return say_misdelivered(words, finding);
	case CAUSE_NO_PEER:
		return say_no_peer(words, finding->why);
	default:
		return say_unreadable(words, finding);
	}
}

char *group_sentence(const struct fabric *fabric, const struct cause_group *group)
{
	const struct finding *finding = &group->finding;
	const struct port *at = finding->at;
	const struct port *peer = finding_peer(finding);

	if (!at)
		return say_unknown(fabric, finding->address);

	g_autofree char *node = node_phrase(fabric, at);
	g_autofree char *port = port_phrase(fabric, at);
	g_autofree char *peer_node = peer ? node_phrase(fabric, peer) : NULL;
	g_autofree char *peer_port = peer ? port_phrase(fabric, peer) : NULL;
	g_autofree char *lids = finding->lid >= FIRST_MULTICAST_LID
					? g_strdup_printf("MLID 0x%x", finding->lid)
					: examples_phrase("LID", &group->lids);
	g_autofree char *arrival = at->number && !group->has_many_ports
					   ? g_strdup_printf(", arriving on port %u", at->number)
					   : g_strdup("");

	return say(fabric, &(struct words){node, port, peer_node, peer_port, lids, arrival},
		   finding);
}

char *finding_sentence(const struct fabric *fabric, const struct finding *finding)
{
	struct cause_group alone = {*finding, .lids = {.count = 1, .values = {finding->lid}}};

	return group_sentence(fabric, &alone);
}

char *refusal_sentence(const struct fabric *fabric, const struct endpoint *endpoint)
{
	const char *label = endpoint->address->label;

	if (!endpoint->candidates)
		return g_strdup_printf(
			"%s is not a LID, a GUID or any node's name: write a LID as 53 "
			"or 0x35, a GUID with 0x, and one node at a time",
			label);

	GString *sentence = g_string_new(NULL);
	unsigned shown = endpoint_shown_candidates(endpoint);

	if (endpoint->state == ENDPOINT_AMBIGUOUS)
		g_string_printf(sentence,
				"%s is ambiguous; choose one of these %u ports by its GUID, "
				"or by its full name if that differs",
				label, endpoint->candidates->len);
	else
		g_string_printf(sentence,
				"%s is no port that can have a LID; of that name there is", label);
	for (unsigned i = 0; i < shown; i++) {
		const struct port *port = endpoint->candidates->pdata[i];
		g_autofree char *name = node_phrase(fabric, port);

		g_string_append_printf(sentence, "%s \"%s:%u\" (0x%016" PRIx64 ", LID %u)",
				       i ? "," : ":", name, port->number, port->guid,
				       port_known_lid(port));
	}
	if (shown < endpoint->candidates->len)
		g_string_append(sentence, " and more");
	return g_string_free(sentence, FALSE);
}
