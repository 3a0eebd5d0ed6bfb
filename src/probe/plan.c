#include "probe/plan.h"

#include "common/status.h"
#include "probe/samples.h"

enum { LONGEST_DEFAULT_WARMUP = 100, ITERATIONS_PER_WARMUP = 10 };

const char *operation_name(enum operation operation)
{
	static const char *const names[OPERATIONS] = {"write", "send", "read", "atomic"};

	return names[operation];
}

unsigned plan_default_warmup(const struct plan *plan)
{
	if (plan->seconds)
		return LONGEST_DEFAULT_WARMUP;
	return CLAMP(plan->iterations / ITERATIONS_PER_WARMUP, 1, LONGEST_DEFAULT_WARMUP);
}

static const char *find_flaw(const struct plan *plan)
{
	bool sweeps = plan->first_size != plan->last_size;

	if (plan->operation >= OPERATIONS)
		return "the operation is not write, send, read or atomic";
	if (!plan->first_size || plan->last_size > MAX_MESSAGE_BYTES)
		return "a message (-s) has from 1 byte to 1 GiB";
	if (sweeps &&
	    (plan->first_size != SWEEP_FIRST_BYTES || plan->last_size != SWEEP_LAST_BYTES))
		return "a sweep (-a) goes from 2 bytes to 8 MiB";
	if (plan->operation == OPERATION_ATOMIC && plan->last_size != ATOMIC_BYTES)
		return "an atomic operation is always 8 bytes; leave out -s and -a";
	if (plan->seconds && plan->iterations)
		return "give either a count (-n) or a duration (-D), not both";
	if (plan->seconds && sweeps)
		return "a duration (-D) is for one size; leave out -a";
	if (plan->seconds > MAX_SECONDS)
		return "a test (-D) lasts at most a day";
	if (!plan->seconds && (plan->iterations < MIN_ITERATIONS || plan->iterations > MAX_SAMPLES))
		return "the count (-n) is from 5 to 10 million; for a longer test use -D";
	if (!plan->warmup || plan->warmup > MAX_SAMPLES)
		return "the warm-up is from 1 to 10 million exchanges";
	return NULL;
}

bool plan_check(const struct plan *plan, GError **error)
{
	const char *flaw = find_flaw(plan);

	return !flaw || fail(error, STATUS_BAD_INPUT, "%s", flaw);
}
