"""Traffic for ibsim, which carries none: it sets the counters along each flow's route."""
from __future__ import annotations

import math
import os
import subprocess
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Iterator, Sequence

from .simulator import Simulator
from .topology import Node

Hop = tuple[Node, int]
QDR_BYTES_PER_SECOND = 4e9
PACKET_BYTES, BYTES_PER_WORD, BYTES_PER_TICK = 4096, 4, 8
STEP_SECONDS = 0.04


class Counters:
    """Totals for each port, which only rise."""

    def __init__(self) -> None:
        self.totals: dict[tuple[Node, int, str], float] = defaultdict(float)

    def carry(self, route: Sequence[Hop], size: float) -> None:
        for hop in route:
            for (node, port), way in ((hop, "Xmit"), (hop[0].links[hop[1]], "Rcv")):
                name = f"PortCountersExtended.Port{way}"
                self.totals[node, port, f"{name}Data"] += size / BYTES_PER_WORD
                self.totals[node, port, f"{name}Pkts"] += size / PACKET_BYTES

    def stall(self, hop: Hop, size: float) -> None:
        # ibsim's has 32 bits, so it is cleared when full, as a subnet manager would do.
        key = (*hop, "PortCounters.PortXmitWait")
        self.totals[key] = (self.totals[key] + size / BYTES_PER_TICK) % (2 ** 32 - 1)

    def commands(self) -> list[str]:
        return [f'PerformanceSet "{node.key}"[{port}] {name}={int(total)}'
                for (node, port, name), total in self.totals.items()]


@dataclass
class Flow:
    route: list[Hop]
    peak: float  # bytes a second
    period: float

    def demand(self, now: float) -> float:
        return self.peak * (0.6 + 0.4 * math.sin(2 * math.pi * now / self.period))


def plan_flows(fabric: Simulator, pairs: Sequence[tuple[Node, Node]]) -> list[Flow]:
    """A pair that has no route sends nothing."""
    flows = []
    for n, pair in enumerate(pairs):
        with suppress(subprocess.CalledProcessError):
            flows.append(Flow(fabric.route(*pair), QDR_BYTES_PER_SECOND * (0.9 - n % 5 * 0.15),
                              7 + n % 9))
    return flows


def advance(counters: Counters, flows: Sequence[Flow], now: float, seconds: float) -> None:
    """Flows slow down to share a full link, and their senders wait for a part of the rest."""
    load: dict[Hop, float] = defaultdict(float)
    for flow in flows:
        for hop in flow.route:
            load[hop] += flow.demand(now)
    for flow in flows:
        share = min(1, 0.92 * QDR_BYTES_PER_SECOND / max(load[hop] for hop in flow.route))
        counters.carry(flow.route, flow.demand(now) * share * seconds)
        if share < 1:
            counters.stall(flow.route[0], flow.demand(now) * (1 - share) * seconds / 2)


@contextmanager
def moving_traffic(fabric: Simulator, flows: Sequence[Flow]) -> Iterator[None]:
    """The console is the traffic's from here on."""
    has_ended = threading.Event()

    def move() -> None:
        counters, last = Counters(), time.monotonic()
        assert fabric.ibsim.stdin
        while not has_ended.wait(STEP_SECONDS):
            now = time.monotonic()
            advance(counters, flows, now, now - last)
            last = now
            fabric.ibsim.stdin.write("".join(f"{line}\n" for line in counters.commands()).encode())
            fabric.ibsim.stdin.flush()
            # ibsim echoes every command, which would fill a disk in time.
            os.truncate(fabric.directory / "ibsim.log", 0)

    mover = threading.Thread(target=move)
    mover.start()
    try:
        yield
    finally:
        has_ended.set()
        mover.join()
