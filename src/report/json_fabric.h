/* Ports and findings in JSON. */
#pragma once

#include "report/json.h"
#include "route/causes.h"

/* An "end". NULL gives null. */
json_object *json_end(const struct fabric *fabric, const struct port *port);

/* A GUID or LID of 0, a NULL name and ANY_PORT give null. */
json_object *json_end_of_parts(uint64_t guid, const char *name, uint16_t lid, int port);

/* The end for an address whose port was not found: only what the address itself tells. */
json_object *json_end_of_address(const struct address *address, uint16_t lid);

/* Replaces the base LID with the one of the port's LMC range that was used. */
void json_end_set_lid(json_object *end, uint16_t lid);

void json_put_finding(json_object *object, const char *kind, json_object *at, json_object *peer,
		      const char *detail);

/* What a finding gains as a record of its own. */
void json_put_harm(json_object *record, bool is_fault, const struct tally *tally);

json_object *json_finding(const struct fabric *fabric, const struct finding *finding);
json_object *json_group_record(const struct fabric *fabric, const struct cause_group *group);
