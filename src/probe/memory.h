/* Buffers for the adapter: zeroed, aligned, on a chosen node, and never more than there is. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct memory_wish {
	uint64_t size;
	uint64_t alignment; /* a power of two; a page at least is always given */
	bool huge;
	unsigned bound_node; /* or UNSET, and then the adapter's is preferred */
	int adapter_node;
};

struct memory {
	struct memory_wish wish;
	uint8_t *start;
	uint64_t length; /* whole pages */
	uint64_t page_size;
};

/* No page is present yet. The system's pool of huge pages is drawn on, but never resized. */
bool memory_map(struct memory *memory, const struct memory_wish *wish, GError **error);

bool memory_fault_in(struct memory *memory, GError **error);

/* Gives the pages back, so that the first SIZE bytes are untouched again. */
bool memory_make_cold(struct memory *memory, uint64_t size, GError **error);

/* Where the first SIZE bytes lie: a node, NODE_SEVERAL or NODE_UNKNOWN. */
int memory_node(const struct memory *memory, uint64_t size);

void memory_unmap(struct memory *memory);
