#include "tools/session.h"

#include "common/status.h"
#include "common/text.h"
#include "fabric/solve.h"
#include "mad/umad_transport.h"
#include "report/mad_log.h"

static void attach_wire(struct session *session, unsigned lanes)
{
	const struct settings *settings = session->settings;
	const struct local_port *gsi = &session->local.gsi;
	const struct mad_engine_config config = {
		.timeout_ms = settings->timeout_ms,
		.smp_window = settings->smp_window,
		.m_key = settings->m_key,
		.observe = settings->show_errors || settings->debug ? mad_log : NULL,
		.observer = (void *)settings,
	};
	struct sa_access sa = {{0, gsi->sm_sl, 1, IB_DEFAULT_QP1_QKEY}, gsi->gid_prefix, gsi->guid};

	if (lanes & 1U << LANE_SA && gsi->state == PORT_ACTIVE)
		sa.at.lid = settings->sm_lid ? settings->sm_lid : gsi->sm_lid;
	session->wire = wire_attach(session->fabric, session->transport, &config, &sa);
}

static void find_origin(struct fabric *fabric, G_GNUC_UNUSED void *context,
			G_GNUC_UNUSED size_t job)
{
	need_origin(fabric);
}

bool session_begin(struct session *session, const struct settings *settings, GError **error)
{
	*session = (struct session){.settings = settings, .started_at = g_get_monotonic_time()};
	session->fabric = fabric_new();
	session->fabric->name_map = session->name_map = name_map_load(settings->name_map, error);
	return session->name_map;
}

bool session_open(struct session *session, const struct settings *settings, unsigned lanes,
		  GError **error)
{
	const struct port_wish wish = {settings->ca, settings->port, lanes != 1U << LANE_SMP};
	const struct local_port *port = &session->local.smi;

	if (settings->debug > 1)
		umad_debug(1);
	if (!session_begin(session, settings, error) ||
	    !local_port_choose(&wish, &session->local, error))
		return false;
	if (settings->verbosity)
		complain("using %s port %u (%s)", port->device, port->number,
			 port_state_name(port->state));
	session->transport = umad_transport_open(&session->local, lanes, error);
	if (!session->transport)
		return false;
	attach_wire(session, lanes);
	if (!session->local.gsi.sm_lid)
		complain("no subnet manager has configured %s port %u; is one running?",
			 port->device, port->number);
	return true;
}

bool session_find_origin(struct session *session, GError **error)
{
	const struct local_port *port = &session->local.smi;

	if (!fabric_solve(session->fabric, &(struct jobs){.count = 1, .run = find_origin}, error))
		return false;
	if (!session->fabric->origin)
		return fail(error, STATUS_UNCHECKED,
			    "%s port %u does not answer its own host; if the subnet has an M_Key, "
			    "give it with -y",
			    port->device, port->number);
	return true;
}

void session_close(struct session *session)
{
	if (session->wire && session->settings->verbosity) {
		struct mad_totals totals = wire_totals(session->wire);

		complain("%zu MAD%s sent, %zu timed out, %u nodes seen, %.3f s", totals.sent,
			 plural(totals.sent), totals.timeouts, session->fabric->nodes->len,
			 (double)(g_get_monotonic_time() - session->started_at) / G_USEC_PER_SEC);
	}
	g_clear_pointer(&session->wire, wire_detach);
	g_clear_pointer(&session->fabric, fabric_free);
	g_clear_pointer(&session->name_map, name_map_free);
	if (session->transport)
		session->transport->close(session->transport);
}
