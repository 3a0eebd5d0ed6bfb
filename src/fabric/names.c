#include "fabric/names.h"

#include "common/text.h"

const char *port_mapped_name(const struct fabric *fabric, const struct port *port)
{
	if (!fabric->name_map)
		return NULL;

	const char *name = name_map_find(fabric->name_map, port->node->guid);

	return name ? name : name_map_find(fabric->name_map, port_addressed(port)->guid);
}

enum fact need_name(struct fabric *fabric, struct port *port)
{
	if (port->node->description_fact == FACT_KNOWN || port_name(fabric, port))
		return FACT_KNOWN;
	return need_description(fabric, port);
}

const char *port_name(const struct fabric *fabric, const struct port *port)
{
	struct port *addressed = port_addressed(port);

	if (!addressed->name)
		addressed->name = g_strdup(port_mapped_name(fabric, port));
	if (!addressed->name && port->node->description_fact == FACT_KNOWN)
		addressed->name = text_printable(port->node->description);
	return addressed->name;
}

bool need_label(struct fabric *fabric, struct port *port)
{
	bool has_lid = need_port_info(fabric, port_addressed(port)) == FACT_KNOWN;

	return need_name(fabric, port) == FACT_KNOWN && has_lid;
}
