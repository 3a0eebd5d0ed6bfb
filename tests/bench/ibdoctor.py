"""ibdoctor beside the four stock tools that read the same facts, and on stored fabrics."""
from __future__ import annotations

from lab.simulator import BUILD, STOCK, Simulator
from lab.topology import fat_tree

from .measure import BARE, MODELS, Table, duration, peak_megabytes, seconds

OURS = BUILD / "bin" / "ibdoctor"


def stock_sweep(window: str = "") -> list[object]:
    """dump_fts has no window. The others may find what ibsim counted as errors, and exit 1."""
    tools = [f"ibnetdiscover {window}", f"iblinkinfo {window}", f"ibqueryerrors {window}",
             "dump_fts"]
    return ["sh", "-c", "; ".join(f"{STOCK}/{tool}" for tool in tools)]


def beside_stock(table: Table) -> None:
    table.heading("ibdoctor: fat tree of 2,000 hosts and 500 switches")
    with Simulator(fat_tree(20), sm="running") as fabric:
        for model, env in MODELS.items():
            ours, stock, widened = seconds(fabric, [OURS], stock_sweep(), stock_sweep("-o 8"),
                                           env=env, runs=3)
            table.faster(f"full check, {model}", ours, stock, 12 if env else 4)
            table.faster(f"against stock with -o 8, {model}", ours, widened)


def large_fabric(table: Table) -> None:
    table.heading("ibdoctor: fat trees of up to 11,664 hosts, bare")
    discovery: list[object] = [OURS, "--skip", "routes,multicast,counters,sm"]
    per_port = []
    for radix in (16, 24, 36):
        with Simulator(fat_tree(radix)) as fabric:
            ours, stock = seconds(fabric, discovery, [STOCK / "ibnetdiscover"], env=BARE, runs=3)
            table.faster(f"discovery of {len(fabric.found.nodes):,} nodes", ours, stock)
            per_port.append(ours / radix ** 3)
            if radix == 36:
                stored(table, fabric)
    table.row("discovery's time per port", f"{per_port[-1] / per_port[0]:.2f} of the smallest's",
              "at most 1.5", per_port[-1] / per_port[0] <= 1.5)


def stored(table: Table, fabric: Simulator) -> None:
    (live,) = seconds(fabric, [OURS, "--skip", "sm", "--save", "snapshot"], env=BARE, runs=1)
    size = (fabric.directory / "snapshot").stat().st_size
    table.row("full check and --save", f"{duration(live)}, {size / 1e6:.0f} MB on disk")
    load: list[object] = [OURS, "--load", "snapshot"]
    (time,), memory = seconds(fabric, load, env=BARE), peak_megabytes(fabric, load)
    table.row("136 million pairs from the snapshot", f"{duration(time)}, {memory:.0f} MB",
              "under 2 s and 300 MB", time < 2 and memory < 300)


def run(table: Table) -> None:
    beside_stock(table)
    large_fabric(table)
