#include "common/config.h"

#include <string.h>

#include "common/status.h"
#include "common/typed_file.h"

/* The file is shared with the stock tools, so a key is valid even if this command lacks it. */
static const char *const stock_keys[] = {"CA",	   "Port",    "timeout",   "m_key",
					 "sa_key", "MLX_EPI", "nd_format", NULL};

static const char *find_stock_key(const char *key)
{
	for (const char *const *known = stock_keys; *known; known++)
		if (!g_ascii_strcasecmp(key, *known))
			return *known;
	return NULL;
}

static bool apply_setting(const struct option_group *groups, const char *key, const char *value,
			  GError **error)
{
	for (const struct option_group *group = groups; group->specs; group++) {
		for (const struct option_spec *spec = group->specs; spec->name; spec++) {
			if (!g_strcmp0(spec->config_key, key) &&
			    !option_apply(spec, group->values, value, error)) {
				g_prefix_error(error, "%s ", key);
				return false;
			}
		}
	}
	return true;
}

/* No message repeats a line or an unknown key's value: either could hold a secret key. */
static bool parse_setting(const struct option_group *groups, struct typed_line *line,
			  GError **error)
{
	struct field_cursor cursor = {.rest = line->text};
	const char *typed_key = field_take(&cursor, "= \t");
	bool has_equals = cursor.separator == '=';
	const char *value = field_take(&cursor, "");
	const char *key = find_stock_key(typed_key);

	if (!has_equals || !*typed_key)
		return fail(error, STATUS_BAD_INPUT, "expected key=value, as in timeout=50");
	if (!key) {
		g_autofree char *keys = g_strjoinv(", ", (char **)stock_keys);

		typed_line_complain(line, "ignoring the unknown key \"%.80s\"; the keys are %s",
				    typed_key, keys);
		return true;
	}
	if (!*value)
		return fail(error, STATUS_BAD_INPUT, "%s has no value; give one or remove the line",
			    key);
	if (cursor.open_quote || cursor.rest)
		return fail(error, STATUS_BAD_INPUT, "quotes must enclose the whole value of %s",
			    key);
	return apply_setting(groups, key, value, error);
}

static bool read_setting(void *groups, struct typed_line *line, GError **error)
{
	if (parse_setting(groups, line, error))
		return true;
	g_prefix_error(error, "%s:%u: ", line->file, line->number);
	return false;
}

bool config_read(const char *path, const struct option_group *groups, GError **error)
{
	return typed_file_read(path, "configuration file", read_setting, (void *)groups, error);
}

char **config_default_paths(const char *name)
{
	/* Found at run time, so that the tree works wherever it is installed or moved. */
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *prefix = g_canonicalize_filename("../..", program ? program : "/");
	const char *roots[] = {"/", prefix};
	GPtrArray *paths = g_ptr_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(roots) && !(i && !strcmp(prefix, "/")); i++) {
		g_autofree char *path =
			g_build_filename(roots[i], "etc/infiniband-diags", name, NULL);

		if (typed_file_default_exists(path))
			g_ptr_array_add(paths, g_steal_pointer(&path));
	}
	g_ptr_array_add(paths, NULL);
	return (char **)g_ptr_array_free(paths, FALSE);
}

bool config_read_defaults(const struct option_group *groups, GError **error)
{
	g_auto(GStrv) paths = config_default_paths("ibdiag.conf");

	for (char **path = paths; *path; path++)
		if (!config_read(*path, groups, error))
			return false;
	return true;
}
