/* The node name map: the names that an admin gives to GUIDs. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define DEFAULT_NAME_MAP "/etc/rdma/ib-node-name-map"

struct name_map;

/* A NULL path means the default map, which may be absent. Bad lines are reported and skipped. */
struct name_map *name_map_load(const char *path, GError **error);
void name_map_free(struct name_map *map);

/* Printable UTF-8, or NULL. */
const char *name_map_find(const struct name_map *map, uint64_t guid);
