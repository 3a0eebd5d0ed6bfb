#include "common/targets.h"

#include <string.h>

#include "common/host_list.h"
#include "common/status.h"
#include "common/text.h"
#include "common/typed_file.h"

#define PORT_CHARACTERS DIGITS ",- \t"

static void spec_free(void *data)
{
	struct target_spec *spec = data;

	address_free(spec->address);
	g_free(spec);
}

void target_list_init(struct target_list *list, enum address_kind expected)
{
	*list = (struct target_list){expected, .specs = g_ptr_array_new_with_free_func(spec_free)};
}

void target_list_clear(struct target_list *list)
{
	g_ptr_array_unref(list->specs);
}

static bool add_patterns(struct target_list *list, struct target_spec *spec, const char *text,
			 GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	if (!host_list_expand(text, names, MAX_TARGETS - list->specs->len, error))
		return false;
	for (unsigned i = 0; i < names->len; i++) {
		spec->address = address_of_name(names->pdata[i]);
		g_ptr_array_add(list->specs, g_memdup2(spec, sizeof(*spec)));
	}
	return true;
}

bool target_list_add(struct target_list *list, const char *address, const char *ports,
		     uint32_t line, GError **error)
{
	struct target_spec spec = {
		.is_pattern = strpbrk(address, "*?["),
		.ports = list->usual_ports,
		.line = line,
	};

	if (*ports && !port_list_parse(ports, &spec.ports, error))
		return false;
	list->uses_usual_ports |= !*ports;
	if (spec.is_pattern)
		return add_patterns(list, &spec, address, error);
	spec.address = address_parse(address, list->expected, error);
	if (spec.address)
		g_ptr_array_add(list->specs, g_memdup2(&spec, sizeof(spec)));
	return spec.address;
}

static bool is_header(const struct target_list *list, const char *first)
{
	static const char *const words[] = {"target", "address", "lid",	 "guid", "node",
					    "name",   "switch",	 "host", NULL};
	g_autofree char *word = text_folded(first);

	return !list->specs->len && g_strv_contains(words, word);
}

/* A name may hold spaces, so the ports are known by being nothing but numbers. */
static const char *cut_ports(char *field)
{
	for (char *space = strchr(field, ' '); space; space = strchr(space + 1, ' ')) {
		if (text_consists_of(space, PORT_CHARACTERS)) {
			*space = '\0';
			return space + 1;
		}
	}
	return "";
}

static bool parse_line(struct target_list *list, struct typed_line *line, GError **error)
{
	bool is_quoted = strchr("\"'", *line->text);
	struct field_cursor cursor = {.rest = line->text};
	char *address = (char *)field_take(&cursor, "\t,;");
	const char *first_ports = is_quoted ? "" : cut_ports(address);
	g_autoptr(GString) ports = g_string_new(first_ports);

	while (cursor.rest) {
		const char *cell = field_take(&cursor, "\t,;");

		if (*cell)
			g_string_append_printf(ports, "%s%s", ports->len ? "," : "", cell);
	}
	if (cursor.open_quote)
		return fail(error, STATUS_BAD_INPUT, "a closing quote is missing");
	return (!*address && !ports->len) || is_header(list, address) ||
	       target_list_add(list, address, ports->str, line->number, error);
}

static bool read_line(void *context, struct typed_line *line, GError **error)
{
	struct target_list *list = context;
	g_autoptr(GError) problem = NULL;

	if (list->specs->len + list->bad_lines >= MAX_TARGETS)
		return fail(error, STATUS_BAD_INPUT,
			    "%s:%u: over the limit of 100,000 targets; split the file", line->file,
			    line->number);
	host_list_protect(line->text);
	parse_line(list, line, &problem);
	if (problem) {
		typed_line_complain(line, "%s", problem->message);
		list->bad_lines++;
	}
	return true;
}

bool target_list_read(struct target_list *list, const char *path, GError **error)
{
	return typed_file_read(path, "targets file", read_line, list, error) &&
	       (list->specs->len ||
		fail(error, STATUS_BAD_INPUT, "%s holds no target: give an address on each line",
		     typed_file_name(path)));
}
