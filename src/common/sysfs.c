#include "common/sysfs.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include "common/text.h"

#define DEVICES "/sys/class/infiniband"

/* By open(), which is what ibsim redirects, and which stdio and g_file_get_contents() avoid. */
char *sysfs_text(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);

	if (descriptor < 0)
		return NULL;

	GString *text = g_string_new(NULL);
	char block[4096];

	for (ssize_t length; (length = read(descriptor, block, sizeof(block))) > 0;)
		g_string_append_len(text, block, length);
	close(descriptor);
	return g_strstrip(g_string_free(text, FALSE));
}

bool sysfs_number(const char *folder, const char *name, uint64_t *number)
{
	g_autofree char *text = sysfs_text(folder, name);

	return text && text_to_number(text, 0, UINT64_MAX, number);
}

bool sysfs_field(const char *folder, const char *name, const char *key, uint64_t *number)
{
	g_autofree char *text = sysfs_text(folder, name);
	size_t length = strlen(key);

	for (char *at = text; at && (at = strstr(at, key)); at += length) {
		char *unit;

		if ((at > text && !g_ascii_isspace(at[-1])) || !strchr(": ", at[length]) ||
		    !at[length])
			continue;
		*number = g_ascii_strtoull(at + length + 1, &unit, 10);
		if (g_str_has_prefix(unit, " kB"))
			*number *= 1024;
		return true;
	}
	return false;
}

void sysfs_list_ports(const char *device, bool exists[MAX_PORTS + 1])
{
	g_autofree char *path = g_strdup_printf(DEVICES "/%s/ports", device);
	g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
	uint64_t number;

	for (const char *name; folder && (name = g_dir_read_name(folder));)
		if (text_to_number(name, 0, MAX_PORTS, &number))
			exists[number] = true;
}

bool sysfs_port_text(const char *device, unsigned port, const char *file,
		     char text[SYSFS_VALUE_BYTES])
{
	g_autofree char *folder = g_strdup_printf(DEVICES "/%s/ports/%u", device, port);
	g_autofree char *whole = sysfs_text(folder, file);

	return whole && g_strlcpy(text, whole, SYSFS_VALUE_BYTES);
}

uint64_t sysfs_port_number(const char *device, unsigned port, const char *file)
{
	char text[SYSFS_VALUE_BYTES];

	return sysfs_port_text(device, port, file, text) ? g_ascii_strtoull(text, NULL, 0) : 0;
}
