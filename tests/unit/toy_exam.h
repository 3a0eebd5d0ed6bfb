/* Whole examinations, for the tests and the fuzzers. */
#pragma once

#include "doctor/exam.h"
#include "scripted_transport.h"

/* Its fabric is empty. */
struct exam exam_of_new_fabric(void);

bool examine(struct exam *exam, GError **error);

/* Over this transport, which it closes. If "then" is set, it runs last, while that is still open.
 */
bool examine_script(struct exam *exam, struct scripted_transport *script,
		    void (*then)(struct exam *), GError **error);

/* Frees the fabric too. */
void exam_discard(struct exam *exam);
