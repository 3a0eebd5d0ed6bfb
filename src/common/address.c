#include "common/address.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <string.h>

#include "common/status.h"
#include "common/text.h"

enum { GUID_DIGITS = 16, MULTICAST_GID_BYTE = 0xff };

static bool parse_hex_guid(const char *digits, uint64_t *guid)
{
	guint64 value;

	if (!g_ascii_string_to_unsigned(digits, 16, 1, G_MAXUINT64, &value, NULL))
		return false;
	*guid = value;
	return true;
}

/* Four groups of four digits, as sysfs writes a GUID, or eight of two. */
static bool parse_grouped_guid(const char *text, uint64_t *guid)
{
	size_t width = strcspn(text, ":");
	char digits[GUID_DIGITS + 1] = "";

	if ((width != 2 && width != 4) || strlen(text) != GUID_DIGITS + GUID_DIGITS / width - 1)
		return false;
	for (size_t done = 0; done < GUID_DIGITS; done += width, text += width + 1) {
		if (text[width] && text[width] != ':')
			return false;
		memcpy(digits + done, text, width);
	}
	return parse_hex_guid(digits, guid);
}

bool guid_is_decimal(const char *text)
{
	return text_consists_of(text, DIGITS) && *text != '0' && strlen(text) != GUID_DIGITS;
}

bool guid_parse(const char *text, uint64_t *guid)
{
	if (text_has_hex_prefix(text) || guid_is_decimal(text))
		return text_to_number(text, 1, UINT64_MAX, guid);
	return parse_grouped_guid(text, guid) || parse_hex_guid(text, guid);
}

static bool parse_unmistakable_guid(const char *text, uint64_t *guid)
{
	if (text_has_hex_prefix(text))
		return text_to_number(text, strlen(text) == GUID_DIGITS + 2 ? 1 : UINT16_MAX + 1,
				      UINT64_MAX, guid);
	return parse_grouped_guid(text, guid) ||
	       (strlen(text) == GUID_DIGITS && parse_hex_guid(text, guid));
}

static bool parse_gid(const char *text, struct address *address)
{
	uint64_t halves[2];

	if (inet_pton(AF_INET6, text, halves) != 1 || !halves[0] || !halves[1] ||
	    *(uint8_t *)halves == MULTICAST_GID_BYTE)
		return false;

	char canonical[INET6_ADDRSTRLEN];

	address->kind = ADDRESS_GUID;
	address->gid_prefix = GUINT64_FROM_BE(halves[0]);
	address->guid = GUINT64_FROM_BE(halves[1]);
	address->label = g_strconcat(
		"GID ", inet_ntop(AF_INET6, halves, canonical, sizeof(canonical)), NULL);
	return true;
}

/* Returns the text without its ":port" ending, if it has one. */
static char *split_port(const char *text, int *port)
{
	const char *colon = strrchr(text, ':');
	uint64_t number;

	*port = ANY_PORT;
	if (!colon || !text_to_number(colon + 1, 0, MAX_PORTS, &number))
		return g_strdup(text);
	*port = (int)number;
	return g_strndup(text, colon - text);
}

static bool parse_guid(const char *text, enum address_kind expected, struct address *address)
{
	bool (*parse)(const char *, uint64_t *) =
		expected == ADDRESS_GUID ? guid_parse : parse_unmistakable_guid;
	int port;
	g_autofree char *node = split_port(text, &port);

	if (parse(text, &address->guid)) {
		address->label = g_strdup_printf("GUID 0x%016" PRIx64, address->guid);
	} else if (parse(node, &address->guid)) {
		address->port = port;
		address->label = g_strdup_printf("GUID 0x%016" PRIx64 ":%d", address->guid, port);
	} else {
		return false;
	}
	address->kind = ADDRESS_GUID;
	return true;
}

static bool parse_lid(const char *text, struct address *address)
{
	uint64_t lid;

	if (!text_to_number(text, 1, MAX_UNICAST_LID, &lid))
		return false;
	address->kind = ADDRESS_LID;
	address->lid = lid;
	address->label = g_strdup_printf("LID %u", address->lid);
	return true;
}

static bool parse_path(const char *text, struct address *address, GError **error)
{
	g_auto(GStrv) steps = g_strsplit(text, ",", MAX_HOPS + 2);
	g_autoptr(GString) label = g_string_new("directed path 0");

	if (g_strv_length(steps) > MAX_HOPS + 1)
		return fail(error, STATUS_BAD_INPUT, "a directed path has at most %d hops",
			    MAX_HOPS);
	if (strcmp(steps[0], "0") != 0)
		return fail(error, STATUS_BAD_INPUT,
			    "\"%.80s\" is not a directed path: start with 0, as in 0,1,7", text);
	address->kind = ADDRESS_PATH;
	address->hops = g_malloc(MAX_HOPS);
	for (char **step = steps + 1; *step; step++) {
		uint64_t port;

		if (!text_to_number(*step, 1, MAX_PORTS, &port))
			return fail(error, STATUS_BAD_INPUT,
				    "\"%.80s\" is not a directed path: ports run from 1 to %d",
				    text, MAX_PORTS);
		address->hops[address->hop_count++] = port;
		g_string_append_printf(label, ",%" PRIu64, port);
	}
	address->label = g_strdup(label->str);
	return true;
}

/* Says why text that is no valid LID, GUID or GID cannot be a name either; NULL if it can. */
static const char *objection_to_name(const char *text, enum address_kind expected)
{
	uint8_t ip[sizeof(struct in6_addr)];
	bool is_number = text_consists_of(text, DIGITS) ||
			 (text_has_hex_prefix(text) && text_consists_of(text + 2, HEX_DIGITS));

	if (is_number && expected == ADDRESS_GUID)
		return "is not a GUID: a GUID is not zero, and has at most 16 hexadecimal digits";
	if (is_number)
		return "is not a unicast LID: those run from 1 to 49151 (0xbfff); write a GUID "
		       "with "
		       "0x or with all 16 digits";
	if (inet_pton(AF_INET, text, ip) == 1)
		return "is an IP address: give the port's LID, GUID or host name";
	if (inet_pton(AF_INET6, text, ip) == 1)
		return "is not a port's GID, which is a subnet prefix and a port GUID";
	if (g_str_has_prefix(text, "0,"))
		return "looks like a directed path: add -D";
	if (text_has_hex_prefix(text) || text_consists_of(text, DIGITS " .,:;+-<>=/*?"))
		return "is not a LID, a GUID or a name: write a LID as 53 or 0x35, and one at a "
		       "time";
	return NULL;
}

static void set_name(struct address *address, const char *text)
{
	g_free(split_port(text, &address->port));
	address->kind = ADDRESS_NAME;
	address->name = text_printable(text);
	address->label = g_strdup_printf("\"%s\"", address->name);
}

static bool parse_name(const char *text, enum address_kind expected, struct address *address,
		       GError **error)
{
	const char *objection = objection_to_name(text, expected);

	if (objection)
		return fail(error, STATUS_BAD_INPUT, "\"%.80s\" %s", text, objection);
	set_name(address, text);
	return true;
}

static bool parse_any(const char *text, enum address_kind expected, struct address *address,
		      GError **error)
{
	if (!*text)
		return fail(error, STATUS_BAD_INPUT,
			    "an address is empty: give a LID, a GUID or a name");
	if (expected == ADDRESS_PATH)
		return parse_path(text, address, error);
	return parse_guid(text, expected, address) || parse_gid(text, address) ||
	       (expected == ADDRESS_LID && parse_lid(text, address)) ||
	       parse_name(text, expected, address, error);
}

struct address *address_parse(const char *text, enum address_kind expected, GError **error)
{
	g_autofree char *trimmed = g_strstrip(g_strdup(text));
	struct address *address = g_new0(struct address, 1);

	address->port = ANY_PORT;
	if (parse_any(trimmed, expected, address, error))
		return address;
	address_free(address);
	return NULL;
}

struct address *address_of_name(const char *text)
{
	struct address *address = g_new0(struct address, 1);

	set_name(address, text);
	return address;
}

void address_free(struct address *address)
{
	g_free(address->label);
	g_free(address->name);
	g_free(address->hops);
	g_free(address);
}
