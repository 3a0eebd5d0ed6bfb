/*
 * fakehost: preload it to give a program another host's adapters and configuration.
 *
 * Paths of InfiniBand's sysfs, devices and settings are looked up below FAKEHOST_ROOT. A device is
 * a plain file there: it keeps what is written to it, logs each registered class in FILE.classes,
 * and with mode 0 refuses even root. FAKEHOST_ONLY narrows this to the paths that contain it.
 */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <rdma/ib_user_mad.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static const char *redirect(const char *path, char moved[PATH_MAX])
{
	static const char *const faked[] = {"/sys/class/infiniband", "/dev/infiniband",
					    "/etc/infiniband-diags/", "/etc/rdma/"};
	const char *root = getenv("FAKEHOST_ROOT");
	const char *only = getenv("FAKEHOST_ONLY");

	if (only && !strstr(path, only))
		return path;
	for (size_t i = 0; root && i < sizeof(faked) / sizeof(*faked); i++) {
		if (strstr(path, faked[i])) {
			snprintf(moved, PATH_MAX, "%s%s", root, path);
			return moved;
		}
	}
	return path;
}

int open(const char *file, int oflag, ...)
{
	char moved[PATH_MAX];
	struct stat status;
	va_list args;

	va_start(args, oflag);
	mode_t mode = oflag & O_CREAT ? va_arg(args, mode_t) : 0;
	va_end(args);

	file = redirect(file, moved);
	if (file == moved && !stat(file, &status) && !(status.st_mode & ACCESSPERMS)) {
		errno = EACCES;
		return -1;
	}
	return REAL(open)(file, oflag, mode);
}

FILE *fopen(const char *filename, const char *modes)
{
	char moved[PATH_MAX];

	return REAL(fopen)(redirect(filename, moved), modes);
}

int access(const char *name, int type)
{
	char moved[PATH_MAX];

	return REAL(access)(redirect(name, moved), type);
}

DIR *opendir(const char *name)
{
	char moved[PATH_MAX];

	return REAL(opendir)(redirect(name, moved));
}

int scandir(const char *dir, struct dirent ***namelist, int (*selector)(const struct dirent *),
	    int (*cmp)(const struct dirent **, const struct dirent **))
{
	char moved[PATH_MAX];

	return REAL(scandir)(redirect(dir, moved), namelist, selector, cmp);
}

static int log_class(int fd, const struct ib_user_mad_reg_req *request)
{
	char link[PATH_MAX];
	char device[PATH_MAX];
	char log_path[PATH_MAX + sizeof(".classes")];

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (!realpath(link, device))
		return -1;
	snprintf(log_path, sizeof(log_path), "%s.classes", device);

	FILE *log = REAL(fopen)(log_path, "a");

	if (!log)
		return -1;
	fprintf(log, "0x%02x\n", request->mgmt_class);
	return fclose(log);
}

int ioctl(int fd, unsigned long request, ...)
{
	struct stat status;
	va_list args;

	va_start(args, request);
	void *argument = va_arg(args, void *);
	va_end(args);

	if (_IOC_TYPE(request) != RDMA_IOCTL_MAGIC || fstat(fd, &status) ||
	    !S_ISREG(status.st_mode))
		return REAL(ioctl)(fd, request, argument);
	return request == IB_USER_MAD_REGISTER_AGENT ? log_class(fd, argument) : 0;
}
