#include "report/counter_notes.h"

#include "counters/reset.h"
#include "fabric/names.h"
#include "report/sentence.h"

/* Such as "LID 9 (leaf3)". */
static char *target_phrase(const struct fabric *fabric, const struct target *target)
{
	const struct port *port = target->endpoint.port;
	GString *phrase = g_string_new(NULL);

	if (target->lid)
		g_string_printf(phrase, "LID %u", target->lid);
	else
		g_string_assign(phrase, target->spec->address->label);
	if (port && port_name(fabric, port))
		g_string_append_printf(phrase, " (%s)", port_name(fabric, port));
	return g_string_free(phrase, FALSE);
}

static char *say_block_trouble(const struct target *target, const struct block *block)
{
	const char *attribute = counter_layout(block_group(block))->name;
	const struct port *port = target->endpoint.port;
	unsigned number = block->troubled_port;

	switch (block->trouble) {
	case TROUBLE_NO_SUCH_PORT:
		return g_strdup_printf("there is no port %u: the ports run from %u to %u", number,
				       !node_is_switch(port->node), port->node->port_count);
	case TROUBLE_OTHER_PORT:
		return g_strdup_printf(
			"this LID is that of port %u, and the adapter answers for no "
			"other; ask port %u by its own LID, or by the node's name",
			port->number, number);
	case TROUBLE_OFF_FABRIC:
		return g_strdup_printf("port %u has no LID on this fabric to be asked by", number);
	case TROUBLE_SHARED_LID:
		return g_strdup("another port has the same LID, and might answer in its place; "
				"ibdoctor names it");
	case TROUBLE_UNSUPPORTED:
		return g_strdup_printf("the device has no %s; -v shows what it has", attribute);
	case TROUBLE_UNKNOWN_FEC:
		return g_strdup_printf("the FEC mode of port %u, which decides the layout of %s, "
				       "cannot be read",
				       number, attribute);
	case TROUBLE_REFUSED:
		return g_strdup_printf("%s of port %u was refused: the device lacks the attribute, "
				       "or that port has no counters",
				       attribute, number);
	default:
		return g_strdup_printf(
			"%s of port %u got no answer: the device may lack the attribute", attribute,
			number);
	}
}

static char *say_target_trouble(const struct fabric *fabric, const struct target *target)
{
	if (target->trouble == TROUBLE_BAD_ADDRESS)
		return refusal_sentence(fabric, &target->endpoint);
	if (target->trouble == TROUBLE_FAULT && !target->fault.at)
		return finding_sentence(fabric, &target->fault);

	g_autofree char *who = target_phrase(fabric, target);
	g_autofree char *why =
		target->trouble == TROUBLE_FAULT
			? finding_sentence(fabric, &target->fault)
			: g_strdup("its performance agent does not answer, though the "
				   "route to it is sound");

	return g_strdup_printf("%s cannot be read: %s", who, why);
}

static void tell(const struct fabric *fabric, const struct target *target, const char *message)
{
	g_autofree char *who = target_phrase(fabric, target);

	complain("%s: %s", who, message);
}

enum status note_troubles(const struct fabric *fabric, const struct target *target)
{
	enum status status = trouble_status(target, target->trouble);
	const struct block *previous = NULL;

	if (target->trouble) {
		g_autofree char *sentence = say_target_trouble(fabric, target);

		if (target->spec->line)
			complain("line %u: %s", target->spec->line, sentence);
		else
			complain("%s", sentence);
		return status;
	}
	for (unsigned i = 0; i < target->blocks->len; i++) {
		const struct block *block = target->blocks->pdata[i];
		bool repeats = previous && previous->trouble == block->trouble &&
			       block_group(previous) == block_group(block) &&
			       (block->trouble == TROUBLE_UNSUPPORTED ||
				block->trouble == TROUBLE_SHARED_LID ||
				block->trouble == TROUBLE_NO_SUCH_PORT);
		g_autofree char *sentence =
			block->trouble && !repeats ? say_block_trouble(target, block) : NULL;

		if (sentence)
			tell(fabric, target, sentence);
		status = status_worst(status, trouble_status(target, block->trouble));
		previous = block;
	}
	for (unsigned i = 0; i < target->left_out.count; i++) {
		g_autofree char *sentence = g_strdup_printf(
			"port %u is left out, as it has no LID on this fabric to be asked by",
			target->left_out.numbers[i]);

		tell(fabric, target, sentence);
		status = status_worst(status, STATUS_UNCHECKED);
	}
	return status;
}

void note_target(struct counter_notes *notes, const struct fabric *fabric,
		 const struct target *target)
{
	if (notes->hinted_at_ports || target->trouble || !target->shows_only_port0)
		return;
	tell(fabric, target,
	     "this is a switch, and its port 0 says nothing about its links; give a port, "
	     "-a for their sum, or -a -l for each");
	notes->hinted_at_ports = true;
}

void note_capabilities(const struct fabric *fabric, const struct target *target, uint64_t bits)
{
	g_autofree char *names = capabilities_spell(bits);
	g_autofree char *sentence =
		g_strdup_printf("CapMask 0x%04X, CapMask2 0x%07X: %s",
				(unsigned)(bits & UINT16_MAX), (unsigned)(bits >> 16), names);

	tell(fabric, target, sentence);
}

void note_values(struct counter_notes *notes, const struct counter_view *view,
		 const struct counter_values *values)
{
	const struct counter_layout *layout = counter_layout(values->group);

	for (unsigned i = 0; i < layout->count; i++) {
		const struct counter *counter = &layout->counters[i];
		bool is_listed =
			(values->capabilities & counter->listed_with) == counter->listed_with;
		g_autofree char *sentence = NULL;

		if (values->states[i] == VALUE_GOOD || !view_shows(view, i))
			continue;
		if (values->states[i] == VALUE_SATURATED) {
			sentence = g_strdup_printf(
				"%s of %s %u is saturated, so the true count may be higher%s",
				counter->name, view->block->is_sum ? "a port in the sum" : "port",
				block_number(view->block),
				values->group == GROUP_BASIC && counter->unit >= UNIT_WORDS &&
						counter->unit <= UNIT_PACKETS &&
						group_is_offered(GROUP_EXTENDED,
								 values->capabilities)
					? "; -x has it in 64 bits"
					: "");
		} else if (is_listed && !(notes->unsupported[values->group] >> i & 1)) {
			notes->unsupported[values->group] |= UINT64_C(1) << i;
			sentence = g_strdup_printf("%s is unsupported, and counts nothing",
						   counter->name);
		}
		if (sentence)
			tell(view->fabric, view->target, sentence);
	}
}

enum status note_empty_resets(const struct fabric *fabric, const struct query *query)
{
	enum status status = STATUS_OK;

	for (unsigned i = 0; i < query->targets->len; i++) {
		const struct target *target = query->targets->pdata[i];

		for (unsigned j = 0; !target->trouble && j < target->blocks->len; j++) {
			const struct block *block = target->blocks->pdata[j];

			if (block->trouble || block_has_resettable(query, block))
				continue;
			tell(fabric, target,
			     query->options->selection.has_names
				     ? "the device lacks a named counter in that attribute; -v "
				       "shows what it has"
				     : "the device has none of the counters to reset; -v shows "
				       "what it has");
			status = STATUS_BAD_INPUT;
			break;
		}
	}
	return status;
}

enum outcome { CLEARED, PERHAPS_CLEARED, NOT_CLEARED, OUTCOMES };

static enum outcome outcome_of(const struct part *part)
{
	if (!part->reset || part->reset->fact == FACT_REFUSED)
		return NOT_CLEARED;
	return part->reset->fact == FACT_KNOWN ? CLEARED : PERHAPS_CLEARED;
}

/* Such as "cleared PortCounters of ports 1, 2; did not clear PortCounters of port 3". */
static void append_outcome(const struct target *target, enum outcome outcome, GString *to)
{
	static const char *const verbs[OUTCOMES] = {
		"cleared", "got no answer, but may have cleared", "did not clear"};
	const char *attribute = NULL;

	for (unsigned i = 0; i < target->blocks->len; i++) {
		const struct block *block = target->blocks->pdata[i];
		const char *name = counter_layout(block_group(block))->name;

		for (const struct part *part = block->parts; part < block->parts + block->count;
		     part++) {
			if (outcome_of(part) != outcome)
				continue;
			if (name == attribute)
				g_string_append_c(to, ',');
			else
				g_string_append_printf(to, "%s%s %s of port ", to->len ? "; " : "",
						       verbs[outcome], name);
			g_string_append_printf(to,
					       part->source.port == ALL_PORTS ? "%u (all)" : "%u",
					       part->source.port);
			attribute = name;
		}
	}
}

static bool is_all_cleared(const struct target *target)
{
	for (unsigned i = 0; !target->trouble && i < target->blocks->len; i++) {
		const struct block *block = target->blocks->pdata[i];

		for (unsigned part = 0; part < block->count; part++)
			if (outcome_of(&block->parts[part]) != CLEARED)
				return false;
	}
	return !target->trouble && !target->left_out.count;
}

enum status note_resets(const struct fabric *fabric, const struct query *query, bool always)
{
	unsigned whole = 0;

	for (unsigned i = 0; i < query->targets->len; i++) {
		const struct target *target = query->targets->pdata[i];
		bool is_whole = is_all_cleared(target);
		g_autoptr(GString) sentence =
			g_string_new(target->trouble ? "nothing was cleared" : NULL);

		whole += is_whole;
		if (is_whole && !always)
			continue;
		for (int outcome = 0; !target->trouble && outcome < OUTCOMES; outcome++)
			append_outcome(target, outcome, sentence);
		tell(fabric, target, sentence->str);
	}
	if (whole == query->targets->len)
		return STATUS_OK;
	if (whole)
		complain("the other %u target%s cleared as asked", whole,
			 whole == 1 ? " was" : "s were");
	return STATUS_UNCHECKED;
}
