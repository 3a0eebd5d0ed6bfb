#include "tools/rdma_lat_options.h"

#include "common/status.h"
#include "common/text.h"

#define ARGUMENT(member) .offset = offsetof(struct latency_arguments, member)
#define LACKED(name, letter, advice)                                                               \
	{                                                                                          \
		name, letter, NULL, "is a perftest option that rdma_lat lacks; " advice,           \
			.type = OPTION_LACKED                                                      \
	}

enum { DEFAULT_BYTES = 2, DEFAULT_ITERATIONS = 1000, MAX_INLINE_BYTES = 1024 };

static bool parse_operation(const char *argument, void *member, GError **error)
{
	for (enum operation operation = 0; operation < OPERATIONS; operation++) {
		if (!g_ascii_strcasecmp(argument, operation_name(operation))) {
			*(enum operation *)member = operation;
			return true;
		}
	}
	return fail(error, STATUS_BAD_INPUT, "takes write, send, read or atomic, not \"%.80s\"",
		    argument);
}

static bool parse_mtu(const char *argument, void *member, GError **error)
{
	uint64_t bytes = 0;

	text_to_number(argument, 0, UINT64_MAX, &bytes);
	for (enum ibv_mtu mtu = IBV_MTU_256; mtu <= IBV_MTU_4096; mtu++) {
		if (bytes == mtu_bytes(mtu)) {
			*(unsigned *)member = mtu;
			return true;
		}
	}
	return fail(error, STATUS_BAD_INPUT, "takes 256, 512, 1024, 2048 or 4096, not \"%.80s\"",
		    argument);
}

static bool parse_connection(const char *argument, G_GNUC_UNUSED void *member, GError **error)
{
	return !g_ascii_strcasecmp(argument, "RC") ||
	       fail(error, STATUS_BAD_INPUT, "can only be RC, not \"%.80s\"", argument);
}

/* Listed so that none is taken for one of ours with its letter, or for an abbreviation. */
const struct option_spec lacked_perftest_options[] = {
	LACKED("report-cycles", 'C', "figures are in microseconds, and --Ca chooses a device"),
	LACKED("client", 'P', "give the server's host, and --Port chooses a port"),
	LACKED("server", 'Z', "a server is started by giving no host"),
	LACKED("comm_rdma_cm", 'z', "use -R, and --config reads a file"),
	LACKED("atomic_type", 'A', "the atomic operation is always FETCH_AND_ADD"),
	LACKED("margin", 'f', "use --warmup"),
	LACKED("perform_warm_up", 0, "use --warmup"),
	LACKED("out_json", 0, "use --json"),
	LACKED("out_json_file", 0, "use --json"),
	LACKED("output", 0, "use --csv or --json"),
	LACKED("source_ip", 0, "use --bind"),
	LACKED("bind_source_ip", 0, "use --bind"),
	LACKED("ipv6", 0, "choose an IPv6 GID with -x"),
	LACKED("run_infinitely", 0, "use -D, or --forever for a server"),
	LACKED("bidirectional", 'b', "it belongs to the bandwidth tests"),
	LACKED("qp", 'q', "it belongs to the bandwidth tests"),
	LACKED("post_list", 'l', "it belongs to the bandwidth tests"),
	LACKED("cq-mod", 'Q', "it belongs to the bandwidth tests"),
	LACKED("noPeak", 'N', "it belongs to the bandwidth tests"),
	LACKED("dualport", 'O', "it belongs to the bandwidth tests"),
	LACKED("report_gbits", 0, "it belongs to the bandwidth tests"),
	LACKED("tx-depth", 't', "one message is under way at a time"),
	LACKED("rx-depth", 'r', "one message is under way at a time"),
	LACKED("outs", 'o', "one message is under way at a time"),
	LACKED("mcg", 'g', "there is no multicast test"),
	LACKED("MGID", 'M', "there is no multicast test"),
	LACKED("tos", 'T', "leave it out"),
	LACKED("tclass", 0, "leave it out"),
	LACKED("hop_limit", 'L', "leave it out"),
	LACKED("vector", 'X', "leave it out"),
	LACKED("report-counters", 'W', "leave it out"),
	LACKED("pkey_index", 0, "with -R the address chooses the partition"),
	LACKED("latency_gap", 0, "leave it out"),
	LACKED("cpu_util", 0, "leave it out"),
	LACKED("odp", 0, "leave it out"),
	LACKED("use_hugepages", 0, "leave it out"),
	LACKED("use_cuda", 0, "buffers are in host memory"),
	LACKED("use_rocm", 0, "buffers are in host memory"),
	{0},
};

const struct option_spec latency_test_options[] = {
	{"op", 0, "OPERATION", "write (the default), send, read or atomic", OPTION_PARSED,
	 ARGUMENT(options.plan.operation), .parse = parse_operation},
	{"size", 's', "BYTES", "size of a message (2)", OPTION_PARSED, ARGUMENT(size),
	 .parse = parse_size_option},
	{"all", 'a', NULL, "every power of two from 2 bytes to 8 MiB", OPTION_FLAG,
	 ARGUMENT(sweep)},
	{"iters", 'n', "COUNT", "exchanges at each size (1000)", OPTION_PARSED,
	 ARGUMENT(options.plan.iterations), .parse = parse_count_option},
	{"duration", 'D', "SECONDS", "run for this long instead", OPTION_NUMBER,
	 ARGUMENT(options.plan.seconds), .min = 1, .max = MAX_SECONDS},
	{"warmup", 0, "COUNT", "untimed exchanges first (a tenth of -n, up to 100)", OPTION_PARSED,
	 ARGUMENT(options.plan.warmup), .parse = parse_count_option},
	{"events", 'e', NULL, "sleep until a completion instead of polling", OPTION_FLAG,
	 ARGUMENT(options.use_events)},
	{"CPU-freq", 'F', NULL, "accepted; no figure depends on the CPU's frequency", OPTION_FLAG,
	 ARGUMENT(has_no_effect)},
	{0},
};

const struct option_spec latency_peer_options[] = {
	{"port", 'p', "NUMBER", "listen on or connect to this port (18515)", OPTION_NUMBER,
	 ARGUMENT(options.tcp_port), .min = 1, .max = UINT16_MAX},
	{"rdma_cm", 'R', NULL, "connect through librdmacm instead of TCP", OPTION_FLAG,
	 ARGUMENT(options.use_cm)},
	{"bind", 0, "ADDRESS", "use only this local address", OPTION_TEXT,
	 ARGUMENT(options.bind_address)},
	{"forever", 0, NULL, "serve one client after another", OPTION_FLAG, ARGUMENT(forever)},
	{"peer-timeout", 0, "SECONDS", "longest wait for the peer (10)", OPTION_NUMBER,
	 ARGUMENT(options.peer_timeout), .min = 1, .max = 3600},
	{"loopback", 0, NULL, "run both ends on this host", OPTION_FLAG,
	 ARGUMENT(options.is_loopback)},
	{"peer-dev", 0, "NAME", "with --loopback, the far end's device (the same)", OPTION_TEXT,
	 ARGUMENT(far_end.name)},
	{"peer-port", 0, "NUMBER", "with --loopback, the far end's port", OPTION_NUMBER,
	 ARGUMENT(far_end.port), .min = 1, .max = MAX_PORTS},
	{0},
};

const struct option_spec latency_transport_options[] = {
	{"gid-index", 'x', "INDEX", "send from this GID (on RoCE, the best)", OPTION_NUMBER,
	 ARGUMENT(options.gid_index), .max = UINT8_MAX},
	{"mtu", 'm', "BYTES", "256 to 4096 (the smaller of the two ports')", OPTION_PARSED,
	 ARGUMENT(options.mtu), .parse = parse_mtu},
	{"inline_size", 'I', "BYTES", "send messages up to this size inline", OPTION_NUMBER,
	 ARGUMENT(options.inline_size), .max = MAX_INLINE_BYTES},
	{"sl", 'S', "LEVEL", "service level (0)", OPTION_NUMBER, ARGUMENT(options.service_level),
	 .max = 15},
	{"qp-timeout", 'u', "N", "retransmit after 4.096 us * 2^N (14)", OPTION_NUMBER,
	 ARGUMENT(options.qp_timeout), .max = 31},
	{"connection", 'c', "RC", "the transport, which is always RC", OPTION_PARSED,
	 .parse = parse_connection},
	{0},
};

struct latency_arguments latency_arguments_default(const char *program)
{
	g_autofree char *name = g_path_get_basename(program);
	struct latency_arguments arguments = {
		.probe = DEFAULT_PROBE_ARGUMENTS,
		.options = {.gid_index = UNSET,
			    .mtu = UNSET,
			    .inline_size = UNSET,
			    .service_level = UNSET,
			    .qp_timeout = 14,
			    .peer_timeout = 10,
			    .tcp_port = 18515},
	};

	for (enum operation operation = 0; operation < OPERATIONS; operation++) {
		g_autofree char *stock = g_strdup_printf("ib_%s_lat", operation_name(operation));

		if (!strcmp(name, stock))
			arguments.options.plan.operation = operation;
	}
	return arguments;
}

static const char *find_conflict(const struct latency_arguments *arguments, unsigned hosts)
{
	const struct latency_options *options = &arguments->options;
	enum operation operation = options->plan.operation;

	if (hosts > 1)
		return "expected one host, or none for a server; see --help";
	if (options->is_loopback && (hosts || options->use_cm || options->bind_address))
		return "--loopback needs no connection; leave out the host, -R and --bind";
	if (!options->is_loopback && (arguments->far_end.name || arguments->far_end.port))
		return "--peer-dev and --peer-port are for --loopback";
	if (arguments->forever && (hosts || options->is_loopback))
		return "--forever is for a server, which takes no host and no --loopback";
	if (arguments->sweep && arguments->size)
		return "give either one size (-s) or all (-a), not both";
	if (options->use_events && operation == OPERATION_WRITE)
		return "a write raises no event; leave out -e, or choose another --op";
	if (options->inline_size != UNSET && !operation_is_echoed(operation))
		return "only write and send can be inline; leave out -I";
	if (options->plan.seconds && arguments->probe.report.lists_unsorted)
		return "-D does not keep the order of the samples; use -H, or -n with -U";
	return NULL;
}

static void complete_plan(const struct latency_arguments *arguments, struct plan *plan)
{
	unsigned size = plan->operation == OPERATION_ATOMIC ? ATOMIC_BYTES : DEFAULT_BYTES;

	if (arguments->size)
		size = MIN(arguments->size, UINT_MAX);
	plan->first_size = arguments->sweep ? SWEEP_FIRST_BYTES : size;
	plan->last_size = arguments->sweep ? SWEEP_LAST_BYTES : size;
	if (!plan->iterations && !plan->seconds)
		plan->iterations = DEFAULT_ITERATIONS;
	if (!plan->warmup)
		plan->warmup = plan_default_warmup(plan);
}

bool latency_arguments_settle(struct latency_arguments *arguments, char **operands, GError **error)
{
	struct latency_options *options = &arguments->options;
	const char *conflict = find_conflict(arguments, g_strv_length(operands));

	if (conflict)
		return fail(error, STATUS_BAD_INPUT, "%s", conflict);
	options->device = arguments->probe.device;
	options->placement = arguments->probe.placement;
	complete_plan(arguments, &options->plan);
	return plan_check(&options->plan, error);
}
