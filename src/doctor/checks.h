/* The parts of an examination, in the order in which they run: root causes claim ports first. */
#pragma once

#include "doctor/exam.h"

void check_subnet(struct exam *exam);
void check_changes(struct exam *exam);
void check_link_states(struct exam *exam);
void check_link_health(struct exam *exam);

/* Turns what the walks ran into into diagnoses, or adds it to those that explain it. */
void explain_causes(struct exam *exam);

/* The same port in another state of the fabric, or NULL. */
struct port *port_counterpart(const struct fabric *other, const struct port *port);
