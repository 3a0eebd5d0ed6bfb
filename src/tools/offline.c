#include "tools/offline.h"

#include "common/status.h"

#define FILES(member) .offset = offsetof(struct fabric_files, member)

static bool add_routes(const char *path, void *member, G_GNUC_UNUSED GError **error)
{
	GPtrArray **routes = member;

	if (!*routes)
		*routes = g_ptr_array_new();
	g_ptr_array_add(*routes, (void *)path);
	return true;
}

const struct option_spec offline_options[] = {
	{"load", 0, "FILE", "work on this snapshot, with no device", OPTION_TEXT, FILES(snapshot)},
	{"topology", 0, "FILE", "work on this output of ibnetdiscover", OPTION_TEXT,
	 FILES(topology)},
	{"load-cache", 0, "FILE", "work on this cache file of ibnetdiscover", OPTION_TEXT,
	 FILES(cache)},
	{"routes", 0, "FILE...", "with tables from dump_fts, ibroute or OpenSM", OPTION_PARSED,
	 FILES(routes), .parse = add_routes},
	{0},
};

char **offline_check(struct fabric_files *files, char **operands, unsigned wanted, GError **error)
{
	if (!!files->snapshot + !!files->topology + !!files->cache > 1) {
		fail(error, STATUS_BAD_INPUT, "choose one of --load, --topology and --load-cache");
		return NULL;
	}
	if (files->routes && !files->topology && !files->cache) {
		fail(error, STATUS_BAD_INPUT,
		     "--routes needs the links too: add --topology or --load-cache");
		return NULL;
	}
	for (unsigned count = g_strv_length(operands); files->routes && count > wanted; count--)
		g_ptr_array_add(files->routes, *operands++);
	return operands;
}

void offline_clear(struct fabric_files *files)
{
	g_clear_pointer(&files->routes, g_ptr_array_unref);
}

bool session_start(struct session *session, const struct settings *settings,
		   const struct fabric_files *files, unsigned lanes, struct witness *witness,
		   GError **error)
{
	bool is_offline = fabric_files_first(files);

	if (is_offline ? !session_begin(session, settings, error)
		       : !session_open(session, settings, lanes, error))
		return false;
	session->fabric->witness = witness;
	return is_offline ? fabric_load(session->fabric, files, error)
			  : session_find_origin(session, error);
}
