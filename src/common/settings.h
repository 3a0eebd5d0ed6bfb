/* The options that commands share, in groups that each command picks from. */
#pragma once

#include "common/address.h"
#include "common/options.h"

enum { MAX_SMP_WINDOW = 128 };

struct settings {
	const char *ca; /* NULL for any */
	unsigned port;	/* 0 for any */
	enum address_kind expected;
	const char *name_map; /* NULL for the default */
	unsigned sm_lid;      /* 0 for the local port's SM */
	unsigned timeout_ms;
	unsigned smp_window;
	uint64_t m_key;
	bool show_errors;
	unsigned verbosity, debug;
};

#define DEFAULT_SETTINGS ((struct settings){.timeout_ms = 1000, .smp_window = 8})

/* NULL gives 0. "what" names the argument in the error; the second is for --interval. */
bool seconds_parse(const char *what, const char *text, int64_t *microseconds, GError **error);
bool interval_parse(const char *text, int64_t *microseconds, GError **error);

extern const struct option_spec address_options[];
/* The last of those, for a command that takes no address. */
extern const struct option_spec *const name_options;
extern const struct option_spec local_port_options[];
extern const struct option_spec mad_options[];
extern const struct option_spec general_options[];
