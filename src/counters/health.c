#include "counters/health.h"

#include "fabric/names.h"
#include "fabric/solve.h"
#include "route/roster.h"
#include "route/unicast.h"

static void link_free(void *data)
{
	struct link_health *link = data;

	for (struct link_end *end = link->ends; end < link->ends + 2; end++) {
		sample_clear(&end->samples[0]);
		sample_clear(&end->samples[1]);
	}
	g_free(link);
}

void health_clear(struct health *health)
{
	g_clear_pointer(&health->links, g_ptr_array_unref);
	g_clear_pointer(&health->by_port, g_ptr_array_unref);
}

struct link_health *health_link(const struct health *health, const struct port *port)
{
	const GPtrArray *by_port = health->by_port;

	return by_port && port->index < by_port->len ? by_port->pdata[port->index] : NULL;
}

const struct link_end *link_end_of(const struct link_health *link, const struct port *port)
{
	return &link->ends[link->ends[0].port != port];
}

struct link_health *health_add_link(struct health *health, const struct fabric *fabric,
				    struct port *port)
{
	struct link_health *link = health_link(health, port);

	if (link)
		return link;
	if (!health->links) {
		health->links = g_ptr_array_new_with_free_func(link_free);
		health->by_port = g_ptr_array_new();
	}
	link = g_new0(struct link_health, 1);
	link->ends[0].port = port_leads_link(port) ? port : port->peer;
	link->ends[1].port = link->ends[0].port->peer;
	g_ptr_array_set_size(health->by_port, (int)fabric->ports->len);
	health->by_port->pdata[port->index] = health->by_port->pdata[port->peer->index] = link;
	g_ptr_array_add(health->links, link);
	return link;
}

void link_end_values(const struct health *health, const struct link_end *end,
		     struct counter_values *values)
{
	sample_decode(&end->samples[health->has_interval], &end->source, values);
}

void link_end_earlier_counts(const struct link_end *end, const struct counter_values *now,
			     uint64_t counts[MAX_COUNTERS])
{
	struct counter_values then = {0};

	if (end->before && end->before->is_read)
		sample_decode(end->before->samples, &end->before->source, &then);
	for (unsigned i = 0; i < MAX_COUNTERS; i++)
		counts[i] = then.counts[i] <= now->counts[i] ? then.counts[i] : 0;
}

void link_end_rates(const struct link_end *end, struct counter_rates *rates)
{
	sample_rates(&end->samples[0], &end->samples[1], &end->source, rates);
}

static double rate_of(const struct link_end *end, enum MAD_FIELDS field)
{
	struct counter_rates rates;

	if (!end->is_read)
		return -1;
	link_end_rates(end, &rates);
	return rates_find(&rates, field);
}

static double bytes_per_second(const struct link_health *link)
{
	return rate_gbps(link->rate) * 1e9 / 8;
}

double link_end_utilisation(const struct link_health *link, const struct link_end *end)
{
	return link->rate.lanes ? rate_of(end, IB_PC_EXT_XMT_BYTES_F) / bytes_per_second(link) : -1;
}

double link_end_waits(const struct link_end *end)
{
	return rate_of(end, IB_PC_EXT_XMT_WAIT_F);
}

static void add_finding(struct link_health *link, enum symptom symptom, const struct link_end *end)
{
	link->findings[link->finding_count++] = (struct link_finding){symptom, link, .end = end};
}

static void judge_counters(const struct health *health, struct link_end *end)
{
	const struct counter_layout *layout = counter_layout(GROUP_EXTENDED);
	struct counter_values values;
	struct counter_rates rates = {0};
	uint64_t earlier[MAX_COUNTERS];

	link_end_values(health, end, &values);
	link_end_earlier_counts(end, &values, earlier);
	if (health->has_interval)
		link_end_rates(end, &rates);
	for (unsigned i = 0; i < layout->count; i++) {
		enum counter_unit unit = layout->counters[i].unit;

		if (unit == UNIT_ERRORS &&
		    (values.counts[i] - earlier[i] > health->thresholds->counts[i] ||
		     values.states[i] == VALUE_SATURATED || rates.rises[i]))
			end->troubling |= UINT64_C(1) << i;
		else if (unit == UNIT_ERRORS || unit == UNIT_TICKS)
			end->lacks_rates |= rates.states[i] == VALUE_RESET ||
					    rates.states[i] == VALUE_SATURATED;
	}
}

static void judge(const struct health *health, const struct fabric *fabric,
		  struct link_health *link)
{
	double most_waits = (double)health->thresholds->waits_per_second;

	if (!most_waits)
		most_waits = CONGESTED_SHARE * bytes_per_second(link) / BYTES_PER_TICK;
	if (rate_gbps(link->due) > rate_gbps(link->rate))
		add_finding(link, SYMPTOM_SLOW, link->ends);
	for (struct link_end *end = link->ends; end < link->ends + 2; end++) {
		if (end->is_read)
			judge_counters(health, end);
		if (end->troubling)
			add_finding(link, SYMPTOM_ERRORS, end);
		if (health->has_interval && link_end_waits(end) > most_waits)
			add_finding(link, SYMPTOM_CONGESTION, end);
		if (!(fabric->lacks & TOPIC_COUNTERS) &&
		    (!end->is_read || end->lacks_rates || (end == link->ends && !link->due.lanes)))
			add_finding(link, SYMPTOM_UNCHECKED, end);
	}
}

/* Whether a query may get there and its reply back. Void if a fact was missed. */
static bool may_reach(struct fabric *fabric, struct port *port)
{
	struct port *ends[] = {fabric->origin, port_addressed(port)};
	struct path path;

	for (unsigned from = 0; from < 2 && port_known_lid(ends[0]); from++) {
		unicast_walk(fabric, ends[from], port_known_lid(ends[!from]), WALK_CHECK, &path);
		if (path.fault.cause && finding_is_fault(&path.fault))
			return false;
	}
	return true;
}

static void read_end(const struct health *health, struct fabric *fabric, struct link_end *end)
{
	need_label(fabric, end->port);
	end->is_read = port_known_lid(end->port) && !port_addressed(end->port)->shares_lid &&
		       !(fabric->lacks & TOPIC_COUNTERS);

	size_t mark = fabric->misses;

	if (end->is_read && health->checks_routes && !end->source.agent)
		end->is_read = may_reach(fabric, end->port) && !facts_missed_since(fabric, mark);
	if (end->is_read)
		end->source = (struct counter_source){
			fabric_agent(fabric, port_known_lid(end->port)), end->port->number,
			GROUP_EXTENDED, .takes_widest = true,
			.skips_traffic = !health->has_interval};
	for (unsigned round = 0; end->is_read && round <= health->round; round++)
		end->is_read =
			need_sample(fabric, &end->source, &end->samples[round]) == FACT_KNOWN;
}

static void read_rate(struct fabric *fabric, struct link_health *link)
{
	struct port *port = link->ends[0].port;

	if (need_link_rate(fabric, port, &link->rate) != FACT_KNOWN)
		link->rate = (struct link_rate){0};
	if (need_due_rate(fabric, port, &link->due) != FACT_KNOWN || !link->rate.lanes)
		link->due = (struct link_rate){0};
	link->mtu = MIN(port->info.link.mtu, port->peer->info.link.mtu);
}

void health_inspect_link(const struct health *health, struct fabric *fabric,
			 struct link_health *link)
{
	size_t mark = fabric->misses;

	if (link->rounds_done > health->round)
		return;
	read_end(health, fabric, &link->ends[0]);
	read_end(health, fabric, &link->ends[1]);
	if (!link->rounds_done)
		read_rate(fabric, link);
	if (facts_missed_since(fabric, mark))
		return;
	link->rounds_done = health->round + 1;
	if (health->round == health->has_interval)
		judge(health, fabric, link);
}

void health_inspect(struct health *health, struct fabric *fabric, const struct path *path)
{
	for (unsigned hop = 0; hop < path->length; hop++)
		health_inspect_link(health, fabric,
				    health_add_link(health, fabric, path->exits[hop]));
}

static void resample_link(struct fabric *fabric, void *context, size_t job)
{
	const struct health *health = context;

	health_inspect_link(health, fabric, health->links->pdata[job]);
}

bool health_resample(struct health *health, struct fabric *fabric, GError **error)
{
	const struct jobs jobs = {health->links ? health->links->len : 0, resample_link,
				  .context = health};

	health->round = 1;
	return fabric_solve(fabric, &jobs, error);
}

bool link_finding_applies(const struct link_finding *finding, const struct port *exit)
{
	return finding->symptom != SYMPTOM_CONGESTION || finding->end->port == exit;
}

const char *link_finding_kind(const struct link_finding *finding)
{
	static const char *const kinds[] = {"slow-link", "errors", "congestion", "no-response"};

	return kinds[finding->symptom];
}

enum status health_count(struct health *health, const struct path *path, size_t pair, uint32_t line)
{
	enum status status = STATUS_OK;

	for (unsigned hop = 0; hop < path->length; hop++) {
		struct link_health *link = health_link(health, path->exits[hop]);

		for (unsigned i = 0; i < link->finding_count; i++) {
			struct link_finding *finding = &link->findings[i];

			if (!link_finding_applies(finding, path->exits[hop]))
				continue;
			tally_add(&finding->tally, pair, line);
			status = status_worst(status, finding->symptom == SYMPTOM_UNCHECKED
							      ? STATUS_UNCHECKED
							      : STATUS_FAULT);
		}
	}
	return status;
}

static int compare_harm(const void *a, const void *b)
{
	const struct link_finding *first = *(struct link_finding *const *)a;
	const struct link_finding *second = *(struct link_finding *const *)b;
	int order = tally_compare(&first->tally, &second->tally);

	return order ? order : port_compare(first->end->port, second->end->port);
}

GPtrArray *health_ranked_findings(const struct health *health)
{
	GPtrArray *findings = g_ptr_array_new();

	for (unsigned i = 0; health->links && i < health->links->len; i++) {
		struct link_health *link = health->links->pdata[i];

		for (unsigned j = 0; j < link->finding_count; j++)
			if (link->findings[j].tally.pairs)
				g_ptr_array_add(findings, &link->findings[j]);
	}
	g_ptr_array_sort(findings, compare_harm);
	return findings;
}

void health_of_path(const struct health *health, const struct path *path, double *gbps,
		    unsigned *mtu)
{
	*gbps = *mtu = 0;
	for (unsigned hop = 0; hop < path->length; hop++) {
		const struct link_health *link = health_link(health, path->exits[hop]);

		*gbps = hop ? MIN(*gbps, rate_gbps(link->rate)) : rate_gbps(link->rate);
		*mtu = hop ? MIN(*mtu, link->mtu) : link->mtu;
	}
}
