/* ibnetdiscover's cache files, through libibnetdisc. They hold nodes, ports and links. */
#pragma once

#include "fabric/facts.h"

/* Into an empty fabric. */
bool cache_load(struct fabric *fabric, const char *path, GError **error);

bool cache_save(const struct fabric *fabric, const char *path, GError **error);
