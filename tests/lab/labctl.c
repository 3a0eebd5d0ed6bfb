/*
 * labctl: makes the changes to a simulated fabric that ibsim's console cannot.
 *
 *   labctl patch PATH ATTRIBUTE MODIFIER OFFSET BYTE...   Get an SMP attribute, change it, Set it
 *   labctl join                                           join the IPoIB broadcast group
 *
 * It sends Sets, so it refuses any device but the simulator's.
 */
#include <arpa/inet.h>
#include <infiniband/mad.h>
#include <infiniband/umad.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIMULATED_DEVICE "ibsim0"
#define BROADCAST_GROUP "ff12:401b:ffff::ffff:ffff"

enum { BY_GROUP_PORT_AND_JOIN_STATE = 0x10003, FULL_MEMBER = 1 };

static unsigned number(const char *text)
{
	return strtoul(text, NULL, 0);
}

static bool patch(const struct ibmad_port *port, char **words)
{
	ib_portid_t node = {0};
	uint8_t data[IB_SMP_DATA_SIZE] = {0};
	unsigned attribute = number(words[1]);
	unsigned modifier = number(words[2]);
	unsigned offset = number(words[3]);

	if (str2drpath(&node.drpath, words[0], 0, 0) < 0 ||
	    !smp_query_via(data, &node, attribute, modifier, 0, port))
		return false;
	/* In a Set of PortInfo, 0 leaves a state as it is. */
	if (attribute == IB_ATTR_PORT_INFO) {
		mad_set_field(data, 0, IB_PORT_STATE_F, 0);
		mad_set_field(data, 0, IB_PORT_PHYS_STATE_F, 0);
	}
	for (char **byte = words + 4; *byte && offset < sizeof(data); byte++)
		data[offset++] = number(*byte);
	return smp_set_via(data, &node, attribute, modifier, 0, port);
}

static bool join(const struct ibmad_port *port)
{
	ib_sa_call_t call = {
		.attrid = IB_SA_ATTR_MCRECORD,
		.mask = BY_GROUP_PORT_AND_JOIN_STATE,
		.method = IB_MAD_METHOD_SET,
	};
	uint8_t record[IB_MAD_SIZE] = {0};
	ib_portid_t self = {0};
	ib_portid_t sm = {0};
	ibmad_gid_t group;
	ibmad_gid_t member;
	int port_number;

	if (inet_pton(AF_INET6, BROADCAST_GROUP, group) != 1 ||
	    ib_resolve_self_via(&self, &port_number, &member, port) < 0 ||
	    ib_resolve_smlid_via(&sm, 0, port) < 0)
		return false;
	mad_set_array(record, 0, IB_SA_MCM_MGID_F, group);
	mad_set_array(record, 0, IB_SA_MCM_PORTGID_F, member);
	mad_set_field(record, 0, IB_SA_MCM_JOIN_STATE_F, FULL_MEMBER);
	return sa_rpc_call(port, record, &sm, &call, 0);
}

int main(int argc, char **argv)
{
	int classes[] = {IB_SMI_CLASS, IB_SMI_DIRECT_CLASS, IB_SA_CLASS};
	struct ibmad_port *port = mad_rpc_open_port(SIMULATED_DEVICE, 0, classes, 3);
	bool done = false;

	if (!port)
		return EXIT_FAILURE;
	if (argc > 6 && !strcmp(argv[1], "patch"))
		done = patch(port, argv + 2);
	else if (argc == 2 && !strcmp(argv[1], "join"))
		done = join(port);
	else
		fputs("usage: labctl patch PATH ATTRIBUTE MODIFIER OFFSET BYTE... | join\n",
		      stderr);
	mad_rpc_close_port(port);
	return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
