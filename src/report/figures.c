#include "report/figures.h"

void append_count(uint64_t count, GString *to)
{
	char digits[sizeof("18446744073709551615")];
	char *first = digits + sizeof(digits);

	do
		*--first = (char)('0' + count % 10);
	while (count /= 10);
	g_string_append_len(to, first, digits + sizeof(digits) - first);
}

void append_decimal(double value, unsigned places, GString *to)
{
	uint64_t scale = 1;

	for (unsigned i = 0; i < places; i++)
		scale *= 10;

	uint64_t scaled = (uint64_t)(value * (double)scale + 0.5);

	append_count(scaled / scale, to);
	if (!places)
		return;
	/* The extra leading 1 keeps the fraction's zeros, and then becomes the point. */
	append_count(scale + scaled % scale, to);
	to->str[to->len - places - 1] = '.';
}

void append_rate(double rate, GString *to)
{
	if (rate > 0 && rate < 1000)
		append_decimal(rate, 3, to);
	else
		append_count(rate < (double)UINT64_MAX ? (uint64_t)(rate + 0.5) : UINT64_MAX, to);
}

void append_scaled(double value, const char *unit, GString *to)
{
	static const char *const prefixes[] = {" ", " k", " M", " G", " T", " P", " E"};
	size_t step = 0;

	for (; value >= 999.95 && step + 1 < G_N_ELEMENTS(prefixes); step++)
		value /= 1000;
	append_decimal(value, 1, to);
	g_string_append(g_string_append(to, prefixes[step]), unit);
}

void append_bit_rate(double bytes_per_second, GString *to)
{
	append_scaled(8 * bytes_per_second, "b/s", to);
}

char *time_stamp(void)
{
	return time_stamp_of(g_get_real_time());
}

char *time_stamp_of(int64_t real_time_us)
{
	g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
	g_autoptr(GDateTime) time = g_date_time_add(epoch, real_time_us);

	return g_date_time_format_iso8601(time);
}
