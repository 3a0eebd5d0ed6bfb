/* A topology file, and after a form feed its routes. */
#include <string.h>

#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const uint8_t *routes = memchr(data, '\f', size);
	size_t length = routes ? (size_t)(routes - data) : size;
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	if (routes)
		g_ptr_array_add(paths, (void *)file_holding(1, routes, size - length));
	try_files(&(struct fabric_files){.topology = file_holding(0, data, length),
					 .routes = routes ? paths : NULL});
	return 0;
}
