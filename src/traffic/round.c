#include "traffic/round.h"

static bool has_finished(struct reader *reader, struct fabric *fabric)
{
	bool is_pending = reader_is_pending(reader, fabric);

	if (reader->is_silent && reader_was_answered(reader))
		reader->is_silent = false;
	return !is_pending;
}

unsigned round_advance(struct round *round, struct fabric *fabric)
{
	unsigned finished = 0;

	if (!round->pending)
		round->pending = g_ptr_array_new();
	for (unsigned i = round->pending->len; i-- > 0;) {
		if (has_finished(round->pending->pdata[i], fabric)) {
			g_ptr_array_remove_index_fast(round->pending, i);
			finished++;
		}
	}
	while (round->next < round->count && round->pending->len < round->most_pending) {
		unsigned index = round->next++;
		struct reader *reader = &round->readers[index];

		if (!reader->lid || reader->is_silent != round->is_for_silent)
			continue;
		reader_ask(reader, fabric, index % round->error_period == round->error_turn);
		if (!has_finished(reader, fabric))
			g_ptr_array_add(round->pending, reader);
	}
	return finished;
}

bool round_is_finished(const struct round *round)
{
	return round->next == round->count && !(round->pending && round->pending->len);
}

void round_abandon_pending(struct round *round)
{
	if (round->pending)
		g_ptr_array_set_size(round->pending, 0);
}

void round_clear(struct round *round)
{
	g_clear_pointer(&round->pending, g_ptr_array_unref);
	*round = (struct round){0};
}
