#include "probe/registration.h"

#include <errno.h>

#include "common/status.h"
#include "probe/quantity.h"

enum { FEWEST_BY_DEFAULT = 5, MOST_BY_DEFAULT = 1000, SECONDS_BY_DEFAULT = 1 };

static unsigned most_calls(const struct registration_options *options)
{
	return options->count ? options->count : MOST_BY_DEFAULT;
}

static bool check_device(const struct registration *probe, GError **error)
{
	const struct device *device = &probe->device;
	uint64_t limit = device->attributes.orig_attr.max_mr_size;

	if (probe->options->on_demand &&
	    !(device->attributes.odp_caps.general_caps & IBV_ODP_SUPPORT))
		return fail(error, STATUS_UNCHECKED,
			    "%s does not support on-demand paging (ODP); leave out -o, or choose "
			    "another device with -d",
			    device->name);
	if (probe->options->size > limit)
		return fail(error, STATUS_UNCHECKED,
			    "%s registers at most %s at once, not %s; ask for less", device->name,
			    quantity_size(limit).text, quantity_size(probe->options->size).text);
	return true;
}

static bool prepare_buffer(struct registration *probe, GError **error)
{
	const struct registration_options *options = probe->options;
	const struct memory_wish wish = {
		.size = options->size,
		.alignment = options->alignment,
		.huge = options->huge,
		.bound_node = options->placement.memory_node,
		.adapter_node = probe->device.numa_node,
	};

	if (!memory_map(&probe->memory, &wish, error) ||
	    (!options->cold && !memory_fault_in(&probe->memory, error)))
		return false;
	if (options->pattern != UNSET)
		memset(probe->memory.start, options->pattern, options->size);
	return true;
}

bool registration_open(struct registration *probe, const struct registration_options *options,
		       GError **error)
{
	*probe = (struct registration){.options = options, .clock = clock_get()};
	return device_open(&probe->device, &options->device, error) && check_device(probe, error) &&
	       locality_place_thread(&options->placement, probe->device.numa_node, error) &&
	       samples_init_for_count(&probe->registering, most_calls(options), error) &&
	       samples_init_for_count(&probe->deregistering, most_calls(options), error) &&
	       prepare_buffer(probe, error);
}

uint64_t registration_next_size(const struct registration *probe, uint64_t size)
{
	uint64_t last = probe->options->size;

	if (size == last)
		return 0;
	if (!probe->options->sweep)
		return last;
	return MIN(size ? 2 * size : probe->memory.page_size, last);
}

static bool cannot_register(const struct registration *probe, uint64_t size, GError **error)
{
	int reason = errno;
	g_autofree char *action = g_strdup_printf("register %s", quantity_size(size).text);

	errno = reason;
	/* The limit that it suggests should last to the end of a sweep. */
	return device_refused(&probe->device, action, probe->memory.length, error);
}

static bool time_calls(struct registration *probe, uint64_t size, bool record, GError **error)
{
	unsigned access =
		IBV_ACCESS_LOCAL_WRITE | (probe->options->on_demand ? IBV_ACCESS_ON_DEMAND : 0);

	if (probe->options->cold && !memory_make_cold(&probe->memory, size, error))
		return false;

	uint64_t start = clock_now(&probe->clock);
	struct ibv_mr *region = ibv_reg_mr(probe->device.domain, probe->memory.start, size, access);
	uint64_t registered = clock_now(&probe->clock);

	if (!region)
		return cannot_register(probe, size, error);

	int reason = ibv_dereg_mr(region);
	uint64_t deregistered = clock_now(&probe->clock);

	if ((errno = reason))
		return device_refused(&probe->device, "deregister the buffer", 0, error);
	if (record) {
		samples_add(&probe->registering, registered - start);
		samples_add(&probe->deregistering, deregistered - registered);
	}
	return true;
}

bool registration_measure(struct registration *probe, uint64_t size, GError **error)
{
	const struct registration_options *options = probe->options;

	samples_reset(&probe->registering);
	samples_reset(&probe->deregistering);
	for (unsigned i = 0; i < options->warmup; i++)
		if (!time_calls(probe, size, false, error))
			return false;

	uint64_t enough = clock_now(&probe->clock) + clock_ticks(&probe->clock, SECONDS_BY_DEFAULT);

	for (unsigned i = 0; i < most_calls(options); i++) {
		if (!options->count && i >= FEWEST_BY_DEFAULT && clock_now(&probe->clock) > enough)
			break;
		if (!time_calls(probe, size, true, error))
			return false;
	}
	return true;
}

void registration_close(struct registration *probe)
{
	samples_free(&probe->registering);
	samples_free(&probe->deregistering);
	memory_unmap(&probe->memory);
	device_close(&probe->device);
}
