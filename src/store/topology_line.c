#include "store/topology_line.h"

#include <string.h>

#include "store/scan.h"

enum { MAX_LMC = 7 };

static bool scan_port(const char **at, uint8_t *port)
{
	uint64_t number;

	if (!scan_number(at, 10, MAX_PORTS, &number) || !number)
		return false;
	*port = number;
	return true;
}

/* "S-0002c90300000090" */
static bool scan_node_id(const char **at, uint64_t *guid)
{
	return scan_word(at, "\"") &&
	       (scan_word(at, "S-") || scan_word(at, "H-") || scan_word(at, "R-")) &&
	       scan_number(at, 16, UINT64_MAX, guid) && *guid && scan_word(at, "\"");
}

static struct lid_range scan_lids(const char **at)
{
	uint64_t lid;
	uint64_t lmc;

	if (scan_word(at, "lid") && scan_number(at, 0, UINT16_MAX, &lid) && scan_word(at, "lmc") &&
	    scan_number(at, 10, MAX_LMC, &lmc))
		return (struct lid_range){true, lid, lmc};
	return (struct lid_range){0};
}

static enum node_type scan_node_type(const char **at)
{
	if (scan_word(at, "Switch"))
		return NODE_SWITCH;
	if (scan_word(at, "Ca") || scan_word(at, "Hca"))
		return NODE_ADAPTER;
	return scan_word(at, "Rt") || scan_word(at, "Router") ? NODE_ROUTER : 0;
}

/* Quotes are not escaped, so it runs to the last one. Old releases print a switch's bare. */
static void scan_description(const char **at, struct node_line *node)
{
	const char *end = NULL;

	if (scan_word(at, "\"")) {
		end = strrchr(*at, '"');
	} else {
		scan_word(at, "");
		end = g_strrstr(*at, " base port 0");
		end = end ? end : g_strrstr(*at, " enhanced port 0");
	}
	end = end ? end : strchr(*at, '\0');
	memcpy(node->description, *at, MIN((size_t)(end - *at), sizeof(node->description)));
	*at = end + (*end == '"');
}

enum line_match node_line_parse(const char *text, struct node_line *node)
{
	uint64_t port_count;

	*node = (struct node_line){.type = scan_node_type(&text)};
	if (!node->type || !scan_number(&text, 10, UINT32_MAX, &port_count) || !strchr(text, '"'))
		return LINE_OTHER;
	if (!port_count || port_count > MAX_PORTS || !scan_node_id(&text, &node->guid))
		return LINE_BROKEN;
	node->port_count = port_count;
	if (scan_past(&text, "#"))
		scan_description(&text, node);
	node->enhanced_port0 = scan_word(&text, "enhanced");
	if (scan_past(&text, "port 0"))
		node->lids = scan_lids(&text);
	return node->type != NODE_SWITCH || node->lids.is_given ? LINE_READ : LINE_BROKEN;
}

/* [7], then a chassis's [ext 3] and an adapter's (GUID) where there are such. */
static bool scan_end(const char **at, uint8_t *port, uint64_t *guid)
{
	return scan_word(at, "[") && scan_port(at, port) && scan_word(at, "]") &&
	       (!scan_word(at, "[ext") || scan_past(at, "]")) &&
	       (!scan_word(at, "(") ||
		(scan_number(at, 16, UINT64_MAX, guid) && scan_word(at, ")")));
}

static void scan_rate(const char *text, struct link_line *link)
{
	uint64_t number;

	if (scan_word(&text, "lid"))
		scan_number(&text, 0, UINT16_MAX, &number);
	if (!scan_number(&text, 10, UINT8_MAX, &number) || !scan_word(&text, "x"))
		return;
	link->lanes = number;
	for (enum link_speed speed = SPEED_SDR; speed <= SPEED_XDR; speed++) {
		const char *rest = text;

		if (scan_word(&rest, link_speed_name(speed)) && !g_ascii_isalnum(*rest))
			link->speed = speed;
	}
}

enum line_match link_line_parse(const char *text, struct link_line *link)
{
	uint64_t peer_port_guid;

	*link = (struct link_line){0};
	/* A shell's prompt or job number may begin with a bracket too. */
	if (text[0] != '[' || !g_ascii_isdigit(text[1]) || !strchr(text, '"'))
		return LINE_OTHER;
	if (!scan_end(&text, &link->port, &link->port_guid) ||
	    !scan_node_id(&text, &link->peer_guid) ||
	    !scan_end(&text, &link->peer_port, &peer_port_guid))
		return LINE_BROKEN;
	if (!scan_past(&text, "#"))
		return LINE_READ;
	link->lids = scan_lids(&text);
	scan_rate(strrchr(text, '"') ? strrchr(text, '"') + 1 : text, link);
	return LINE_READ;
}
