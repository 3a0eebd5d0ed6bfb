/* The ways in which a user names a port. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
	MAX_UNICAST_LID = 0xbfff,
	FIRST_MULTICAST_LID = 0xc000,
	LAST_MULTICAST_LID = 0xfffe,
	MAX_PORTS = 254,
	MAX_HOPS = 63,
	ANY_PORT = -1,
};

enum address_kind { ADDRESS_LID, ADDRESS_GUID, ADDRESS_PATH, ADDRESS_NAME };

struct address {
	enum address_kind kind;
	char *label; /* for messages, and the same for every spelling: "LID 9" */
	uint16_t lid;
	uint64_t guid;
	uint64_t gid_prefix; /* nonzero if the GUID came as a GID */
	char *name;	     /* as typed, with any ":port" */
	int port;	     /* from a ":port" ending, or ANY_PORT */
	uint8_t hop_count;
	uint8_t *hops; /* the port to leave each node by */
};

/* "expected" is what -L, -G or -D chose; forms that can be nothing else are always known. */
struct address *address_parse(const char *text, enum address_kind expected, GError **error);

/* Takes any text for a name. */
struct address *address_of_name(const char *text);

void address_free(struct address *address);

/* Any spelling of a GUID, where nothing else can be meant. */
bool guid_parse(const char *text, uint64_t *guid);

/* Whether guid_parse() takes these bare digits for decimal, as the stock tools do. */
bool guid_is_decimal(const char *text);
