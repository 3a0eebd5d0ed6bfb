#include "doctor/diagnosis.h"

static void diagnosis_free(void *data)
{
	struct diagnosis *diagnosis = data;

	g_ptr_array_unref(diagnosis->ports);
	g_ptr_array_unref(diagnosis->before);
	g_free(diagnosis);
}

void diagnoses_init(struct diagnoses *diagnoses, const struct fabric *fabric)
{
	*diagnoses = (struct diagnoses){g_ptr_array_new_with_free_func(diagnosis_free),
					.claims = g_new0(struct diagnosis *, fabric->ports->len)};
}

void diagnoses_clear(struct diagnoses *diagnoses)
{
	g_clear_pointer(&diagnoses->all, g_ptr_array_unref);
	g_clear_pointer(&diagnoses->claims, g_free);
}

struct diagnosis *diagnose(struct diagnoses *diagnoses, enum ailment ailment,
			   enum severity severity, struct port *port)
{
	struct diagnosis *diagnosis = g_new(struct diagnosis, 1);

	*diagnosis = (struct diagnosis){ailment, severity, g_ptr_array_new(),
					.before = g_ptr_array_new()};
	if (port)
		g_ptr_array_add(diagnosis->ports, port);
	g_ptr_array_add(diagnoses->all, diagnosis);
	return diagnosis;
}

struct diagnosis *diagnose_together(struct diagnoses *diagnoses, enum ailment ailment,
				    enum severity severity, struct port *port)
{
	if (!diagnoses->shared[ailment])
		diagnoses->shared[ailment] = diagnose(diagnoses, ailment, severity, NULL);
	if (port)
		g_ptr_array_add(diagnoses->shared[ailment]->ports, port);
	return diagnoses->shared[ailment];
}

void diagnosis_claim(struct diagnoses *diagnoses, struct diagnosis *diagnosis,
		     const struct port *port)
{
	if (diagnoses->claims[port->index])
		return;
	diagnoses->claims[port->index] = diagnosis;
	if (port->peer)
		diagnoses->claims[port->peer->index] = diagnosis;
}

static int descending(uint64_t a, uint64_t b)
{
	return (a < b) - (a > b);
}

bool diagnosis_still_carries(const struct diagnosis *diagnosis)
{
	enum ailment ailment = diagnosis->ailment;

	return ailment == AILMENT_LINK || ailment == AILMENT_SLOWER ||
	       ailment == AILMENT_CREDIT_LOOP || ailment == AILMENT_MTU_MISMATCH ||
	       ailment == AILMENT_LOW_MTU;
}

static uint64_t broken_pairs(const struct diagnosis *diagnosis)
{
	return diagnosis_still_carries(diagnosis) ? 0 : diagnosis->pairs;
}

static int compare_harm(const void *first, const void *second)
{
	const struct diagnosis *a = *(struct diagnosis *const *)first;
	const struct diagnosis *b = *(struct diagnosis *const *)second;
	const int orders[] = {
		(int)a->severity - (int)b->severity,
		descending(broken_pairs(a), broken_pairs(b)),
		diagnosis_still_carries(a) - diagnosis_still_carries(b),
		descending(a->pairs, b->pairs),
		descending(a->multicast_members, b->multicast_members),
		descending(a->switch_routes, b->switch_routes),
	};

	for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
		if (orders[i])
			return orders[i];
	return 0;
}

void diagnoses_rank(struct diagnoses *diagnoses)
{
	/* GLib's sort is stable, and every check goes in the order of the GUIDs. */
	g_ptr_array_sort(diagnoses->all, compare_harm);
}

const char *diagnosis_kind(const struct diagnosis *diagnosis)
{
	static const char *const kinds[AILMENT_COUNT] = {
		[AILMENT_SWITCH_NOT_ACTIVE] = "link-not-active",
		[AILMENT_NO_LID] = "no-lid",
		[AILMENT_CREDIT_LOOP] = "credit-loop",
		[AILMENT_MTU_MISMATCH] = "mtu-mismatch",
		[AILMENT_LOW_MTU] = "mtu-mismatch",
		[AILMENT_NO_COUNTERS] = "no-response",
		[AILMENT_NO_SM] = "no-sm",
		[AILMENT_MASTERS] = "multiple-sm",
		[AILMENT_SILENT_SM] = "no-response",
		[AILMENT_DUPLICATE_LID] = "duplicate-lid",
		[AILMENT_DUPLICATE_GUID] = "duplicate-guid",
		[AILMENT_SHARED_NAME] = "duplicate-name",
		[AILMENT_NODES_GONE] = "node-gone",
		[AILMENT_NODES_SILENT] = "no-response",
		[AILMENT_NODES_NEW] = "node-new",
		[AILMENT_LINK_GONE] = "link-gone",
		[AILMENT_LINK_NEW] = "link-new",
		[AILMENT_RECABLED] = "recabled",
		[AILMENT_SLOWER] = "slow-link",
		[AILMENT_LIDS_CHANGED] = "lid-changed",
		[AILMENT_ROUTES_CHANGED] = "routes-changed",
		[AILMENT_NOT_COMPARED] = "no-response",
	};

	if (kinds[diagnosis->ailment])
		return kinds[diagnosis->ailment];
	if (diagnosis->symptom)
		return link_finding_kind(diagnosis->symptom);
	if (diagnosis->cause->finding.why == FACT_CONFLICT)
		return kinds[AILMENT_DUPLICATE_GUID];
	return finding_kind(&diagnosis->cause->finding);
}

struct port *diagnosis_port(const struct diagnosis *diagnosis)
{
	bool is_about_the_past = diagnosis->ailment == AILMENT_NODES_GONE;
	const GPtrArray *ports = is_about_the_past ? diagnosis->before : diagnosis->ports;

	return ports->len ? ports->pdata[0] : NULL;
}
