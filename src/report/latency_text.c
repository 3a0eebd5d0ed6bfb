#include "report/latency_text.h"

#include <inttypes.h>

#include "probe/gid.h"

void latency_text_rule(GString *text)
{
	g_string_append(text, "--------------------------------------------"
			      "-------------------------------------------\n");
}

void latency_text_waiting(GString *text)
{
	g_string_append(text, "\n************************************\n"
			      "* Waiting for client to connect... *\n"
			      "************************************\n");
}

static void append_stock_settings(GString *text, const struct side *side)
{
	static const char *const titles[OPERATIONS] = {"RDMA_Write", "Send", "RDMA_Read",
						       "Atomic FETCH_AND_ADD"};
	const struct device *device = &side->device;
	enum operation operation = side->plan.operation;

	g_string_append_printf(text,
			       "                    %s Latency Test\n"
			       " Dual-port       : OFF\t\tDevice         : %s\n"
			       " Number of qps   : 1\t\tTransport type : IB\n"
			       " Connection type : RC\t\tUsing SRQ      : OFF\n"
			       " PCIe relax order: OFF\n"
			       " ibv_wr* API     : OFF\n",
			       titles[operation], device->name);
	if (!side->is_server)
		probe_text_setting(text, "TX depth", "1");
	else if (operation == OPERATION_SEND)
		probe_text_setting(text, "RX depth", "%d", RECEIVE_DEPTH);
	probe_text_setting(text, "Mtu", "%u[B]", mtu_bytes(side->path.mtu));
	probe_text_setting(text, "Link type", "%s", link_type_name(device));
	if (side->path.gid_index != UNSET)
		probe_text_setting(text, "GID index", "%u", side->path.gid_index);
	if (operation_is_echoed(operation))
		probe_text_setting(text, "Max inline data", "%u[B]", side->pair.inline_size);
	else
		probe_text_setting(text, "Outstand reads", "%d", READS_AT_ONCE);
	g_string_append_printf(text, " rdma_cm QPs\t : %s\n", side->id ? "ON" : "OFF");
	probe_text_setting(text, "Data ex. method", "%s", side->id ? "rdma_cm" : "Ethernet");
}

static void append_method(GString *text, const struct side *side)
{
	const struct plan *plan = &side->plan;

	probe_text_setting(text, "Peer", "%s", side->peer_is_stock ? "perftest" : "ibscope");
	if (!side_measures(side))
		return;
	probe_text_setting(text, "Figures", "%s round trip, by %s",
			   operation_is_echoed(plan->operation) ? "half a" : "a whole",
			   side->options->use_events ? "events" : "polling");
	if (plan->seconds)
		probe_text_setting(text, "Samples", "%u s, after a warm-up of %u", plan->seconds,
				   plan->warmup);
	else
		probe_text_setting(text, "Samples", "%u, after a warm-up of %u",
				   side_sample_count(side), plan->warmup);
}

static void append_address(GString *text, const char *whose, const struct qp_address *address,
			   enum operation operation)
{
	g_string_append_printf(text, " %s address: LID %#04x QPN %#06x PSN %#06x", whose,
			       address->lid, address->qpn, address->psn);
	if (operation == OPERATION_READ)
		g_string_append_printf(text, " OUT %#04x", address->reads);
	if (operation == OPERATION_READ || operation == OPERATION_WRITE)
		g_string_append_printf(text, " RKey %#08x VAddr %#016" PRIx64, address->rkey,
				       address->buffer);
	for (unsigned i = 0; !gid_is_zero(&address->gid) && i < sizeof(address->gid.raw); i++)
		g_string_append_printf(text, "%s%02d", i ? ":" : "\n GID: ", address->gid.raw[i]);
	g_string_append_c(text, '\n');
}

void latency_text_settings(GString *text, const struct side *side, const struct locality *locality)
{
	latency_text_rule(text);
	append_stock_settings(text, side);
	append_method(text, side);
	probe_text_surroundings(text, &side->clock, locality);
	latency_text_rule(text);
	append_address(text, "local", &side->local, side->plan.operation);
	append_address(text, "remote", &side->remote, side->plan.operation);
}

/* With -D perftest has four columns, so the others come after them. */
void latency_text_heading(GString *text, const struct side *side)
{
	latency_text_rule(text);
	g_string_append(text,
			side->plan.seconds
				? " #bytes        #iterations       t_avg[usec]    tps average"
				  "    t_min[usec]    t_max[usec]  t_typical[usec]"
				: " #bytes #iterations    t_min[usec]    t_max[usec]"
				  "  t_typical[usec]    t_avg[usec]");
	g_string_append(text,
			"    t_stdev[usec]   99% percentile[usec]   99.9% percentile[usec] \n");
}

void latency_text_row(GString *text, const struct side *side, const struct probe_result *result)
{
	const struct statistics *figures = &result->statistics;

	if (side->plan.seconds)
		g_string_append_printf(
			text,
			" %-13" PRIu64 " %-17" PRIu64
			" %-14.2f %-14.2f %-14.2f %-12.2f %-18.2f %-15.2f %-22.2f %.2f\n",
			result->bytes, figures->count, figures->mean,
			latency_round_trips_per_second(side, figures), figures->min, figures->max,
			figures->median, figures->deviation, figures->p99.value,
			figures->p99_9.value);
	else
		g_string_append_printf(
			text,
			" %-7" PRIu64 " %u          %-7.2f        %-7.2f      %-7.2f  \t"
			"       %-7.2f     \t%-7.2f\t\t%-7.2f \t\t%-7.2f\n",
			result->bytes, side->plan.iterations, figures->min, figures->max,
			figures->median, figures->mean, figures->deviation, figures->p99.value,
			figures->p99_9.value);
}
