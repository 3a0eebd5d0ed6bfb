#include "tools/command.h"

enum status command_report_error(enum status status, GError **error)
{
	if (!*error)
		return status;
	complain("%s", (*error)->message);
	status = status_worst(status, (*error)->code);
	g_clear_error(error);
	return status;
}

int command_main(const struct command *command, int argc, char **argv, command_body *body,
		 void *context)
{
	enum status status = STATUS_OK;
	GError *error = NULL;
	struct output output;
	char **operands;

	output_init(&output);
	if (options_parse(command, argc, argv, &operands, &error) == OPTIONS_RUN)
		body(context, operands, &output, &status, &error);
	status = command_report_error(status, &error);
	output_close(&output, &error);
	status = command_report_error(status, &error);
	if (status == STATUS_BAD_INPUT && command->bad_input_status)
		return command->bad_input_status;
	return status;
}
