#include "report/port_cache.h"

static void free_text(void *text)
{
	if (text)
		g_string_free(text, TRUE);
}

void port_cache_append(struct port_cache *cache, const struct port *port, GString *to)
{
	if (!cache->texts)
		cache->texts = g_ptr_array_new_with_free_func(free_text);
	if (port->index >= cache->texts->len)
		g_ptr_array_set_size(cache->texts, (int)port->index + 1);

	GString *text = cache->texts->pdata[port->index];

	if (!text) {
		text = cache->texts->pdata[port->index] = g_string_new(NULL);
		cache->render(cache->context, port, text);
	}
	g_string_append_len(to, text->str, (gssize)text->len);
}

void port_cache_clear(struct port_cache *cache)
{
	g_clear_pointer(&cache->texts, g_ptr_array_unref);
}
