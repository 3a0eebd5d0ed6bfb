/* Whole examinations, for the tests and the fuzzers. */
#pragma once

#include "doctor/exam.h"
#include "scripted_transport.h"

/* Its fabric is empty. */
struct exam exam_of_new_fabric(void);

bool examine(struct exam *exam, GError **error);

/* Over this transport, which it closes. */
bool examine_script(struct exam *exam, struct scripted_transport *script, GError **error);

/* Frees the fabric too. */
void exam_discard(struct exam *exam);
