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

void append_rate(double rate, GString *to)
{
	if (rate > 0 && rate < 1000)
		g_string_append_printf(to, "%.3f", rate);
	else
		append_count(rate < (double)UINT64_MAX ? (uint64_t)(rate + 0.5) : UINT64_MAX, to);
}

void append_bit_rate(double bytes_per_second, GString *to)
{
	static const char *const prefixes[] = {"", "k", "M", "G", "T"};
	double bits = 8 * bytes_per_second;
	size_t step = 0;

	for (; bits >= 999.95 && step + 1 < G_N_ELEMENTS(prefixes); step++)
		bits /= 1000;
	g_string_append_printf(to, "%.1f %sb/s", bits, prefixes[step]);
}

char *time_stamp(void)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();

	return g_date_time_format_iso8601(now);
}
