"""ibtop's figures and formats, its command, and how it ends."""
import csv
import io
import os
import re
import signal
import subprocess
import unicodedata
from datetime import datetime

import pytest
from pytest import approx

from lab import topology
from support import end, json_lines, real_fabric, run
from traffic_support import (DATA, HOSTILE, IBTOP, MB, PATIENT, Report, across, running,
                             triangle_traffic)


def top(fabric, *args, **options):
    return run(fabric, IBTOP, *PATIENT, *args, **options)


def about(value):
    """Management packets count too."""
    return approx(value, rel=1e-3)


def test_json_has_rates_sums_and_local(triangle):
    report = Report(across(triangle, triangle_traffic(triangle), "--json"))
    assert len(report.ports) == 18 and len(report.nodes) == 9
    port = report.ports["node2", 1]
    assert (port["at"], port["peer"]) == (end(triangle["node2"], 1), end(triangle["s1"], 1))
    assert port["tx_bytes"] == about(400 * MB) and port["rx_bytes"] < MB
    assert port["tx_bytes_per_s"] * port["interval_s"] == about(400 * MB)
    assert port["tx_packets_per_s"] * port["interval_s"] == about(400 * MB / 4096)
    assert port["tx_utilisation_ratio"] == approx(port["tx_bytes_per_s"] / 4e9, abs=1e-6)
    assert report.nodes["s2"]["rx_bytes"] == about(500 * MB)
    assert report.nodes["s2"]["rx_bytes_per_s"] == about(
        sum(report.ports["s2", n]["rx_bytes_per_s"] for n in range(1, 5)))
    assert (report.total["tx_bytes"], report.total["rx_bytes"]) == about((800 * MB, 800 * MB))
    assert report.nodes["s1"]["local_ratio"] == approx(0.75, abs=0.03)
    assert report.nodes["s2"]["local_ratio"] == approx(0, abs=0.1)
    assert report.nodes["s0"]["unknown"] == {"local_ratio": "idle"}
    assert report.total["local_ratio"] == approx(0.375, abs=0.06) and report.total["complete"]


def test_csv_has_the_same(triangle):
    rows = list(csv.DictReader(io.StringIO(across(triangle, triangle_traffic(triangle), "--csv"))))
    assert [row["level"] for row in rows] == ["port"] * 18 + ["node"] * 9 + ["total"]
    assert all(None not in row and None not in row.values() for row in rows)
    assert datetime.fromisoformat(rows[0]["time"].replace("Z", "+00:00")).tzinfo
    by_name = {(row["name"], row["port"]): row for row in rows}
    port = by_name["s1", "2"]
    assert (port["peer_name"], port["link_bytes_per_s"]) == ("node3 HCA-1", "4000000000")
    assert float(port["tx_bytes_per_s"]) * float(port["interval_s"]) == about(300 * MB)
    assert float(by_name["s1", ""]["local_ratio"]) == approx(0.75, abs=0.03)
    assert float(rows[-1]["tx_bytes"]) == about(800 * MB)


def test_tables_have_the_same(triangle):
    text = across(triangle, triangle_traffic(triangle))
    assert re.search(r"^s1:2 +node3 HCA-1:1 +4X QDR .* 300\.0 MB +[\d.]+ k?B$", text, re.M)
    assert re.search(r"^s1 +switch .* 7\d\.\d% +400\.0 MB +400\.0 MB$", text, re.M)
    assert re.search(r"^TOTAL +fabric .* 800\.0 MB +800\.0 MB$", text, re.M)


def test_each_port_has_its_own_data_rate(simulate):
    plan = topology.ring(3)
    plan.set_rate("s1", "node3", topology.QDR_1X)
    fabric = simulate(plan)
    report = Report(across(fabric, lambda: [fabric.set_counter(fabric["s1"], n, DATA, 10 ** 8)
                                            for n in (1, 2)], "--json"))
    for number, rate in ((1, 4e9), (2, 1e9)):
        port = report.ports["s1", number]
        assert port["tx_bytes"] == about(400 * MB)
        assert port["tx_utilisation_ratio"] * rate == about(port["tx_bytes_per_s"])


def test_errors_waits_resets_and_saturation(triangle):
    s1, node4 = triangle["s1"], triangle["node4"]
    triangle.set_counter(s1, 1, DATA, 10 ** 9)
    triangle.set_counter(s1, 2, "SymbolErrorCounter", 65535)
    triangle.set_counter(s1, 4, "PortXmitData", 2 ** 32 - 1)

    def change():
        triangle.set_counter(s1, 1, DATA, 50)
        triangle.set_counter(s1, 4, DATA, 10 ** 8)
        triangle.set_counter(s1, 4, "PortXmitWait", 5000)
        triangle.set_counter(node4, 1, "SymbolErrorCounter", 3)

    report = Report(across(triangle, change, "--json"))
    reset, stuck, trunk = (report.ports["s1", n] for n in (1, 2, 4))
    assert reset["tx_bytes_per_s"] is None and reset["unknown"]["tx_bytes_per_s"] == "reset"
    assert reset["rx_bytes_per_s"] is not None and report.nodes["s1"]["tx_bytes_per_s"] is None
    assert (stuck["errors"], stuck["unknown"]) == (None, {"errors": "saturated"})
    assert trunk["tx_bytes"] == about(400 * MB) and trunk["xmit_wait_ticks_per_s"] > 0
    assert report.ports["node4", 1]["errors_by_counter"] == {"SymbolErrorCounter": 3}
    assert report.ports["s2", 1]["errors"] == 0
    assert (report.total["errors"], report.total["complete"]) == (3, False)
    assert "SymbolErrorCounter saturated" in top(triangle, 0.01, "-i", 1, status=3).stdout


@pytest.mark.parametrize("hidden, levels", [
    ("", {"port", "node", "total"}), ("--no-ports", {"node", "total"}),
    ("--no-nodes --no-total", {"port"}), ("--no-ports --no-nodes", {"total"}),
    ("--no-ports --no-nodes --no-total", set())])
def test_levels(healthy, hidden, levels):
    args = [0.01, "-i", 2, *hidden.split()]
    records = json_lines(top(healthy, *args, "--json").stdout)
    assert {record["type"] for record in records} == levels
    assert len({record["time"] for record in records}) == (2 if levels else 0)
    text = top(healthy, *args).stdout
    marks = {"port": "\nPORT ", "node": " switch  ", "total": "\nTOTAL "}
    assert {level for level, mark in marks.items() if mark in text} == levels


def test_reads_only_the_counters_of_matching_nodes(tree):
    def cost(reports):
        result, counts = tree.run_counted(IBTOP, *PATIENT, 0.01, "-i", reports, "--recheck", 999,
                                          "--json", "leaf3", "NODE12?", check=True)
        assert set(Report(result.stdout).nodes) == {"leaf3", *(f"node12{n}" for n in range(8))}
        return counts

    one, four = cost(1), cost(4)
    assert (one["pma"], four["pma"]) == (9 + 2 * 32, 9 + 5 * 32)
    assert four["smp"] == approx(one["smp"], abs=100) and four["sets"] == 0


def test_large_fabrics_take_turns_at_errors(simulate):
    fabric = simulate(topology.fat_tree(12))
    records = json_lines(top(fabric, 0.01, "-i", 3, "--json", "--no-nodes").stdout)
    ports = len(records) // 3 - 1
    first, second, last = ({n for n in range(ports) if records[turn * (ports + 1) + n]["errors"]
                            is not None} for turn in range(3))
    assert len(first) == ports / 2 and first | second == last == set(range(ports))
    assert all(record["tx_bytes_per_s"] is not None for record in records)


def test_hostile_descriptions(simulate):
    plan = topology.ring(3)
    for host, name in zip(plan.hosts, HOSTILE):
        host.name = name
    fabric = simulate(plan)
    text, table, lines = (top(fabric, 0.01, "-i", 1, *form).stdout
                          for form in ([], ["--csv"], ["--json"]))
    for output in (text, table, lines):
        assert not [c for c in output if unicodedata.category(c) in ("Cc", "Cf") and c != "\n"]
    rows = list(csv.DictReader(io.StringIO(table)))
    assert {"'" + HOSTILE[0], HOSTILE[1], HOSTILE[5]} <= {row["name"] for row in rows}
    assert {HOSTILE[0], HOSTILE[1]} <= {r["at"]["name"] for r in json_lines(lines)[:-1]}


def test_csv_log_is_added_to(healthy, tmp_path):
    log, other = tmp_path / "log.csv", tmp_path / "other.csv"
    for _ in range(2):
        assert top(healthy, 0.01, "-i", 2, "--no-ports", "--no-nodes", f"--csv={log}").stdout == ""
    levels = [line.split(",")[1] for line in log.read_text().splitlines()]
    assert levels == ["level"] + 4 * ["total"]
    other.write_text("a,b\n1,2\n")
    assert "left as it is" in top(healthy, "-i", 1, f"--csv={other}", status=2).stderr
    assert other.read_text() == "a,b\n1,2\n"
    assert "No such file" in top(healthy, f"--csv={tmp_path}/no/log", status=3).stderr


def test_full_disk_leaves_whole_rows(healthy, tmp_path):
    log = tmp_path / "log.csv"
    result = run(healthy, "prlimit", "--fsize=20000", IBTOP, 0.01, f"--csv={log}", status=3)
    assert "File too large" in result.stderr
    assert log.read_text().endswith("\n") and 19000 < log.stat().st_size <= 20000
    with open("/dev/full", "w") as full:
        assert "No space left" in top(healthy, 0.01, stdout=full, status=3).stderr
        top(healthy, "--", "true", stdout=full, status=3)


def test_closed_pipe(healthy):
    reader, writer = os.pipe()
    os.close(reader)
    assert "Broken pipe" in top(healthy, 0.01, "--json", stdout=writer, status=3).stderr
    os.close(writer)


def test_reader_that_stalls_does_not_outlast_a_signal(tree):
    with subprocess.Popen([IBTOP, "0.01", "--json"], env=tree.environment(), cwd=tree.directory,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        first = os.read(process.stdout.fileno(), 1)
        process.terminate()
        assert process.wait(60) == 3
        rest = process.stdout.read()
    assert rest.endswith(b"\n") and json_lines((first + rest).decode())


def test_real_fabric_with_mixed_rates(simulate):
    fabric = simulate(real_fabric("ufm-lab-2021.topo"))
    ports = json_lines(top(fabric, 0.01, "-i", 1, "--json", "--no-nodes", "--no-total").stdout)
    assert len(ports) == sum(len(node.links) for node in fabric.found.nodes.values())
    assert len({port["link_bytes_per_s"] for port in ports}) > 1


@pytest.mark.parametrize("args, status", [([], 0), (["-i", 10 ** 6], 3)])
def test_interrupt(healthy, args, status):
    with running(healthy, IBTOP, 0.01, "--json", *args) as job:
        job.await_report()
        assert job.stop(signal.SIGINT) == status
        assert job.out.read_text() == "".join(job.report_texts())


@pytest.mark.parametrize("command, status, has_report", [
    (["sh", "-c", "exit 7"], 7, True), (["sh", "-c", "kill -PIPE $$"], 141, True),
    (["echo", "--json"], 0, True), (["no-such-program"], 127, False), (["/dev/null"], 126, False)])
def test_command_status_is_passed_on(healthy, command, status, has_report):
    assert ("\nTOTAL " in top(healthy, "--", *command, status=status).stdout) == has_report


def test_command_is_told_to_terminate(healthy):
    with running(healthy, IBTOP, "--", "sh", "-c", "echo ready >&2; exec sleep 600") as job:
        job.await_message("ready")
        assert job.stop(signal.SIGTERM) == 143 and "\nTOTAL " in job.out.read_text()


@pytest.mark.parametrize("args, says", [
    ("0", "the delay takes seconds"), ("1,5", "the delay takes seconds"), ("-i 0", "from 1 to"),
    ("--json --csv", "choose one"), ("--", "give a command"), ("-i 2 -- true", "leave out"),
    ("--csv log.csv", "--csv=log.csv"), ("--csv=", "needs a file"), ("--recheck x", "seconds")])
def test_bad_usage(args, says):
    result = subprocess.run([IBTOP, *args.split()], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (2, "") and says in result.stderr


def test_pattern_that_matches_nothing(healthy):
    assert 'matches "nope*"' in top(healthy, "nope*", status=2).stderr
