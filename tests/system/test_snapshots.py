"""--save, --load, --diff, and the stock tools' cache files."""
import hashlib
import re
from pathlib import Path

import pytest

from lab import topology
from lab.demo import plant_faults
from lab.simulator import LFT, STOCK, Simulator
from support import IBDOCTOR, IBTRACERT, Records, doctor, doctor_json, end, offline, trace

FORMAT_1 = Path(__file__).parent / "data" / "format-1.snapshot"


@pytest.fixture(scope="module")
def faulty():
    with Simulator(topology.fat_tree(8), sm="running") as fabric:
        fabric.join(fabric[f"node{n}"] for n in (1, 2, 42))
        fabric.stop_sm()
        plant_faults(fabric)
        fabric.snapshot = fabric.directory / "snapshot"
        fabric.report = doctor(fabric, "--all", "--save", fabric.snapshot, status=1).stdout
        yield fabric


def test_loaded_snapshot_gives_the_live_report(faulty, tmp_path):
    copy = tmp_path / "copy"
    assert offline(IBDOCTOR, "--all", "--load", faulty.snapshot, "--save", copy,
                   status=1).stdout == faulty.report
    assert copy.read_bytes() == faulty.snapshot.read_bytes()


@pytest.mark.parametrize("args, status", [
    ("--ports-file ports", 1), ("--json --ports-file ports", 1), ("node1 node42", 0),
    ("-m 0xc000 node1 node42", 0), ("-m 0xc000 node1 node43", 1), ("-D 0,1,2 0,1,3", 0),
    ("--health node64 node66", 1), ("node1 nobody", 1)])
def test_loaded_snapshot_gives_the_live_traces(faulty, args, status):
    faulty.ports_file(faulty.found.random_pairs(1000))
    live = trace(faulty, *args.split(), status=status).stdout
    stored = offline(IBTRACERT, "--load", faulty.snapshot, *args.split(), status=status,
                     cwd=faulty.directory).stdout
    assert re.sub(r'"nodes":\d+', "", stored) == re.sub(r'"nodes":\d+', "", live)


def test_format_1_keeps_opening():
    records = Records(offline(IBDOCTOR, "--json", "--load", FORMAT_1, status=1).stdout)
    assert [(f["kind"], f["at"] and f["at"]["name"], f["pairs"]) for f in records.findings] == [
        ("errors", "s1", 18), ("slow-link", "s2", 18), ("credit-loop", "s3", 12)]
    assert [records.summary[key] for key in ("nodes", "pairs", "multicast_groups", "skipped")] == [
        15, 90, 1, []]
    assert records.summary["master_sm"]["name"] == "node0 HCA-1"


def with_checksum(body):
    return body + hashlib.md5(body).digest()


@pytest.mark.parametrize("damage, says", [
    (lambda good: b"", "is not a snapshot"), (lambda good: b"vendid=0x2c9\n" * 9, "--topology"),
    (lambda good: good[:30], "cut short"), (lambda good: good[:-1], "cut short"),
    (lambda good: good[:len(good) // 2], "cut short"), (lambda good: good + b"\n", "damaged"),
    (lambda good: good[:-99] + bytes([good[-99] ^ 1]) + good[-98:], "damaged"),
    (lambda good: with_checksum(good[:19] + b"\2" + good[20:-16]), "format 2, and this release")])
def test_damaged_snapshot_is_refused(tmp_path, damage, says):
    (tmp_path / "bad").write_bytes(damage(FORMAT_1.read_bytes()))
    for option in ("--load", "--diff"):
        result = offline(IBDOCTOR, option, tmp_path / "bad", status=2)
        assert says in result.stderr and result.stdout == ""


def test_failed_save_keeps_the_old_file_and_the_report(tmp_path):
    (tmp_path / "old").write_text("precious")
    result = offline("bash", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "-", IBDOCTOR, "--load",
                     FORMAT_1, "--save", tmp_path / "old", status=1)
    assert "cannot write" in result.stderr and "FAULTY" in result.stdout
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.fixture
def changes(simulate, tmp_path):
    """A fabric, and what differs on it from when this was called."""
    fabric = simulate(topology.fat_tree(4))
    fabric.set_counter(fabric["leaf1"], 1, "SymbolErrorCounter", 7)
    doctor(fabric, "--skip", "sm", "--save", tmp_path / "then", status=1)
    return fabric, lambda skip="counters,routes", status=1: doctor_json(
        fabric, "--skip", f"sm,{skip}", "--diff", tmp_path / "then", status=status).findings


def test_diff_counts_only_new_errors(changes):
    fabric, diff = changes
    assert diff("multicast", status=0) == []
    fabric.set_counter(fabric["leaf1"], 1, "SymbolErrorCounter", 12)
    (finding,) = diff("multicast")
    assert finding["kind"] == "errors" and "5" in finding["detail"]


def test_diff_names_a_dead_leaf_with_its_hosts(changes):
    fabric, diff = changes
    fabric.unplug(fabric["leaf5"])
    (finding,) = diff("counters")
    assert (finding["kind"], finding["pairs"]) == ("node-gone", 14 * 2)
    assert [at["name"] for at in finding["before"]] == ["leaf5", "node10 HCA-1", "node11 HCA-1"]


def test_diff_names_a_pulled_trunk(changes):
    fabric, diff = changes
    fabric.unplug(fabric["leaf5"], 3)
    (finding,) = diff()
    assert (finding["kind"], finding["at"]) == ("link-gone", end(fabric["leaf5"], 3))
    assert finding["peer"] == end(*fabric["leaf5"].links[3])


def test_diff_names_swapped_cables(changes):
    fabric, diff = changes
    for name in ("node4", "node9"):
        fabric.unplug(fabric[name], 1)
    fabric.plug(fabric["node4"], 1, *fabric["node9"].links[1])
    fabric.plug(fabric["node9"], 1, *fabric["node4"].links[1])
    fabric.sweep()
    findings = diff()
    assert [(f["kind"], f["at"]["name"], f["peer"]["name"]) for f in findings] == [
        ("recabled", "leaf2", "node9 HCA-1"), ("recabled", "leaf4", "node4 HCA-1")]


def test_diff_names_a_changed_route(changes):
    fabric, diff = changes
    leaf, port = fabric.route(fabric["node2"], fabric["node15"])[1]
    fabric.set_route(leaf, fabric["node15"].lid, 7 - port)
    (finding,) = diff("counters")
    assert finding["kind"] == "routes-changed"
    assert f"to port {7 - port}, and sent it to port {port}" in finding["detail"]


def test_diff_against_a_cabling_plan_of_another_day(simulate, tmp_path):
    """Half of the links are slower, which only the snapshot can tell."""
    plan = topology.ring(3)
    doctor(simulate(plan), "--skip", "sm", "--save", tmp_path / "plan")
    s0, s1, _ = plan.switches
    plan.link(s0, s1)
    plan.link(s1, plan.add("Ca", "newcomer", 1))
    plan.set_rate("s2", "node5", "w=2 s=2")
    findings = doctor_json(simulate(plan), "--skip", "sm,routes", "--diff", tmp_path / "plan",
                           status=1).findings
    assert {f["kind"] for f in findings} - {"lid-changed"} == {"node-new", "link-new", "slow-link"}
    assert any("runs at 4X DDR" in f["detail"] and "ran at 4X QDR" in f["detail"] for f in findings)


def test_diff_against_an_incomplete_snapshot(triangle, tmp_path):
    args = ("--skip", "sm,counters")
    triangle.mute([triangle["s1"]], LFT)
    doctor(triangle, *args, "--save", tmp_path / "then", status=3)
    triangle.console('Error "s1" 0')
    (finding,) = doctor_json(triangle, *args, "--diff", tmp_path / "then", status=3).findings
    assert finding["unchecked"] and finding["detail"].endswith("to compare with, of s1")


def paragraphs(text):
    return sorted(part.strip() for part in text.split("\n\n")[1:])


def test_stock_tools_load_our_cache(healthy, tmp_path):
    doctor(healthy, "--cache", tmp_path / "cache")
    cached = ("--load-cache", tmp_path / "cache")
    assert paragraphs(healthy.run(STOCK / "ibnetdiscover", *cached).stdout) == paragraphs(
        healthy.run(STOCK / "ibnetdiscover").stdout)
    assert sorted(healthy.run(STOCK / "iblinkinfo", "-l", *cached).stdout.split("\n")) == sorted(
        healthy.run(STOCK / "iblinkinfo", "-l").stdout.split("\n"))


def test_we_load_a_stock_cache(triangle, tmp_path):
    triangle.replug(triangle["s1"], 4)
    triangle.mute([triangle["node1"]])
    triangle.run(STOCK / "ibnetdiscover", "--cache", tmp_path / "cache", check=True)
    live = doctor_json(triangle, "--skip", "routes,multicast,counters,sm", status=1)
    stored = Records(offline(IBDOCTOR, "--json", "--load-cache", tmp_path / "cache",
                             status=1).stdout)
    assert sorted(live.kinds) == ["link-not-active", "no-response"]
    assert (stored.findings, stored.summary) == (live.findings, live.summary)


def test_bad_cache(tmp_path):
    offline(IBDOCTOR, "--load", FORMAT_1, "--cache", tmp_path / "cache", status=1)
    (tmp_path / "cut").write_bytes((tmp_path / "cache").read_bytes()[:-50])
    for file in (tmp_path / "cut", FORMAT_1):
        assert "is no cache file" in offline(IBDOCTOR, "--load-cache", file, status=2).stderr
