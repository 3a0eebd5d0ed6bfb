#pragma once

#include "doctor/exam.h"

/* What to do next about a diagnosis. */
const char *diagnosis_advice(const struct exam *exam, const struct diagnosis *diagnosis);
