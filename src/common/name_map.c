#include "common/name_map.h"

#include <inttypes.h>
#include <string.h>

#include "common/address.h"
#include "common/text.h"
#include "common/typed_file.h"

struct entry {
	uint64_t guid;
	uint32_t line;
	char *name;
};

struct name_map {
	GHashTable *entries; /* by GUID */
};

static void entry_free(void *data)
{
	struct entry *entry = data;

	g_free(entry->name);
	g_free(entry);
}

static void add_entry(struct name_map *map, const struct typed_line *line, uint64_t guid,
		      const char *name)
{
	const struct entry *earlier = g_hash_table_lookup(map->entries, &guid);

	if (earlier) {
		typed_line_complain(line,
				    "GUID 0x%016" PRIx64 " is already \"%s\" from line %u, "
				    "which stands; remove one of the two",
				    guid, earlier->name, earlier->line);
		return;
	}

	struct entry *entry = g_new(struct entry, 1);

	*entry = (struct entry){guid, line->number, text_printable(name)};
	g_hash_table_insert(map->entries, &entry->guid, entry);
}

static bool is_header(const struct name_map *map, const char *key, const char *name)
{
	return !g_hash_table_size(map->entries) && strcasestr(key, "guid") &&
	       strcasestr(name, "name");
}

static bool read_entry(void *context, struct typed_line *line, G_GNUC_UNUSED GError **error)
{
	struct name_map *map = context;
	struct field_cursor cursor = {.rest = line->text};
	const char *key = field_take(&cursor, " \t,;");
	/* An unquoted name runs to the end of the line, or of its cell in a spreadsheet's row. */
	const char cell_end[] = {cursor.separator == ' ' ? '\0' : cursor.separator, '\0'};
	const char *name = field_take(&cursor, cell_end);
	bool more_follows = cursor.rest && cursor.rest[strspn(cursor.rest, " \t,;")];
	uint64_t guid;

	if ((!*key && !*name && !more_follows) || is_header(map, key, name))
		return true;
	if (!guid_parse(key, &guid)) {
		typed_line_complain(line,
				    "\"%.80s\" is not a GUID, so the line is skipped; "
				    "write it as: 0x0002c90300080e84 \"name\"",
				    key);
		return true;
	}
	if (!*name) {
		typed_line_complain(line, "no name follows the GUID, so the line is skipped");
		return true;
	}
	if (guid_is_decimal(key))
		typed_line_complain(line, "%s is read as decimal; put 0x before a hexadecimal GUID",
				    key);
	if (cursor.open_quote)
		typed_line_complain(line, "the name's closing quote is missing");
	if (more_follows)
		typed_line_complain(line,
				    "ignoring what follows the name \"%.80s\"; "
				    "put quotes around the whole name",
				    name);
	add_entry(map, line, guid, name);
	return true;
}

struct name_map *name_map_load(const char *path, GError **error)
{
	struct name_map *map = g_new(struct name_map, 1);

	map->entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, entry_free);
	if (!path && typed_file_default_exists(DEFAULT_NAME_MAP))
		path = DEFAULT_NAME_MAP;
	if (!path || typed_file_read(path, "node name map", read_entry, map, error))
		return map;
	name_map_free(map);
	return NULL;
}

void name_map_free(struct name_map *map)
{
	g_hash_table_unref(map->entries);
	g_free(map);
}

const char *name_map_find(const struct name_map *map, uint64_t guid)
{
	const struct entry *entry = g_hash_table_lookup(map->entries, &guid);

	return entry ? entry->name : NULL;
}
