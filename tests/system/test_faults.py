"""Each kind of route fault is named with its node and port."""
import pytest

from lab import topology
from lab.simulator import LFT, PORT_INFO, SWITCH_INFO
from support import assert_fault, end, stock_trace, trace, trace_json


@pytest.fixture
def far(triangle):
    """The route node2, s1, s2, node4, which is off every route from this host."""
    s1, s2 = triangle["s1"], triangle["s2"]
    return triangle["node2"], s1, s1.port_to(s2), s2, s2.port_to(s1), triangle["node4"]


def test_link_down(triangle, far):
    a, s1, out, _, _, b = far
    good = stock_trace(triangle, a, b).splitlines()
    triangle.unplug(s1, out)
    records = assert_fault(triangle, a, b, kind="link-down", at=end(s1, out), hops=1,
                           says=f"s1 port {out} is down")
    assert (records.traces[0]["src"], records.traces[0]["dst"]) == (end(a, 1), end(b, 1))
    assert trace(triangle, a, b, status=1).stdout.splitlines()[:-1] == good[:2]


def test_link_in_init(triangle, far):
    a, s1, out, s2, into, b = far
    triangle.replug(s1, out)
    assert_fault(triangle, a, b, kind="link-not-active", at=end(s1, out), peer=end(s2, into),
                 hops=1, says=f"s1 port {out}, linked to s2 port {into}, is in state Init")
    (finding,) = trace_json(triangle, "--both", a, b, status=1).findings
    assert finding["pairs"] == 2


def test_link_active_at_one_end_only(triangle, far):
    a, s1, out, s2, into, b = far
    triangle.replug(s1, out)
    for node, port, state in ((s1, out, 3), (s2, into, 3), (s1, out, 4)):
        triangle.set_port_state(node, port, state)
    assert_fault(triangle, b, a, kind="link-not-active", at=end(s2, into), peer=end(s1, out),
                 hops=1, says="is in state Armed")


def test_lid_above_the_top(triangle, far):
    a, _, _, s2, into, b = far
    triangle.set_top(s2, b.lid)
    trace(triangle, a, b)
    triangle.set_top(s2, b.lid - 1)
    assert_fault(triangle, a, b, kind="no-route", at=end(s2, into), hops=2,
                 says=f"s2 has no route for LID {b.lid}, arriving on port {into} "
                      f"(its LinearFDBTop is only {b.lid - 1}")


@pytest.mark.parametrize("entry, says", [(255, "entry is 255"), (77, "names port 77, of only 8")])
def test_bad_entry(triangle, far, entry, says):
    a, _, _, s2, into, b = far
    triangle.set_route(s2, b.lid, entry)
    assert_fault(triangle, a, b, kind="no-route", at=end(s2, into), hops=2, says=says)


def test_entry_for_an_uncabled_port(triangle, far):
    a, _, _, s2, _, b = far
    triangle.set_route(s2, b.lid, 8)
    assert_fault(triangle, a, b, kind="link-down", at=end(s2, 8), hops=2, says="s2 port 8 is down")


def test_loop_is_listed_once(triangle, far):
    a, s1, out, s2, into, b = far
    triangle.set_route(s2, b.lid, into)
    assert_fault(triangle, a, b, kind="loop", at=end(s2, into), peer=end(s1, out), hops=3,
                 says=f"LID {b.lid} go round a loop (s2 port {into} -> s1 port {out} -> s2)")
    ports = triangle.ports_file([(a, b), (triangle["node5"], b), (triangle["node0"], b)])
    (finding,) = trace_json(triangle, "--ports-file", ports, status=1).findings
    assert finding["pairs"] == 3


def test_delivery_to_another_host(triangle, far):
    a, _, _, s2, _, b = far
    other = triangle["node5"]
    triangle.set_route(s2, b.lid, s2.port_to(other))
    assert_fault(triangle, a, b, kind="misdelivered", at=end(s2, s2.port_to(other)),
                 peer=end(other, 1), hops=3, says="to the wrong port, node5 HCA-1 port 1")


def test_delivery_to_the_switch_itself(triangle, far):
    a, _, _, s2, _, b = far
    triangle.set_route(s2, b.lid, 0)
    assert_fault(triangle, a, b, kind="misdelivered", at=end(s2, 0), hops=2, says="s2 port 0 keeps")


def test_lid_shared_with_another_host(triangle, far):
    a, _, _, s2, _, b = far
    twin = triangle["node5"]
    triangle.patch(twin, PORT_INFO, 1, 16, b.lid.to_bytes(2, "big"))
    assert_fault(triangle, a, "node5", kind="misdelivered", at=end(s2, s2.port_to(b)),
                 peer=end(b, 1), hops=3, says="has the same LID as the destination")
    assert_fault(triangle, "node4", "node5", kind="misdelivered", at=end(b, 1), hops=0,
                 says="node4 HCA-1 port 1 keeps")


def test_mute_switch(triangle, far):
    a, s1, out, s2, _, b = far
    triangle.mute([s2])
    records = assert_fault(triangle, a, b, kind="no-response", at=end(s1, out), hops=1,
                           says=f"s1 port {out} is up, but the node behind it does not answer")
    assert records.summary["complete"] is False
    records = trace_json(triangle, a, "node4", status=1)
    assert records.findings[0]["detail"].startswith(
        'no port is named "node4", unless it is a silent one at or behind '
        f"s0 port 4, s1 port {out}")
    assert records.summary["complete"] is False


@pytest.mark.parametrize("attribute, name",
                         [(LFT, "LinearForwardingTable"), (SWITCH_INFO, "SwitchInfo")])
def test_unreadable_table_is_unchecked(triangle, far, attribute, name):
    a, _, _, s2, into, b = far
    triangle.mute([s2], attribute)
    records = assert_fault(triangle, a, b, kind="no-response", at=end(s2, into), hops=2, status=3,
                           says=f"{name} of s2 cannot be read")
    assert (records.summary["complete"], records.summary["unchecked"]) == (False, 1)


def test_unreadable_name_is_null(triangle, far):
    a, _, _, s2, _, b = far
    triangle.mute([s2], 0x10)
    (record,) = trace_json(triangle, a, b, status=3).traces
    assert record["ok"] and record["hops"][1]["to"]["name"] is None
    assert trace(triangle, a, "s2", status=3).stdout.splitlines()[-1].startswith("UNCHECKED")


def test_lid_that_nobody_has(triangle, far):
    a, s1, *_ = far
    assert trace(triangle, a, 999, status=1).stdout.endswith("no port has LID 999\n")
    for pair in ((a, 999), (999, a)):
        (finding,) = trace_json(triangle, *pair, status=1).findings
        assert finding["kind"] == "unknown-address"
        assert finding["at"] == {"guid": None, "name": None, "lid": 999, "port": None}
    assert_fault(triangle, "-f", a, 999, kind="no-route", at=end(s1, s1.port_to(a)), hops=1,
                 says="s1 has no route for LID 999")


def test_unplugged_host_is_one_cause_as_either_end(triangle, far):
    a, _, _, s2, _, b = far
    triangle.unplug(b)
    at = end(s2, s2.port_to(b))
    assert_fault(triangle, a, b, kind="link-down", at=at, hops=2, says="is down")
    assert_fault(triangle, b, a, kind="link-down", at=at, hops=0, says="is down")
    assert "the source is out of reach" in trace(triangle, b, a, status=1).stdout


@pytest.mark.parametrize("other_fault", ["link", "entry"])
def test_unplugged_host_behind_another_fault(tree, other_fault):
    gone, neighbour = tree["node100"], tree["node101"]
    switch, port = tree.route(tree["node0"], gone)[2]
    tree.unplug(gone)
    if other_fault == "link":
        tree.unplug(switch, port)
    else:
        tree.set_route(switch, gone.lid, 255)
    assert_fault(tree, gone, neighbour, kind="link-down", at=end(*gone.links[1]), hops=0,
                 says="is down")


def test_replugged_host(triangle, far):
    a, _, _, s2, _, b = far
    triangle.replug(s2, s2.port_to(b))
    for pair in ((a, b), (b, a), (a, "node4"), ("node4", a)):
        (finding,) = trace_json(triangle, *pair, status=1).findings
        assert finding["kind"] == "link-not-active"
        assert {finding["at"]["name"], finding["peer"]["name"]} == {"s2", b.name}


@pytest.mark.parametrize("spell", [lambda n: n.lid, lambda n: hex(n.guid), lambda n: n.key],
                         ids=["lid", "guid", "name"])
def test_fault_between_this_host_and_the_ends(tree, spell):
    a, b = tree["node100"], tree["node101"]
    good = stock_trace(tree, a, b)
    to_b = tree.route(tree["node0"], b)
    tree.unplug(*tree.route(tree["node0"], a)[2])
    core, _ = to_b[3]
    tree.set_route(core, b.lid, 255)
    assert trace(tree, spell(a), spell(b)).stdout == good
    assert_fault(tree, spell(tree["node1"]), spell(b), kind="no-route", hops=3, says="entry is 255",
                 at=end(core, core.port_to(to_b[2][0])))


def test_no_subnet_manager(simulate):
    fabric = simulate(topology.ring(3), sm="none")
    for pair in ((1, 2), ("node2", "node4"), ("s1", "s2")):
        assert "no subnet manager" in trace(fabric, *pair, status=1).stderr
    (record,) = trace_json(fabric, "node2", "node4", status=1).traces
    assert record["findings"][0]["kind"] == "link-not-active"
    assert record["dst"] == {**end(fabric["node4"], 1), "lid": None}


def test_m_key(triangle, far):
    a, *_, b = far
    locked = {"MADTAP_M_KEY": 4660}
    assert "M_Key" in trace(triangle, "-t", 20, a, b, env=locked, status=1).stdout
    good = stock_trace(triangle, a, b)
    given = trace(triangle, "-y", "0x1234", "-dd", "-v", a, b, env=locked)
    assert given.stdout == good
    assert "0x1234" not in given.stderr
    config = triangle.directory / "conf"
    config.write_text("m_key=0x1234\n")
    assert trace(triangle, "-z", config, a, b, env=locked).stdout == good
