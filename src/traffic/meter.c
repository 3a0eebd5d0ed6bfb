#include "traffic/meter.h"

#include <string.h>

#include "mad/link.h"

enum { MOST_LANES = 12 };

const char *reason_name(enum reason reason)
{
	static const char *const names[REASON_COUNT] = {
		"",	 "unsupported", "idle",	       "deferred",   "link-down", "no-baseline",
		"reset", "saturated",	"implausible", "unreadable", "no-lid",	  "no-response",
	};

	return names[reason];
}

static unsigned layout_index(enum slot slot)
{
	const struct counter *counters = counter_layout(GROUP_EXTENDED)->counters;
	enum MAD_FIELDS field = slot < SLOT_FIRST_ERROR
					? IB_PC_EXT_XMT_BYTES_F + slot
					: IB_PC_EXT_ERR_SYM_F + (slot - SLOT_FIRST_ERROR);
	unsigned index = 0;

	while (counters[index].field != field)
		index++;
	return index;
}

const char *slot_name(enum slot slot)
{
	return counter_layout(GROUP_EXTENDED)->counters[layout_index(slot)].name;
}

void counts_decode(const struct counter_values *values, struct counts *counts)
{
	static const enum reason reasons[] = {
		[VALUE_SATURATED] = REASON_SATURATED, [VALUE_UNSUPPORTED] = REASON_UNSUPPORTED};
	unsigned traffic = layout_index(SLOT_TX_DATA);
	unsigned errors = layout_index(SLOT_FIRST_ERROR);

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		unsigned i =
			slot < SLOT_FIRST_ERROR ? traffic + slot : errors + slot - SLOT_FIRST_ERROR;

		counts->values[slot] =
			values->counts[i] * (slot <= SLOT_RX_DATA ? BYTES_PER_WORD : 1);
		counts->reasons[slot] = reasons[values->states[i]];
	}
	counts->traffic_at = values->times_us[traffic];
	counts->errors_at = values->times_us[errors];
}

void counts_lack_traffic(struct counts *counts, enum reason reason)
{
	counts->traffic_at = 0;
	memset(counts->reasons, reason, SLOT_FIRST_ERROR);
}

void counts_lack_errors(struct counts *counts, enum reason reason)
{
	counts->errors_at = 0;
	memset(counts->reasons + SLOT_FIRST_ERROR, reason, SLOT_COUNT - SLOT_FIRST_ERROR);
}

void figures_set_use(struct figures *figures, double bytes_per_second)
{
	for (unsigned way = 0; way < 2; way++) {
		double rate = figures->values[FIGURE_TX_RATE + way];
		enum reason reason = figures->reasons[FIGURE_TX_RATE + way];

		if (rate >= 0 && bytes_per_second)
			figure_set(figures, FIGURE_TX_USE + way, rate / bytes_per_second, reason);
		else
			figure_set(figures, FIGURE_TX_USE + way, UNKNOWN,
				   MAX(reason, REASON_UNSUPPORTED));
	}
}

/* With any other result than REASON_NONE, the rise is only what is certain of it. */
static enum reason rise_of(const struct meter *meter, const struct counts *now, enum slot slot,
			   uint64_t *rise)
{
	const struct counts *last = &meter->last;
	bool has_baseline = (slot < SLOT_FIRST_ERROR ? last->traffic_at : last->errors_at) &&
			    (!last->reasons[slot] || last->reasons[slot] == REASON_SATURATED);

	*rise = 0;
	if (!has_baseline || (now->reasons[slot] && now->reasons[slot] != REASON_SATURATED))
		return now->reasons[slot] ? now->reasons[slot] : REASON_NO_BASELINE;
	if (now->values[slot] < last->values[slot] || meter->fallen >> slot & 1) {
		*rise = slot < SLOT_FIRST_ERROR ? 0 : now->values[slot];
		return REASON_RESET;
	}
	*rise = now->values[slot] - last->values[slot];
	return now->reasons[slot];
}

static double seconds_between(int64_t earlier, int64_t later)
{
	return (double)MAX(later - earlier, 1) / G_USEC_PER_SEC;
}

static void measure_traffic(const struct meter *meter, const struct counts *now,
			    struct port_sample *sample)
{
	const struct counts *last = &meter->last;
	double seconds = seconds_between(last->traffic_at, now->traffic_at);
	/* More than any link carries: the counter was set, or another port answers at the LID. */
	double most = link_gbps(MOST_LANES, SPEED_XDR) * 1e9 / 8 * seconds;

	sample->seconds = last->traffic_at && now->traffic_at ? seconds : 0;
	for (unsigned slot = 0; slot < SLOT_FIRST_ERROR; slot++) {
		uint64_t rise;
		enum reason reason = rise_of(meter, now, slot, &rise);

		if ((double)rise > most)
			reason = REASON_IMPLAUSIBLE;
		figure_set(&sample->figures, FIGURE_TX_RATE + slot,
			   reason ? UNKNOWN : (double)rise / seconds, reason);
		if (slot <= SLOT_RX_DATA)
			figure_set(&sample->figures, FIGURE_TX_BYTES + slot,
				   reason ? UNKNOWN : (double)rise, reason);
	}
}

static void measure_errors(struct meter *meter, const struct counts *now,
			   struct port_sample *sample)
{
	enum reason worst = REASON_NONE;
	bool is_supported = false;
	double sum = 0;

	for (unsigned i = 0; i < ERROR_SLOTS; i++) {
		uint64_t rise;
		enum reason reason = rise_of(meter, now, SLOT_FIRST_ERROR + i, &rise);

		if (reason != REASON_UNSUPPORTED)
			worst = MAX(worst, reason);
		is_supported |= reason != REASON_UNSUPPORTED;
		sample->error_rises[i] = MIN(rise, UINT32_MAX);
		meter->errors_seen += rise;
		sum += (double)rise;
	}
	if (!is_supported)
		worst = REASON_UNSUPPORTED;
	figure_set(&sample->figures, FIGURE_ERRORS, worst && !sum ? UNKNOWN : sum, worst);
	sample->errors_seen = meter->errors_seen;
}

static void measure_waits(struct meter *meter, const struct counts *now, struct figures *figures)
{
	uint64_t rise;
	enum reason reason = rise_of(meter, now, SLOT_WAIT, &rise);

	if (reason != REASON_DEFERRED || !meter->has_waits) {
		meter->waits =
			(double)rise / seconds_between(meter->last.errors_at, now->errors_at);
		meter->waits_reason = reason;
		meter->has_waits = reason != REASON_NO_BASELINE;
	}
	figure_set(figures, FIGURE_WAITS, meter->waits_reason ? UNKNOWN : meter->waits,
		   meter->waits_reason);
}

/* Errors keep their baseline through a gap, so that none goes uncounted. */
static void remember(struct counts *last, const struct counts *now)
{
	unsigned slots = now->errors_at ? SLOT_COUNT : SLOT_FIRST_ERROR;

	memcpy(last->values, now->values, slots * sizeof(*now->values));
	memcpy(last->reasons, now->reasons, slots * sizeof(*now->reasons));
	last->traffic_at = now->traffic_at;
	if (now->errors_at)
		last->errors_at = now->errors_at;
}

void meter_advance(struct meter *meter, const struct counts *now, double bytes_per_second,
		   struct port_sample *sample)
{
	measure_traffic(meter, now, sample);
	figures_set_use(&sample->figures, bytes_per_second);
	measure_errors(meter, now, sample);
	measure_waits(meter, now, &sample->figures);
	figure_set(&sample->figures, FIGURE_LOCAL, UNKNOWN, REASON_NONE);
	remember(&meter->last, now);
	meter->fallen = 0;
	memset(meter->glanced, 0, sizeof(meter->glanced));
	sample->counts = now->reasons[SLOT_WAIT] == REASON_DEFERRED && meter->last.errors_at
				 ? meter->last
				 : *now;
}

void meter_glance(struct meter *meter, const struct counts *now, double bytes_per_second,
		  struct port_sample *sample)
{
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		if (now->reasons[slot] && now->reasons[slot] != REASON_SATURATED)
			continue;
		if (now->values[slot] < MAX(meter->glanced[slot], meter->last.values[slot]))
			meter->fallen |= 1U << slot;
		meter->glanced[slot] = now->values[slot];
	}

	struct meter copy = *meter;

	meter_advance(&copy, now, bytes_per_second, sample);
}
