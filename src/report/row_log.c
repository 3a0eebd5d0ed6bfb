#include "report/row_log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/status.h"

enum { CHUNK_BYTES = 64 * 1024, STALLED_MS = 2000 };

static bool continue_file(struct row_log *log, const char *header, off_t size, GError **error)
{
	size_t length = strlen(header);
	char *start = g_newa(char, length);
	int earlier = open(log->path, O_RDONLY | O_CLOEXEC);
	char last = '\n';
	ssize_t count = earlier < 0 ? -1 : pread(earlier, start, length, 0);
	bool is_read = count >= 0 && pread(earlier, &last, 1, size - 1) >= 0;
	int cause = errno;

	if (earlier >= 0)
		close(earlier);
	if (!is_read)
		return fail(error, STATUS_UNCHECKED, "cannot read the header of %s: %s", log->path,
			    g_strerror(cause));
	if ((size_t)count != length || memcmp(start, header, length) != 0)
		return fail(
			error, STATUS_BAD_INPUT,
			"%s is not a log with these columns, and is left as it is; name another "
			"file",
			log->path);
	/* A crash may have cut its last line short. */
	if (last != '\n')
		g_string_append_c(log->text, '\n');
	return true;
}

bool row_log_open(struct row_log *log, const char *path, const char *header, GError **error)
{
	struct stat file;

	*log = (struct row_log){g_string_new(NULL), path, .descriptor = STDOUT_FILENO};
	if (path)
		log->descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	if (log->descriptor < 0)
		return fail(error, STATUS_UNCHECKED, "cannot write %s: %s", path,
			    g_strerror(errno));
	log->is_file = !fstat(log->descriptor, &file) && S_ISREG(file.st_mode);
	if (!header)
		return true;
	if (!path || !log->is_file) {
		g_string_append(log->text, header);
		return true;
	}
	log->header = g_strdup(header);
	return !file.st_size || continue_file(log, header, file.st_size, error);
}

/* Takes back the part of a line that a full disk let through, if nothing has followed it. */
static void take_back(const struct row_log *log, size_t written)
{
	const char *newline = memrchr(log->text->str, '\n', written);
	off_t excess = log->text->str + written - (newline ? newline + 1 : log->text->str);
	off_t end = lseek(log->descriptor, 0, SEEK_CUR);
	struct stat file;

	if (excess && log->is_file && !fstat(log->descriptor, &file) && file.st_size == end &&
	    !ftruncate(log->descriptor, end - excess))
		lseek(log->descriptor, end - excess, SEEK_SET);
}

/* A pipe gets whole lines in pieces that it takes whole or not at all. */
static ssize_t write_some(const struct row_log *log, const char *text, size_t length)
{
	if (log->is_file)
		return write(log->descriptor, text, length);

	struct pollfd room = {log->descriptor, .events = POLLOUT};
	const char *newline = memrchr(text, '\n', MIN(length, PIPE_BUF));
	int ready = poll(&room, 1, STALLED_MS);

	if (ready > 0)
		return write(log->descriptor, text,
			     newline ? (size_t)(newline + 1 - text) : length);
	if (!ready)
		errno = log->stop && *log->stop ? ECANCELED : EAGAIN;
	return -1;
}

bool row_log_flush(struct row_log *log)
{
	struct stat file;

	/* Whoever finds the log empty, new or rotated, starts it. */
	if (log->header)
		flock(log->descriptor, LOCK_EX);
	if (log->header && log->text->len && !fstat(log->descriptor, &file) && !file.st_size)
		g_string_prepend(log->text, log->header);
	for (size_t written = 0; !log->error && written < log->text->len;) {
		ssize_t count = write_some(log, log->text->str + written, log->text->len - written);

		if (count >= 0) {
			written += count;
		} else if (errno != EINTR && errno != EAGAIN) {
			log->error = errno;
			take_back(log, written);
		}
	}
	if (log->header)
		flock(log->descriptor, LOCK_UN);
	g_string_truncate(log->text, 0);
	return !log->error;
}

void row_log_drain(struct row_log *log)
{
	if (log->text->len >= CHUNK_BYTES)
		row_log_flush(log);
}

bool row_log_close(struct row_log *log, GError **error)
{
	g_string_free(log->text, TRUE);
	g_free(log->header);
	/* Network file systems may report a full disk only now. */
	if (log->path && log->descriptor >= 0 && close(log->descriptor) && !log->error)
		log->error = errno;
	return !log->error || fail(error, STATUS_UNCHECKED, "cannot write %s: %s",
				   log->path ? log->path : "the output", g_strerror(log->error));
}
