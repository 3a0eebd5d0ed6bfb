#include "report/json_fabric.h"

#include <inttypes.h>

#include "fabric/names.h"
#include "report/sentence.h"

void json_end_set_lid(json_object *end, uint16_t lid)
{
	json_put(end, "lid", lid ? json_object_new_int(lid) : NULL);
}

json_object *json_end_of_parts(uint64_t guid, const char *name, uint16_t lid, int port)
{
	json_object *end = json_object_new_object();
	char guid_text[sizeof("0x0123456789abcdef")];

	g_snprintf(guid_text, sizeof(guid_text), "0x%016" PRIx64, guid);
	json_put_text(end, "guid", guid ? guid_text : NULL);
	json_put_text(end, "name", name);
	json_end_set_lid(end, lid);
	json_put(end, "port", port == ANY_PORT ? NULL : json_object_new_int(port));
	return end;
}

json_object *json_end(const struct fabric *fabric, const struct port *port)
{
	if (!port)
		return NULL;
	return json_end_of_parts(port->node->guid, port_name(fabric, port), port_known_lid(port),
				 port->number);
}

json_object *json_end_of_address(const struct address *address, uint16_t lid)
{
	return json_end_of_parts(address->guid, address->name, lid, ANY_PORT);
}

void json_put_finding(json_object *object, const char *kind, json_object *at, json_object *peer,
		      const char *detail)
{
	json_put_text(object, "kind", kind);
	json_put(object, "at", at);
	json_put(object, "peer", peer);
	json_put_text(object, "detail", detail);
}

void json_put_harm(json_object *record, bool is_fault, const struct tally *tally)
{
	json_put_text(record, "severity", is_fault ? "error" : "warning");
	json_put_count(record, "pairs", tally->pairs);
}

static void put_finding(json_object *object, const struct fabric *fabric,
			const struct finding *finding, const char *detail)
{
	const struct address *address = finding->address;

	json_put_finding(object, finding_kind(finding),
			 finding->at ? json_end(fabric, finding->at)
				     : json_end_of_address(address, address->lid),
			 json_end(fabric, finding_peer(finding)), detail);
}

json_object *json_finding(const struct fabric *fabric, const struct finding *finding)
{
	json_object *object = json_object_new_object();
	g_autofree char *detail = finding_sentence(fabric, finding);

	put_finding(object, fabric, finding, detail);
	return object;
}

json_object *json_group_record(const struct fabric *fabric, const struct cause_group *group)
{
	json_object *record = json_record("finding");
	g_autofree char *detail = group_sentence(fabric, group);

	put_finding(record, fabric, &group->finding, detail);
	/* A whole switch is to blame, whichever port the packets came in by. */
	if (group->has_many_ports && group->finding.culprit == group->finding.at->node)
		json_put(json_object_object_get(record, "at"), "port", NULL);
	json_put_harm(record, finding_is_fault(&group->finding), &group->tally);
	return record;
}
