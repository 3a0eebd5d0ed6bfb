/* The lines of -e and -d on standard error. They never hold a key. */
#pragma once

#include "mad/engine.h"

/* An engine observer; its context is the struct settings. */
void mad_log(void *settings, enum mad_event event, const struct mad_message *message,
	     uint16_t status);
