/* rdma_mr_lat: how long it takes to register memory with an adapter, and to deregister it. */
#include "common/text.h"
#include "report/probe_registration.h"
#include "tools/command.h"
#include "tools/rdma_options.h"

enum { DEFAULT_BYTES = 4 << 10, DEFAULT_SWEEP_BYTES = 64 << 20, EXIT_BAD_USAGE = 1 };

struct arguments {
	struct probe_arguments probe;
	struct registration_options options;
};

#define OPTION(member) .offset = offsetof(struct registration_options, member)

static bool parse_pattern(const char *argument, void *member, GError **error)
{
	uint64_t byte = (uint8_t)argument[0];

	if (strlen(argument) != 1 && !text_to_number(argument, 0, UINT8_MAX, &byte))
		return fail(error, STATUS_BAD_INPUT,
			    "takes one character, or a byte such as 0xa5, not \"%.80s\"", argument);
	*(unsigned *)member = byte;
	return true;
}

static const struct option_spec registration_options[] = {
	{"size", 's', "SIZE", "bytes to register, such as 512, 64k or 4G (4k)", OPTION_PARSED,
	 OPTION(size), .parse = parse_size_option},
	{"all", 'a', NULL, "double the size from one page up to -s (64m)", OPTION_FLAG,
	 OPTION(sweep)},
	{"count", 'c', "COUNT", "calls at each size (5 to 1000, as fit in a second)", OPTION_PARSED,
	 OPTION(count), .parse = parse_count_option},
	{"warmup", 0, "COUNT", "untimed calls first (1)", OPTION_NUMBER, OPTION(warmup),
	 .max = MAX_SAMPLES},
	{"align", 'l', "SIZE", "align the buffer to this power of two (a page)", OPTION_PARSED,
	 OPTION(alignment), .parse = parse_size_option},
	{"huge", 'u', NULL, "use huge pages from the system's pool", OPTION_FLAG, OPTION(huge)},
	{"odp", 'o', NULL, "register for on-demand paging", OPTION_FLAG, OPTION(on_demand)},
	{"pattern", 'p', "BYTE", "fill the buffer with this character or byte", OPTION_PARSED,
	 OPTION(pattern), .parse = parse_pattern},
	{"cold", 0, NULL, "register untouched memory, page faults and all", OPTION_FLAG,
	 OPTION(cold)},
	{0},
};

static const struct option_spec original_options[] = {
	{"show-version", 'v', NULL, "show the version, as -V does", .type = OPTION_VERSION},
	{0},
};

static bool settle(struct arguments *arguments, char **operands, GError **error)
{
	struct registration_options *options = &arguments->options;

	if (operands[0])
		return fail(error, STATUS_BAD_INPUT,
			    "unexpected argument \"%.80s\"; a size follows -s, and a device -d",
			    operands[0]);
	if (options->alignment & (options->alignment - 1))
		return fail(error, STATUS_BAD_INPUT,
			    "-l (--align) takes a power of two, such as 4k or 2m");
	if (options->cold && options->pattern != UNSET)
		return fail(error, STATUS_BAD_INPUT,
			    "filling the buffer (-p) would warm it; leave out -p or --cold");
	if (!options->size)
		options->size = options->sweep ? DEFAULT_SWEEP_BYTES : DEFAULT_BYTES;
	options->device = arguments->probe.device;
	options->device.may_be_down = true;
	options->placement = arguments->probe.placement;
	return true;
}

static bool measure(void *context, char **operands, struct output *output,
		    G_GNUC_UNUSED enum status *status, GError **error)
{
	struct arguments *arguments = context;
	struct registration probe = {0};
	bool done = probe_arguments_settle(&arguments->probe, output, error) &&
		    settle(arguments, operands, error) &&
		    registration_open(&probe, &arguments->options, error) &&
		    registration_report(&arguments->probe.report, &probe, error);

	registration_close(&probe);
	return done;
}

int main(int argc, char **argv)
{
	struct arguments arguments = {
		.probe = DEFAULT_PROBE_ARGUMENTS,
		.options = {.warmup = 1, .pattern = UNSET},
	};
	const struct option_group groups[] = {
		{"Registration", registration_options, &arguments.options},
		{"Device", probe_device_options, &arguments.probe},
		{"Device, without -d and -i", local_port_options, &arguments.probe.settings},
		{"Locality", probe_placement_options, &arguments.probe},
		{"Output", probe_output_options, &arguments.probe},
		{"General", probe_general_options, &arguments.probe},
		{"As in the original tool", original_options, NULL},
		{0},
	};
	const struct command command = {
		.name = "rdma_mr_lat",
		.usage = "Usage: rdma_mr_lat [-d device] [-s size] [-l align] [-u] [-c count] "
			 "[options]\n"
			 "\n"
			 "Times the registration and deregistration of memory, call by call.\n",
		.examples = "  rdma_mr_lat -d mlx5_0 -s 4G -u\n"
			    "  rdma_mr_lat -a -s 1G --csv\n"
			    "  rdma_mr_lat -s 2m -c 10k --cold --histogram\n",
		.groups = groups,
		.bad_input_status = EXIT_BAD_USAGE,
	};

	return command_main(&command, argc, argv, measure, &arguments);
}
