#include "mad/sysfs.h"

#include <fcntl.h>
#include <glib.h>
#include <infiniband/umad.h>
#include <unistd.h>

#include "common/text.h"

void sysfs_list_ports(const char *device, bool exists[MAX_PORTS + 1])
{
	g_autofree char *path = g_strdup_printf(SYS_INFINIBAND "/%s/ports", device);
	g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
	uint64_t number;

	for (const char *name; folder && (name = g_dir_read_name(folder));)
		if (text_to_number(name, 0, MAX_PORTS, &number))
			exists[number] = true;
}

/* By open(), which is what ibsim redirects, and which stdio and g_file_get_contents() avoid. */
bool sysfs_port_text(const char *device, unsigned port, const char *file,
		     char text[SYSFS_VALUE_BYTES])
{
	g_autofree char *path =
		g_strdup_printf(SYS_INFINIBAND "/%s/ports/%u/%s", device, port, file);
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);

	if (descriptor < 0)
		return false;

	ssize_t length = read(descriptor, text, SYSFS_VALUE_BYTES - 1);

	close(descriptor);
	text[MAX(length, 0)] = '\0';
	return *g_strchomp(text);
}

uint64_t sysfs_port_number(const char *device, unsigned port, const char *file)
{
	char text[SYSFS_VALUE_BYTES];

	return sysfs_port_text(device, port, file, text) ? g_ascii_strtoull(text, NULL, 0) : 0;
}
