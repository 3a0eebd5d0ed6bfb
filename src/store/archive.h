/* The source of a fabric that comes from files: it answers at once, with what was stored. */
#pragma once

#include "fabric/facts.h"

struct archive;

/* The fabric owns it. */
struct archive *archive_attach(struct fabric *fabric);

/* Returns the place for the next stored reading of these counters. */
struct reading *archive_add_reading(struct archive *archive, uint16_t lid, uint16_t attribute,
				    uint8_t port);

/* Call when the files have been told in full. */
void archive_seal(struct archive *archive);
