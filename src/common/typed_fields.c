#include <string.h>

#include "common/typed_file.h"

#define BLANKS " \t"

/* Managed NVIDIA switches call themselves "MF0;name:model"; that semicolon separates nothing. */
#define MANAGED_SWITCH_PREFIX "MF0;"

/* Moves a quoted field over its opening quote; a doubled quote stands for one. */
static char *unquote(struct field_cursor *cursor, char *field, char **end)
{
	char quote = *field;
	char *in = field + 1;

	for (*end = field; *in; in++) {
		if (*in == quote && *++in != quote)
			return in;
		*(*end)++ = *in;
	}
	cursor->open_quote = true;
	return in;
}

static char *skip_unquoted(char *field, const char *separators, char **end)
{
	char *after = field;

	if (!g_ascii_strncasecmp(field, MANAGED_SWITCH_PREFIX, strlen(MANAGED_SWITCH_PREFIX)))
		after += strlen(MANAGED_SWITCH_PREFIX);
	while (*after && *after != '#' && !strchr(separators, *after))
		after++;
	*end = after;
	while (*end > field && strchr(BLANKS, (*end)[-1]))
		--*end;
	return after;
}

const char *field_take(struct field_cursor *cursor, const char *separators)
{
	if (!cursor->rest)
		return "";

	char *field = cursor->rest + strspn(cursor->rest, BLANKS);
	bool quoted = *field == '"' || *field == '\'';
	char *end;
	char *after =
		quoted ? unquote(cursor, field, &end) : skip_unquoted(field, separators, &end);

	after += strspn(after, BLANKS);
	if (!*after || *after == '#') {
		cursor->separator = '\0';
		cursor->rest = NULL;
	} else if (strchr(separators, *after) || (quoted && strchr(",;", *after))) {
		cursor->separator = *after;
		cursor->rest = after + 1;
	} else {
		cursor->separator = ' ';
		cursor->rest = after;
	}
	*end = '\0';
	return field;
}
