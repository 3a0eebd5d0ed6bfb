/* rdma_lat: RDMA write, send, read and atomic latency, against itself or perftest. */
#include "probe/loopback.h"
#include "report/latency_report.h"
#include "tools/command.h"
#include "tools/rdma_lat_options.h"

static bool serve_clients(struct latency_arguments *arguments, struct latency_server *server,
			  const struct latency_observer *observer, GError **error)
{
	struct probe_report *report = &arguments->probe.report;

	/* It would be no use to go on once the reports are being lost. */
	while (!report->output->error) {
		latency_report_waiting(report, &arguments->options);

		bool served = latency_serve(server, observer, error);

		if (!arguments->forever || server->is_broken)
			return served;
		if (!served)
			complain("%s", (*error)->message);
		g_clear_error(error);
	}
	return true;
}

static bool measure(void *context, char **operands, struct output *output,
		    G_GNUC_UNUSED enum status *status, GError **error)
{
	struct latency_arguments *arguments = context;
	const struct latency_options *options = &arguments->options;
	struct latency_observer observer = latency_report_observer(&arguments->probe.report);
	struct latency_server server;

	if (!probe_arguments_settle(&arguments->probe, output, error) ||
	    !latency_arguments_settle(arguments, operands, error))
		return false;
	if (options->is_loopback)
		return loopback_run(options, &arguments->far_end, &observer, error);
	if (operands[0])
		return latency_call(options, operands[0], &observer, error);

	bool done = latency_server_open(&server, options, error) &&
		    serve_clients(arguments, &server, &observer, error);

	latency_server_close(&server);
	return done;
}

int main(int argc, char **argv)
{
	struct latency_arguments arguments = latency_arguments_default(argc ? argv[0] : "");
	const struct option_group groups[] = {
		{"perftest", lacked_perftest_options, &arguments},
		{"Test", latency_test_options, &arguments},
		{"Peer", latency_peer_options, &arguments},
		{"Device", probe_device_options, &arguments.probe},
		{"Device, without -d and -i", local_port_options, &arguments.probe.settings},
		{"Transport", latency_transport_options, &arguments},
		{"Locality", probe_placement_options, &arguments.probe},
		{"Output", probe_output_options, &arguments.probe},
		{"General", probe_general_options, &arguments.probe},
		{0},
	};
	const struct command command = {
		.name = "rdma_lat",
		.usage =
			"Usage: rdma_lat [options]             wait for a client\n"
			"       rdma_lat [options] HOST        measure against the server on HOST\n"
			"       rdma_lat [options] --loopback  measure within this host\n"
			"\n"
			"Measures RDMA latency. The other end is rdma_lat, or perftest's\n"
			"ib_write_lat, ib_send_lat, ib_read_lat or ib_atomic_lat.\n",
		.examples = "  rdma_lat --forever\n"
			    "  rdma_lat --op read -a node1\n"
			    "  rdma_lat -D 10 --histogram node1\n"
			    "  rdma_lat --loopback -d mlx5_0 --peer-dev mlx5_1\n",
		.groups = groups,
	};

	return command_main(&command, argc, argv, measure, &arguments);
}
