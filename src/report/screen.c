#define NCURSES_WIDECHAR 1

#include "report/screen.h"

#include <curses.h>
#include <locale.h>
#include <poll.h>
#include <term.h>
#include <unistd.h>

#include "report/screen_draw.h"
#include "report/screen_paint.h"

enum { KEY_WAIT_MS = 50, ESCAPE_WAIT_MS = 25, ESCAPE = 27, DELETE = 127 };

bool screen_is_possible(void)
{
	int found;

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) ||
	    setupterm(NULL, STDOUT_FILENO, &found) != OK)
		return false;

	bool can_move = cursor_address;

	del_curterm(cur_term);
	return can_move;
}

static int view_key_of(wint_t key, bool is_function)
{
	static const int functions[][2] = {
		{KEY_UP, VIEW_UP},	     {KEY_DOWN, VIEW_DOWN},
		{KEY_PPAGE, VIEW_PAGE_UP},   {KEY_NPAGE, VIEW_PAGE_DOWN},
		{KEY_HOME, VIEW_HOME},	     {KEY_END, VIEW_END},
		{KEY_ENTER, VIEW_ENTER},     {KEY_RIGHT, VIEW_ENTER},
		{KEY_LEFT, VIEW_BACK},	     {KEY_F(1), '?'},
		{KEY_BACKSPACE, VIEW_ERASE},
	};

	for (size_t i = 0; is_function && i < G_N_ELEMENTS(functions); i++)
		if (functions[i][0] == (int)key)
			return functions[i][1];
	if (is_function)
		return 0;
	if (key == '\n' || key == '\r')
		return VIEW_ENTER;
	if (key == DELETE || key == '\b')
		return VIEW_ERASE;
	return key == ESCAPE ? VIEW_BACK : (int)key;
}

/* With SIGHUP ignored, nothing else would tell. */
static bool terminal_is_gone(void)
{
	struct pollfd input = {.fd = STDIN_FILENO};

	return poll(&input, 1, 0) > 0;
}

/* The first frame has no rates, and is not shown. */
static bool take_news(struct view *view, struct feed *feed)
{
	const struct frame *latest = feed_latest(feed);
	bool is_news = latest && latest != view->frame && latest->seconds && !view->is_paused;

	if (is_news)
		view_update(view, latest);
	else
		frame_unref(latest);
	return is_news;
}

static void interact(struct view *view, struct feed *feed)
{
	bool is_stale = true;

	while (!feed_has_ended(feed) && !terminal_is_gone()) {
		if (take_news(view, feed) || is_stale)
			screen_draw(view);

		wint_t typed;
		int kind = get_wch(&typed);
		int key = kind == ERR ? 0 : view_key_of(typed, kind == KEY_CODE_YES);

		/* A resize comes as a key too. */
		is_stale = kind != ERR;
		if (key && !view_press(view, key))
			return;
	}
}

void screen_run(struct feed *feed, const struct screen_options *options)
{
	struct view view;

	setlocale(LC_CTYPE, "");

	SCREEN *terminal = newterm(NULL, stdout, stdin);

	if (!terminal) {
		complain("cannot use this terminal; check TERM, or give --batch");
		return;
	}
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, TRUE);
	set_escdelay(ESCAPE_WAIT_MS);
	timeout(KEY_WAIT_MS);
	paint_init();
	view_init(&view, options);
	interact(&view, feed);
	view_clear(&view);
	endwin();
	delscreen(terminal);
}
