"""rdma_mr_lat on Soft-RoCE, in a guest with two NUMA nodes."""
import csv
import re

import pytest

from lab.guest import RDMA_MR_LAT
from rdma_support import (HUGE_PAGES, PLAIN_ONLY, assert_figures, failed, locking_at_most, on_node,
                          plain, succeeded)

POOL = "/sys/kernel/mm/hugepages/hugepages-2048kB"


def start(guest, *options, prefix=()):
    return guest.start(*prefix, RDMA_MR_LAT, *options)


def measure(guest, *options, prefix=()):
    return succeeded(start(guest, "--json", *options, prefix=prefix))


def test_defaults(guest):
    result = succeeded(start(guest))
    assert re.findall(r"^ +4096 (\w+) +\d+(?: +[\d.]+){9}$", result.out, re.M) == [
        "register", "deregister"]
    assert "rxe0" in result.out and "adapter unknown" in result.out


def test_figures_match_the_samples(guest):
    result = measure(guest, "-d", "rxe1", "-s", "10000", "-c", "1k", "-U", "-p", "0xa5", "-l", "1g")
    (settings,) = result.records("settings")
    assert (settings["device"], settings["pattern"], settings["alignment"]) == ("rxe1", 165, 2**30)
    assert len(result.records("registration")) == 2
    for record in result.records("registration"):
        assert_figures(record, [item["us"] for item in result.records("sample")
                                if item["operation"] == record["operation"]])
        assert (record["samples"], record["pages"]) == (1000, 3)
        assert record["gb_per_s"] == pytest.approx(10 / record["median_us"], abs=1e-3)
        assert record["ns_per_page"] == pytest.approx(record["median_us"] * 1000 / 3, abs=0.1)


def test_sweep_ends_at_the_size(guest):
    result = succeeded(start(guest, "-a", "-s", "20KiB", "-c", 3, "--csv"))
    assert [(row["operation"], int(row["bytes"]), row["p99_us"])
            for row in csv.DictReader(result.out.splitlines())] == [
        (call, size, "") for size in (4096, 8192, 16384, 20480)
        for call in ("register", "deregister")]


@PLAIN_ONLY
def test_page_faults_are_timed_only_when_cold(guest):
    def faults(*options):
        line = f"{RDMA_MR_LAT} -s 4m -c 20 {' '.join(options)} >/dev/null; cat /proc/$$/stat"
        return int(guest.shell(line).split()[10])

    assert faults("--cold") - faults() == pytest.approx(20 * 1024, rel=0.1)


@pytest.mark.parametrize("options", [[], ["--cold"]])
def test_huge_pages_leave_the_pool_as_it_was(guest, options):
    result = measure(guest, "-u", "-s", "5000k", "-c", 3, *options)
    assert result.records("settings")[0]["page_bytes"] == 2 << 20
    assert result.records("registration")[0]["pages"] == 3
    assert guest.shell(f"cat {POOL}/nr_hugepages {POOL}/free_hugepages") == f"{HUGE_PAGES}\n" * 2


@pytest.mark.parametrize("options, says", [
    ("-s 4G -u", f"needs 2048 huge pages of 2 MiB, but the pool has {HUGE_PAGES} free; "
                 f"as root, run: echo 2048 > {POOL}/nr_hugepages"),
    ("-s 20m -u --mem-node 1", "8 free; as root, run: echo 10 > /sys/devices/system/node/node1"),
    ("-s 1T", "would take 1 TiB, but only"), ("-s 1100m --mem-node 1", "where NUMA binding allows"),
    ("-o", "rxe0 does not support on-demand paging")])
def test_what_cannot_be_had(guest, options, says):
    result = start(guest, *options.split()).wait()
    if options == "-o" and result.status == 0:
        pytest.skip("Soft-RoCE has on-demand paging in this kernel")
    assert (result.status, result.out) == (3, "") and says in result.err


def test_locked_memory_limit_and_its_remedy(guest):
    result = failed(start(guest, "-s", "1m", prefix=locking_at_most(64)), 3,
                    "cannot register 1 MiB: locked memory is limited to 64 KiB")
    measure(guest, "-s", "1m", "-c", 1,
            prefix=locking_at_most(int(re.search(r"ulimit -l (\d+)", result.err)[1])))


def test_cgroup_limit_does_not_wake_the_oom_killer(guest):
    guest.shell("mount -t cgroup2 none /sys/fs/cgroup; cd /sys/fs/cgroup; mkdir -p job/step;"
                "echo +memory >cgroup.subtree_control; echo 200M >job/memory.max")
    inside = ["sh", "-c", 'echo $$ >/sys/fs/cgroup/job/step/cgroup.procs; exec "$@"', "sh"]
    failed(start(guest, "-s", "300m", prefix=inside), 3, "under the cgroup's limit")
    measure(guest, "-s", "20m", "-c", 1, prefix=inside)


@pytest.mark.parametrize("adapter, prefix, options, cpu_node, buffer_node", [
    plain(0, [], [], 0, 0), (1, [], [], 1, 1), plain(1, [], ["--cpu", 0], 0, 1),
    (1, [], ["--mem-node", 0, "-u"], 1, 0), plain(1, ["taskset", "1"], [], 0, 1)])
def test_locality(guest, adapter, prefix, options, cpu_node, buffer_node):
    result = measure(guest, "-c", 1, *options, prefix=on_node(adapter) + prefix)
    (settings,) = result.records("settings")
    assert [settings[key] for key in ("adapter_node", "cpu_node", "buffer_node", "numa_local")] == [
        adapter, cpu_node, buffer_node, adapter == cpu_node == buffer_node]


@pytest.mark.parametrize("options, says", [
    ("--cpu 1", "CPU 1 is not one that this process may use"),
    ("--cpu-node 1", "node 1 has no CPU"), ("--mem-node 2", "node 2 has no memory")])
def test_placement_stays_within_the_affinity(guest, options, says):
    failed(start(guest, *options.split(), prefix=["taskset", "1"]), 1, says)
