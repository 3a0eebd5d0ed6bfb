/* Reading a dump's line from left to right. Each skips blanks first, and moves on if it matches. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In any letter case. */
bool scan_word(const char **at, const char *word);

/* A hexadecimal one may begin with 0x, and in base 0 that decides. */
bool scan_number(const char **at, unsigned base, uint64_t max, uint64_t *number);

/* Moves past the first place where the text has these words. */
bool scan_past(const char **at, const char *words);
