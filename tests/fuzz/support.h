/* What the fuzzers share. */
#pragma once

#include "store/stored_fabric.h"
#include "toy_exam.h"

enum { FUZZ_FILES = 2 };

/* Returns the path of a file in memory with these bytes, valid until that slot is used again. */
const char *file_holding(unsigned slot, const void *bytes, size_t size);

/* Writes every report of a finished examination, and traces between a few of its LIDs. */
void report_everything(struct exam *exam);

/* Files must load and be examined, or be refused as bad input. */
void try_files(const struct fabric_files *files);
