/* Text, bars and histories on the current line of the screen, in cells of a given width. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum ink { INK_PLAIN, INK_CALM, INK_BUSY, INK_ALARM, INK_TITLE, INK_STRONG };

/* After ncurses has started. */
void paint_init(void);

/* Starts a line, which is shown in reverse if it is chosen. */
void paint_line(int y, bool is_chosen);

/* Each leaves one space after its cell. Text that is too long loses its middle. */
void paint_left(const char *text, int width, enum ink ink);
void paint_right(const char *text, int width, enum ink ink);
void paint_bar(double share, int width, enum ink ink);
void paint_history(const uint8_t *levels, int width, enum ink ink);

/* As much of the text as the line has room for. */
void paint_rest(const char *text, enum ink ink);
