"""rdma_lat beside perftest in the Soft-RoCE guest. Only what an emulator can tell is measured."""
from __future__ import annotations

import re
import statistics
from collections import Counter

from lab.guest import RDMA_LAT, SERVER, Guest, Job, Result

from .measure import Table

READS = 5000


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
        ours = statistics.median(sweep_seconds(guest, guest.serve(), RDMA_LAT, "--op", operation)
                                 for _ in range(3))
        table.within(f"-a -n 5, {operation}, beside perftest", ours, stock, 0.333)


def known_delay(table: Table, guest: Guest) -> None:
    with guest.impaired("delay 2ms"):
        for operation, expected in (("write", 1), ("read", 2)):
            server = guest.serve()
            result = finished(guest.call("--op", operation, "-n", 300, "--json"), server)
            median = result.records("latency")[0]["median_us"] / 1000
            table.row(f"2 ms of delay one way, {operation}", f"{median:.2f} ms",
                      f"{expected} ms, within 20%", expected <= median <= 1.2 * expected)


def instruction_counts(result: Result) -> Counter[int]:
    """Guest time moves 1 ns an instruction, so each sample counts them, the kernel's too."""
    return Counter(round(float(value) * 1000)
                   for value in re.findall(r"^\d+, ([\d.]+)$", result.out, re.M))


def instructions(table: Table) -> None:
    """Both clients read from perftest's server, which sleeps. Their commonest counts compare."""
    with Guest("-i") as guest:
        counts = []
        for client in ([RDMA_LAT, "--op", "read"], ["ib_read_lat"]):
            server = guest.serve_stock("read", "-n", READS)
            job = guest.call(*client[1:], "-n", READS, "-U", program=client[0])
            counts.append(instruction_counts(finished(job, server)))
    print(*(c.most_common(8) for c in counts), sep="\n")
    ours, stock = (count.most_common(1)[0][0] for count in counts)
    table.row("instructions for a read", f"{ours}, stock {stock}: {ours - stock:+}",
              "no more than stock", ours <= stock)


def run(table: Table) -> None:
    table.heading("rdma_lat: Soft-RoCE in an emulated guest")
    with Guest() as guest:
        sweeps(table, guest)
        known_delay(table, guest)
    instructions(table)
