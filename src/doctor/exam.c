#include "doctor/checks.h"
#include "fabric/solve.h"
#include "route/all_groups.h"

uint64_t exam_pairs_leaving(const struct exam *exam, const struct port *port)
{
	return exam->routes.loads ? exam->routes.loads[port->index].pairs : 0;
}

uint64_t exam_pairs_crossing(const struct exam *exam, const struct port *port)
{
	return exam_pairs_leaving(exam, port) + exam_pairs_leaving(exam, port->peer);
}

static void confirm_credit_loop(struct fabric *fabric, void *context, G_GNUC_UNUSED size_t job)
{
	struct exam *exam = context;

	exam->loop_certainty = credit_loop_confirm(fabric, exam->credit_loop);
}

static bool check_credit_loops(struct exam *exam, GError **error)
{
	exam->credit_loop = credit_loop_find(exam->fabric, exam->routes.turns);
	if (!exam->credit_loop)
		return true;
	if (!fabric_solve(exam->fabric, &(struct jobs){1, confirm_credit_loop, .context = exam},
			  error))
		return false;

	struct diagnosis *diagnosis = diagnose(
		&exam->diagnoses, AILMENT_CREDIT_LOOP,
		exam->loop_certainty == LOOP_CERTAIN ? SEVERITY_ERROR : SEVERITY_WARNING, NULL);

	for (unsigned i = 0; i < exam->credit_loop->len; i++) {
		struct port *trunk =
			exam->fabric->ports
				->pdata[g_array_index(exam->credit_loop, struct turn, i).first];

		g_ptr_array_add(diagnosis->ports, trunk);
		diagnosis->pairs = MAX(diagnosis->pairs, exam_pairs_leaving(exam, trunk));
	}
	diagnosis->peer = diagnosis_port(diagnosis)->peer;
	return true;
}

static void check_routes(struct exam *exam)
{
	outages_find(&exam->outages, exam->fabric, &exam->roster);
	if (exam_covers(exam, TOPIC_ROUTES))
		all_pairs_check(&exam->routes, exam->fabric, &exam->roster, &exam->outages.missing,
				&exam->causes);
}

static void check_the_rest(struct exam *exam)
{
	if (exam_covers(exam, TOPIC_MULTICAST))
		exam->multicast_groups = all_groups_check(exam->fabric, &exam->roster,
							  exam->multicast_guess, &exam->causes);
	check_subnet(exam);
	if (exam->baseline.fabric)
		check_changes(exam);
	check_link_states(exam);
	check_link_health(exam);
	explain_causes(exam);
}

/* The checks never wait, so a fact that was not gathered must count as absent and not as coming. */
static void run_on_model(struct exam *exam, void (*checks)(struct exam *))
{
	struct fact_source *source = g_steal_pointer(&exam->fabric->source);

	checks(exam);
	exam->fabric->source = source;
}

bool exam_diagnose(struct exam *exam, GError **error)
{
	causes_init(&exam->causes);
	diagnoses_init(&exam->diagnoses, exam->fabric);
	run_on_model(exam, check_routes);
	if (exam_covers(exam, TOPIC_ROUTES) && !check_credit_loops(exam, error))
		return false;
	run_on_model(exam, check_the_rest);
	diagnoses_rank(&exam->diagnoses);
	return true;
}

unsigned exam_count(const struct exam *exam, enum severity severity)
{
	unsigned count = 0;

	for (unsigned i = 0; i < exam->diagnoses.all->len; i++)
		count += ((struct diagnosis *)exam->diagnoses.all->pdata[i])->severity == severity;
	return count;
}

/* A silent neighbour or SM is a fault, and leaves part of the fabric unseen too. */
bool exam_is_complete(const struct exam *exam)
{
	return !exam_count(exam, SEVERITY_UNCHECKED) && !exam->fabric->blind_spots->len &&
	       !exam->diagnoses.shared[AILMENT_SILENT_SM];
}

enum status exam_status(const struct exam *exam)
{
	if (exam_count(exam, SEVERITY_ERROR))
		return STATUS_FAULT;
	return exam_count(exam, SEVERITY_UNCHECKED) ? STATUS_UNCHECKED : STATUS_OK;
}

void exam_clear(struct exam *exam)
{
	diagnoses_clear(&exam->diagnoses);
	g_clear_pointer(&exam->credit_loop, g_array_unref);
	all_pairs_clear(&exam->routes);
	outages_clear(&exam->outages);
	if (exam->causes.groups)
		causes_clear(&exam->causes);
	health_clear(&exam->health);
	roster_clear(&exam->roster);
	health_clear(&exam->baseline.health);
	roster_clear(&exam->baseline.roster);
	g_clear_pointer(&exam->baseline.fabric, fabric_free);
}
