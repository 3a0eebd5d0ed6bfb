#pragma once

#include "report/screen_view.h"

/* Lays the view out for the terminal's present size, and scrolls it to its cursor. */
void screen_draw(struct view *view);

void screen_draw_help(void);
