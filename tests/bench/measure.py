"""Timing commands on a simulated fabric, and the table of results."""
from __future__ import annotations

import signal
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Container, Iterable, Mapping, Sequence

from lab.simulator import STOCK, Simulator

Environment = Mapping[str, object]
BARE: Environment = {}
WIRE: Environment = {"MADTAP_DELAY_US": 200}
DELAY, SMP_WINDOW, PMA_WINDOW = 200e-6, 8, 128
MODELS = {"bare": BARE, "wire": WIRE}


def time_once(fabric: Simulator, command: Sequence[object], env: Environment,
              statuses: Container[int], retries: int = 3) -> float:
    arguments, environment = list(map(str, command)), fabric.environment(env)
    start = time.perf_counter()
    result = subprocess.run(arguments, env=environment, cwd=fabric.directory,
                            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    elapsed = time.perf_counter() - start
    # Now and then ibsim's library crashes a stock tool as it exits.
    if result.returncode == -signal.SIGSEGV and Path(arguments[0]).parent == STOCK and retries:
        return time_once(fabric, command, env, statuses, retries - 1)
    if result.returncode not in statuses:
        raise RuntimeError(f"{arguments} exited with {result.returncode}")
    return elapsed


def seconds(fabric: Simulator, *commands: Sequence[object], env: Environment, runs: int = 5,
            statuses: Container[int] = (0,)) -> list[float]:
    """The median for each command. They take turns, so that drift touches all alike."""
    rounds = [[time_once(fabric, command, env, statuses) for command in commands]
              for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds)]


def peak_megabytes(fabric: Simulator, command: Iterable[object]) -> float:
    """By GNU time, since a child of this process would be charged for Python's memory too."""
    result = fabric.run("/usr/bin/time", "-f", "%M", *command, stdout=subprocess.DEVNULL,
                        check=True)
    return int(result.stderr.split()[-1]) * 1024 / 1e6


def duration(value: float) -> str:
    return f"{value * 1000:.1f} ms" if value < 0.1 else f"{value:.2f} s"


@dataclass
class Table:
    missed: int = 0

    def heading(self, text: str) -> None:
        print(f"\n{text}", flush=True)

    def row(self, what: str, figure: str, target: str = "", met: bool = True) -> None:
        self.missed += not met
        print(f"  {what:<38}{figure:<44}{target}{'' if met else '  MISSED'}", flush=True)

    def faster(self, what: str, ours: float, stock: float, at_least: float = 1) -> None:
        self.row(what, f"{duration(ours)}, stock {duration(stock)}: {stock / ours:.1f}x",
                 f"at least {at_least:g}x", stock / ours >= at_least)

    def within(self, what: str, value: float, base: float, at_most: float) -> None:
        self.row(what, f"{duration(value)}: {value / base:.2f} of {duration(base)}",
                 f"at most {at_most:g}", value / base <= at_most)
