"""Every way of naming a port gives the same trace."""
import pytest

from lab import topology
from support import IBTRACERT, end, stock_trace, trace, trace_json


def spellings(node):
    digits = f"{node.port_guid:016x}"
    groups = ":".join(digits[n:n + 4] for n in range(0, 16, 4))
    return [f"0{node.lid}", f"0X{node.lid:X}", hex(node.port_guid), hex(node.guid), digits, groups,
            f"fe80::{groups}", node.name, node.key.upper(), f"{node.key}:1", f"{node.guid:#x}:1"]


@pytest.mark.parametrize("sm", ["running", "gone", "frozen"])
def test_spellings(simulate, sm):
    fabric = simulate(topology.assorted(), sm="once" if sm == "gone" else "running")
    a, b = fabric["node2"], fabric["node5"]
    expected = stock_trace(fabric, a, b)
    if sm == "frozen":
        fabric.freeze_sm()
    for pair in zip(spellings(a), spellings(b)):
        assert trace(fabric, "-t", 200, *pair).stdout == expected
    assert trace(fabric, "-G", f"{a.guid:x}", b.port_guid).stdout == expected


def test_directed_paths(healthy):
    a, b = healthy["node2"], healthy["s2"]
    paths = [healthy.found.directed_path(healthy.origin, node) for node in (a, b)]
    assert trace(healthy, "-D", *paths).stdout == stock_trace(healthy, a, b)
    assert trace_json(healthy, "-D", "--ports-file", healthy.ports_file([paths, ("0", paths[0])])
                      ).pairs == [(a.lid, b.lid), (healthy.origin.lid, a.lid)]
    for path, kind in (("0,1,15", "link-down"), ("0,1,17", "unknown-address"),
                       ("0,2", "unknown-address"), (paths[0] + ",1", "unknown-address")):
        assert trace_json(healthy, "-D", "0", path, status=1).findings[0]["kind"] == kind


@pytest.mark.parametrize("name, key, port", [
    ("edge-7", "s2", 0), ("MF0;edge-7:MQM8700/U1", "s2", 0), ("storage1:2", "dual", 2),
    ("GPU1  mlx5_1", "gpu-1", 1), ("gateway", "gateway", 1)])
def test_names(healthy, name, key, port):
    assert trace_json(healthy, "node1", name).traces[0]["dst"] == end(healthy[key], port)


@pytest.mark.parametrize("name, keys", [
    ("gpu1", ["gpu-0", "gpu-1"]), ("MT4123 ConnectX6", ["twin-0", "twin-1"]),
    ("storage1", ["dual"])])
def test_ambiguous_name_lists_its_candidates(healthy, name, keys):
    result = trace(healthy, "node1", name, status=2)
    assert result.stdout == "" and "ambiguous" in result.stderr
    for key in keys:
        for guid in healthy[key].port_guids.values():
            assert f"0x{guid:016x}" in result.stderr


@pytest.mark.parametrize("address", ["node", "nod1:1", "0x123456789", "fec0::2:c903:0:21"])
def test_unknown(healthy, address):
    assert healthy["node1"].port_guid == 0x0002C90300000021
    for pair in (("node2", address), (address, "node2")):
        assert trace_json(healthy, *pair, status=1).findings[0]["kind"] == "unknown-address"


@pytest.mark.parametrize("address, says", [
    ("node1:2", 'there is: "node1 HCA-1:1"'), ("s1:3", 'there is: "s1:0"'),
    ("node[1-3]", "one node at a time"), ("2c90300000021", "a GUID with 0x")])
def test_mistyped(healthy, address, says):
    assert says in trace(healthy, "node2", address, status=2).stderr


def test_domains(simulate):
    plan = topology.ring(3)
    plan.nodes["node4"].name = "cn4.hpc.example.org HCA-1"
    fabric = simulate(plan)
    for pair in (("node1.example.org", "cn4"), ("node1", "cn4.hpc.example.org:1")):
        assert trace_json(fabric, *pair).pairs == [(fabric["node1"].lid, fabric["node4"].lid)]
    trace(fabric, "node1", "cn4.other.example.org", status=1)


def test_guid_of_an_unplugged_host_that_the_sa_remembers(simulate):
    fabric = simulate(topology.ring(3), sm="running")
    host = fabric["node4"]
    fabric.mute([host])
    (finding,) = trace_json(fabric, "node2", hex(host.port_guid), status=1).findings
    assert (finding["kind"], finding["at"]) == ("no-response", end(*host.links[1]))


def test_sm_port_option(healthy):
    pair = [hex(healthy[name].port_guid) for name in ("node2", "node5")]
    result = trace(healthy, "-d", "-s", healthy["node3"], *pair)
    assert f"PathRecord(0x0) to LID {healthy['node3'].lid}: sent" in result.stderr
    assert result.stdout == stock_trace(healthy, "-G", *pair)


def test_malformed_address_sends_nothing(healthy):
    result, counts = healthy.run_counted(IBTRACERT, "10.0.0.5", "10.0.0.6")
    assert (result.returncode, result.stdout, counts["mads"]) == (2, "", 0)


def test_hostile_descriptions(simulate):
    plan = topology.ring(3)
    plan.nodes["node2"].name = "evil\x1b[2J\x07\u009b\u202e\\ \udcff n\u0153ud"
    plan.nodes["s1"].name = "\x1b]0;owned\x07"
    fabric = simulate(plan)
    a, b = fabric["node2"], fabric["node4"]
    assert trace(fabric, a, b).stdout == stock_trace(fabric, a, b)
    assert trace_json(fabric, a, b).traces[0]["src"]["name"] == "evil [2J   \\ \ufffd n\u0153ud"
    fabric.unplug(fabric["s1"], fabric["s1"].port_to(fabric["s2"]))
    for form in ("-n", "--json"):
        result = trace(fabric, form, "--ports-file", fabric.ports_file([(a, b)]), status=1)
        assert "]0;owned" in result.stdout
        assert (result.stdout + result.stderr).replace("\n", "").isprintable()
