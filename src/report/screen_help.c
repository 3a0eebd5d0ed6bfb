#include "report/screen_draw.h"
#include "report/screen_paint.h"

static const char *const help[] = {
	"Keys",
	"  Up Down PgUp PgDn Home End   choose a row",
	"  Enter     open the row's switch or node; inside one, go on to the peer",
	"  Esc       clear the filter, or leave the node",
	"  Tab       list links or nodes",
	"  s, r      sort by the next column; reverse the order",
	"  /         filter by name",
	"  p         pause the display",
	"  q         quit",
	"",
	"Columns",
	"  TX, RX    what the port on the left sends and receives",
	"  USE       the busier direction's share of the link's data rate",
	"  WAIT/s    PortXmitWait: ticks in which the port had data and could not send",
	"  STALLED   those ticks as a share of the link's time, at 8 bytes a tick",
	"  ERRORS    new ones, since the counters were last read",
	"  LOCAL     the share of what a leaf's hosts send that stays on the leaf",
	"  ? unknown, and the line above the keys says why    ~ partial    - none",
	"",
	"Any key goes back. See ibtop(8) for more.",
};

void screen_draw_help(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(help); i++) {
		paint_line((int)i, false);
		paint_rest(help[i], *help[i] == ' ' ? INK_PLAIN : INK_STRONG);
	}
}
