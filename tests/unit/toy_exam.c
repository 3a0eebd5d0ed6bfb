#include "toy_exam.h"

#include "fabric/solve.h"
#include "fabric/wire.h"

struct exam exam_of_new_fabric(void)
{
	static const struct thresholds none;

	return (struct exam){fabric_new(), .thresholds = &none};
}

bool examine(struct exam *exam, GError **error)
{
	if (!exam_gather(exam, error) ||
	    (exam->fabric->interval_us && !health_resample(&exam->health, exam->fabric, error)))
		return false;

	size_t mark = exam->fabric->misses;
	bool done = exam_diagnose(exam, error);

	/* The checks do not wait for facts, so none that they read may be outstanding. */
	g_assert_true(exam->credit_loop || !facts_missed_since(exam->fabric, mark));
	return done;
}

static void find_origin(struct fabric *fabric, G_GNUC_UNUSED void *context,
			G_GNUC_UNUSED size_t job)
{
	need_origin(fabric);
}

bool examine_script(struct exam *exam, struct scripted_transport *script,
		    void (*then)(struct exam *), GError **error)
{
	const struct mad_engine_config config = {1000, .smp_window = 8};
	struct fabric *fabric = exam->fabric;
	struct wire *wire = wire_attach(fabric, &script->base, &config, &(struct sa_access){0});
	bool done = fabric_solve(fabric, &(struct jobs){.count = 1, .run = find_origin}, error) &&
		    fabric->origin && examine(exam, error);

	if (done && then)
		then(exam);
	wire_detach(wire);
	script->base.close(&script->base);
	return done;
}

void exam_discard(struct exam *exam)
{
	exam_clear(exam);
	fabric_free(exam->fabric);
}
