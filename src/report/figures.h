/* Numbers and times as text, quickly enough for millions of them. */
#pragma once

#include <glib.h>
#include <stdint.h>

void append_count(uint64_t count, GString *to);

/* For a value that is not negative, and has at most 18 digits in all. */
void append_decimal(double value, unsigned places, GString *to);

/* Without an exponent, and with three decimals where they matter. */
void append_rate(double rate, GString *to);

/* Such as "32.0 k" and "32.0 Mb/s". */
void append_scaled(double value, const char *unit, GString *to);
void append_bit_rate(double bytes_per_second, GString *to);

/* The present moment in ISO 8601, UTC. */
char *time_stamp(void);
char *time_stamp_of(int64_t real_time_us);
