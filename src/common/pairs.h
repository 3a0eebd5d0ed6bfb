/* Pairs of addresses to check, with each distinct address held once. */
#pragma once

#include "common/address.h"

enum { MAX_PAIRS = 10 * 1000 * 1000 };

struct pair {
	uint32_t source, destination; /* indexes into the list's addresses */
	uint32_t line;		      /* 0 on the command line */
};

struct pair_list {
	enum address_kind expected;
	GArray *pairs;		 /* struct pair */
	GPtrArray *addresses;	 /* struct address */
	GHashTable *by_spelling; /* indexes, plus one, by the text as typed */
	GHashTable *by_label;
	size_t bad_lines;
};

struct pair_list *pair_list_new(enum address_kind expected);
void pair_list_free(struct pair_list *list);

bool pair_list_add(struct pair_list *list, const char *source, const char *destination,
		   uint32_t line, GError **error);
