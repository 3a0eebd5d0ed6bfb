#include "probe/device.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/status.h"
#include "common/sysfs.h"
#include "probe/locality.h"
#include "probe/quantity.h"

/* Queues and doorbells count against the limit on locked memory too. */
enum { QUEUE_BYTES = 256 << 10 };

struct search {
	const struct device_wish *wish;
	GString *seen; /* for the message, should nothing do */
	bool exists;
};

static const char *name_of(struct ibv_device *const *device)
{
	return ibv_get_device_name(*device);
}

/* mlx5_2 before mlx5_10. */
static int compare_names(const void *a, const void *b)
{
	return strverscmp(name_of(a), name_of(b));
}

static bool meets(const char *name, unsigned port, const struct device_wish *wish)
{
	return (!wish->name || !strcmp(wish->name, name)) && (!wish->port || wish->port == port);
}

bool device_meets(const struct device *device, const struct device_wish *wish)
{
	return meets(device->name, device->port, wish);
}

static GString *next_seen(struct search *search)
{
	return g_string_append(search->seen, search->seen->len ? ", " : "");
}

/* Returns 0 if the device has no such port. */
static unsigned find_port(struct ibv_context *context, struct search *search, bool must_be_active)
{
	const char *name = name_of(&context->device);
	struct ibv_device_attr attributes;
	struct ibv_port_attr port;

	if (ibv_query_device(context, &attributes))
		return 0;
	for (unsigned number = 1; number <= attributes.phys_port_cnt; number++) {
		if (ibv_query_port(context, number, &port))
			continue;
		g_string_append_printf(next_seen(search), "%s port %u (%s)", name, number,
				       ibv_port_state_str(port.state));
		if (!meets(name, number, search->wish))
			continue;
		search->exists = true;
		if (port.state == IBV_PORT_ACTIVE || !must_be_active)
			return number;
	}
	return 0;
}

/* libibverbs tries a second path, and so reports a device that is off limits as missing. */
static int why_unopened(const struct ibv_device *device, int reported)
{
	g_autofree char *path = g_build_filename("/dev/infiniband", device->dev_name, NULL);

	return access(path, R_OK | W_OK) ? errno : reported;
}

static bool find(struct device *device, struct ibv_device **list, struct search *search,
		 bool must_be_active)
{
	g_string_truncate(search->seen, 0);
	for (; *list; list++) {
		bool is_wished = !search->wish->name || !strcmp(search->wish->name, name_of(list));
		struct ibv_context *context = is_wished ? ibv_open_device(*list) : NULL;
		int reason = errno;

		if (!is_wished) {
			g_string_append(next_seen(search), name_of(list));
		} else if (!context) {
			g_string_append_printf(next_seen(search), "%s (cannot open: %s)",
					       name_of(list),
					       g_strerror(why_unopened(*list, reason)));
			search->exists = true;
		} else if ((device->port = find_port(context, search, must_be_active))) {
			device->context = context;
			return true;
		} else {
			ibv_close_device(context);
		}
	}
	return false;
}

static bool explain_absence(const struct search *search, GError **error)
{
	g_autoptr(GString) wanted = g_string_new(NULL);

	if (!search->seen->len)
		return fail(
			error, STATUS_UNCHECKED,
			"this host has no RDMA device; load the adapter's driver and ib_uverbs, "
			"and install its provider (ibverbs-providers)");
	if (search->exists)
		return fail(error, STATUS_UNCHECKED,
			    "no usable port; check the cable, the subnet manager and access to "
			    "/dev/infiniband. This host has %s",
			    search->seen->str);
	if (search->wish->name)
		g_string_append_printf(wanted, " device \"%s\"", search->wish->name);
	if (search->wish->port)
		g_string_append_printf(wanted, " port %u", search->wish->port);
	return fail(error, STATUS_BAD_INPUT,
		    "there is no%s; correct -d and -i, or ibdiag.conf. This host has %s",
		    wanted->str, search->seen->str);
}

static bool describe(struct device *device, GError **error)
{
	struct ibv_context *context = device->context;
	uint64_t node;

	device->name = name_of(&context->device);
	/* The file has -1 on a host of one node, and a software device has no such file. */
	device->numa_node = sysfs_number(context->device->ibdev_path, "device/numa_node", &node)
				    ? (int)node
				    : NODE_UNKNOWN;
	if ((errno = ibv_query_device_ex(context, NULL, &device->attributes)) ||
	    (errno = ibv_query_port(context, device->port, &device->port_attributes)))
		return device_refused(device, "describe itself", 0, error);
	device->domain = ibv_alloc_pd(context);
	return device->domain || device_refused(device, "make a protection domain", 0, error);
}

bool device_open(struct device *device, const struct device_wish *wish, GError **error)
{
	g_autoptr(GString) seen = g_string_new(NULL);
	struct search search = {wish, seen, false};
	int count = 0;
	struct ibv_device **list = ibv_get_device_list(&count);
	bool found = false;

	*device = (struct device){0};
	if (list) {
		qsort(list, count, sizeof(void *), compare_names);
		found = find(device, list, &search, true) ||
			(wish->may_be_down && find(device, list, &search, false));
		ibv_free_device_list(list);
	}
	return found ? describe(device, error) : explain_absence(&search, error);
}

bool device_borrow(struct device *device, struct ibv_context *context, unsigned port,
		   GError **error)
{
	*device = (struct device){.context = context, .is_borrowed = true, .port = port};
	return describe(device, error);
}

void device_close(struct device *device)
{
	if (device->domain)
		ibv_dealloc_pd(device->domain);
	if (device->context && !device->is_borrowed)
		ibv_close_device(device->context);
	*device = (struct device){0};
}

bool device_refused(const struct device *device, const char *action, uint64_t pinned,
		    GError **error)
{
	int reason = errno;
	uint64_t needed = pinned + QUEUE_BYTES;
	struct rlimit limit;

	if ((reason == ENOMEM || reason == EPERM) && !getrlimit(RLIMIT_MEMLOCK, &limit) &&
	    limit.rlim_cur < needed)
		return fail(error, STATUS_UNCHECKED,
			    "%s cannot %s: locked memory is limited to %s; run \"ulimit -l %" PRIu64
			    "\", or raise memlock in /etc/security/limits.conf",
			    device->name, action, quantity_size(limit.rlim_cur).text,
			    divide_up(needed, 1024));
	return fail(error, STATUS_UNCHECKED, "%s cannot %s: %s; see dmesg for the driver's reason",
		    device->name, action, g_strerror(reason));
}
