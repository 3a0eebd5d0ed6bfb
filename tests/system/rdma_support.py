"""Checking how the probes end, and reading what they print."""
import math
import re
import statistics

import pytest

from lab.simulator import BUILD

SWEEP = [2 ** power for power in range(1, 24)]
HUGE_PAGES = 16
# The sanitizers are slow under emulation, so they skip cases whose code other cases run too.
PLAIN_ONLY = pytest.mark.skipif(BUILD.name == "sanitized", reason="run on the plain build only")


def plain(*values):
    return pytest.param(*values, marks=PLAIN_ONLY)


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
    """The rows of perftest's table, as a script would take them. On a busy host its own
    figures can be inf or nan."""
    return [list(map(float, line.split())) for line in result.out.splitlines()
            if re.fullmatch(r" \d+ +\d+(\s+-?([\d.]+|inf|nan))+\s*", line)]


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
    expected.update({key: None for key, needed in (("p99_us", 100), ("p99_9_us", 1000))
                     if len(samples) < needed})
    assert record["samples"] == len(samples)
    assert {key: record[key] for key in expected} == pytest.approx(expected, abs=2e-4)


def locking_at_most(kilobytes):
    """A prefix under which "ulimit -l" binds even root."""
    return ["prlimit", f"--memlock={kilobytes * 1024}", "setpriv", "--bounding-set=-ipc_lock"]


def on_node(node):
    """A prefix under which rxe0 seems to be a PCI device on that NUMA node."""
    return ["unshare", "--mount", "sh", "-ec",
            'cd /sys/class/infiniband; cp rxe0/node_type /run; mount -t tmpfs adapter rxe0/;'
            f'cp /run/node_type rxe0; mkdir rxe0/device; echo {node} >rxe0/device/numa_node;'
            'exec "$@"', "sh"]
