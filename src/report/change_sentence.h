/* The differences from a baseline in plain words. */
#pragma once

#include "doctor/exam.h"

void append_change(const struct exam *exam, const struct diagnosis *diagnosis, GString *to);
