#include "tools/thresholds_file.h"

#include "common/config.h"
#include "common/text.h"
#include "common/typed_file.h"

static bool read_threshold(void *context, struct typed_line *line, GError **error)
{
	struct thresholds *thresholds = context;
	struct field_cursor cursor = {.rest = line->text};
	const char *name = field_take(&cursor, "= \t");
	const char *value = field_take(&cursor, "");
	int index = counter_find(GROUP_EXTENDED, name);
	enum counter_unit unit =
		index < 0 ? UNIT_SELECTOR : counter_layout(GROUP_EXTENDED)->counters[index].unit;

	if (unit != UNIT_ERRORS && unit != UNIT_TICKS) {
		typed_line_complain(line, "ignoring \"%.80s\", which is no error counter's name",
				    name);
		return true;
	}
	return (!cursor.rest && text_to_number(value, 0, UINT64_MAX,
					       unit == UNIT_TICKS ? &thresholds->waits_per_second
								  : &thresholds->counts[index])) ||
	       fail(error, STATUS_BAD_INPUT, "%s:%u: expected a whole number, as in %s=10",
		    line->file, line->number, name);
}

bool thresholds_read(const char *path, struct thresholds *thresholds, GError **error)
{
	g_auto(GStrv) defaults = path ? NULL : config_default_paths("error_thresholds");
	const char *named[] = {path, NULL};

	*thresholds = (struct thresholds){0};
	for (const char **each = path ? named : (const char **)defaults; *each; each++)
		if (!typed_file_read(*each, "thresholds file", read_threshold, thresholds, error))
			return false;
	return true;
}
