/* ibdiag.conf: "key=value" lines that set the options with a config_key. */
#pragma once

#include "common/options.h"

bool config_read(const char *path, const struct option_group *groups, GError **error);

/* The stock tools' file, then the one under the install prefix; either may be absent. */
bool config_read_defaults(const struct option_group *groups, GError **error);

/* Those that exist of /etc/infiniband-diags/NAME, and the same below the install prefix. */
char **config_default_paths(const char *name);
