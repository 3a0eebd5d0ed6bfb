#include "report/json.h"

#include "report/figures.h"

void json_append(json_object *value, GString *to)
{
	g_string_append(to,
			json_object_to_json_string_ext(
				value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(value);
}

void json_put(json_object *object, const char *key, json_object *value)
{
	json_object_object_add_ex(object, key, value, JSON_C_OBJECT_KEY_IS_CONSTANT);
}

void json_put_text(json_object *object, const char *key, const char *text_or_null)
{
	json_put(object, key, text_or_null ? json_object_new_string(text_or_null) : NULL);
}

void json_put_count(json_object *object, const char *key, uint64_t count)
{
	json_put(object, key, json_object_new_uint64(count));
}

void json_put_flag(json_object *object, const char *key, bool flag)
{
	json_put(object, key, json_object_new_boolean(flag));
}

void json_put_rate(json_object *object, const char *key, double rate)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (rate >= 0)
		append_rate(rate, text);
	json_put(object, key, rate >= 0 ? json_object_new_double_s(rate, text->str) : NULL);
}

json_object *json_record(const char *type)
{
	json_object *record = json_object_new_object();

	json_put_text(record, "type", type);
	return record;
}

void json_append_record(json_object *record, GString *to)
{
	json_append(record, to);
	g_string_append_c(to, '\n');
}

GString *json_append_key(const char *key, GString *to)
{
	if (to->str[to->len - 1] != '{')
		g_string_append_c(to, ',');
	return g_string_append(g_string_append(g_string_append_c(to, '"'), key), "\":");
}

void json_append_word(const char *word, GString *to)
{
	g_string_append_c(g_string_append(g_string_append_c(to, '"'), word), '"');
}
