"""ibtracert beside the stock one."""
from __future__ import annotations

import random
import subprocess
from pathlib import Path

from lab.simulator import BROADCAST_MLID, BUILD, STOCK, Simulator
from lab.topology import Node, fat_tree

from .measure import DELAY, MODELS, SMP_WINDOW, WIRE, Table, duration, peak_megabytes, seconds

OURS, THEIRS = BUILD / "bin" / "ibtracert", STOCK / "ibtracert"
PAIRS, STOCK_SAMPLE = 10000, 400
FULL_TIMEOUT = 3.0  # what the stock tool waits for one mute node


def batch(ports: Path, *options: object) -> list[object]:
    return [OURS, *options, "--ports-file", ports]


def count_mads(fabric: Simulator, command: list[object]) -> dict[str, int]:
    return fabric.run_counted(*command, env=WIRE, stdout=subprocess.DEVNULL, check=True)[1]


def against_stock(table: Table, fabric: Simulator, targets: dict[str, float]) -> Path:
    pairs = fabric.found.random_pairs(PAIRS)
    ports, sample = fabric.ports_file(pairs), fabric.ports_file(pairs[:STOCK_SAMPLE], "sample")
    stock_command: list[object] = [THEIRS, "--ports-file", sample]
    if fabric.run(*batch(sample)).stdout != fabric.run(*stock_command, check=True).stdout:
        raise RuntimeError("the outputs differ")
    for model, env in MODELS.items():
        ours, stock = seconds(fabric, batch(ports), stock_command, env=env, runs=3)
        table.faster(f"10,000 pairs, {model}", ours, stock * PAIRS / STOCK_SAMPLE,
                     targets.get(model, 1))
    counts = count_mads(fabric, batch(ports))
    stock_mads = count_mads(fabric, stock_command)["mads"] * PAIRS // STOCK_SAMPLE
    limit = targets.get("mads", stock_mads)
    table.row("MADs", f"{counts['mads']}, stock {stock_mads}", f"at most {limit:.0f}",
              counts["mads"] <= limit)
    table.row("SMPs in flight, and to one node",
              f"{counts['peak_smp']} and {counts['peak_smp_per_target']}", "8 and 2",
              counts["peak_smp"] <= SMP_WINDOW and counts["peak_smp_per_target"] <= 2)
    table.row("wire time with the window always full",
              duration(counts["mads"] * DELAY / SMP_WINDOW))
    return ports


def one_pair(table: Table, fabric: Simulator, a: Node, b: Node) -> None:
    fabric.join([a, b, *random.Random(1).sample(fabric.found.hosts, 20)])
    forms: dict[str, list[object]] = {
        "": [a.lid, b.lid],
        " -G": ["-G", hex(a.port_guid), hex(b.port_guid)],
        " -m": ["-m", BROADCAST_MLID, a.lid, b.lid],
    }
    for form, args in forms.items():
        for model, env in MODELS.items():
            ours, stock = seconds(fabric, [OURS, *args], [THEIRS, *args], env=env, runs=101)
            table.faster(f"one pair{form}, {model}", ours, stock)
        mine, theirs = (count_mads(fabric, [tool, *args])["mads"] for tool in (OURS, THEIRS))
        table.row(f"one pair{form}, MADs", f"{mine}, stock {theirs}", "fewer", mine < theirs)
    for model, env in MODELS.items():
        health, plain = seconds(fabric, [OURS, "--health", a.lid, b.lid], [OURS, a.lid, b.lid],
                                env=env, runs=101)
        table.within(f"one pair --health, {model}", health, plain, 3)
    table.row("one pair of names, wire",
              duration(seconds(fabric, [OURS, a.key, b.key], env=WIRE)[0]))


def other_forms(table: Table, fabric: Simulator, ports: Path) -> None:
    pairs = fabric.found.random_pairs(PAIRS)
    large = fabric.ports_file(fabric.found.random_pairs(10 * PAIRS), "large")
    guids = fabric.ports_file([(hex(a.port_guid), hex(b.port_guid)) for a, b in pairs], "guids")
    names = fabric.ports_file([(a.key, b.key) for a, b in pairs], "names")
    forms = {
        "100,000 pairs": (batch(large), 3),
        "100,000 pairs, --json": (batch(large, "--json"), 3),
        "GUIDs": (batch(guids, "-G"), 2),
        "names": (batch(names), 2),
        "--json": (batch(ports, "--json"), 2),
        "--both": (batch(ports, "--both"), 2),
        "--health": (batch(ports, "--health"), 3),
        "--health --json": (batch(ports, "--health", "--json"), 3),
        "-n": (batch(ports, "-n"), 2),
    }
    for model, env in MODELS.items():
        base, *times = seconds(fabric, batch(ports), *(form for form, _ in forms.values()), env=env)
        for (name, (_, at_most)), time in zip(forms.items(), times):
            table.within(f"{name}, {model}", time, base, at_most)
    megabytes = peak_megabytes(fabric, batch(large))
    table.row("100,000 pairs, memory", f"{megabytes:.0f} MB", "under 100 MB", megabytes < 100)


def with_faults(table: Table, fabric: Simulator, ports: Path) -> None:
    lossy: dict[str, object] = {**WIRE, "MADTAP_LOSS": 0.01}
    is_same = fabric.run(*batch(ports), env=lossy).stdout == fabric.run(*batch(ports)).stdout
    table.row("1% loss, wire", duration(seconds(fabric, batch(ports), env=lossy, runs=1)[0])
              + (", same output" if is_same else ", other output"), "same output", is_same)
    fabric.stop_sm()
    (healthy,) = seconds(fabric, batch(ports), env=WIRE, runs=3)
    fabric.mute(random.Random(1).sample([h for h in fabric.found.hosts if h != fabric.origin], 50))
    (mute,) = seconds(fabric, batch(ports), env=WIRE, runs=1, statuses=[1])
    table.within("50 mute nodes cost, wire", mute - healthy, FULL_TIMEOUT, 3)


def run(table: Table) -> None:
    table.heading("ibtracert: fat tree of 2,000 hosts and 500 switches")
    with Simulator(fat_tree(20), sm="running") as fabric:
        ports = against_stock(table, fabric, {"bare": 40, "wire": 150, "mads": 36000})
        one_pair(table, fabric, fabric["node700"], fabric["node1500"])
        other_forms(table, fabric, ports)
        with_faults(table, fabric, ports)
