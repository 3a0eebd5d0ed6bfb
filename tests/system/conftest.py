import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from lab import topology
from lab.simulator import Simulator
from rdma_fixtures import guest, machine, turn  # noqa: F401

# A sanitizer's exit status must not be mistaken for one of ours.
os.environ["ASAN_OPTIONS"] = ("verify_asan_link_order=0:exitcode=99:"
                              f"suppressions={Path(__file__).with_name('asan.supp')}")
os.environ["LSAN_OPTIONS"] = ("print_suppressions=0:"
                              f"suppressions={Path(__file__).with_name('lsan.supp')}")
os.environ["UBSAN_OPTIONS"] = "exitcode=99:print_stacktrace=1"
os.environ["G_SLICE"] = "always-malloc"


@pytest.fixture
def simulate():
    """Starts fabrics that last for one test, which may break them."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Simulator(*args, **options))


@pytest.fixture(scope="session")
def healthy():
    """Shared, so never broken. Its SM is running."""
    with Simulator(topology.assorted(), sm="running") as simulator:
        yield simulator


@pytest.fixture
def triangle(simulate):
    """node0 (this host) and node1 on s0, node2 and node3 on s1, node4 and node5 on s2; no SM."""
    return simulate(topology.ring(3))


@pytest.fixture
def tree(simulate):
    """128 hosts on 80 switches; no SM."""
    return simulate(topology.fat_tree(8))
