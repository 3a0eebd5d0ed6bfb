/* The verdict on a fabric, and what was checked, as the text and the HTML report both say it. */
#pragma once

#include "doctor/exam.h"

struct overview_row {
	const char *label;
	GString *text;
};

/* Of struct overview_row. */
GArray *overview_rows(const struct exam *exam);

/* "HEALTHY", "FAULTY" or "INCOMPLETE", and a new string with the counts behind it. */
const char *verdict_word(const struct exam *exam);
char *verdict_reason(const struct exam *exam);

const char *severity_heading(enum severity severity);

/* The names of the checks that had no facts to work on, ending with NULL. Free only the array. */
const char **skipped_checks(const struct exam *exam);
