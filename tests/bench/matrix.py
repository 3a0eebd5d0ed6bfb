"""Every command through every output and source, on shapes that nothing was tuned on."""
from __future__ import annotations

import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from lab.simulator import BUILD, STOCK, Simulator
from lab.topology import Topology, dragonfly, fat_tree, torus

from .ibdoctor import stock_sweep
from .measure import BARE, DELAY, PMA_WINDOW, SMP_WINDOW, WIRE, Table, duration, seconds

Command = Sequence[object]
BIN = BUILD / "bin"
PAIRS, PAIRS_SAMPLE, SWITCHES_SAMPLE = 10000, 100, 20
# Tori have credit loops under the default routing, and ibsim runs some real links too slowly.
STATUSES = (0, 1)
JSON, CSV, HTML = {"JSON": ["--json"]}, {"CSV": ["--csv"]}, {"HTML": ["--html", "page"]}


@dataclass
class Case:
    name: str
    text: Command
    formats: dict[str, Command]
    peer: Command = ()
    peer_scale: float = 1


def case(name: str, text: Command, options: dict[str, list[str]], peer: Command = (),
         peer_scale: float = 1) -> Case:
    formats: dict[str, Command] = {key: [*text, *more] for key, more in options.items()}
    return Case(name, text, formats, peer, peer_scale)


def live_cases(fabric: Simulator) -> list[Case]:
    switches = [(switch,) for switch in fabric.found.switches]
    fabric.ports_file(switches, "switches")
    fabric.ports_file(switches[:SWITCHES_SAMPLE], "some-switches")
    fabric.ports_file(fabric.found.random_pairs(PAIRS_SAMPLE), "some-ports")
    loop = f"for lid in $(cat some-switches); do {STOCK}/perfquery -x -a -l $lid || exit 2; done"
    rates = case("ibtop, one report", [BIN / "ibtop", 0.01, "-i", 1], JSON | CSV,
                 [STOCK / "ibqueryerrors", "--counters"], peer_scale=2)
    rates.formats["metrics"] = [BIN / "ibexporter", "-i", 0.01, "--once", "--textfile", "m.prom"]
    return [
        case("ibtracert", [BIN / "ibtracert", "--ports-file", "ports"], JSON,
             [STOCK / "ibtracert", "--ports-file", "some-ports"], PAIRS / PAIRS_SAMPLE),
        case("perfquery", [BIN / "perfquery", "-x", "-a", "-l", "--targets-file", "switches"],
             JSON | CSV, ["sh", "-c", loop], max(1, len(switches) / SWITCHES_SAMPLE)),
        rates,
        case("ibdoctor", [BIN / "ibdoctor"], JSON | HTML, stock_sweep()),
    ]


def stored_cases(fabric: Simulator) -> list[Case]:
    fabric.run(BIN / "ibdoctor", "--save", "snapshot")
    fabric.run("sh", "-c", f"{STOCK}/ibnetdiscover >topo && {STOCK}/dump_fts >lfts", check=True)
    sources = {"snapshot": ["--load", "snapshot"],
               "dumps": ["--topology", "topo", "--routes", "lfts"]}
    return [each for source, options in sources.items() for each in (
        case(f"ibtracert, {source}", [BIN / "ibtracert", *options, "--ports-file", "ports"], JSON),
        case(f"ibdoctor, {source}", [BIN / "ibdoctor", *options], JSON | HTML))]


def against_peer(fabric: Simulator, each: Case) -> tuple[str, bool]:
    counts = fabric.run_counted(*each.text, stdout=subprocess.DEVNULL)[1]
    floor = DELAY * max(counts["smp"] / SMP_WINDOW, counts["pma"] / PMA_WINDOW,
                        counts["most_to_one_target"])
    ours, peer = seconds(fabric, each.text, each.peer, env=WIRE, runs=1 if floor > 1 else 3,
                         statuses=STATUSES)
    ratio = peer * each.peer_scale / ours
    return f"wire {duration(ours)}, {ratio:.1f}x stock, {ours / floor:.1f} of floor; ", ratio >= 1


def measure(table: Table, fabric: Simulator, each: Case) -> None:
    """Formats are compared without the wire's delay, which would hide their cost."""
    figure, is_faster = against_peer(fabric, each) if each.peer else ("", True)
    text, *others = seconds(fabric, each.text, *each.formats.values(), env=BARE, runs=3,
                            statuses=(*STATUSES, 3) if "dumps" in each.name else STATUSES)
    costs = ", ".join(f"{name} {time / text:.1f}" for name, time in zip(each.formats, others))
    table.row(each.name, f"{figure}text {duration(text)}, {costs}",
              met=is_faster and max(others) <= 3 * text)


def run(table: Table, real: Path | None) -> None:
    shapes: dict[str, tuple[Topology | Path, int]] = {
        "small fat tree": (fat_tree(4), 0), "12 x 12 torus": (torus(12, 4), 0),
        "dragonfly": (dragonfly(8, 4, 4), 0), "fat tree with LMC 2": (fat_tree(12), 2),
        **{path.stem: (path, 0) for path in sorted(real.glob("*.topo") if real else [])}}
    for name, (plan, lmc) in shapes.items():
        with Simulator(plan, sm="running", lmc=lmc) as fabric:
            table.heading(f"{name}, {len(fabric.found.nodes):,} nodes: no slower than stock, "
                          "and no format over 3 times the text")
            fabric.ports_file(fabric.found.random_pairs(PAIRS))
            for each in live_cases(fabric) + stored_cases(fabric):
                measure(table, fabric, each)
