/* What perfquery says on standard error: troubles, caveats, and what a reset did. */
#pragma once

#include "report/counter_format.h"

/* Zero it to start with. Each of these is said only once in a run. */
struct counter_notes {
	bool hinted_at_ports;
	uint64_t unsupported[GROUP_COUNT];
};

/* Reports all that kept a target from being read. Returns what that means for the run. */
enum status note_troubles(const struct fabric *fabric, const struct target *target);

void note_target(struct counter_notes *notes, const struct fabric *fabric,
		 const struct target *target);
void note_capabilities(const struct fabric *fabric, const struct target *target, uint64_t bits);
void note_values(struct counter_notes *notes, const struct counter_view *view,
		 const struct counter_values *values);

/* Says why a reset is not sound, where no trouble does. */
enum status note_empty_resets(const struct fabric *fabric, const struct query *query);

/* Says what was cleared and what was not, unless all was and "always" is false. */
enum status note_resets(const struct fabric *fabric, const struct query *query, bool always);
