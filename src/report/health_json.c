#include "report/health_json.h"

#include "report/health_sentence.h"
#include "report/json_fabric.h"

/* Only the counters that are not 0. */
static json_object *json_errors(const struct health *health, const struct link_end *end)
{
	const struct counter_layout *layout = counter_layout(GROUP_EXTENDED);
	struct counter_values values;
	struct counter_rates rates;

	if (!end->is_read)
		return NULL;

	json_object *errors = json_object_new_object();

	link_end_values(health, end, &values);
	if (health->has_interval)
		link_end_rates(end, &rates);
	for (unsigned i = 0; i < layout->count; i++) {
		if (layout->counters[i].unit != UNIT_ERRORS || !values.counts[i])
			continue;

		json_object *counter = json_object_new_object();
		bool has_rise =
			health->has_interval && (rates.states[i] == VALUE_GOOD || rates.rises[i]);

		json_put_count(counter, "count", values.counts[i]);
		json_put_flag(counter, "saturated", values.states[i] == VALUE_SATURATED);
		json_put(counter, "rise", has_rise ? json_object_new_uint64(rates.rises[i]) : NULL);
		json_put(errors, layout->counters[i].name, counter);
	}
	return errors;
}

json_object *json_link(const struct health *health, const struct port *exit)
{
	const struct link_health *link = health_link(health, exit);
	const struct link_end *from = link_end_of(link, exit);
	struct link_rate rate = link->rate;
	json_object *object = json_object_new_object();
	g_autofree char *verdict = link_verdict(link, exit);

	json_put(object, "width", rate.lanes ? json_object_new_uint64(rate.lanes) : NULL);
	json_put_text(object, "speed", rate.lanes ? link_speed_name(rate.speed) : NULL);
	json_put_rate(object, "gbps", rate.lanes ? rate_gbps(rate) : -1);
	json_put(object, "mtu", link->mtu ? json_object_new_uint64(link->mtu) : NULL);
	json_put(object, "from_errors", json_errors(health, from));
	json_put(object, "to_errors", json_errors(health, link_end_of(link, exit->peer)));
	if (health->has_interval) {
		json_put_rate(object, "used_percent", 100 * link_end_utilisation(link, from));
		json_put_rate(object, "xmit_wait_per_s", link_end_waits(from));
	}
	json_put_text(object, "verdict", verdict);
	return object;
}

static json_object *put_finding(json_object *object, const struct fabric *fabric,
				const struct health *health, const struct link_finding *finding)
{
	const struct port *port = finding->end->port;
	g_autofree char *detail = link_finding_sentence(fabric, health, finding);

	json_put_finding(object, link_finding_kind(finding), json_end(fabric, port),
			 json_end(fabric, port->peer), detail);
	return object;
}

json_object *json_link_finding(const struct fabric *fabric, const struct health *health,
			       const struct link_finding *finding)
{
	return put_finding(json_object_new_object(), fabric, health, finding);
}

json_object *json_link_finding_record(const struct fabric *fabric, const struct health *health,
				      const struct link_finding *finding)
{
	json_object *record = put_finding(json_record("finding"), fabric, health, finding);

	json_put_harm(record, finding->symptom != SYMPTOM_UNCHECKED, &finding->tally);
	return record;
}
