#include "counters/sample.h"

void reading_init(struct reading *reading, uint16_t lid, uint8_t port, enum counter_group group)
{
	*reading = (struct reading){.lid = lid, .attribute = counter_layout(group)->attribute};
	/* Every attribute has its PortSelect in the same place. */
	mad_set_field(reading->data, 0, IB_PC_PORT_SELECT_F, port);
}

struct reading *reading_new(const struct counter_source *source, enum counter_group group)
{
	struct reading *reading = g_new(struct reading, 1);

	reading_init(reading, source->agent->lid, source->port, group);
	return reading;
}

static enum fact need_group(struct fabric *fabric, const struct counter_source *source,
			    enum counter_group group, struct reading **reading)
{
	if (!*reading)
		*reading = reading_new(source, group);
	return need_reading(fabric, *reading);
}

static enum fact need_widest(struct fabric *fabric, const struct counter_source *source,
			     struct sample *sample)
{
	uint64_t capabilities = source->agent->capabilities;
	bool has_extended = group_is_offered(GROUP_EXTENDED, capabilities) &&
			    (capabilities & PMA_EXTENDED_ERRORS || !source->skips_traffic);
	enum fact extended = has_extended
				     ? need_group(fabric, source, GROUP_EXTENDED, &sample->wanted)
				     : FACT_KNOWN;

	if (has_extended && capabilities & PMA_EXTENDED_ERRORS)
		return extended;

	enum fact basic = need_group(fabric, source, GROUP_BASIC, &sample->basic);

	/* PortCounters alone will do if the other is withheld. */
	return extended == FACT_ASKED ? extended : basic;
}

enum fact need_sample(struct fabric *fabric, const struct counter_source *source,
		      struct sample *sample)
{
	enum fact agent = need_agent(fabric, source->agent);

	if (source->takes_widest)
		return agent == FACT_KNOWN ? need_widest(fabric, source, sample) : agent;
	if (agent == FACT_KNOWN && !group_is_offered(source->group, source->agent->capabilities))
		agent = FACT_ABSENT;
	/* It is sent without waiting for the capabilities, and once sent must be waited for. */
	if (fact_is_unobtainable(agent) && !sample->wanted)
		return agent;

	enum fact fact = need_group(fabric, source, source->group, &sample->wanted);

	return agent == FACT_KNOWN || fact == FACT_ASKED ? fact : agent;
}

void sample_clear(struct sample *sample)
{
	g_clear_pointer(&sample->wanted, g_free);
	g_clear_pointer(&sample->basic, g_free);
}

const char *value_state_name(enum value_state state)
{
	static const char *const names[] = {"good", "reset", "saturated", "unsupported"};

	return names[state];
}

static bool is_known(const struct reading *reading)
{
	return reading && reading->fact == FACT_KNOWN;
}

static bool take(struct counter_values *values, unsigned index, const struct counter *counter,
		 const struct reading *reading)
{
	if (!counter || !is_known(reading) || !counter_is_valid(counter, values->capabilities))
		return false;

	uint64_t count = counter_read(counter, reading->data);
	bool is_full = counter_counts(counter) && count == UINT64_MAX >> (64 - counter->bits);

	values->counts[index] = count;
	values->times_us[index] = reading->time_us;
	values->states[index] = is_full ? VALUE_SATURATED : VALUE_GOOD;
	return true;
}

/* The counter of PortCounters that has the same name as this extended one, or NULL. */
static const struct counter *narrow_twin(unsigned index)
{
	static const struct counter *twins[MAX_COUNTERS];
	static bool is_filled;
	const struct counter_layout *extended = counter_layout(GROUP_EXTENDED);

	for (unsigned i = 0; !is_filled && i < extended->count; i++) {
		int twin = counter_find(GROUP_BASIC, extended->counters[i].name);

		twins[i] = twin < 0 ? NULL : &counter_layout(GROUP_BASIC)->counters[twin];
	}
	is_filled = true;
	return twins[index];
}

void sample_decode(const struct sample *sample, const struct counter_source *source,
		   struct counter_values *values)
{
	const struct counter_layout *layout = counter_layout(source->group);

	*values =
		(struct counter_values){source->group, .capabilities = source->agent->capabilities};
	for (unsigned i = 0; i < layout->count; i++)
		if (!take(values, i, &layout->counters[i], sample->wanted) &&
		    !(sample->basic && take(values, i, narrow_twin(i), sample->basic)))
			values->states[i] = VALUE_UNSUPPORTED;
}

void values_add(struct counter_values *sum, const struct counter_values *part)
{
	const struct counter_layout *layout = counter_layout(sum->group);

	for (unsigned i = 0; i < layout->count; i++) {
		if (!counter_counts(&layout->counters[i]))
			continue;
		sum->states[i] = MAX(sum->states[i], part->states[i]);
		if (__builtin_add_overflow(sum->counts[i], part->counts[i], &sum->counts[i])) {
			sum->counts[i] = UINT64_MAX;
			sum->states[i] = MAX(sum->states[i], VALUE_SATURATED);
		}
	}
}

static void rates_between(const struct counter_values *earlier, const struct counter_values *later,
			  struct counter_rates *rates)
{
	const struct counter_layout *layout = counter_layout(later->group);

	*rates = (struct counter_rates){.group = later->group};
	for (unsigned i = 0; i < layout->count; i++) {
		double seconds =
			(double)MAX(later->times_us[i] - earlier->times_us[i], 1) / G_USEC_PER_SEC;
		unsigned scale = layout->counters[i].unit == UNIT_WORDS ? BYTES_PER_WORD : 1;

		rates->states[i] = MAX(earlier->states[i], later->states[i]);
		if (rates->states[i] == VALUE_UNSUPPORTED)
			continue;
		if (!rates->seconds)
			rates->seconds = seconds;
		if (later->counts[i] < earlier->counts[i]) {
			rates->states[i] = VALUE_RESET;
			continue;
		}
		rates->rises[i] = later->counts[i] - earlier->counts[i];
		rates->per_second[i] = (double)rates->rises[i] * scale / seconds;
	}
}

void sample_rates(const struct sample *earlier, const struct sample *later,
		  const struct counter_source *source, struct counter_rates *rates)
{
	/* A 64-bit counter and its 32-bit twin differ, so both moments must use the same one. */
	bool has_both = is_known(earlier->wanted) && is_known(later->wanted);
	struct counter_values before;
	struct counter_values after;

	sample_decode(&(struct sample){has_both ? earlier->wanted : NULL, earlier->basic}, source,
		      &before);
	sample_decode(&(struct sample){has_both ? later->wanted : NULL, later->basic}, source,
		      &after);
	rates_between(&before, &after, rates);
}

double rates_find(const struct counter_rates *rates, enum MAD_FIELDS field)
{
	const struct counter_layout *layout = counter_layout(rates->group);

	for (unsigned i = 0; i < layout->count; i++)
		if (layout->counters[i].field == field && rates->states[i] == VALUE_GOOD)
			return rates->per_second[i];
	return -1;
}

void rates_add(struct counter_rates *sum, const struct counter_rates *part)
{
	for (unsigned i = 0; i < counter_layout(sum->group)->count; i++) {
		sum->states[i] = MAX(sum->states[i], part->states[i]);
		sum->rises[i] += part->rises[i];
		sum->per_second[i] += part->per_second[i];
	}
}
