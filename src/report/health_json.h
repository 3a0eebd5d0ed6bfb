/* Links and their findings in JSON. */
#pragma once

#include "counters/health.h"
#include "report/json.h"

/* The link that leaves by this port. */
json_object *json_link(const struct health *health, const struct port *exit);

json_object *json_link_finding(const struct fabric *fabric, const struct health *health,
			       const struct link_finding *finding);
json_object *json_link_finding_record(const struct fabric *fabric, const struct health *health,
				      const struct link_finding *finding);
