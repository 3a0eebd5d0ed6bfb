/* Writing JSON Lines with json-c. */
#pragma once

#include <glib.h>
#include <json.h>
#include <stdbool.h>
#include <stdint.h>

/* Appends the value as compact text, and releases it. */
void json_append(json_object *value, GString *to);

/* A record with this "type", and the same with a newline after it. */
json_object *json_record(const char *type);
void json_append_record(json_object *record, GString *to);

/* Keys must be string literals, or outlive the object. A NULL value is null. */
void json_put(json_object *object, const char *key, json_object *value);
void json_put_text(json_object *object, const char *key, const char *text_or_null);
void json_put_count(json_object *object, const char *key, uint64_t count);
void json_put_flag(json_object *object, const char *key, bool flag);

/* To three decimals. A negative figure is unknown, and gives null. */
void json_put_rate(json_object *object, const char *key, double rate);

/* For the figures that make up most of a large output, and for words that need no escapes. */
GString *json_append_key(const char *key, GString *to);
void json_append_word(const char *word, GString *to);
