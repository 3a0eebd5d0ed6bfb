/* Files that the commands write. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whole or not at all: if this fails, an earlier file of that name is as it was. */
bool file_replace(const char *path, const void *bytes, size_t length, GError **error);

/* Whether two paths, which need not exist, name one file. */
bool files_are_same(const char *a, const char *b);
