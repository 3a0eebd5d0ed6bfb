/* Diagnoses in plain words. Each function returns a new string. */
#pragma once

#include "doctor/exam.h"

/* What is wrong, and where. */
char *diagnosis_sentence(const struct exam *exam, const struct diagnosis *diagnosis);

/* Such as "breaks 212 pairs and 4 routes to switches". It may be empty. */
char *diagnosis_harm(const struct diagnosis *diagnosis);
