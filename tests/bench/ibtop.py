"""ibtop and ibexporter, beside the command that other exporters run for each scrape."""
from __future__ import annotations

import json
import re
import statistics
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator
from urllib.request import ProxyHandler, build_opener

from lab.simulator import BUILD, STOCK, Simulator
from lab.topology import fat_tree

from .measure import BARE, WIRE, Environment, Table, duration, seconds

IBTOP, IBEXPORTER = BUILD / "bin" / "ibtop", BUILD / "bin" / "ibexporter"
TOTALS = ["--json", "--no-ports", "--no-nodes"]


@contextmanager
def running(fabric: Simulator, env: Environment, *command: object
            ) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(list(map(str, command)), env=fabric.environment(env),
                          cwd=fabric.directory, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.communicate()


def megabytes(process: subprocess.Popen[bytes], field: str) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def totals(process: subprocess.Popen[bytes], count: int) -> list[dict[str, Any]]:
    assert process.stdout
    records = [json.loads(process.stdout.readline()) for _ in range(count)]
    if not all(record["complete"] for record in records):
        raise RuntimeError(f"{process.args!r} left ports unread")
    return records


def refresh(table: Table, fabric: Simulator) -> None:
    stock, = seconds(fabric, [STOCK / "ibqueryerrors", "--counters"], env=WIRE, runs=3)
    for delay, what, at_least in ((1, "one refresh", 25), (6, "with every port's errors", 1)):
        with running(fabric, WIRE, IBTOP, delay, *TOTALS) as process:
            records = totals(process, 9 if delay == 1 else 3)
        table.faster(f"{what}, wire", statistics.median(r["reading_s"] for r in records), stock,
                     at_least)
        table.row("  its MADs", str(statistics.median(r["mads"] for r in records)))


def scrape(table: Table, fabric: Simulator, at_most: float | None) -> None:
    with running(fabric, BARE, IBEXPORTER, "--listen", 0, "--interval", 5) as process:
        assert process.stderr
        url = next(found[0] for line in process.stderr
                   if (found := re.search(r"http://\S+", line.decode())))
        time.sleep(8)
        times = []
        for _ in range(11):
            start = time.perf_counter()
            with build_opener(ProxyHandler({})).open(url) as reply:
                size = 0
                while piece := reply.read(1 << 18):
                    size += len(piece)
            times.append(time.perf_counter() - start)
        median = statistics.median(times)
        table.row("a scrape", f"{duration(median)} for {size / 1e6:.0f} MB",
                  f"under {duration(at_most)}" if at_most else "", median < (at_most or 1e9))
        table.row("ibexporter's peak memory", f"{megabytes(process, 'VmHWM'):.0f} MB")


def memory_drift(table: Table, fabric: Simulator) -> None:
    with running(fabric, BARE, IBTOP, 0.01, *TOTALS) as process:
        totals(process, 20)
        before = megabytes(process, "VmRSS")
        totals(process, 1000)
        after = megabytes(process, "VmRSS")
    table.row("memory over 1,000 refreshes", f"{before:.1f} MB, then {after:.1f} MB",
              "within 2%", after <= 1.02 * before)


def pace(table: Table, fabric: Simulator) -> None:
    """The first interval also holds the first sample, which reads every counter."""
    log = fabric.directory / "pace.csv"
    with running(fabric, BARE, IBTOP, *TOTALS) as process:
        records = totals(process, 21)[1:]
        peak = megabytes(process, "VmHWM")
    table.row("one refresh, bare", duration(statistics.median(r["reading_s"] for r in records)))
    mean = statistics.fmean(record["interval_s"] for record in records)
    table.row("mean interval", f"{mean:.3f} s", "1 s, within 2%", mean <= 1.02)
    table.row("peak memory", f"{peak:.0f} MB", "under 200 MB", peak < 200)
    fabric.run(IBTOP, "-i", 11, f"--csv={log}", check=True)
    with open(log) as rows:
        mean = statistics.fmean([float(row.split(",")[13]) for row in rows if ",total," in row][1:])
    table.row("mean interval, with every row in CSV", f"{mean:.3f} s", "1 s, within 2%",
              mean <= 1.02)


def run(table: Table) -> None:
    table.heading("ibtop and ibexporter: fat tree of 2,000 hosts and 500 switches")
    with Simulator(fat_tree(20), sm="running") as fabric:
        refresh(table, fabric)
        scrape(table, fabric, 0.2)
        memory_drift(table, fabric)
    table.heading("ibtop and ibexporter: fat tree of 11,664 hosts and 1,620 switches")
    with Simulator(fat_tree(36)) as fabric:
        pace(table, fabric)
        scrape(table, fabric, None)
