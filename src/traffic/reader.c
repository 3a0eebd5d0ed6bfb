#include "traffic/reader.h"

void reader_aim(struct reader *reader, const struct census_port *port)
{
	uint16_t lid = census_port_is_up(port) && !port->shares_lid ? port->at.lid : 0;

	/* The last counts may be those of whichever port took the old LID over. */
	if (lid && lid != reader->metered_lid)
		reader->meter = (struct meter){.errors_seen = reader->meter.errors_seen};
	/* The errors of a link that flaps are counted while it is away, so its meter stays. */
	if (lid != reader->lid)
		*reader = (struct reader){lid, .metered_lid = lid ? lid : reader->metered_lid,
					  .meter = reader->meter};
	reader->number = port->at.number;
	reader->extended.fact = reader->basic.fact = FACT_UNKNOWN;
}

bool reader_pays_for_errors(const struct reader *reader)
{
	return reader->is_wide && !(reader->capabilities & PMA_EXTENDED_ERRORS);
}

static void ask_for(const struct reader *reader, struct fabric *fabric, enum counter_group group,
		    struct reading *reading)
{
	if (reading->fact == FACT_ASKED)
		return;
	reading_init(reading, reader->lid, reader->number, group);
	need_reading(fabric, reading);
}

static void ask_for_counters(struct reader *reader, struct fabric *fabric)
{
	bool has_extended = group_is_offered(GROUP_EXTENDED, reader->capabilities);

	if (has_extended)
		ask_for(reader, fabric, GROUP_EXTENDED, &reader->extended);
	if (!has_extended ||
	    (reader->wants_errors && !(reader->capabilities & PMA_EXTENDED_ERRORS)))
		ask_for(reader, fabric, GROUP_BASIC, &reader->basic);
}

void reader_ask(struct reader *reader, struct fabric *fabric, bool wants_errors)
{
	reader->wants_errors =
		wants_errors || !reader_pays_for_errors(reader) || !reader->meter.last.errors_at;
	if (reader->basic.fact != FACT_ASKED)
		reader->basic.fact = FACT_UNKNOWN;
	if (reader->knows_agent) {
		ask_for_counters(reader, fabric);
		return;
	}

	struct agent *agent = fabric_agent(fabric, reader->lid);

	if (fact_is_unobtainable(agent->fact))
		agent->fact = FACT_UNKNOWN;
}

bool reader_is_pending(struct reader *reader, struct fabric *fabric)
{
	if (!reader->knows_agent) {
		struct agent *agent = fabric_agent(fabric, reader->lid);

		if (need_agent(fabric, agent) != FACT_KNOWN)
			return agent->fact == FACT_ASKED;
		reader->knows_agent = true;
		reader->capabilities = agent->capabilities;
		ask_for_counters(reader, fabric);
	}
	return reader->extended.fact == FACT_ASKED || reader->basic.fact == FACT_ASKED;
}

bool reader_was_answered(const struct reader *reader)
{
	return reader->extended.fact == FACT_KNOWN || reader->basic.fact == FACT_KNOWN;
}

static enum reason reason_of(const struct reading *reading)
{
	return reading->fact == FACT_REFUSED ? REASON_UNREADABLE : REASON_NO_RESPONSE;
}

static void decode(struct reader *reader, struct counts *counts)
{
	struct agent agent = {.capabilities = reader->capabilities};
	const struct counter_source source = {&agent, .group = GROUP_EXTENDED};
	bool is_wide = reader->extended.fact == FACT_KNOWN;
	bool has_basic = reader->basic.fact == FACT_KNOWN;
	struct counter_values values;

	sample_decode(&(struct sample){&reader->extended, has_basic ? &reader->basic : NULL},
		      &source, &values);
	counts_decode(&values, counts);
	if (!counts->errors_at)
		counts_lack_errors(counts, reader->wants_errors ? reason_of(&reader->basic)
								: REASON_DEFERRED);
	/* A 64-bit counter and its 32-bit twin differ, so a rate needs the same one twice. */
	if (reader->is_wide && !is_wide)
		counts_lack_traffic(counts, reason_of(&reader->extended));
	else if (reader->is_wide != is_wide)
		reader->meter.last.traffic_at = 0;
	reader->is_wide = is_wide;
}

static enum reason why_unread(const struct reader *reader, const struct census_port *port)
{
	if (port->state == PORT_DOWN)
		return REASON_LINK_DOWN;
	if (census_port_is_up(port) && !reader->lid)
		return REASON_NO_LID;
	return MIN(reason_of(&reader->extended), reason_of(&reader->basic));
}

void reader_collect(struct reader *reader, const struct census_port *port, meter_step *step,
		    struct port_sample *sample)
{
	struct counts counts = {0};

	if (!reader->is_silent && reader_was_answered(reader)) {
		decode(reader, &counts);
	} else {
		counts_lack_traffic(&counts, why_unread(reader, port));
		counts_lack_errors(&counts, why_unread(reader, port));
		reader->is_silent = reader->lid;
	}
	step(&reader->meter, &counts, port->bytes_per_second, sample);
}
