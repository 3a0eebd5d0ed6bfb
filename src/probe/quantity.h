/* Sizes and counts with units. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A whole number and k, m, g or t, alone or with "b" or "ib", in any case: powers of 1024. */
bool quantity_parse_size(const char *text, uint64_t *bytes);

/* A whole number and k, m, g or t, in any case: powers of 1000. */
bool quantity_parse_count(const char *text, uint64_t *count);

struct size_text {
	char text[32];
};

/* Such as "4 KiB" or "1.5 GiB". Use quantity_size(n).text within one expression. */
struct size_text quantity_size(uint64_t bytes);

static inline uint64_t divide_up(uint64_t value, uint64_t unit)
{
	return value / unit + (value % unit != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t unit)
{
	return divide_up(value, unit) * unit;
}
