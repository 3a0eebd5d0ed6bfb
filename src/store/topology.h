/* ibnetdiscover's text. Its links count as Active, and a switch's other ports as down. */
#pragma once

#include "fabric/facts.h"

/* Into an empty fabric. */
bool topology_load(struct fabric *fabric, const char *path, GError **error);
