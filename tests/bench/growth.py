"""Ten times the input: time and memory must grow no faster than that."""
from __future__ import annotations

import os
from typing import Sequence

from lab.simulator import BUILD, STOCK, Simulator
from lab.topology import fat_tree

from .measure import BARE, Table, duration, peak_megabytes, seconds

BIN = BUILD / "bin"
NOISE = 1.3


def compare(table: Table, fabric: Simulator, what: str, small: Sequence[object],
            large: Sequence[object], factor: float = 10) -> None:
    times = seconds(fabric, small, large, env=BARE, runs=3)
    memory = [peak_megabytes(fabric, command) for command in (small, large)]
    table.row(what, f"{duration(times[0])} to {duration(times[1])}, "
              f"{memory[0]:.0f} to {memory[1]:.0f} MB", f"at most {factor:.0f}x",
              max(times[1] / times[0], memory[1] / memory[0]) <= NOISE * factor)


def keep(fabric: Simulator, stem: str) -> None:
    fabric.run(BIN / "ibdoctor", "--skip", "sm", "--save", f"{stem}.snapshot", check=True)
    fabric.run("sh", "-c", f"{STOCK}/ibnetdiscover >{stem}.topo; {STOCK}/dump_fts >{stem}.lfts",
               check=True)


def run(table: Table) -> None:
    table.heading("Growth, bare")
    with Simulator(fat_tree(12)) as small, Simulator(fat_tree(20)) as fabric:
        stems = [f"{each.directory}/kept" for each in (small, fabric)]
        keep(small, stems[0])
        keep(fabric, stems[1])
        pairs = fabric.found.random_pairs(1000000)
        compare(table, fabric, "100,000 to 1 million pairs",
                [BIN / "ibtracert", "--ports-file", fabric.ports_file(pairs[:100000], "few")],
                [BIN / "ibtracert", "--ports-file", fabric.ports_file(pairs, "many")])
        targets = [(host, 1) for host, _ in pairs[:100000]]
        compare(table, fabric, "10,000 to 100,000 targets",
                [BIN / "perfquery", "--targets-file", fabric.ports_file(targets[:10000], "few")],
                [BIN / "perfquery", "--targets-file", fabric.ports_file(targets, "many")])
        sizes = [os.path.getsize(f"{stem}.lfts") / 1e6 for stem in stems]
        first, second = ([BIN / "ibdoctor", "--topology", f"{stem}.topo", "--routes",
                          f"{stem}.lfts"] for stem in stems)
        compare(table, fabric, f"dumps of {sizes[0]:.0f} to {sizes[1]:.0f} MB", first, second,
                sizes[1] / sizes[0])
        first, second = ([BIN / "ibdoctor", "--load", f"{stem}.snapshot"] for stem in stems)
        compare(table, fabric, "their snapshots", first, second, sizes[1] / sizes[0])
