/* The verbs device and port that a probe uses. */
#pragma once

#include <glib.h>
#include <infiniband/verbs.h>
#include <stdbool.h>

struct device_wish {
	const char *name; /* NULL for any */
	unsigned port;	  /* 0 for any */
	bool may_be_down;
};

struct device {
	struct ibv_context *context;
	bool is_borrowed; /* the context is librdmacm's */
	const char *name;
	unsigned port;
	int numa_node;
	struct ibv_device_attr_ex attributes;
	struct ibv_port_attr port_attributes;
	struct ibv_pd *domain;
};

/* The first Active port that meets the wish, InfiniBand or RoCE, in the order of the names. */
bool device_open(struct device *device, const struct device_wish *wish, GError **error);
bool device_borrow(struct device *device, struct ibv_context *context, unsigned port,
		   GError **error);
void device_close(struct device *device);

bool device_meets(const struct device *device, const struct device_wish *wish);

static inline bool device_is_ethernet(const struct device *device)
{
	return device->port_attributes.link_layer == IBV_LINK_LAYER_ETHERNET;
}

/* Explains errno after a verb failed to make something that pins about so many bytes. */
bool device_refused(const struct device *device, const char *action, uint64_t pinned,
		    GError **error);
