/* The ports of one node, as in "1-3,5". */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct port_list {
	unsigned count;
	bool is_single;	      /* written as one plain number */
	uint8_t numbers[256]; /* in the order given, each once; 255 means all */
};

/* Leaves the list empty if it fails. */
bool port_list_parse(const char *text, struct port_list *list, GError **error);

bool port_list_has(const struct port_list *list, unsigned number);
