"""ibtracert --health."""
import re

import pytest

from lab import topology
from lab.simulator import BROADCAST_MLID
from support import (IBTRACERT, REAL_FABRICS, Records, across_change, end, on_terminal, real_fabric,
                     trace, trace_json)

PAIR = ("node5", "node78")


def check(fabric, *args, **options):
    return trace_json(fabric, "--health", *args, **options)


def kinds_and_places(findings):
    return [(finding["kind"], finding["at"], finding["peer"]) for finding in findings]


def test_healthy_path(tree):
    route = tree.route(*(tree[name] for name in PAIR))
    lines = trace(tree, "--health", *PAIR).stdout.splitlines()
    assert [re.split("  +", line.strip()) for line in lines[2:-1]] == [
        [str(hop), f"{node.name}:{port}", "{0.name}:{1}".format(*node.links[port]), "4X QDR", "32",
         "2048", "0", "0", "ok"] for hop, (node, port) in enumerate(route, 1)]
    assert lines[-1] == "6 links, bottleneck 32 Gb/s, MTU 2048, healthy"
    (record,) = check(tree, *PAIR).traces
    assert (record["bottleneck_gbps"], record["mtu"], record["findings"]) == (32, 2048, [])
    assert record["hops"][0]["link"] == {"width": 4, "speed": "QDR", "gbps": 32, "mtu": 2048,
                                         "from_errors": {}, "to_errors": {}, "verdict": "ok"}


@pytest.mark.parametrize("rate, says", [(topology.QDR_1X, "1X QDR"), (topology.SDR_4X, "4X SDR")])
@pytest.mark.parametrize("near, far", [("leaf1", "node5"), ("leaf1", "spine0"),
                                       ("spine0", "core0")])
def test_slow_link(simulate, near, far, rate, says):
    plan = topology.fat_tree(8)
    plan.set_rate(near, far, rate)
    fabric = simulate(plan)
    a, b = fabric[near], fabric[far]
    ports = fabric.ports_file(fabric.found.random_pairs(2000))
    records = check(fabric, "--ports-file", ports, status=1)
    ends = [end(a, a.port_to(b)), end(b, b.port_to(a))]
    crossing = [t for t in records.traces if any(hop["from"] in ends for hop in t["hops"])]
    assert kinds_and_places(records.findings) == [("slow-link", *ends)]
    assert records.findings[0]["pairs"] == len(crossing) > 0
    assert [t for t in records.traces if t["findings"]] == crossing
    assert {(t["ok"], t["bottleneck_gbps"]) for t in crossing} == {(True, 8)}
    text = trace(fabric, "--health", crossing[0]["src"]["lid"], crossing[0]["dst"]["lid"], status=1)
    assert f"runs at {says} (8 Gb/s) and should reach 4X QDR (32 Gb/s)" in text.stdout


def test_every_link_of_the_path_is_slow(simulate):
    plan = topology.fat_tree(8)
    for host in ("node4", "node5"):
        plan.set_rate("leaf1", host, topology.QDR_1X)
    assert len(check(simulate(plan), "node4", "node5", status=1).findings) == 2


def test_back_to_back(simulate):
    plan = topology.back_to_back()
    check(simulate(plan), "node0", "node1")
    plan.set_rate("node0", "node1", topology.QDR_1X)
    assert check(simulate(plan), "node0", "node1", status=1).findings[0]["kind"] == "slow-link"


@pytest.mark.parametrize("name", REAL_FABRICS)
def test_no_false_alarms(simulate, name):
    fabric = simulate(real_fabric(name))
    nodes = list(fabric.found.nodes.values())
    pairs = [*zip(nodes, reversed(nodes)), *fabric.found.random_pairs(3000)]
    records = check(fabric, "--ports-file", fabric.ports_file(pairs))
    speeds = {hop["link"]["speed"] for record in records.traces for hop in record["hops"]}
    assert records.findings == []
    assert speeds >= {"ufm-lab-2021.topo": {"FDR", "EDR", "HDR"}, "avakas.topo": {"DDR", "QDR"},
                      "stage-2014.topo": {"QDR", "FDR10"}}.get(name, set())


def test_fdr10_query_can_be_turned_off(simulate):
    fabric = simulate(real_fabric("stage-2014.topo"))
    (fabric.directory / "conf").write_text("MLX_EPI=FALSE\n")
    args = ("--health", "-d", "--ports-file", fabric.ports_file(fabric.found.random_pairs(20)))
    assert "MlnxExtPortInfo" in trace(fabric, *args).stderr
    assert "MlnxExtPortInfo" not in trace(fabric, "-z", "conf", *args).stderr


def test_symbol_errors_at_either_end_of_any_link(tree):
    for node, port in tree.route(*(tree[name] for name in PAIR)):
        for here, there in (((node, port), node.links[port]), (node.links[port], (node, port))):
            tree.set_counter(*here, "SymbolErrorCounter", 3)
            (finding,) = check(tree, *PAIR, status=1).findings
            assert kinds_and_places([finding]) == [("errors", end(*here), end(*there))]
            assert finding["detail"].endswith("counts SymbolErrorCounter 3")
            assert finding["detail"] in trace(tree, "--health", *PAIR, status=1).stdout
            tree.set_counter(*here, "SymbolErrorCounter", 0)


def test_thresholds(triangle):
    triangle.set_counter(triangle["s1"], 1, "SymbolErrorCounter", 10)
    triangle.set_counter(triangle["s1"], 1, "PortXmitWait", 900000000)

    def run(text, status):
        (triangle.directory / "limits").write_bytes(text.encode())
        return trace(triangle, "--health", "--threshold-file", "limits", "node2", "node4",
                     status=status)

    assert "SymbolError=10" in run("SymbolErrorCounter=10\nPortXmitWait=1000\n", 0).stdout
    run("\ufeff# c\r\n symbolerrorcounter = 0xa # c\r\n", 0)
    run("SymbolErrorCounter=9\n", 1)
    assert "limits:1: ignoring" in run("SymbolErrors=10\n", 1).stderr
    assert "limits:2: expected a whole number" in run("\nSymbolErrorCounter=ten\n", 2).stderr
    trace(triangle, "--health", "--threshold-file", "nope", "node2", "node4", status=2)


def test_interval(triangle):
    s1, s2 = triangle["s1"], triangle["s2"]
    trunk = s1.port_to(s2)
    triangle.set_counter(s1, 1, "PortRcvErrors", 7)
    triangle.set_counter(s2, 1, "SymbolErrorCounter", 65535)
    triangle.set_counter(s2, 1, "PortXmitWait", 900000000)
    (triangle.directory / "limits").write_text("LinkErrorRecoveryCounter=100\n")

    def change():
        triangle.set_counter(s1, trunk, "LinkErrorRecoveryCounter", 2)
        triangle.set_counter(s1, trunk, "PortXmitWait", 4000000000)
        triangle.set_counter(s1, trunk, "PortCountersExtended.PortXmitData", 10 ** 9)

    records = Records(across_change(triangle, IBTRACERT, "--health", "--json", "--both", "node2",
                                    "node4", "--threshold-file", "limits", change=change, status=1))
    there, back = records.traces
    assert [(f["kind"], f["at"]) for f in there["findings"]] == [
        ("errors", end(s1, 1)), ("errors", end(s1, trunk)), ("congestion", end(s1, trunk)),
        ("errors", end(s2, 1))]
    old, rising, _, stuck = (finding["detail"] for finding in there["findings"])
    assert "7 (old: not rising)" in old and "2 (rising: 2 more" in rising
    assert "saturated; whether it is rising is unknown" in stuck
    assert "congestion" not in [finding["kind"] for finding in back["findings"]]
    link = there["hops"][1]["link"]
    # 4 GB is one second's worth at 32 Gb/s, and was sent in as long as the wait took to rise.
    assert link["used_percent"] / 100 == pytest.approx(link["xmit_wait_per_s"] / 4e9, rel=0.05)
    assert there["hops"][2]["link"]["from_errors"]["SymbolErrorCounter"]["rise"] is None


def test_reset_between_samples_is_unchecked(triangle):
    triangle.set_counter(triangle["s1"], 1, "PortXmitWait", 2000)
    text = across_change(triangle, IBTRACERT, "--health", "node4", "node2", status=3,
                         change=lambda: triangle.set_counter(triangle["s1"], 1, "PortXmitWait", 50))
    assert re.search(r"0\.0% +\?  unchecked", text) and "just reset" in text


def test_silent_agent_is_unchecked(triangle):
    triangle.mute([triangle["node4"]], 1)
    records = check(triangle, "node2", "node4", status=3)
    assert records.traces[0]["hops"][-1]["link"]["to_errors"] is None
    assert (records.findings[0]["severity"], records.summary["complete"]) == ("warning", False)
    assert "healthy" not in trace(triangle, "--health", "node2", "node4", status=3).stdout


def test_broken_route_shows_the_links_before_it(triangle):
    triangle.unplug(triangle["node4"])
    lines = trace(triangle, "--health", "node2", triangle["node4"], status=1).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["Path", "HOP", "1", "2", "FAILED"]


def test_batch_ranks_links_by_pairs(triangle):
    for name, count in (("node3", 1), ("node5", 9)):
        triangle.set_counter(triangle[name], 1, "PortRcvErrors", count)
    ports = triangle.ports_file([("node0", "node3"), ("node1", "node2"), ("node5", "node2"),
                                 ("node0", "node5")])
    text = trace(triangle, "--health", "--both", "--ports-file", ports, status=1).stdout
    ranking = re.findall(r"^  (node\d) .*: (\d) pairs$", text, re.M)
    assert ranking == [("node5", "4"), ("node3", "2")]
    assert len(re.findall("^Path line 2, .*healthy$", text, re.M)) == 2
    short = trace(triangle, "--health", "--only-failed", "--ports-file", ports, status=1).stdout
    assert re.findall(r"^Path line (\d)", short, re.M) == ["1", "3", "4"]


def test_multicast_path(triangle):
    triangle.set_multicast(triangle["s1"], [1, 2])
    triangle.set_counter(triangle["node3"], 1, "PortRcvErrors", 1)
    (finding,) = check(triangle, "-m", BROADCAST_MLID, "node2", "node3", status=1).findings
    assert finding["at"] == end(triangle["node3"], 1)


def test_each_agent_is_asked_its_capabilities_once(tree):
    result, counts = tree.run_counted(IBTRACERT, "--health", *PAIR)
    assert (result.returncode, counts["pma"], counts["sets"]) == (0, 7 + 12, 0)


def test_colour(triangle):
    triangle.set_counter(triangle["node4"], 1, "PortRcvErrors", 1)
    args = (IBTRACERT, "--health", "node2", "node4")
    shown = on_terminal(triangle, *args)
    assert "\x1b[31m" in shown and "\x1b[32m" in shown
    assert not re.search(r"\x1b\[\d+m", on_terminal(triangle, *args, env={"NO_COLOR": 1}))
    assert "\x1b" not in trace(triangle, *args[1:], status=1).stdout
