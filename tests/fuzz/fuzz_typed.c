/* Every file that people type, and the operands, on the same bytes. */
#include "common/config.h"
#include "common/ports_file.h"
#include "common/settings.h"
#include "common/targets.h"
#include "counters/selection.h"
#include "support.h"
#include "tools/thresholds_file.h"

static void try_addresses(const char *path, enum address_kind expected)
{
	struct pair_list *pairs = pair_list_new(expected);
	struct target_list targets;

	if (ports_file_read(path, pairs, NULL))
		g_assert_true(pairs->pairs->len || pairs->bad_lines);
	for (unsigned i = 0; i < pairs->addresses->len; i++) {
		const struct address *address = pairs->addresses->pdata[i];

		g_assert_true(address->lid <= MAX_UNICAST_LID && address->hop_count <= MAX_HOPS);
	}
	pair_list_free(pairs);
	target_list_init(&targets, expected);
	target_list_read(&targets, path, NULL);
	target_list_clear(&targets);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = file_holding(0, data, size);
	g_autofree char *operand = g_strndup((const char *)data, size);
	struct name_map *map = name_map_load(path, NULL);
	struct settings settings = DEFAULT_SETTINGS;
	/* No text option, since GLib never frees what it interns. */
	const struct option_group groups[] = {{"", mad_options, &settings}, {0}};
	struct thresholds thresholds;
	int64_t interval;

	if (map)
		name_map_free(map);
	try_addresses(path, ADDRESS_LID);
	try_addresses(path, ADDRESS_GUID);
	try_addresses(path, ADDRESS_PATH);
	config_read(path, groups, NULL);
	g_assert_true(settings.timeout_ms);
	thresholds_read(path, &thresholds, NULL);
	selection_complete(&(struct selection){0}, operand, GROUP_BASIC, size % 2, NULL);
	interval_parse(operand, &interval, NULL);
	return 0;
}
