"""Ports files on large fabrics: order, grouping, and what they cost the fabric."""
import random
import re

import pytest

from lab import topology
from lab.simulator import STOCK, Simulator
from support import IBTRACERT, end, real_fabric, stock_trace, trace, trace_json


def test_every_line_is_checked_and_failures_are_grouped(tree):
    pairs = tree.found.random_pairs(200)
    gone = [tree[name] for name in ("node17", "node64", "node99")]
    for host in gone:
        tree.unplug(host)
    ports = tree.ports_file(pairs)
    blamed = [next((end for end in pair if end in gone), None) for pair in pairs]
    assert all(blamed.count(host) for host in gone)

    records = trace_json(tree, "--ports-file", ports, status=1)
    assert [t["line"] for t in records.traces] == list(range(1, 201))
    assert records.pairs == [(a.lid, b.lid) for a, b in pairs]
    assert [t["ok"] for t in records.traces] == [host is None for host in blamed]
    ranked = sorted(gone, key=lambda host: (-blamed.count(host), blamed.index(host)))
    assert ([(f["kind"], f["at"], f["pairs"]) for f in records.findings]
            == [("link-down", end(*host.links[1]), blamed.count(host)) for host in ranked])
    assert (records.summary["pairs"], records.summary["failed"]) == (200, 200 - blamed.count(None))

    text = trace(tree, "--ports-file", ports, status=1).stdout
    assert (re.findall(r"^  (\w+) port (\d+) is down: (\d+) pairs?$", text, re.M)
            == [(host.links[1][0].name, str(host.links[1][1]), str(blamed.count(host)))
                for host in ranked])
    short = trace(tree, "--only-failed", "--ports-file", ports, status=1).stdout
    assert "\nTo " not in short
    assert re.findall("^FAILED.*", short, re.M) == re.findall("^FAILED.*", text, re.M)
    assert short.split("\n\n")[1] == text.split("\n\n")[1]


def test_a_switch_that_drops_many_lids_is_one_cause(triangle):
    triangle.set_top(triangle["s1"], 1)
    ports = triangle.ports_file([("node2", "node4"), ("node3", "node5"), ("node0", "node4")])
    (finding,) = trace_json(triangle, "--ports-file", ports, status=1).findings
    assert (finding["at"]["name"], finding["at"]["port"], finding["pairs"]) == ("s1", None, 2)
    assert f"LIDs {triangle['node4'].lid}, {triangle['node5'].lid} (" in finding["detail"]


def test_both_directions(tree):
    a, b = tree["node5"], tree["node78"]
    assert trace(tree, "--both", a, b).stdout == stock_trace(tree, a, b) + stock_trace(tree, b, a)
    there = tree.route(a, b)
    switch, port = next(hop for hop in tree.route(b, a) if hop[0].links[hop[1]] not in there)
    tree.unplug(switch, port)
    trace(tree, a, b)
    records = trace_json(tree, "--both", a, b, status=1)
    assert [t["ok"] for t in records.traces] == [True, False]
    assert (records.summary["pairs"], records.findings[0]["at"]) == (2, end(switch, port))


def test_lmc(simulate):
    fabric = simulate(topology.fat_tree(4), lmc=2)
    a, b = fabric["node2"], fabric["node13"]
    assert f"LID {b.lid + 1} was traced" in trace(fabric, a, b.lid + 1).stderr
    assert trace_json(fabric, a, b.lid + 1).pairs == [(a.lid, b.lid + 1)]
    lids = range(b.lid, b.lid + 4)
    assert (trace(fabric, "--all-lids", a, hex(b.guid)).stdout
            == "".join(f"{stock_trace(fabric, a, lid)[:-1]} using lid {lid}\n" for lid in lids))

    for lid in lids[2:]:
        fabric.set_route(a.links[1][0], lid, 255)
    records = trace_json(fabric, "--all-lids", a, b, status=1)
    assert [t["ok"] for t in records.traces] == [True, True, False, False]
    assert (records.summary["pairs"], records.summary["failed"]) == (1, 1)
    assert records.findings[0]["pairs"] == 1


@pytest.mark.parametrize("spell", [lambda n: n.lid, lambda n: n.key], ids=["lid", "name"])
def test_loss_changes_nothing(tree, spell):
    tree.unplug(tree["spine9"], 2)
    ports = tree.ports_file([map(spell, pair) for pair in tree.found.random_pairs(1000)])
    clean = trace(tree, "--ports-file", ports, status=1)
    lossy, counts = tree.run_counted(IBTRACERT, "-t", 100, "--ports-file", ports,
                                     env={"MADTAP_LOSS": 0.01})
    assert counts["timeouts"] > 10
    assert (lossy.returncode, lossy.stdout) == (1, clean.stdout)


def test_mute_hosts(tree):
    mute = random.Random(1).sample([h for h in tree.found.hosts if h is not tree.origin], 50)
    tree.mute(mute)
    ports = tree.ports_file(tree.found.random_pairs(2000))
    findings = trace_json(tree, "--ports-file", ports, status=1).findings
    assert {finding["kind"] for finding in findings} == {"no-response"}
    assert (sorted(str(finding["at"]) for finding in findings)
            == sorted(str(end(*host.links[1])) for host in mute))


@pytest.fixture(scope="module")
def large():
    with Simulator(topology.fat_tree(20), sm="running") as simulator:
        yield simulator


def test_ten_thousand_pairs_within_the_budget(large):
    ports = large.ports_file(large.found.random_pairs(10000))
    result, counts = large.run_counted(IBTRACERT, "--ports-file", ports)
    assert (result.returncode, result.stdout.count("\nTo ")) == (0, 10000)
    assert counts["mads"] <= 36000
    assert (counts["sets"], counts["sa"]) == (0, 0)
    assert counts["peak_smp_per_target"] <= 2


def test_one_pair_takes_fewer_mads_than_stock(large):
    for a, b in [*large.found.random_pairs(5), (large["node0"], large["node1"])]:
        for args in ((a.lid, b.lid), ("-G", hex(a.port_guid), hex(b.port_guid))):
            ours, stock = (large.run_counted(program, *args)
                           for program in (IBTRACERT, STOCK / "ibtracert"))
            assert ours[0].stdout == stock[0].stdout != ""
            assert ours[1]["mads"] < stock[1]["mads"]


def test_unplugged_trunk_of_a_real_fabric(simulate):
    fabric = simulate(real_fabric("selene-compute-2021.topo"))
    pairs = fabric.found.random_pairs(10000)
    ports = fabric.ports_file(pairs)
    before = trace_json(fabric, "--ports-file", ports)
    routes = (fabric.route(*pair) for pair in pairs)
    switch, port = next(hops for hops in routes if len(hops) > 4)[2]
    ends = [end(switch, port), end(*switch.links[port])]
    crossing = [any(hop["from"] in ends for hop in t["hops"]) for t in before.traces]

    fabric.unplug(switch, port)
    after = trace_json(fabric, "--ports-file", ports, status=1)
    assert [not t["ok"] for t in after.traces] == crossing
    assert ends[0] in [finding["at"] for finding in after.findings]
    assert all(f["kind"] == "link-down" and f["at"] in ends for f in after.findings)
