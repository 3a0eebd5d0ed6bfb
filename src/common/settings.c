#include "common/settings.h"

#include "common/status.h"
#include "common/text.h"

#define SETTING(member) offsetof(struct settings, member)

enum { MAX_TIMEOUT_MS = 3600 * 1000 };

bool seconds_parse(const char *what, const char *text, int64_t *microseconds, GError **error)
{
	char *end = NULL;
	double seconds = text ? g_ascii_strtod(text, &end) : 0;

	if (text &&
	    (*end || !text_consists_of(text, DIGITS ".") || seconds < 0.01 || seconds > 86400))
		return fail(error, STATUS_BAD_INPUT,
			    "%s takes seconds from 0.01 to 86400, not \"%.80s\"", what, text);
	*microseconds = (int64_t)(seconds * G_USEC_PER_SEC);
	return true;
}

bool interval_parse(const char *text, int64_t *microseconds, GError **error)
{
	return seconds_parse("--interval", text, microseconds, error);
}

const struct option_spec address_options[] = {
	{"Lid", 'L', NULL, "numbers are LIDs (the default)", OPTION_CHOICE, SETTING(expected),
	 .choice = ADDRESS_LID},
	{"Guid", 'G', NULL, "numbers are port or node GUIDs", OPTION_CHOICE, SETTING(expected),
	 .choice = ADDRESS_GUID},
	{"Direct", 'D', NULL, "addresses are directed paths, such as 0,1,7", OPTION_CHOICE,
	 SETTING(expected), .choice = ADDRESS_PATH},
	{"sm_port", 's', "LID", "ask the SM at this LID to resolve GUIDs", OPTION_NUMBER,
	 SETTING(sm_lid), .min = 1, .max = MAX_UNICAST_LID},
	{"node-name-map", 0, "FILE", "take node names from this file", OPTION_TEXT,
	 .offset = SETTING(name_map)},
	{0},
};

const struct option_spec *const name_options = &address_options[G_N_ELEMENTS(address_options) - 2];

const struct option_spec local_port_options[] = {
	{"Ca", 'C', "NAME", "use this adapter", OPTION_TEXT, SETTING(ca), .config_key = "CA"},
	{"Port", 'P', "NUMBER", "use this port of the adapter", OPTION_NUMBER, SETTING(port),
	 .max = MAX_PORTS, .config_key = "Port"},
	{0},
};

const struct option_spec mad_options[] = {
	{"timeout", 't', "MS", "longest wait for one reply (1000)", OPTION_NUMBER,
	 SETTING(timeout_ms), .min = 1, .max = MAX_TIMEOUT_MS, .config_key = "timeout"},
	{"outstanding_smps", 'o', "N", "most SMPs in flight (8)", OPTION_NUMBER,
	 SETTING(smp_window), .min = 1, .max = MAX_SMP_WINDOW},
	{"m_key", 'y', "KEY", "M_Key; prompted for if KEY is not a number", OPTION_KEY,
	 SETTING(m_key), .config_key = "m_key"},
	{"errors", 'e', NULL, "show each request that times out or is refused", OPTION_FLAG,
	 .offset = SETTING(show_errors)},
	{"debug", 'd', NULL, "show every request; twice, libibumad's log too", OPTION_COUNT,
	 .offset = SETTING(debug)},
	{0},
};

const struct option_spec general_options[] = {
	{"config", 'z', "FILE", "read this file after the default ibdiag.conf",
	 .type = OPTION_CONFIG},
	{"verbose", 'v', NULL, "show the local port, and what the run cost", OPTION_COUNT,
	 .offset = SETTING(verbosity)},
	{"help", 'h', NULL, "show this help", .type = OPTION_HELP},
	{"version", 'V', NULL, "show the version", .type = OPTION_VERSION},
	{0},
};
