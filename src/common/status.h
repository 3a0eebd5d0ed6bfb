/* Exit statuses, and the errors and warnings that lead to them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum status {
	STATUS_OK = 0,
	STATUS_FAULT = 1,
	STATUS_BAD_INPUT = 2,
	STATUS_UNCHECKED = 3,
};

/* The status to exit with when both apply: bad input, then a fault, then unchecked. */
enum status status_worst(enum status a, enum status b);

/* Sets an error whose code is the exit status. Returns false, for "return fail(...)". */
bool fail(GError **error, enum status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* One line on standard error, after the program's name and free of control characters. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
