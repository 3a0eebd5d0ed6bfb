/* The ports file: a source and a destination on each line. */
#pragma once

#include "common/pairs.h"

/*
 * Adds the file's pairs to the list. A bad line is reported and counted in the list; the call
 * fails only if the file cannot be read, passes a limit or holds no pair.
 */
bool ports_file_read(const char *path, struct pair_list *list, GError **error);
