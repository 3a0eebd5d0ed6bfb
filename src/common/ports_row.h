/* One row of a ports file: its cells, and whether it is a header. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct ports_row {
	GString *storage;
	GPtrArray *cells; /* pointers into the storage; empty cells are kept */
	unsigned first;	  /* the first cell that is not empty */
	unsigned filled;  /* how many are not empty */
	bool open_quote;
	bool is_spaced; /* spaces separate its cells */
};

struct ports_header {
	unsigned source, destination, columns;
	bool has_rivals; /* more than one column could be the source, or the destination */
};

void ports_row_init(struct ports_row *row);
void ports_row_clear(struct ports_row *row);

/* Directed paths hold commas, which then separate cells only after a closing quote. */
void ports_row_split(struct ports_row *row, const char *text, bool holds_paths);

/* Empty past the row's end. */
const char *ports_row_cell(const struct ports_row *row, unsigned column);

/* Leaves the header untouched unless the row is one. */
bool ports_row_is_header(const struct ports_row *row, struct ports_header *header);
