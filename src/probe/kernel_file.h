/* Values from /proc and /sys. A file that is missing or has no such value gives false. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The text of FOLDER/NAME without the space around it, or NULL. */
char *kernel_file_text(const char *folder, const char *name);

bool kernel_file_number(const char *folder, const char *name, uint64_t *number);

/* The number after the word KEY, as in meminfo and memory.stat. One in "kB" comes in bytes. */
bool kernel_file_field(const char *folder, const char *name, const char *key, uint64_t *number);
