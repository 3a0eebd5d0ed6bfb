"""For good routes, standard output equals the stock ibtracert's."""
import itertools
import random

import pytest

from lab import topology
from lab.simulator import BROADCAST_MLID
from support import REAL_FABRICS, assert_like_stock, real_fabric

GENERATED = {"assorted": topology.assorted, "back-to-back": topology.back_to_back,
             "fat-tree": lambda: topology.fat_tree(8), "torus": lambda: topology.torus(5)}


def compare_unicast(fabric):
    ends = [(node.lids[port], hex(node.port_guids[port]))
            for node in fabric.found.nodes.values() for port in node.lids]
    rng = random.Random(1)
    pairs = (list(itertools.product(ends, repeat=2)) if len(ends) < 20
             else [rng.choices(ends, k=2) for _ in range(300)])
    lids = fabric.ports_file([(a[0], b[0]) for a, b in pairs], "lids")
    guids = fabric.ports_file([(a[1], b[1]) for a, b in pairs], "guids")
    assert_like_stock(fabric, "--ports-file", lids)
    assert_like_stock(fabric, "-n", "--ports-file", lids)
    assert_like_stock(fabric, "-G", "--ports-file", guids)
    for a, b in rng.choices(pairs, k=3):
        assert_like_stock(fabric, a[0], b[0])
        assert_like_stock(fabric, "-f", "-L", hex(a[0]), b[0])
        assert_like_stock(fabric, "-n", "-G", a[1], b[1])


def compare_multicast(fabric):
    # The stock tool cannot see a member on a switch's last port if that is a multiple of 16.
    able = [host for host in fabric.found.hosts if host.kind == "Ca"
            and list(host.links) == [1] and host.links[1][1] % 16]
    members = random.Random(2).sample(able, min(4, len(able)))
    if fabric.found.switches:
        fabric.join(members)
    for a, b in itertools.permutations(members, 2):
        assert_like_stock(fabric, "-m", hex(BROADCAST_MLID), a, b)
    assert_like_stock(fabric, "-n", "-m", BROADCAST_MLID, *members[:2])


@pytest.mark.parametrize("name", [*GENERATED, *REAL_FABRICS])
def test_topology(simulate, name):
    fabric = simulate(GENERATED[name]() if name in GENERATED else real_fabric(name), sm="running")
    compare_unicast(fabric)
    compare_multicast(fabric)


@pytest.mark.parametrize("host", ["s1", "dual"])
def test_from_a_switch_or_a_dual_port_host(simulate, host):
    compare_unicast(simulate(topology.assorted(), sm="running", host=host))


def test_every_lid_of_an_lmc_range(simulate):
    fabric = simulate(topology.fat_tree(4), sm="running", lmc=2)
    compare_unicast(fabric)
    pairs = [(a.lid + n % 3, b.lid + n % 4)
             for n, (a, b) in enumerate(fabric.found.random_pairs(100))]
    assert_like_stock(fabric, "--ports-file", fabric.ports_file(pairs))


def test_multicast_with_a_switch_as_an_end(simulate):
    fabric = simulate(topology.ring(3), sm="running")
    fabric.join([fabric["node2"], fabric["node4"]])
    assert_like_stock(fabric, "-m", BROADCAST_MLID, fabric["s1"], fabric["node4"])
    assert_like_stock(fabric, "-m", BROADCAST_MLID, fabric["node2"], fabric["s2"])
