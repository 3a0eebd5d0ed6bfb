#include "report/health_sentence.h"

#include <inttypes.h>

#include "report/figures.h"
#include "report/sentence.h"

static void append_trend(const struct counter_rates *rates, unsigned index, GString *to)
{
	if (rates->rises[index])
		g_string_append_printf(to, "rising: %" PRIu64 " more in %.1f s",
				       rates->rises[index], rates->seconds);
	else if (rates->states[index] == VALUE_GOOD)
		g_string_append(to, "old: not rising");
	else
		g_string_append_printf(to, "%swhether it is rising is unknown",
				       rates->states[index] == VALUE_RESET ? "just reset, so "
									   : "");
}

static void append_errors(const struct health *health, const struct link_end *end, GString *to)
{
	const struct counter_layout *layout = counter_layout(GROUP_EXTENDED);
	const char *separator = " counts ";
	struct counter_values values;
	struct counter_rates rates;
	uint64_t earlier[MAX_COUNTERS];

	link_end_values(health, end, &values);
	link_end_earlier_counts(end, &values, earlier);
	if (health->has_interval)
		link_end_rates(end, &rates);
	for (unsigned i = 0; i < layout->count; i++) {
		bool is_saturated = values.states[i] == VALUE_SATURATED;

		if (!(end->troubling >> i & 1))
			continue;
		g_string_append_printf(to, "%s%s %" PRIu64, separator, layout->counters[i].name,
				       values.counts[i]);
		separator = ", ";
		if (end->before && end->before->is_read)
			g_string_append_printf(to, " (%" PRIu64 " since the snapshot)",
					       values.counts[i] - earlier[i]);
		if (!is_saturated && !health->has_interval)
			continue;
		g_string_append(to, is_saturated ? " (saturated" : " (");
		if (health->has_interval) {
			g_string_append(to, is_saturated ? "; " : "");
			append_trend(&rates, i, to);
		}
		g_string_append_c(to, ')');
	}
}

void append_link_rate(struct link_rate rate, GString *to)
{
	g_string_append_printf(to, "%uX %s (%.4g Gb/s)", rate.lanes, link_speed_name(rate.speed),
			       rate_gbps(rate));
}

char *link_finding_sentence(const struct fabric *fabric, const struct health *health,
			    const struct link_finding *finding)
{
	const struct link_end *end = finding->end;
	g_autofree char *port = port_phrase(fabric, end->port);
	g_autofree char *peer = port_phrase(fabric, end->port->peer);
	GString *sentence = g_string_new(NULL);

	g_string_printf(sentence, "%s, linked to %s,", port, peer);
	if (finding->symptom == SYMPTOM_SLOW) {
		g_string_append(sentence, " runs at ");
		append_link_rate(finding->link->rate, sentence);
		g_string_append(sentence, " and should reach ");
		append_link_rate(finding->link->due, sentence);
	} else if (finding->symptom == SYMPTOM_ERRORS) {
		append_errors(health, end, sentence);
	} else if (finding->symptom == SYMPTOM_CONGESTION) {
		g_string_append(sentence, " is congested (PortXmitWait rises by ");
		append_rate(link_end_waits(end), sentence);
		g_string_append(sentence, " a second)");
	} else if (port_addressed(end->port)->shares_lid) {
		g_string_append(sentence, " shares its LID with another port, so its counters "
					  "cannot be told from that one's (see ibdoctor)");
	} else if (!end->is_read) {
		g_string_append(sentence,
				" gives no counters (its agent is silent, or has no route "
				"to this host)");
	} else if (end->lacks_rates) {
		g_string_append(sentence,
				" has a counter that was just reset or is saturated, so a "
				"rise in errors or PortXmitWait could go unseen");
	} else {
		g_string_append(sentence,
				" has a width and speed that cannot be read at both ends");
	}
	return g_string_free(sentence, FALSE);
}

char *link_verdict(const struct link_health *link, const struct port *exit)
{
	static const char *const words[] = {"slow", "errors", "congested", "unchecked"};
	GString *verdict = g_string_new(NULL);

	for (enum symptom symptom = 0; symptom < G_N_ELEMENTS(words); symptom++) {
		bool has_it = false;

		for (unsigned i = 0; i < link->finding_count; i++)
			has_it |= link->findings[i].symptom == symptom &&
				  link_finding_applies(&link->findings[i], exit);
		if (has_it)
			g_string_append_printf(verdict, "%s%s", verdict->len ? "," : "",
					       words[symptom]);
	}
	return g_string_free(verdict->len ? verdict : g_string_assign(verdict, "ok"), FALSE);
}

char *link_end_errors(const struct health *health, const struct link_end *end)
{
	const struct counter_layout *layout = counter_layout(GROUP_EXTENDED);
	struct counter_values values;

	if (!end->is_read)
		return g_strdup("?");

	GString *cell = g_string_new(NULL);

	link_end_values(health, end, &values);
	for (unsigned i = 0; i < layout->count; i++) {
		if (layout->counters[i].unit != UNIT_ERRORS || !values.counts[i])
			continue;
		g_string_append_printf(cell, "%s%s=", cell->len ? "," : "",
				       layout->counters[i].name);
		append_count(values.counts[i], cell);
		g_string_append(cell, values.states[i] == VALUE_SATURATED ? "+" : "");
	}
	g_string_replace(cell, "Counter=", "=", 0);
	g_string_replace(cell, "Port", "", 0);
	return g_string_free(cell->len ? cell : g_string_assign(cell, "0"), FALSE);
}
