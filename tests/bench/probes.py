"""rdma_lat beside perftest in the Soft-RoCE guest. Only what an emulator can tell is measured."""
from __future__ import annotations

import re
import statistics

from lab.guest import RDMA_LAT, SERVER, Guest, Job, Result

from .measure import Table


def finished(*jobs: Job) -> Result:
    results = [job.wait() for job in jobs]
    for result in results:
        if result.status:
            raise RuntimeError(result.out + result.err)
    return results[0]


def sweep_seconds(guest: Guest, server: Job, *client: object) -> float:
    """The client's wall time, by the guest's clock."""
    timed = guest.start("bash", "-c", 'TIMEFORMAT=%R; time "$@"', "bash", *client,
                        "-d", "rxe1", "-a", "-n", 5, SERVER)
    return float(finished(timed, server).err.split()[-1])


def sweeps(table: Table, guest: Guest) -> None:
    for operation in ("write", "send", "read"):
        stock = sweep_seconds(guest, guest.serve_stock(operation, "-a", "-n", 5),
                              f"ib_{operation}_lat")
        ours = statistics.mean(sweep_seconds(guest, guest.serve(), RDMA_LAT, "--op", operation)
                               for _ in range(2))
        table.within(f"-a -n 5, {operation}, beside perftest", ours, stock, 0.333)


def known_delay(table: Table, guest: Guest) -> None:
    with guest.impaired("delay 2ms"):
        for operation, expected in (("write", 1), ("read", 2)):
            server = guest.serve()
            result = finished(guest.call("--op", operation, "-n", 300, "--json"), server)
            median = result.records("latency")[0]["median_us"] / 1000
            table.row(f"2 ms of delay one way, {operation}", f"{median:.2f} ms",
                      f"{expected} ms, within 20%", expected <= median <= 1.2 * expected)


def usual_count(guest: Guest, *client: object) -> int:
    """Guest time moves 1 ns an instruction, so each sample counts them, the kernel's too."""
    server = guest.serve_stock("read", hurried=True)
    result = finished(guest.start(*client, "-d", "rxe1", "-U", SERVER), server)
    return statistics.mode(round(float(value) * 1000)
                           for value in re.findall(r"^\d+, ([\d.]+)$", result.out, re.M))


def instructions(table: Table) -> None:
    """The kernel's share differs from run to run in steps of 86, so each client's least counts."""
    with Guest("-i") as guest:
        rounds = [(usual_count(guest, RDMA_LAT, "--op", "read"), usual_count(guest, "ib_read_lat"))
                  for _ in range(8)]
    ours, stock = min(pair[0] for pair in rounds), min(pair[1] for pair in rounds)
    table.row("instructions for a read", f"{ours:,}, stock {stock:,}: {ours - stock:+}",
              "no more than stock", ours <= stock)


def run(table: Table) -> None:
    table.heading("rdma_lat: Soft-RoCE in an emulated guest")
    with Guest() as guest:
        sweeps(table, guest)
        known_delay(table, guest)
    instructions(table)
