#include "report/mad_log.h"

#include "common/settings.h"
#include "common/status.h"
#include "counters/table.h"
#include "mad/attributes.h"

void mad_log(void *settings, enum mad_event event, const struct mad_message *message,
	     uint16_t status)
{
	static const char *const happenings[] = {
		[EVENT_SENT] = "sent",	     [EVENT_TIMEOUT] = "timed out",
		[EVENT_BUSY] = "busy",	     [EVENT_GARBLED] = "malformed reply",
		[EVENT_REFUSED] = "refused",
	};

	if (event == EVENT_SENT && !((const struct settings *)settings)->debug)
		return;

	g_autoptr(GString) line = g_string_new(NULL);
	const char *name = attribute_name(message->lane, message->attribute);

	if (name)
		g_string_printf(line, "%s(0x%x) to ", name, message->modifier);
	else
		g_string_printf(line, "%s%s(port %u) to ", message->is_set ? "reset of " : "",
				counter_attribute_name(message->attribute),
				field32(message->payload, IB_PC_PORT_SELECT_F));
	if (!message->to.lid)
		g_string_append(line, "directed path 0");
	else
		g_string_append_printf(line, "LID %u", message->to.lid);
	for (int hop = 1; hop <= message->path.cnt; hop++)
		g_string_append_printf(line, ",%u", message->path.p[hop]);
	g_string_append_printf(line, ": %s", happenings[event]);
	if (status)
		g_string_append_printf(line, " with status 0x%04x", status);
	complain("%s", line->str);
}
