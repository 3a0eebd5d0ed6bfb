"""Each kind of finding of ibdoctor, planted alone, and the healthy fabrics that have none."""
import pytest

from lab import topology
from lab.simulator import BROADCAST_MLID, LFT
from support import (IBDOCTOR, REAL_FABRICS, Records, across_change, doctor, doctor_json, end,
                     offline, on_terminal, real_fabric, trace_json)

ROUTES_ONLY = ("--skip", "sm,counters")
PAIRS = 128 * 127


def only_finding(fabric, *args, status=1):
    """The text says the same, with a next step."""
    (finding,) = doctor_json(fabric, *args, status=status).findings
    text = doctor(fabric, *args, status=status).stdout
    assert f"* {finding['detail']}\n" in text and f"Next: {finding['advice']}\n" in text
    return finding


def test_healthy_fabric(simulate):
    fabric = simulate(topology.fat_tree(8), sm="running")
    records = doctor_json(fabric)
    summary = records.summary
    assert records.findings == []
    assert [summary[key] for key in ("nodes", "pairs", "failed", "complete", "links")] == [
        208, PAIRS, 0, True, 384]
    assert summary["master_sm"] == end(fabric["node0"], 1)
    assert summary["balance"]["pairs_by_hops"] == {"2": 128 * 3, "4": 128 * 12, "6": 128 * 112}
    result, counts = fabric.run_counted(IBDOCTOR)
    assert result.stdout.endswith("\nHEALTHY: 0 errors, 0 warnings\n") and counts["sets"] == 0
    assert len(result.stdout.splitlines()) < 24


def test_healthy_fabric_under_loss(simulate):
    fabric = simulate(topology.fat_tree(6), sm="running")
    for seed in range(10):
        lossy = {"MADTAP_LOSS": 0.01, "MADTAP_SEED": seed}
        result, counts = fabric.run_counted(IBDOCTOR, env=lossy)
        assert counts["timeouts"] > 0
        assert result.stdout.endswith("\nHEALTHY: 0 errors, 0 warnings\n")


def test_assorted_nodes_and_a_shared_name_are_only_a_warning(healthy):
    finding = only_finding(healthy, status=0)
    assert (finding["kind"], finding["severity"]) == ("duplicate-name", "warning")
    assert '2 hosts are all called "MT4123 ConnectX6"' in finding["detail"]


def test_back_to_back(simulate):
    summary = doctor_json(simulate(topology.back_to_back(), sm="running")).summary
    assert (summary["pairs"], summary["failed"], summary["switches"]) == (2, 0, 0)


def test_no_subnet_manager(triangle):
    assert only_finding(triangle)["kind"] == "no-sm"


def test_fabric_that_was_never_configured_is_one_finding(simulate):
    finding = only_finding(simulate(topology.ring(3), sm="none"), "--skip", "counters")
    assert (finding["kind"], finding["pairs"]) == ("no-sm", 30)
    assert "no link is Active" in finding["detail"]


@pytest.mark.parametrize("fault, kind, says", [("unplug", "link-down", "a switch is gone"),
                                               ("mute", "no-response", "does not answer")])
def test_dead_leaf_is_one_finding(tree, fault, kind, says):
    leaf = tree["leaf9"]
    tree.unplug(leaf) if fault == "unplug" else tree.mute([leaf])
    finding = only_finding(tree, *ROUTES_ONLY)
    assert (finding["kind"], finding["pairs"]) == (kind, 124 * 4) and says in finding["detail"]
    assert sorted((at["name"], at["port"]) for at in finding["ports"]) == sorted(
        (peer.name, port) for peer, port in leaf.links.values() if peer.is_switch)


def test_two_dead_switches_above_the_leaves(simulate):
    fabric = simulate(topology.fat_tree(4))
    for name in ("core1", "spine4"):
        fabric.unplug(fabric[name])
    records = doctor_json(fabric, *ROUTES_ONLY, status=1)
    assert sum(finding["pairs"] for finding in records.findings) == records.summary["failed"] > 0
    assert "switches are gone" in records.findings[0]["detail"]


def test_hung_local_leaf_is_not_a_missing_sm(simulate):
    fabric = simulate(topology.fat_tree(4), sm="running", host="node5")
    fabric.host = "node0"
    fabric.mute([fabric["leaf0"]])
    assert [(f["kind"], f["unchecked"]) for f in doctor_json(fabric, status=1).findings] == [
        ("no-response", False), ("no-sm", True)]


def test_dead_host_counts_once_whatever_its_lids(simulate):
    fabric = simulate(topology.ring(3), lmc=2)
    fabric.unplug(fabric["node3"])
    finding = only_finding(fabric, *ROUTES_ONLY)
    assert (finding["at"], finding["pairs"]) == (end(fabric["s1"], 2), 5)


def test_pulled_trunk_breaks_the_pairs_that_single_traces_find(tree):
    switch, port = tree.route(tree["node12"], tree["node77"])[2]
    tree.unplug(switch, port)
    finding = only_finding(tree, *ROUTES_ONLY)
    hosts = tree.found.hosts
    everyone = tree.ports_file((a, b) for a in hosts for b in hosts if a is not b)
    traced = trace_json(tree, "--only-failed", "--ports-file", everyone, status=1)
    assert (finding["kind"], finding["pairs"]) == ("link-down", traced.summary["failed"])
    assert end(switch, port) in (finding["at"], finding["peer"])
    assert end(*switch.links[port]) in (finding["at"], finding["peer"])


def test_link_in_init(triangle):
    s1, s2 = triangle["s1"], triangle["s2"]
    triangle.replug(s1, s1.port_to(s2))
    finding = only_finding(triangle, *ROUTES_ONLY)
    assert (finding["kind"], finding["pairs"]) == ("link-not-active", 8)
    assert {finding["at"]["name"], finding["peer"]["name"]} == {"s1", "s2"}


@pytest.mark.parametrize("kind, entries, pairs", [
    ("no-route", {"s1": 255}, 2), ("misdelivered", {"s1": 1}, 2),
    ("loop", {"s0": "s1", "s1": "s0"}, 4)])
def test_wrong_table_entry(triangle, kind, entries, pairs):
    for name, port in entries.items():
        port = triangle[name].port_to(triangle[port]) if isinstance(port, str) else port
        triangle.set_route(triangle[name], triangle["node4"].lid, port)
    finding = only_finding(triangle, *ROUTES_ONLY)
    assert (finding["kind"], finding["pairs"]) == (kind, pairs)
    assert finding["at"]["name"] in entries


def test_route_to_a_switch(triangle):
    triangle.set_route(triangle["s1"], triangle["s2"].lid, 255)
    finding = only_finding(triangle, *ROUTES_ONLY)
    assert (finding["kind"], finding["pairs"], finding["switch_routes"]) == ("no-route", 0, 2)


def test_every_lid_of_an_lmc_range(simulate):
    fabric = simulate(topology.ring(3), lmc=2)
    fabric.set_route(fabric["s1"], fabric["node4"].lid + 3, 255)
    finding = only_finding(fabric, *ROUTES_ONLY)
    assert finding["pairs"] == 2 and f"LID {fabric['node4'].lid + 3} " in finding["detail"]


def test_unreadable_table_is_never_healthy(triangle):
    triangle.mute([triangle["s1"]], LFT)
    records = doctor_json(triangle, *ROUTES_ONLY, status=3)
    (finding,) = records.findings
    assert (finding["kind"], finding["unchecked"], finding["at"]["name"]) == (
        "no-response", True, "s1")
    assert [records.summary[key] for key in ("failed", "unchecked", "complete")] == [0, 18, False]
    assert "\nINCOMPLETE: " in doctor(triangle, *ROUTES_ONLY, status=3).stdout


@pytest.mark.parametrize("engine, kinds", [("minhop", ["credit-loop"]), ("updn", [])])
def test_ring_of_five(simulate, tmp_path, engine, kinds):
    plan = topology.ring(5)
    (tmp_path / "roots").write_text(f"{plan.switches[0].guid:#x}\n")
    fabric = simulate(plan, sm="running", sm_options=["-R", engine, "-a", tmp_path / "roots"])
    records = doctor_json(fabric, status=len(kinds))
    assert records.kinds == kinds
    for finding in records.findings:
        assert sorted(at["name"] for at in finding["ports"]) == [f"s{n}" for n in range(5)]


def test_ring_routed_on_several_vls_gets_no_error(simulate):
    fabric = simulate(topology.ring(5), sm="running", sm_options=["-R", "lash"])
    assert all("uncertain" in finding["detail"] for finding in doctor_json(fabric).findings)


@pytest.fixture
def group(simulate):
    fabric = simulate(topology.ring(3), sm="running")
    fabric.join(fabric[f"node{n}"] for n in (1, 2, 4))
    assert doctor_json(fabric).summary["multicast_groups"] == 1
    fabric.stop_sm()
    return fabric


def test_multicast_loop(group):
    for switch in group.found.switches:
        group.set_multicast(switch, group.multicast_ports(switch) | {3, 4})
    finding = only_finding(group, *ROUTES_ONLY)
    assert finding["kind"] == "loop" and f"MLID {BROADCAST_MLID:#x}" in finding["detail"]


def test_multicast_member_cut_off(group):
    switch = next(s for s in group.found.switches if len(group.multicast_ports(s) & {3, 4}) == 1)
    group.set_multicast(switch, group.multicast_ports(switch) - {3, 4})
    finding = only_finding(group, *ROUTES_ONLY)
    assert (finding["kind"], finding["pairs"]) == ("no-route", 0) and finding["multicast_members"]


def test_slow_link(simulate):
    plan = topology.fat_tree(4)
    plan.set_rate("leaf2", "node4", topology.QDR_1X)
    fabric = simulate(plan, sm="running")
    finding = only_finding(fabric)
    assert (finding["kind"], finding["peer"], finding["pairs"]) == (
        "slow-link", end(fabric["node4"], 1), 30)


@pytest.mark.parametrize("rate", [topology.QDR_1X, topology.SDR_4X])
def test_all_links_of_a_leaf_are_slow(simulate, rate):
    plan = topology.ring(3, 8, 16)
    for n in range(8, 16):
        plan.set_rate("s1", f"node{n}", rate)
    assert doctor_json(simulate(plan), "--skip", "sm", status=1).kinds == ["slow-link"] * 8


@pytest.mark.parametrize("name, port", [("node3", 1), ("s1", 2), ("s2", 3)])
def test_errors_at_either_end(triangle, name, port):
    triangle.set_counter(triangle[name], port, "SymbolErrorCounter", 7)
    finding = only_finding(triangle, "--skip", "sm")
    assert (finding["kind"], finding["at"]) == ("errors", end(triangle[name], port))


def test_interval_shows_rising_errors_and_congestion(triangle, tmp_path):
    (tmp_path / "thresholds").write_text("SymbolErrorCounter=100\nPortXmitWait=1000\n")

    def change():
        triangle.set_counter(triangle["s1"], 3, "SymbolErrorCounter", 7)
        triangle.set_counter(triangle["s2"], 4, "PortXmitWait", 900000000)

    args = ("--json", "--skip", "sm", "--threshold-file", tmp_path / "thresholds")
    live = across_change(triangle, IBDOCTOR, *args, "--save", tmp_path / "snapshot",
                         change=change, status=1)
    assert [(f["kind"], f["severity"], f["at"]) for f in Records(live).findings] == [
        ("errors", "error", end(triangle["s1"], 3)),
        ("congestion", "warning", end(triangle["s2"], 4))]
    assert offline(IBDOCTOR, *args, "--load", tmp_path / "snapshot", status=1).stdout == live


def test_unreadable_counters(triangle):
    triangle.mute([triangle["node3"]], 1)
    finding = only_finding(triangle, "--skip", "sm", status=3)
    assert finding["unchecked"] and finding["ports"] == [end(triangle["node3"], 1)]


def test_queries_into_a_broken_route_raise_no_errors(triangle):
    triangle.set_route(triangle["s1"], triangle["node3"].lid, 255)
    for _ in range(2):
        assert doctor_json(triangle, "--skip", "sm", status=1).kinds == ["no-route", "no-response"]


def test_duplicate_lid(triangle):
    triangle.set_lid(triangle["node3"], triangle["node4"].lid)
    finding = only_finding(triangle, *ROUTES_ONLY)
    assert finding["kind"] == "duplicate-lid"
    assert {at["name"] for at in finding["ports"]} == {"node3 HCA-1", "node4 HCA-1"}


def test_duplicate_guid(triangle):
    triangle.console(f'Guid "node3" {triangle["node4"].guid:#x}')
    assert doctor_json(triangle, *ROUTES_ONLY, status=1).kinds[0] == "duplicate-guid"


def test_text_is_one_screen_until_all_is_asked_for(tree):
    for n in range(20):
        tree.set_counter(tree[f"node{n}"], 1, "SymbolErrorCounter", 7)
    brief = doctor(tree, "--skip", "sm", status=1).stdout
    assert len(brief.splitlines()) <= 24 and "--all shows: errors (17)" in brief
    assert doctor(tree, "--skip", "sm", "--all", status=1).stdout.count("SymbolError") == 20


def test_progress_and_colour_on_a_terminal(triangle):
    triangle.mute([triangle["node4"]])
    shown = on_terminal(triangle, IBDOCTOR, "-t", 400, env={"MADTAP_DELAY_US": 200})
    assert "discovering: " in shown and "\x1b[1;31mFAULTY" in shown


@pytest.mark.parametrize("name", REAL_FABRICS)
def test_discovery_agrees_with_libibnetdisc(simulate, name, tmp_path):
    fabric = simulate(real_fabric(name), sm="none")
    summary = doctor_json(fabric, "--skip", "routes,multicast,counters,sm", "--cache",
                          tmp_path / "cache", status=1).summary
    ours = topology.parse_ibnetdiscover(
        fabric.run("/usr/sbin/ibnetdiscover", "--load-cache", tmp_path / "cache").stdout)

    def cabling(found):
        return {(node.guid, node.name, port, peer.guid, peer_port) for node in found.nodes.values()
                for port, (peer, peer_port) in node.links.items()}

    assert cabling(ours) == cabling(fabric.found) and summary["nodes"] == len(fabric.found.nodes)


@pytest.mark.parametrize("args, says", [
    ("node7", "is not an option"), ("--skip routs", 'not "routs"'),
    ("--skip counters -i 1", "choose one"), ("--load a --topology b", "choose one of"),
    ("--routes a", "add --topology"), ("--load a -i 1", "needs a live fabric"),
    ("--topology a --save a", "named twice"), ("--save a --html ./a", "named twice"),
    ("--diff a --html a", "named twice"), ("--save -", "a file's name"),
    ("--html --json", "followed by another option"),
    ("--diff /nonexistent", "cannot open the snapshot")])
def test_bad_usage(args, says):
    result = offline(IBDOCTOR, *args.split(), status=2)
    assert says in result.stderr and result.stdout == ""
