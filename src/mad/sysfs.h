/* The files of a local port in /sys/class/infiniband. */
#pragma once

#include "common/address.h"

enum { SYSFS_VALUE_BYTES = 64 };

void sysfs_list_ports(const char *device, bool exists[MAX_PORTS + 1]);

/* Without its newline. */
bool sysfs_port_text(const char *device, unsigned port, const char *file,
		     char text[SYSFS_VALUE_BYTES]);

/* The number that the file begins with, as in "4: ACTIVE" or "0x2c"; 0 if there is none. */
uint64_t sysfs_port_number(const char *device, unsigned port, const char *file);
