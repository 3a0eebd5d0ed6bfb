#include "report/screen_paint.h"

#include <curses.h>
#include <langinfo.h>
#include <string.h>

#include "report/output.h"
#include "report/traffic_words.h"

enum { EIGHTHS = 8 };

static bool has_unicode, has_colour, line_is_chosen;
static int room; /* what is left of the line */

void paint_init(void)
{
	static const short colours[] = {[INK_CALM] = COLOR_GREEN,
					[INK_BUSY] = COLOR_YELLOW,
					[INK_ALARM] = COLOR_RED,
					[INK_TITLE] = COLOR_CYAN};

	has_unicode = !strcmp(nl_langinfo(CODESET), "UTF-8");
	has_colour = output_wants_colour() && has_colors() && start_color() == OK &&
		     use_default_colors() == OK;
	for (int ink = INK_CALM; has_colour && ink <= INK_TITLE; ink++)
		init_pair((short)ink, colours[ink], -1);
}

void paint_line(int y, bool is_chosen)
{
	room = move(y, 0) == OK ? COLS : 0;
	line_is_chosen = is_chosen;
}

static void use_ink(enum ink ink)
{
	attrset((has_colour && ink <= INK_TITLE && !line_is_chosen ? COLOR_PAIR(ink) : A_NORMAL) |
		(ink >= INK_ALARM ? A_BOLD : A_NORMAL) | (line_is_chosen ? A_REVERSE : A_NORMAL));
}

static int width_at(const char *at)
{
	char one[sizeof("\U0010ffff") + 2] = {0};

	return (int)text_width(memcpy(one, at, g_utf8_next_char(at) - at));
}

/* Paints characters while they fit the width, and returns how much of that they took. */
static int put(const char *text, int width)
{
	int taken = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		int next = width_at(text);

		if (taken + next > width || next > room)
			break;
		if (has_unicode || !(*text & 0x80))
			addnstr(text, (int)(g_utf8_next_char(text) - text));
		else if (next)
			addnstr("??", next);
		taken += next;
		room -= next;
	}
	return taken;
}

static void put_spaces(int count)
{
	while (count-- > 0)
		put(" ", 1);
}

void paint_left(const char *text, int width, enum ink ink)
{
	int left = (int)text_width(text);
	int taken = 0;

	use_ink(ink);
	if (left > width && width > 1) {
		taken = put(text, (width - 1) * 2 / 3);
		taken += put(has_unicode ? "…" : "~", 1);
		for (; left > width - taken; text = g_utf8_next_char(text))
			left -= width_at(text);
	}
	taken += put(text, width - taken);
	put_spaces(width - taken + 1);
}

void paint_right(const char *text, int width, enum ink ink)
{
	int padding = MAX(width - (int)text_width(text), 0);

	use_ink(ink);
	put_spaces(padding);
	paint_left(text, width - padding, ink);
}

void paint_rest(const char *text, enum ink ink)
{
	use_ink(ink);
	put(text, room);
}

void paint_bar(double share, int width, enum ink ink)
{
	static const char *const blocks[] = {"·", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
	int eighths = (int)(CLAMP(share, 0, 1) * width * EIGHTHS + 0.5);

	use_ink(ink);
	for (int i = 0; i < width; i++, eighths -= EIGHTHS) {
		const char *plain = eighths >= EIGHTHS / 2 ? "#" : ".";

		put(share < 0 ? " " : has_unicode ? blocks[CLAMP(eighths, 0, EIGHTHS)] : plain, 1);
	}
	put_spaces(1);
}

void paint_history(const uint8_t *levels, int width, enum ink ink)
{
	static const char *const steps[2][EIGHTHS] = {
		{"_", ".", ":", "-", "=", "+", "*", "#"},
		{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
	};

	use_ink(ink);
	for (int i = 0; i < width; i++)
		put(levels[i] ? steps[has_unicode][(levels[i] - 1) * EIGHTHS / 101] : " ", 1);
	put_spaces(1);
}
