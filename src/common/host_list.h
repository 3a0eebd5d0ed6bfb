/* Host lists as Slurm and pdsh write them: node[01-04,17]. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { MAX_TARGETS = 100 * 1000 };

/* In a typed file a comma ends the field, so this stands for one inside brackets. */
#define HOST_LIST_COMMA "\037"

/* Puts HOST_LIST_COMMA in the place of each comma of a range. */
void host_list_protect(char *line);

/* Fills an empty array that owns its names. Brackets with anything but numbers stay as they are. */
bool host_list_expand(const char *text, GPtrArray *names, unsigned most, GError **error);
