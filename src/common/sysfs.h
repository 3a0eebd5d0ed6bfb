/* Values from /sys and /proc. A file that is missing or has no such value gives false. */
#pragma once

#include "common/address.h"

/* The text of FOLDER/NAME without the space around it, or NULL. */
char *sysfs_text(const char *folder, const char *name);

bool sysfs_number(const char *folder, const char *name, uint64_t *number);

/* The number after the word KEY, as in meminfo and memory.stat. One in "kB" comes in bytes. */
bool sysfs_field(const char *folder, const char *name, const char *key, uint64_t *number);

/* The rest is for the files of a local port in /sys/class/infiniband. */

enum { SYSFS_VALUE_BYTES = 64 };

void sysfs_list_ports(const char *device, bool exists[MAX_PORTS + 1]);

bool sysfs_port_text(const char *device, unsigned port, const char *file,
		     char text[SYSFS_VALUE_BYTES]);

/* The number that the file begins with, as in "4: ACTIVE" or "0x2c"; 0 if there is none. */
uint64_t sysfs_port_number(const char *device, unsigned port, const char *file);
