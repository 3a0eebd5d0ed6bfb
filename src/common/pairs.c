#include "common/pairs.h"

#include "common/text.h"

struct pair_list *pair_list_new(enum address_kind expected)
{
	struct pair_list *list = g_new0(struct pair_list, 1);

	list->expected = expected;
	list->pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
	list->addresses = g_ptr_array_new_with_free_func((GDestroyNotify)address_free);
	list->by_spelling = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	list->by_label = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return list;
}

void pair_list_free(struct pair_list *list)
{
	g_array_unref(list->pairs);
	g_ptr_array_unref(list->addresses);
	g_hash_table_unref(list->by_spelling);
	g_hash_table_unref(list->by_label);
	g_free(list);
}

/* Takes the address over, and returns the table entry of it or of its equal. */
static void *adopt(struct pair_list *list, struct address *address)
{
	char *key = address->name ? text_folded(address->label) : g_strdup(address->label);
	void *entry = g_hash_table_lookup(list->by_label, key);

	if (entry) {
		address_free(address);
		g_free(key);
		return entry;
	}
	g_ptr_array_add(list->addresses, address);
	entry = GUINT_TO_POINTER(list->addresses->len);
	g_hash_table_insert(list->by_label, key, entry);
	return entry;
}

static bool intern(struct pair_list *list, const char *text, uint32_t *index, GError **error)
{
	void *entry = g_hash_table_lookup(list->by_spelling, text);

	if (!entry) {
		struct address *address = address_parse(text, list->expected, error);

		if (!address)
			return false;
		entry = adopt(list, address);
		g_hash_table_insert(list->by_spelling, g_strdup(text), entry);
	}
	*index = GPOINTER_TO_UINT(entry) - 1;
	return true;
}

bool pair_list_add(struct pair_list *list, const char *source, const char *destination,
		   uint32_t line, GError **error)
{
	struct pair pair = {.line = line};

	if (!intern(list, source, &pair.source, error) ||
	    !intern(list, destination, &pair.destination, error))
		return false;
	g_array_append_val(list->pairs, pair);
	return true;
}
