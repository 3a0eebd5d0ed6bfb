#include "traffic/frame.h"

/* A MAD with its headers, as the data counters see it. */
enum { MAD_WIRE_BYTES = 288 };

struct sum {
	double value;
	unsigned known;
	enum reason reason;
};

struct sums {
	struct sum of[FIGURE_COUNT];
	double bytes_per_second;
};

/* What a leaf's hosts send, and how much of it leaves by other links. */
struct leaf {
	struct sum sent, passed_on;
};

static const enum figure traffic_figures[][2] = {
	{FIGURE_TX_RATE, FIGURE_RX_RATE},
	{FIGURE_TX_PACKETS, FIGURE_RX_PACKETS},
	{FIGURE_TX_BYTES, FIGURE_RX_BYTES},
};

struct frame *frame_new(const struct census *census)
{
	struct frame *frame = g_atomic_rc_box_new0(struct frame);

	frame->census = census_ref(census);
	frame->ports = g_new(struct port_sample, census->ports->len);
	frame->nodes = g_new(struct figures, census->nodes->len);
	return frame;
}

const struct frame *frame_ref(const struct frame *frame)
{
	return g_atomic_rc_box_acquire((struct frame *)frame);
}

static void clear(void *data)
{
	struct frame *frame = data;

	census_unref(frame->census);
	g_free(frame->ports);
	g_free(frame->nodes);
}

void frame_unref(const struct frame *frame)
{
	if (frame)
		g_atomic_rc_box_release_full((void *)frame, clear);
}

static void add(struct sum *sum, const struct figures *part, enum figure figure)
{
	sum->reason = MAX(sum->reason, part->reasons[figure]);
	if (part->values[figure] >= 0) {
		sum->value += part->values[figure];
		sum->known++;
	}
}

/* Whether it lacks a part that could have added to it. */
static bool is_partial(const struct sum *sum, enum figure figure)
{
	if (sum->reason == REASON_UNSUPPORTED)
		return figure != FIGURE_WAITS && figure != FIGURE_ERRORS;
	/* Deferred errors are not lost: they count in the interval in which they are read. */
	return sum->reason && !(sum->reason == REASON_DEFERRED && figure == FIGURE_ERRORS);
}

static void settle(const struct sums *sums, bool allows_partial_traffic, struct figures *figures)
{
	for (unsigned figure = 0; figure < FIGURE_COUNT; figure++) {
		const struct sum *sum = &sums->of[figure];
		bool may_be_partial =
			allows_partial_traffic || figure == FIGURE_WAITS || figure == FIGURE_ERRORS;

		if (sum->known && !is_partial(sum, figure))
			figure_set(figures, figure, sum->value, REASON_NONE);
		else
			figure_set(figures, figure,
				   may_be_partial && sum->value ? sum->value : UNKNOWN,
				   figure == FIGURE_LOCAL ? REASON_NONE
							  : MAX(sum->reason, REASON_UNSUPPORTED));
	}
	figures_set_use(figures, sums->bytes_per_second);
}

static void add_troubles(struct sums *sums, const struct figures *port)
{
	add(&sums->of[FIGURE_WAITS], port, FIGURE_WAITS);
	add(&sums->of[FIGURE_ERRORS], port, FIGURE_ERRORS);
}

/* Either end of a link sees its traffic, so the far end stands in for what this one lacks. */
static void add_link(struct sum *sum, const struct figures *near, const struct figures *far,
		     const enum figure ways[2], unsigned way)
{
	if (far && (!near || (near->values[ways[way]] < 0 && far->values[ways[!way]] >= 0)))
		add(sum, far, ways[!way]);
	else if (near)
		add(sum, near, ways[way]);
}

static void add_traffic(struct sums *sums, const struct census_port *port,
			const struct figures *near, const struct figures *far)
{
	for (size_t i = 0; i < G_N_ELEMENTS(traffic_figures); i++)
		for (unsigned way = 0; way < 2; way++)
			add_link(&sums->of[traffic_figures[i][way]], near, far, traffic_figures[i],
				 way);
	sums->bytes_per_second += port->bytes_per_second;
}

static const struct figures *figures_of(const struct frame *frame, const struct census_port *port)
{
	return port ? &frame->ports[census_index(frame->census, port)].figures : NULL;
}

/* The fabric's traffic is what its hosts send and receive, so each byte counts once. */
static void add_to_total(const struct frame *frame, const struct census_port *port,
			 struct sums *total)
{
	const struct figures *own = figures_of(frame, port);

	add_troubles(total, own);
	if (port->at.role == ROLE_HOST)
		add_traffic(total, port, own, figures_of(frame, port->opposite));
	else if (port->peer.role == ROLE_HOST && !port->opposite)
		add_traffic(total, port, NULL, own);
	/* What hides behind it may be a host. */
	for (size_t i = 0; port->at.role == ROLE_SWITCH && !port->peer.role &&
			   i < 2 * G_N_ELEMENTS(traffic_figures);
	     i++)
		total->of[traffic_figures[i / 2][i % 2]].reason = REASON_NO_RESPONSE;
}

static void add_to_leaf(const struct frame *frame, const struct census_port *port,
			struct leaf *leaf)
{
	const struct figures *own = figures_of(frame, port);

	if (port->peer.role == ROLE_HOST)
		add(&leaf->sent, own, FIGURE_RX_RATE);
	else if (port->peer.role == ROLE_SWITCH)
		add(&leaf->passed_on, own, FIGURE_TX_RATE);
	else if (port->peer.role == ROLE_UNKNOWN)
		leaf->passed_on.reason = REASON_NO_RESPONSE;
}

static void set_local(const struct frame *frame, const struct leaf *leaf, enum reason reason,
		      struct figures *figures)
{
	double own_traffic =
		frame->seconds ? (double)frame->mads * MAD_WIRE_BYTES / frame->seconds : 0;

	if (leaf->sent.value >= MAX(LOCAL_FLOOR, LOCAL_FLOOR_FACTOR * own_traffic))
		figure_set(figures, FIGURE_LOCAL, 1 - leaf->passed_on.value / leaf->sent.value,
			   reason);
	else
		figure_set(figures, FIGURE_LOCAL, UNKNOWN, MAX(reason, REASON_IDLE));
}

static void settle_leaf(const struct frame *frame, struct leaf *leaf, struct leaf *all,
			struct figures *figures)
{
	enum reason reason = MAX(leaf->sent.reason, leaf->passed_on.reason);

	if (!leaf->sent.known && !leaf->sent.reason)
		return;
	all->sent.known++;
	all->sent.reason = MAX(all->sent.reason, reason);
	if (reason) {
		figure_set(figures, FIGURE_LOCAL, UNKNOWN, reason);
		return;
	}
	/* Multicast and traffic in transit can make a switch pass on more than its hosts send. */
	leaf->passed_on.value = MIN(leaf->passed_on.value, leaf->sent.value);
	all->sent.value += leaf->sent.value;
	all->passed_on.value += leaf->passed_on.value;
	set_local(frame, leaf, REASON_NONE, figures);
}

static void sum_node(struct frame *frame, unsigned index, struct sums *total, struct leaf *leaves)
{
	const struct census_node *node = census_node(frame->census, index);
	const struct census_port *ports = census_port(frame->census, node->first);
	struct figures *figures = &frame->nodes[index];
	struct sums sums = {0};
	struct leaf leaf = {0};
	bool has_link = false;

	for (const struct census_port *port = ports; port < ports + node->count; port++) {
		if (port->state == PORT_DOWN)
			continue;
		has_link = true;
		add_traffic(&sums, port, figures_of(frame, port), NULL);
		add_troubles(&sums, figures_of(frame, port));
		add_to_total(frame, port, total);
		if (port->at.role == ROLE_SWITCH)
			add_to_leaf(frame, port, &leaf);
	}
	if (has_link)
		settle(&sums, false, figures);
	else
		*figures = *figures_of(frame, ports);
	settle_leaf(frame, &leaf, leaves, figures);
	frame->hosts += has_link && ports->at.role == ROLE_HOST;
	frame->switches += has_link && ports->at.role == ROLE_SWITCH;
}

enum reason figures_gravest_reason(const struct figures *figures)
{
	enum reason gravest = REASON_NONE;

	for (unsigned figure = 0; figure < FIGURE_COUNT; figure++)
		gravest = MAX(gravest, figures->reasons[figure]);
	return gravest;
}

static void count_port(struct frame *frame, unsigned index)
{
	const struct figures *figures = &frame->ports[index].figures;
	const struct census_port *port = census_port(frame->census, index);
	enum reason reason = figures_gravest_reason(figures);

	frame->unknown_for[reason]++;
	frame->unknown_ports += reason >= REASON_NO_BASELINE;
	frame->erring_ports += figures->values[FIGURE_ERRORS] > 0;
	frame->lost_ports += port->lost_at != 0;
	frame->inactive_ports += port->state == PORT_INIT || port->state == PORT_ARMED;
}

void frame_sum(struct frame *frame)
{
	struct sums total = {0};
	struct leaf leaves = {0};

	for (unsigned i = 0; i < frame->census->nodes->len; i++)
		sum_node(frame, i, &total, &leaves);
	for (unsigned i = 0; i < frame->census->ports->len; i++)
		count_port(frame, i);
	settle(&total, true, &frame->total);
	if (leaves.sent.known)
		set_local(frame, &leaves, leaves.sent.reason, &frame->total);
}

enum status frame_status(const struct frame *frame)
{
	if (frame->erring_ports || frame->lost_ports || frame->inactive_ports)
		return STATUS_FAULT;
	if (frame->unknown_ports || frame->census->blind_spots || frame->census->unmatched ||
	    frame->unknown_for[REASON_LINK_DOWN] == frame->census->ports->len)
		return STATUS_UNCHECKED;
	return STATUS_OK;
}
