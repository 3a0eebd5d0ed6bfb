#include "common/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/status.h"

static char *resolve(const char *path)
{
	char *real = realpath(path, NULL);

	return real ? real : g_canonicalize_filename(path, NULL);
}

bool file_replace(const char *path, const void *bytes, size_t length, GError **error)
{
	/* A rename would put a new file in the place of a symbolic link, or of a device. */
	g_autofree char *target = resolve(path);
	g_autoptr(GError) cause = NULL;
	struct stat old;
	bool exists = !stat(path, &old);

	if (exists && !S_ISREG(old.st_mode))
		return fail(error, STATUS_UNCHECKED,
			    "cannot write %s: it is not a regular file; name one", path);
	return g_file_set_contents_full(target, bytes, (gssize)length,
					G_FILE_SET_CONTENTS_CONSISTENT |
						G_FILE_SET_CONTENTS_ONLY_EXISTING,
					exists ? (int)(old.st_mode & 0777) : 0666, &cause) ||
	       fail(error, STATUS_UNCHECKED, "cannot write %s: %s", path,
		    strrchr(cause->message, ':') ? strrchr(cause->message, ':') + 2
						 : cause->message);
}

bool files_are_same(const char *a, const char *b)
{
	g_autofree char *first = resolve(a);
	g_autofree char *second = resolve(b);

	return !strcmp(first, second);
}
