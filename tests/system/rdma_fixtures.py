"""The Soft-RoCE guest, booted once for each file of tests."""
import fcntl
import platform

import pytest

from lab.guest import RDMA_VM, Guest
from rdma_support import HUGE_PAGES


@pytest.fixture(scope="module")
def machine():
    """Two CPUs on two NUMA nodes. Guests take turns, since each spins on two of the host's."""
    if platform.machine() != "x86_64":
        pytest.skip("the guest needs an x86-64 host")
    with open(RDMA_VM) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with Guest("-n", "-p", HUGE_PAGES, "-m", 2048) as guest:
            yield guest


@pytest.fixture
def guest(machine):
    yield machine
    machine.end_jobs()
