/* A log of lines, on standard output or in a file, that never ends in part of one. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

struct row_log {
	GString *text; /* append whole lines here */
	const char *path;
	int descriptor;
	char *header; /* of a named file */
	bool is_file;
	const atomic_int *stop; /* if set and not 0, a reader that has stalled is given up */
	int error;		/* the errno of the first write that failed */
};

/*
 * A NULL path is standard output. A file is added to, and must be empty or begin with the header.
 * The header, if there is one, is written unless it is there. Close the log even if this fails.
 */
bool row_log_open(struct row_log *log, const char *path, const char *header, GError **error);

/* Call between lines; writes once enough has gathered. */
void row_log_drain(struct row_log *log);

/* False once a write has failed. */
bool row_log_flush(struct row_log *log);

/* False, with the error set, if anything was lost. */
bool row_log_close(struct row_log *log, GError **error);
