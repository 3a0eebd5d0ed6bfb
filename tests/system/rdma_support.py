"""The Soft-RoCE guest as fixtures, and reading what the probes print."""
import fcntl
import math
import platform
import re
import statistics

import pytest

from lab.guest import RDMA_VM, Guest

SWEEP = [2 ** power for power in range(1, 24)]
HUGE_PAGES = 16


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


def succeeded(job):
    result = job.wait()
    assert result.status == 0, result.out[-2000:] + result.err
    return result


def failed(job, status, *says):
    result = job.wait()
    assert result.status == status, result.out[-2000:] + result.err
    for words in says:
        assert words in result.err, result.err
    return result


def rows(result):
    """The rows of perftest's table, as a script would take them."""
    return [list(map(float, line.split())) for line in result.out.splitlines()
            if re.fullmatch(r" \d+ +\d+[\s\d.]+", line)]


def listed_samples(result):
    return [float(value) for value in re.findall(r"^\d+, ([\d.]+)$", result.out, re.M)]


def figures_of(samples):
    """In the order of the table's columns."""
    ranked = sorted(samples)
    return {"min_us": ranked[0], "max_us": ranked[-1], "median_us": statistics.median(samples),
            "mean_us": statistics.fmean(samples), "stdev_us": statistics.pstdev(samples),
            "p99_us": ranked[math.ceil(len(ranked) * 99 / 100) - 1],
            "p99_9_us": ranked[math.ceil(len(ranked) * 999 / 1000) - 1]}


def assert_figures(record, samples):
    expected = figures_of(samples)
    assert record["samples"] == len(samples)
    assert {key: record[key] for key in expected} == pytest.approx(expected, abs=2e-4)


def on_node(node):
    """A prefix under which rxe0 seems to be a PCI device on that NUMA node."""
    return ["unshare", "--mount", "sh", "-ec",
            'cd /sys/class/infiniband; cp rxe0/node_type /run; mount -t tmpfs adapter rxe0/;'
            f'cp /run/node_type rxe0; mkdir rxe0/device; echo {node} >rxe0/device/numa_node;'
            'exec "$@"', "sh"]
