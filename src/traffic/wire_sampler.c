/* Samples a fabric. Between rounds it looks for changes, and for silent nodes that are back. */
#include "traffic/patrol.h"
#include "traffic/round.h"
#include "traffic/sampler.h"
#include "traffic/survey.h"

enum {
	/* Enough switches at once to fill the engine's window, at 4 requests each. */
	MOST_PENDING = 1536,
	/* Few enough that dead nodes leave most of the engine's requests to the living. */
	MOST_SILENT_PENDING = 32,
	ERROR_READS_PER_SECOND = 2000,
	/* A flapping link must not keep the fabric under constant discovery. */
	SURVEYED_PORTS_PER_SECOND = 2000,
	/* No wait on the wire is this long, unless the process was stopped. */
	PAUSE_US = 500 * 1000,
};

struct wire_sampler {
	struct sampler base;
	struct fabric **fabric;
	struct wire *wire;
	bool stalled;

	const struct census *census;
	struct reader *readers;
	struct round knocking; /* on the silent ones */
	unsigned rounds;
	size_t mads_before;

	struct survey survey;
	bool is_surveying;
	int64_t next_survey_at;
	struct patrol patrol;
};

static bool await_replies(struct wire_sampler *sampler, int64_t until, GError **error)
{
	struct fact_source *source = (*sampler->fabric)->source;

	mad_engine_wake_at(wire_engine(sampler->wire), until);
	return source->wait(source, &sampler->stalled, error);
}

static void aim_readers(struct wire_sampler *sampler)
{
	round_clear(&sampler->knocking);
	for (unsigned i = 0; i < sampler->census->ports->len; i++)
		reader_aim(&sampler->readers[i], census_port(sampler->census, i));
}

static void begin_survey(struct wire_sampler *sampler)
{
	struct fabric *fabric = fabric_new();

	fabric->name_map = (*sampler->fabric)->name_map;
	wire_move(sampler->wire, fabric);
	patrol_clear(&sampler->patrol);
	fabric_free(*sampler->fabric);
	*sampler->fabric = fabric;
	aim_readers(sampler);
	survey_begin(&sampler->survey);
	sampler->is_surveying = true;
}

/* A lost node comes back behind a port that has no peer now, which may not be a watched one. */
static GPtrArray *ports_to_patrol(const struct wire_sampler *sampler)
{
	const struct fabric *fabric = *sampler->fabric;
	GPtrArray *ports = g_ptr_array_copy(sampler->survey.ports, NULL, NULL);
	bool has_lost = sampler->survey.unmatched;

	for (unsigned i = 0; *sampler->survey.patterns && i < sampler->census->ports->len; i++)
		has_lost |= census_port(sampler->census, i)->lost_at != 0;
	for (unsigned i = 0; has_lost && i < fabric->ports->len; i++) {
		struct port *port = fabric->ports->pdata[i];

		if (port->number && !port->peer && port->info_fact == FACT_KNOWN)
			g_ptr_array_add(ports, port);
	}
	return ports;
}

static void end_survey(struct wire_sampler *sampler)
{
	struct fabric *fabric = *sampler->fabric;
	int64_t now = g_get_monotonic_time();
	int64_t rest = (int64_t)fabric->ports->len * G_USEC_PER_SEC / SURVEYED_PORTS_PER_SECOND;
	const struct census *census = survey_census(&sampler->survey, fabric, sampler->census, now);

	/* The readers are about to move. What was asked of an agent is asked again. */
	mad_engine_withdraw(wire_engine(sampler->wire));
	g_hash_table_remove_all(fabric->agents);
	sampler->readers =
		census_carry(sampler->census, census, sampler->readers, sizeof(struct reader));
	census_unref(sampler->census);
	sampler->census = census;
	aim_readers(sampler);
	patrol_init(&sampler->patrol, ports_to_patrol(sampler), sampler->base.options.recheck_us,
		    now);
	sampler->patrol.saw_change = !fabric->origin;
	sampler->is_surveying = false;
	sampler->next_survey_at = now + MAX(rest, G_USEC_PER_SEC / 2);
}

static bool tend(struct sampler *base, int64_t until, bool *is_busy, GError **error)
{
	struct wire_sampler *sampler = (struct wire_sampler *)base;
	int64_t now = g_get_monotonic_time();

	if (sampler->patrol.saw_change && now >= sampler->next_survey_at)
		begin_survey(sampler);
	if (sampler->is_surveying &&
	    survey_advance(&sampler->survey, *sampler->fabric, sampler->stalled))
		end_survey(sampler);
	round_advance(&sampler->knocking, *sampler->fabric);
	*is_busy = patrol_advance(&sampler->patrol, *sampler->fabric, now) ||
		   sampler->is_surveying || !round_is_finished(&sampler->knocking);
	if (!*is_busy || now >= until)
		return true;
	return await_replies(sampler, until, error);
}

/* How many rounds it takes to read every port's errors. */
static unsigned error_period(const struct wire_sampler *sampler)
{
	int64_t interval = MAX(sampler->base.options.interval_us, G_USEC_PER_SEC);
	int64_t budget = interval * ERROR_READS_PER_SECOND / G_USEC_PER_SEC;
	unsigned paying = 0;

	for (unsigned i = 0; i < sampler->census->ports->len; i++)
		paying += reader_pays_for_errors(&sampler->readers[i]);
	return MAX((paying + budget - 1) / budget, 1);
}

/* Long enough for the engine's first retry, and short enough to keep the next sample on time. */
static int64_t patience(const struct sampler_options *options)
{
	return CLAMP(options->interval_us * 3 / 4, options->timeout_us / 4, options->timeout_us);
}

static bool run_round(struct wire_sampler *sampler, unsigned period, bool *was_paused,
		      GError **error)
{
	struct round round = {sampler->readers, sampler->census->ports->len,
			      .most_pending = MOST_PENDING, .error_period = period,
			      .error_turn = sampler->rounds % period};
	int64_t now = g_get_monotonic_time();
	int64_t give_up_at = now + patience(&sampler->base.options);
	bool working = true;

	*was_paused = false;
	round_advance(&round, *sampler->fabric);
	while (working && !round_is_finished(&round)) {
		int64_t before = now;

		working = await_replies(sampler, give_up_at, error);
		now = g_get_monotonic_time();
		*was_paused |= now - before > PAUSE_US;
		if (round_advance(&round, *sampler->fabric) || now - before > PAUSE_US) {
			give_up_at = now + patience(&sampler->base.options);
		} else if (now >= give_up_at) {
			round_abandon_pending(&round);
			round_advance(&round, *sampler->fabric);
			give_up_at = now + patience(&sampler->base.options);
		}
		/* It goes on here too, since rounds may leave no time between them. */
		if (sampler->is_surveying)
			survey_advance(&sampler->survey, *sampler->fabric, sampler->stalled);
	}
	round_clear(&round);
	return working;
}

/* Each of these may mean that the link, or the owner of the LID, is not what it was. */
static bool is_suspect(const struct port_sample *sample)
{
	const struct figures *figures = &sample->figures;

	return sample->error_rises[SLOT_LINK_DOWNED - SLOT_FIRST_ERROR] ||
	       figures->reasons[FIGURE_TX_RATE] == REASON_IMPLAUSIBLE ||
	       MAX(figures->values[FIGURE_TX_USE], figures->values[FIGURE_RX_USE]) > 1.1;
}

static void collect(struct wire_sampler *sampler, unsigned index, struct port_sample *sample)
{
	const struct census_port *entry = census_port(sampler->census, index);
	struct reader *reader = &sampler->readers[index];
	bool was_silent = reader->is_silent;

	reader_collect(reader, entry, sampler_step(&sampler->base), sample);
	if (sampler->is_surveying || (reader->is_silent == was_silent && !is_suspect(sample)))
		return;

	struct port *port = survey_port(*sampler->fabric, &entry->at);

	patrol_suspect(&sampler->patrol, port);
	patrol_suspect(&sampler->patrol, port ? port_addressed(port) : NULL);
	patrol_suspect(&sampler->patrol, survey_port(*sampler->fabric, &entry->peer));
}

static struct frame *read_fabric(struct sampler *base, bool wants_all_errors, GError **error)
{
	struct wire_sampler *sampler = (struct wire_sampler *)base;
	unsigned period = wants_all_errors ? 1 : error_period(sampler);
	unsigned count = sampler->census->ports->len;
	bool was_paused;

	wire_forgive(sampler->wire);
	/* Replies that waited out a pause bear the wrong time, and would make a spike. */
	if (!run_round(sampler, period, &was_paused, error) ||
	    (was_paused && !run_round(sampler, period, &was_paused, error)))
		return NULL;

	struct frame *frame = frame_new(sampler->census);

	for (unsigned i = 0; i < count; i++)
		collect(sampler, i, &frame->ports[i]);
	frame->mads = wire_totals(sampler->wire).sent - sampler->mads_before;
	sampler->mads_before += base->is_glancing ? 0 : frame->mads;
	sampler->rounds++;
	if (round_is_finished(&sampler->knocking)) {
		round_clear(&sampler->knocking);
		sampler->knocking = (struct round){sampler->readers, count, true,
						   MOST_SILENT_PENDING, .error_period = 1};
	}
	return frame;
}

static void free_sampler(struct sampler *base)
{
	struct wire_sampler *sampler = (struct wire_sampler *)base;

	mad_engine_withdraw(wire_engine(sampler->wire));
	round_clear(&sampler->knocking);
	patrol_clear(&sampler->patrol);
	survey_clear(&sampler->survey);
	census_unref(sampler->census);
	g_free(sampler->readers);
	g_free(sampler);
}

static bool discover(struct wire_sampler *sampler, GError **error)
{
	survey_begin(&sampler->survey);
	while (!survey_advance(&sampler->survey, *sampler->fabric, sampler->stalled)) {
		if (*sampler->base.options.stop)
			return fail(error, STATUS_UNCHECKED, "interrupted during discovery");
		if (!await_replies(sampler, 0, error))
			return false;
	}
	if (sampler->survey.unmatched && !sampler->survey.ports->len) {
		bool is_blind = (*sampler->fabric)->blind_spots->len;

		return fail(error, is_blind ? STATUS_UNCHECKED : STATUS_BAD_INPUT,
			    "no node's name matches \"%.80s\"%s; without a pattern all are listed",
			    sampler->survey.unmatched,
			    is_blind ? ", though some nodes do not answer" : "");
	}
	sampler->base.unmatched = sampler->survey.unmatched;
	end_survey(sampler);
	return true;
}

struct sampler *wire_sampler_new(struct fabric **fabric, struct wire *wire,
				 const struct sampler_options *options, GError **error)
{
	struct wire_sampler *sampler = g_new(struct wire_sampler, 1);

	*sampler = (struct wire_sampler){
		.base = {read_fabric, tend, free_sampler, .options = *options},
		.fabric = fabric,
		.wire = wire,
		.survey.patterns = options->patterns,
	};
	if (discover(sampler, error))
		return &sampler->base;
	free_sampler(&sampler->base);
	return NULL;
}
