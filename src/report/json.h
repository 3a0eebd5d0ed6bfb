/* The parts of the JSON Lines output that commands share. */
#pragma once

#include <json.h>

#include "route/causes.h"

/* Appends the value as compact text, and releases it. */
void json_append(json_object *value, GString *to);

/* A record with this "type", and the same with a newline after it. */
json_object *json_record(const char *type);
void json_append_record(json_object *record, GString *to);

void json_put_text(json_object *object, const char *key, const char *text_or_null);
void json_put_count(json_object *object, const char *key, uint64_t count);
void json_put_flag(json_object *object, const char *key, bool flag);

/* An "end". NULL gives null. */
json_object *json_end(const struct fabric *fabric, const struct port *port);

/* The end for an address whose port was not found: only what the address itself tells. */
json_object *json_end_of_address(const struct address *address, uint16_t lid);

/* Replaces the base LID with the one of the port's LMC range that was used. */
void json_end_set_lid(json_object *end, uint16_t lid);

json_object *json_finding(const struct fabric *fabric, const struct finding *finding);
json_object *json_group_record(const struct fabric *fabric, const struct cause_group *group);
