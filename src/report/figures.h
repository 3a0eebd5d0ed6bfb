/* Numbers and times as text, quickly enough for millions of them. */
#pragma once

#include <glib.h>
#include <stdint.h>

void append_count(uint64_t count, GString *to);

/* Without an exponent, and with three decimals where they matter. */
void append_rate(double rate, GString *to);

/* Such as "32.0 Mb/s". */
void append_bit_rate(double bytes_per_second, GString *to);

/* The present moment in ISO 8601, UTC. */
char *time_stamp(void);
