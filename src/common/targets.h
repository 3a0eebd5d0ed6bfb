/* The nodes to read counters from: one on the command line, or a file of them. */
#pragma once

#include "common/address.h"
#include "common/port_list.h"

struct target_spec {
	struct address *address;
	bool is_pattern;	/* the address's name is a shell pattern */
	struct port_list ports; /* empty if none were given */
	uint32_t line;
};

struct target_list {
	enum address_kind expected;
	struct port_list usual_ports; /* for targets that give none */
	bool uses_usual_ports;
	GPtrArray *specs;
	size_t bad_lines;
};

void target_list_init(struct target_list *list, enum address_kind expected);
void target_list_clear(struct target_list *list);

/* "ports" may be empty. */
bool target_list_add(struct target_list *list, const char *address, const char *ports,
		     uint32_t line, GError **error);

/* Each line is an address, and perhaps its ports. A bad line is reported and counted. */
bool target_list_read(struct target_list *list, const char *path, GError **error);
