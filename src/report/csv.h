/* Cells of CSV. */
#pragma once

#include <glib.h>

/* Quoted, and never read as a formula by a spreadsheet. NULL gives an empty cell. */
void csv_append_text(const char *text, GString *to);
