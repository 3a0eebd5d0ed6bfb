"""The Soft-RoCE guest, booted once for all of the tests."""
import fcntl
import platform

import pytest

from lab.guest import RDMA_VM, Guest
from rdma_support import HUGE_PAGES


@pytest.fixture(scope="module")
def turn():
    """Parallel workers have a guest each. They take turns, since one spins on two CPUs."""
    with open(RDMA_VM) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@pytest.fixture(scope="session")
def machine():
    """Two CPUs on two NUMA nodes."""
    if platform.machine() != "x86_64":
        pytest.skip("the guest needs an x86-64 host")
    with Guest("-n", "-p", HUGE_PAGES, "-m", 2048) as guest:
        yield guest


@pytest.fixture
def guest(machine, turn):
    yield machine
    machine.end_jobs()
