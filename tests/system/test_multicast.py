import pytest

from lab import topology
from lab.simulator import BROADCAST_MLID, MFT
from support import assert_fault, end, trace, trace_json

GROUP = ("-m", hex(BROADCAST_MLID))


@pytest.fixture
def chain(triangle):
    """The tree s0 - s1 - s2, with every host but node5 on it."""
    forward(triangle, "s0", "node0 node1 s1")
    forward(triangle, "s1", "node2 node3 s0 s2")
    forward(triangle, "s2", "node4 s1")
    return triangle


def forward(fabric, switch, peers):
    fabric.set_multicast(fabric[switch], [fabric[switch].port_to(fabric[p]) for p in peers.split()])


def between(fabric, a, b):
    return end(fabric[a], fabric[a].port_to(fabric[b]))


def test_batch_equals_separate_runs(chain):
    pairs = [("node1", "node4"), ("node1", "node4"), ("node4", "node2"), ("node3", "node3")]
    separate = "".join(trace(chain, *GROUP, *pair).stdout for pair in pairs)
    ports = chain.ports_file(pairs)
    result = trace(chain, *GROUP, "--ports-file", ports)
    assert result.stdout == f"{separate}4 lid/guid pairs processed from {ports}\n"
    assert result.stderr == ""


def test_member_on_the_sixteenth_port(simulate):
    fabric = simulate(topology.assorted(), sm="running")
    fabric.join([fabric["node4"], fabric["last"]])
    (record,) = trace_json(fabric, *GROUP, "node4", "lastport").traces
    assert record["mlid"] == BROADCAST_MLID
    assert record["hops"][-1] == {"from": end(fabric["s1"], 16), "to": end(fabric["last"], 1)}


def test_destination_is_no_member(chain):
    assert_fault(chain, *GROUP, "node1", "node5", kind="no-route", hops=3, says="is not a member",
                 at=between(chain, "s2", "node5"), peer=end(chain["node5"], 1))
    trace(chain, *GROUP, "node5", "node5", status=1)
    trace(chain, *GROUP, "node5", "node1")


def test_group_that_does_not_exist(chain):
    (finding,) = trace_json(chain, "-m", "0xfffe", "node1", "node4", status=1).findings
    assert finding["kind"] == "no-route" and "MLID 0xfffe (it is not on" in finding["detail"]


def test_source_switch_is_off_the_tree(chain):
    forward(chain, "s0", "")
    forward(chain, "s1", "node2 s2")
    assert_fault(chain, *GROUP, "node1", "node4", kind="no-route", hops=1,
                 at=between(chain, "s0", "node1"), says="not on the group's tree")


def test_trunk_missing_from_a_mask(chain):
    forward(chain, "s1", "node2 node3 s0")
    assert_fault(chain, *GROUP, "node1", "node4", kind="no-route", hops=2, says="s2 is cut off",
                 at=between(chain, "s1", "s2"), peer=between(chain, "s2", "s1"))


def test_cut_trunk_is_blamed_and_not_an_absent_member(chain):
    chain.unplug(chain["node3"])
    trace(chain, *GROUP, "node1", "node4")
    at = between(chain, "s1", "s2")
    chain.unplug(chain["s1"], at["port"])
    assert_fault(chain, *GROUP, "node1", "node4", kind="link-down", at=at, hops=2, says="is down")


def test_link_in_init(chain):
    at = between(chain, "s1", "s2")
    chain.replug(chain["s1"], at["port"])
    assert_fault(chain, *GROUP, "node1", "node4", kind="link-not-active", at=at, hops=2,
                 peer=between(chain, "s2", "s1"), says="state Init")


def test_loop(chain):
    forward(chain, "s0", "node0 node1 s1 s2")
    forward(chain, "s2", "node4 s1 s0")
    assert_fault(chain, *GROUP, "node1", "node4", kind="loop", hops=3, says="a loop",
                 at=between(chain, "s1", "s2"), peer=between(chain, "s2", "s1"))


def test_unreadable_table(chain):
    chain.mute([chain["s1"]], MFT)
    assert_fault(chain, *GROUP, "node1", "node4", kind="no-response", hops=2, status=3,
                 at=between(chain, "s1", "s0"), says="MulticastForwardingTable of s1")
