/* ibdoctor's three reports. */
#pragma once

#include "doctor/exam.h"

/* One screen, unless it shows all findings. */
void doctor_text_append(const struct exam *exam, bool shows_all, GString *to);
void doctor_json_append(const struct exam *exam, GString *to);

/* One page that needs no other file. */
void doctor_html_append(const struct exam *exam, GString *to);
