#include "doctor/balance.h"

static int compare_lids(const void *a, const void *b, void *loads)
{
	return (int)((struct load *)loads)[(*(struct port *const *)a)->index].lids -
	       (int)((struct load *)loads)[(*(struct port *const *)b)->index].lids;
}

static int compare_pairs(const void *first, const void *second, void *exam)
{
	uint64_t a = exam_pairs_leaving(exam, *(struct port *const *)first);
	uint64_t b = exam_pairs_leaving(exam, *(struct port *const *)second);

	return (a < b) - (a > b);
}

struct balance balance_of(const struct exam *exam)
{
	struct load *loads = exam->routes.loads;
	g_autoptr(GPtrArray) used = g_ptr_array_new();
	struct balance balance = {0};

	for (unsigned i = 0; i < exam->roster.ports->len; i++) {
		struct port *port = exam->roster.ports->pdata[i];

		if (!port->peer || !node_is_switch(port->node) || !node_is_switch(port->peer->node))
			continue;
		balance.trunks++;
		if (loads[port->index].lids)
			g_ptr_array_add(used, port);
	}
	balance.unused = balance.trunks - used->len;
	if (!used->len)
		return balance;
	g_ptr_array_sort_with_data(used, compare_lids, loads);
	balance.fewest_lids = loads[((struct port *)used->pdata[0])->index].lids;
	balance.median_lids = loads[((struct port *)used->pdata[used->len / 2])->index].lids;
	balance.most_lids = loads[((struct port *)used->pdata[used->len - 1])->index].lids;
	g_ptr_array_sort_with_data(used, compare_pairs, (void *)exam);
	for (; balance.busiest_count < MIN(used->len, BUSIEST_TRUNKS); balance.busiest_count++)
		balance.busiest[balance.busiest_count] = used->pdata[balance.busiest_count];
	return balance;
}
