#include "report/traffic_words.h"

#include <inttypes.h>
#include <string.h>

#include "report/figures.h"
#include "report/phrases.h"

const struct figure_column figure_columns[FIGURE_COUNT] = {
	[FIGURE_TX_RATE] = {"tx_bytes_per_s", "TX", 11, STYLE_BIT_RATE},
	[FIGURE_RX_RATE] = {"rx_bytes_per_s", "RX", 11, STYLE_BIT_RATE},
	[FIGURE_TX_PACKETS] = {"tx_packets_per_s", "TX_PKT/s", 8, STYLE_RATE},
	[FIGURE_RX_PACKETS] = {"rx_packets_per_s", "RX_PKT/s", 8, STYLE_RATE},
	[FIGURE_TX_USE] = {"tx_utilisation_ratio", "TX%", 6, STYLE_SHARE},
	[FIGURE_RX_USE] = {"rx_utilisation_ratio", "RX%", 6, STYLE_SHARE},
	[FIGURE_WAITS] = {"xmit_wait_ticks_per_s", "WAIT/s", 8, STYLE_RATE},
	[FIGURE_ERRORS] = {"errors", "ERRORS", 6, STYLE_COUNT},
	[FIGURE_LOCAL] = {"local_ratio", "LOCAL", 6, STYLE_SHARE},
	[FIGURE_TX_BYTES] = {"tx_bytes", "SENT", 9, STYLE_BYTES},
	[FIGURE_RX_BYTES] = {"rx_bytes", "RECEIVED", 9, STYLE_BYTES},
};

void append_exact_figure(const struct figures *figures, enum figure figure, GString *to)
{
	double value = figures->values[figure];
	enum style style = figure_columns[figure].style;

	if (style == STYLE_SHARE)
		append_decimal(value, 6, to);
	else if (style == STYLE_RATE || style == STYLE_BIT_RATE)
		append_rate(value, to);
	else
		append_count(value < (double)UINT64_MAX ? (uint64_t)value : UINT64_MAX, to);
}

static void append_known(double value, enum style style, GString *to)
{
	if (style == STYLE_BIT_RATE) {
		append_bit_rate(value, to);
	} else if (style == STYLE_BYTES) {
		append_scaled(value, "B", to);
	} else if (style == STYLE_SHARE) {
		append_decimal(100 * value, value < 10, to);
		g_string_append_c(to, '%');
	} else if (value < (style == STYLE_COUNT ? 1e6 : 999.5)) {
		append_decimal(value, style == STYLE_RATE && value && value < 1, to);
	} else {
		append_scaled(MAX(value, 1000), "", to);
	}
}

void append_figure(const struct figures *figures, enum figure figure, GString *to)
{
	enum reason reason = figures->reasons[figure];

	if (figures->values[figure] < 0) {
		g_string_append_c(to, reason >= REASON_NO_BASELINE ? '?' : '-');
		return;
	}
	if (reason)
		g_string_append_c(to, '~');
	append_known(figures->values[figure], figure_columns[figure].style, to);
}

void append_node_name(const struct census_end *end, GString *to)
{
	if (end->name && end->name[strspn(end->name, " ")])
		g_string_append(to, end->name);
	else
		g_string_append_printf(to, "0x%016" PRIx64, end->guid);
}

void append_end_name(const struct census_end *end, GString *to)
{
	if (!end->role) {
		g_string_append_c(to, '-');
		return;
	}
	append_node_name(end, to);
	g_string_append_c(to, ':');
	append_count(end->number, to);
}

void append_link_mode(const struct census_port *port, GString *to)
{
	if (port->state != PORT_ACTIVE) {
		g_string_append(to, census_state_name(port));
	} else if (port->rate.lanes) {
		append_count(port->rate.lanes, to);
		g_string_append(g_string_append(to, "X "), link_speed_name(port->rate.speed));
	} else if (port->bytes_per_second) {
		append_bit_rate(port->bytes_per_second, to);
	} else {
		g_string_append_c(to, '?');
	}
}

static void append_item(const char *item, size_t start, GString *to)
{
	g_string_append(g_string_append(to, to->len > start ? ", " : ""), item);
}

void append_remark(const struct figures *figures, const struct port_sample *sample, GString *to)
{
	size_t start = to->len;
	unsigned reasons = 0;

	for (unsigned i = 0; sample && i < ERROR_SLOTS; i++) {
		if (sample->error_rises[i]) {
			append_item(slot_name(SLOT_FIRST_ERROR + i), start, to);
			g_string_append_printf(to, " +%u", sample->error_rises[i]);
		}
	}
	for (unsigned slot = 0; sample && slot < SLOT_COUNT; slot++) {
		if (sample->counts.reasons[slot] == REASON_SATURATED) {
			append_item(slot_name(slot), start, to);
			g_string_append(to, " saturated");
			reasons |= 1U << REASON_SATURATED;
		}
	}
	for (unsigned figure = 0; figure < FIGURE_COUNT; figure++) {
		enum reason reason = figures->reasons[figure];

		if (reason >= REASON_LINK_DOWN && !(reasons & 1U << reason))
			append_item(reason_name(reason), start, to);
		reasons |= 1U << reason;
	}
}

void append_unknowns(const struct frame *frame, GString *to)
{
	if (!frame->unknown_ports)
		return;
	append_amount(frame->unknown_ports, "port", to);
	g_string_append(to, " unknown (");

	size_t start = to->len;

	for (unsigned reason = REASON_COUNT; reason-- > REASON_NO_BASELINE;) {
		if (frame->unknown_for[reason]) {
			append_item("", start, to);
			g_string_append_printf(to, "%u %s", frame->unknown_for[reason],
					       reason_name(reason));
		}
	}
	g_string_append_c(to, ')');
}

unsigned text_width(const char *text)
{
	unsigned width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		gunichar character = *text & 0x80 ? g_utf8_get_char(text) : 0;

		width += !character
				 ? 1
				 : !g_unichar_iszerowidth(character) + g_unichar_iswide(character);
	}
	return width;
}

void port_texts_clear(struct port_texts *texts)
{
	g_clear_pointer(&texts->census, census_unref);
	g_clear_pointer(&texts->storage, g_string_chunk_free);
	g_free((void *)texts->texts);
	texts->texts = NULL;
}

const char *port_text(struct port_texts *texts, const struct census *census, unsigned index)
{
	if (texts->census != census) {
		port_texts_clear(texts);
		texts->census = census_ref(census);
		texts->storage = g_string_chunk_new(65536);
		texts->texts = g_new0(const char *, census->ports->len);
	}
	if (!texts->texts[index]) {
		g_autoptr(GString) text = g_string_new(NULL);

		texts->render(census_port(census, index), text);
		texts->texts[index] = g_string_chunk_insert(texts->storage, text->str);
	}
	return texts->texts[index];
}
