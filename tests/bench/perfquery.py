"""perfquery beside the stock one."""
from __future__ import annotations

from lab.simulator import BUILD, STOCK, Simulator
from lab.topology import fat_tree

from .measure import MODELS, WIRE, Table, seconds

OURS, THEIRS = BUILD / "bin" / "perfquery", STOCK / "perfquery"


def one_node(table: Table, fabric: Simulator) -> None:
    switch = fabric["leaf150"]
    forms: dict[str, list[object]] = {
        "one port": [switch.lid, 1],
        "one port by GUID": ["-G", hex(switch.guid), 1],
        "one switch, -x -a -l": ["-x", "-a", "-l", switch.lid],
    }
    for form, args in forms.items():
        for model, env in MODELS.items():
            ours, stock = seconds(fabric, [OURS, *args], [THEIRS, *args], env=env, runs=301)
            # For one port both send the same two MADs, and 2% is the noise of the measurement.
            table.faster(f"{form}, {model}", ours, stock, 0.98)


def every_switch(table: Table, fabric: Simulator) -> None:
    lids = fabric.ports_file((switch,) for switch in fabric.found.switches)
    every_port: list[object] = [OURS, "-x", "-a", "-l"]
    text = [*every_port, "--targets-file", lids]
    loop = ["sh", "-c", f"while read lid; do {THEIRS} -x -a -l $lid || exit; done < {lids}"]
    for model, env in MODELS.items():
        ours, stock = seconds(fabric, text, loop, env=env)
        table.faster(f"all ports of 500 switches, {model}", ours, stock, 30 if env else 1)
    pma = fabric.run_counted(*text, check=True)[1]["pma"]
    table.row("PMA queries", str(pma), "500 x (1 + 20)", pma == 500 * 21)
    forms = {"--json": [*text, "--json"], "--csv": [*text, "--csv"]}
    base, by_pattern, *times = seconds(fabric, text, [*every_port, "[lsc][epo]*"], *forms.values(),
                                       env=WIRE)
    for name, time in zip(forms, times):
        table.within(f"{name}, wire", time, base, 3)
    table.faster("by a pattern of names, wire", by_pattern, stock)


def run(table: Table) -> None:
    table.heading("perfquery: fat tree of 2,000 hosts and 500 switches")
    with Simulator(fat_tree(20), sm="running") as fabric:
        one_node(table, fabric)
        every_switch(table, fabric)
