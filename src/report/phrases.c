#include "report/phrases.h"

#include "report/figures.h"
#include "report/sentence.h"

enum { NAMED = 4 };

void append_node(const struct fabric *fabric, const struct port *port, GString *to)
{
	g_autofree char *phrase = node_phrase(fabric, port);

	g_string_append(to, phrase);
}

void append_port(const struct fabric *fabric, const struct port *port, GString *to)
{
	append_node(fabric, port, to);
	if (port->number)
		g_string_append_printf(to, " port %u", port->number);
}

static void append_list(const struct fabric *fabric, const GPtrArray *ports,
			void (*append)(const struct fabric *, const struct port *, GString *),
			GString *to)
{
	unsigned named = ports->len > NAMED ? NAMED - 1 : ports->len;

	for (unsigned i = 0; i < named; i++) {
		g_string_append(to, !i ? "" : i + 1 == ports->len ? " and " : ", ");
		append(fabric, ports->pdata[i], to);
	}
	if (named < ports->len)
		g_string_append_printf(to, " and %u more", ports->len - named);
}

void append_nodes(const struct fabric *fabric, const GPtrArray *ports, GString *to)
{
	g_autoptr(GPtrArray) distinct = g_ptr_array_new();

	for (unsigned i = 0; i < ports->len; i++)
		if (!i || ((struct port *)ports->pdata[i])->node !=
				  ((struct port *)ports->pdata[i - 1])->node)
			g_ptr_array_add(distinct, ports->pdata[i]);
	append_list(fabric, distinct, append_node, to);
}

void append_ports(const struct fabric *fabric, const GPtrArray *ports, GString *to)
{
	append_list(fabric, ports, append_port, to);
}

void append_amount(uint64_t count, const char *noun, GString *to)
{
	append_count(count, to);
	g_string_append_printf(to, " %s", noun);
	if (count != 1)
		g_string_append(to, g_str_has_suffix(noun, "ch") ? "es" : "s");
}

void append_separator(const char *separator, GString *to)
{
	if (to->len)
		g_string_append(to, separator);
}
