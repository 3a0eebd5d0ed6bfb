#include "report/output.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "common/status.h"

enum { CHUNK_BYTES = 64 * 1024 };

void output_init(struct output *output)
{
	*output = (struct output){.text = g_string_new(NULL)};
}

void output_flush(struct output *output)
{
	GString *text = output->text;

	if (!output->error &&
	    (fwrite(text->str, 1, text->len, stdout) < text->len || fflush(stdout)))
		output->error = errno;
	g_string_truncate(text, 0);
}

bool output_drain(struct output *output)
{
	if (output->text->len >= CHUNK_BYTES)
		output_flush(output);
	return !output->error;
}

bool output_close(struct output *output, GError **error)
{
	output_flush(output);
	g_string_free(output->text, TRUE);
	/* Network file systems may report a full disk only now. */
	if (fclose(stdout) && !output->error)
		output->error = errno;
	return !output->error || fail(error, STATUS_UNCHECKED, "cannot write the output: %s",
				      g_strerror(output->error));
}

bool output_wants_colour(void)
{
	const char *no_colour = g_getenv("NO_COLOR");

	return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
	       g_strcmp0(g_getenv("TERM"), "dumb");
}
