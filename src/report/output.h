/* Standard output, written in whole records and checked. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct output {
	GString *text; /* append records here */
	int error;     /* the errno of the first write that failed */
};

void output_init(struct output *output);

/* Call between records; writes once enough has gathered. False once a write has failed. */
bool output_drain(struct output *output);
void output_flush(struct output *output);

/* Flushes and closes standard output. False, with the error set, if anything was lost. */
bool output_close(struct output *output, GError **error);

/* Whether it is a terminal, and NO_COLOR is not set. */
bool output_wants_colour(void);
