/* Numbers and names, as people type them and as devices report them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* Whether the text is made of those characters alone, and at least one. */
bool text_consists_of(const char *text, const char *characters);

bool text_has_hex_prefix(const char *text);

/* Whether it has a leading zero, which the stock tools take for octal. */
bool text_looks_octal(const char *text);

/* Decimal, even with leading zeros, or hexadecimal after 0x. All of the text or nothing. */
bool text_to_number(const char *text, uint64_t min, uint64_t max, uint64_t *number);

/* A copy in valid UTF-8, with a space for each character that could steer a terminal. */
char *text_printable(const char *text);

/* A copy under which names that differ only in letter case or spacing are equal. */
char *text_folded(const char *text);

static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}
