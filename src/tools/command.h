/* The frame of every command's main(): options in, errors and the exit status out. */
#pragma once

#include "common/options.h"
#include "common/status.h"
#include "report/output.h"

/* Sets the status if it runs to its end, and otherwise the error. */
typedef bool command_body(void *context, char **operands, struct output *output,
			  enum status *status, GError **error);

int command_main(const struct command *command, int argc, char **argv, command_body *body,
		 void *context);

/* If there is an error, shows and clears it, and returns the worse of the two statuses. */
enum status command_report_error(enum status status, GError **error);
