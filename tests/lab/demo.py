"""The fabric behind scripts/demo: a fat tree of 128 hosts with a few planted faults."""
from __future__ import annotations

import os
import shlex
import signal
import subprocess
import sys
from contextlib import nullcontext

from .simulator import BUILD, Simulator
from .topology import QDR_1X, fat_tree
from .traffic import Flow, moving_traffic, plan_flows

TOUR = [
    ("ibtracert node1 node42", 0),
    ("ibtracert node12 node77", 1),
    ("ibtracert --only-failed --ports-file $PORTS | sed -n '/pairs processed/,$p'", 1),
    ("ibtracert --health node8 node66", 1),
    ("perfquery -a leaf16 1-4 SymbolErrorCounter,PortRcvErrors", 0),
    ("ibdoctor", 1),
]


def plant_faults(fabric: Simulator) -> list[str]:
    unplugged, port = fabric.route(fabric["node12"], fabric["node77"])[2]
    replugged, init_port = fabric.route(fabric["node100"], fabric["node20"])[1]
    misrouting, _ = fabric.route(fabric["node30"], fabric["node120"])[4]
    fabric.unplug(unplugged, port)
    fabric.replug(replugged, init_port)
    fabric.set_route(misrouting, fabric["node120"].lid, 255)
    fabric.mute([fabric["node55"]])
    for port_number in (1, 3):
        fabric.set_counter(fabric["leaf16"], port_number, "SymbolErrorCounter", 40000)
    return [f"the cable in {unplugged.name} port {port} is pulled",
            f"the one in {replugged.name} port {init_port} was pulled and put back",
            f"{misrouting.name} has lost its route to node120",
            "node55 hangs",
            "node8 has only one lane left, and two ports of leaf16 count symbol errors"]


def plan_traffic(fabric: Simulator) -> list[Flow]:
    """Neighbours on a leaf, a job across the spine, and three hosts that write to node64."""
    pairs = [(n, n + 1) for n in (10, 18, 26, 42, 74, 90)]
    pairs += [(n, n + 64) for n in (19, 25, 34, 44)] + [(n, 64) for n in (36, 48, 96)]
    return plan_flows(fabric, [(fabric[f"node{a}"], fabric[f"node{b}"]) for a, b in pairs])


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(command: list[str], environment: dict[str, str]) -> int:
    try:
        status = subprocess.run(command, env=environment).returncode
    except OSError as error:
        tell(f"demo: cannot run {shlex.quote(command[0])}: {error.strerror}")
        return 127
    return status if status >= 0 else 128 - status


def main(command: list[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    signal.signal(signal.SIGHUP, lambda *_: sys.exit(129))
    plan = fat_tree(8)
    plan.set_rate("leaf2", "node8", QDR_1X)
    with Simulator(plan, sm="running") as fabric:
        fabric.join(fabric[f"node{n}"] for n in (1, 2, 42))
        fabric.stop_sm()
        faults = plant_faults(fabric)
        ports = fabric.ports_file(fabric.found.random_pairs(10000))
        environment = fabric.environment({
            "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}:/usr/sbin",
            "MANPATH": f"{BUILD / 'man'}:", "PORTS": ports})
        tell("A simulated fat tree: hosts node0 to node127 and 80 switches. $PORTS holds 10,000\n"
             "pairs, and node1, node2 and node42 are in multicast group 0xc000. The subnet\n"
             "manager has stopped, and since then:\n" + "".join(f"  - {f}\n" for f in faults))
        if command:
            # Ctrl-C is for the command.
            signal.signal(signal.SIGINT, lambda *_: None)
            watches = os.path.basename(command[0]) in ("ibtop", "ibexporter", "bash")
            with moving_traffic(fabric, plan_traffic(fabric)) if watches else nullcontext():
                return run(command, environment)
        for line, expected in TOUR:
            print(f"$ {line}", flush=True)
            quiet = f"exec 2> >(grep -v sim_connect >&2); set -o pipefail; {line}"
            if run(["bash", "-c", quiet], environment) != expected:
                return 1
            print()
        tell('Try your own: "scripts/demo ibtop", or "scripts/demo bash".')
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
