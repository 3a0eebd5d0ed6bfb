"""Fabrics as graphs: generated for ibsim, or read from ibnetdiscover's text."""
from __future__ import annotations

import itertools
import random
import re
from collections import deque
from dataclasses import dataclass, field

QDR_4X, QDR_1X, SDR_4X = "w=2 s=4", "w=1 s=4", "w=2 s=1"


@dataclass(eq=False)
class Node:
    kind: str  # "Switch", "Ca" or "Rt"
    key: str  # what ibsim's console knows it by
    name: str
    port_count: int
    guid: int
    links: dict[int, tuple[Node, int]] = field(default_factory=dict, repr=False)
    # Where a link is not 4X QDR: ibsim's codes for width and speed.
    rates: dict[int, str] = field(default_factory=dict)
    # By addressable port: 0 on a switch. Only ibnetdiscover's text has these.
    lids: dict[int, int] = field(default_factory=dict)
    port_guids: dict[int, int] = field(default_factory=dict)

    @property
    def is_switch(self) -> bool:
        return self.kind == "Switch"

    @property
    def lid(self) -> int:
        return self.lids[min(self.lids)]

    @property
    def port_guid(self) -> int:
        return self.port_guids[min(self.port_guids)]

    def port_to(self, other: Node) -> int:
        return min(port for port, (peer, _) in self.links.items() if peer is other)

    def free_port(self) -> int:
        return min(set(range(1, self.port_count + 1)) - set(self.links))


class Topology:
    """ibsim attaches commands and the SM to the first node."""

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}

    def add(self, kind: str, key: str, port_count: int, name: str = "") -> Node:
        guid = 0x0002C90300000000 + 16 * (len(self.nodes) + 1)
        self.nodes[key] = Node(kind, key, name or key, port_count, guid)
        return self.nodes[key]

    def link(self, a: Node, b: Node, a_port: int = 0, b_port: int = 0) -> None:
        a_port, b_port = a_port or a.free_port(), b_port or b.free_port()
        a.links[a_port], b.links[b_port] = (b, b_port), (a, a_port)

    def set_rate(self, a: str, b: str, rate: str) -> None:
        for near, far in itertools.permutations((self.nodes[a], self.nodes[b])):
            near.rates[near.port_to(far)] = rate

    def add_hosts(self, count: int) -> list[Node]:
        first = len(self.hosts)
        return [self.add("Ca", f"node{n}", 1, f"node{n} HCA-1")
                for n in range(first, first + count)]

    def add_switches(self, stem: str, count: int, port_count: int) -> list[Node]:
        return [self.add("Switch", f"{stem}{n}", port_count) for n in range(count)]

    def spread(self, hosts: list[Node], switches: list[Node]) -> None:
        for n, host in enumerate(hosts):
            self.link(switches[n * len(switches) // len(hosts)], host)

    @property
    def hosts(self) -> list[Node]:
        return [node for node in self.nodes.values() if not node.is_switch]

    @property
    def switches(self) -> list[Node]:
        return [node for node in self.nodes.values() if node.is_switch]

    def random_pairs(self, count: int, seed: int = 1) -> list[tuple[Node, Node]]:
        rng, hosts = random.Random(seed), self.hosts
        return [(a, b) for a, b in (rng.sample(hosts, 2) for _ in range(count))]

    def directed_path(self, start: Node, goal: Node) -> str:
        paths, queue = {start: "0"}, deque([start])
        while goal not in paths:
            node = queue.popleft()
            for port, (peer, _) in sorted(node.links.items()):
                if peer not in paths and (node.is_switch or node is start):
                    paths[peer] = f"{paths[node]},{port}"
                    queue.append(peer)
        return paths[goal]

    def ibsim_text(self) -> str:
        lines = []
        for node in self.nodes.values():
            lines += [f"{node.kind.lower()}guid=0x{node.guid:x}",
                      f'{node.kind} {node.port_count} "{node.key}" # "{node.name}"']
            lines += [f'[{port}] "{peer.key}"[{peer_port}] {node.rates.get(port, QDR_4X)}'
                      for port, (peer, peer_port) in sorted(node.links.items())]
            lines.append("")
        return "\n".join(lines) + "\n"


NODE_LINE = re.compile(r'(Switch|Ca|Rt)\s+(\d+) "(.-([0-9a-f]{16}))"\s+# "(.*)"(?:.* lid (\d+))?')
PORT_LINE = re.compile(r'\[(\d+)\](?:\((\w+)\))?\s*"(.*?)"\[(\d+)\].*?#(?: lid (\d+))?')


def parse_ibnetdiscover(text: str) -> Topology:
    topology = Topology()
    cables = []
    for line in text.split("\n"):
        if match := NODE_LINE.match(line):
            kind, port_count, key, guid, name, lid = match.groups()
            node = topology.add(kind, key, int(port_count), name)
            node.guid = int(guid, 16)
            if node.is_switch:
                node.lids[0], node.port_guids[0] = int(lid), node.guid
        elif match := PORT_LINE.match(line):
            port, port_guid, peer, peer_port, lid = match.groups()
            cables.append((node, int(port), peer, int(peer_port)))
            if not node.is_switch:
                node.lids[int(port)], node.port_guids[int(port)] = int(lid), int(port_guid, 16)
    for node, number, peer, peer_number in cables:
        topology.link(node, topology.nodes[peer], number, peer_number)
    return topology


def fat_tree(radix: int) -> Topology:
    """Three levels: radix**3 / 4 hosts, and 5 * radix**2 / 4 switches."""
    half, topology = radix // 2, Topology()
    hosts = topology.add_hosts(radix * half * half)
    leaves = topology.add_switches("leaf", radix * half, radix)
    spines = topology.add_switches("spine", radix * half, radix)
    cores = topology.add_switches("core", half * half, radix)
    topology.spread(hosts, leaves)
    for pod, i, j in itertools.product(range(radix), range(half), range(half)):
        topology.link(leaves[pod * half + i], spines[pod * half + j])
    for pod, i, j in itertools.product(range(radix), range(half), range(half)):
        topology.link(spines[pod * half + i], cores[i * half + j])
    return topology


def ring(size: int, hosts_each: int = 2, port_count: int = 8) -> Topology:
    """With three switches, a fault between s1 and s2 is off every route from the first host."""
    topology = Topology()
    hosts = topology.add_hosts(size * hosts_each)
    switches = topology.add_switches("s", size, port_count)
    topology.spread(hosts, switches)
    for n, switch in enumerate(switches):
        topology.link(switch, switches[(n + 1) % size])
    return topology


def torus(side: int, hosts_each: int = 2) -> Topology:
    topology = Topology()
    hosts = topology.add_hosts(side * side * hosts_each)
    switches = topology.add_switches("s", side * side, hosts_each + 4)
    topology.spread(hosts, switches)
    for x, y in itertools.product(range(side), repeat=2):
        topology.link(switches[x * side + y], switches[x * side + (y + 1) % side])
        topology.link(switches[x * side + y], switches[(x + 1) % side * side + y])
    return topology


def dragonfly(group_size: int, hosts_each: int, global_links: int) -> Topology:
    """Each group is fully meshed, and has one link to each other group."""
    groups, topology = group_size * global_links + 1, Topology()
    hosts = topology.add_hosts(groups * group_size * hosts_each)
    switches = topology.add_switches("s", groups * group_size,
                                     hosts_each + group_size - 1 + global_links)
    topology.spread(hosts, switches)
    for first in range(0, len(switches), group_size):
        for a, b in itertools.combinations(switches[first:first + group_size], 2):
            topology.link(a, b)
    for near, far in itertools.combinations(range(groups), 2):
        topology.link(switches[near * group_size + (far - 1) // global_links],
                      switches[far * group_size + near // global_links])
    return topology


def back_to_back() -> Topology:
    topology = Topology()
    a, b = topology.add_hosts(2)
    topology.link(a, b)
    return topology


def assorted() -> Topology:
    """A dual-port adapter, a router, parallel links, a 16th port, and names as vendors set them."""
    topology = ring(3, port_count=16)
    s0, s1, s2 = topology.switches
    s2.name = "MF0;edge-7:MQM8700/U1"
    topology.link(s0, s1)
    dual = topology.add("Ca", "dual", 2, "storage1 mlx4_0")
    topology.link(s1, dual)
    topology.link(s2, dual)
    topology.link(s2, topology.add("Rt", "gateway", 1))
    topology.link(s1, topology.add("Ca", "last", 1, "lastport HCA-1"), a_port=16)
    for n in range(2):
        topology.link(s1, topology.add("Ca", f"gpu-{n}", 1, f"gpu1 mlx5_{n}"))
        topology.link(s2, topology.add("Ca", f"twin-{n}", 1, "MT4123 ConnectX6"))
    return topology
