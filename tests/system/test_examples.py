"""The examples of the README, the task guide, the manual pages and --help, run as written."""
import os
import re
import shlex
import subprocess
import sys

import pytest

from lab import topology
from lab.simulator import BUILD, ROOT, STOCK, Simulator
from support import COMMANDS, offline

# Shorter waits, and an end for what would run until it is stopped. No server leaves loopback.
HASTE = [(r"--interval \d+", "--interval 0.05"), ("--count 60", "--count 2"),
         (r"^ibtop( [\d.]+)?(?!.* -- )", "ibtop 0.05 -i 1"), ("-i 10", "-i 1"),
         (r"--(listen|textfile) \S+", ""),
         (r"^ibexporter", "ibexporter -i 0.05 --once --textfile m.prom"), ("mpirun ./job", "true")]


def lines_of(text):
    text = re.sub(r"\|\n +", "| ", text)
    return [re.sub(r"^\w+\$ ", "", line.strip()) for line in text.split("\n")
            if line.startswith("  ") and re.search(rf"\b({'|'.join(COMMANDS)})\b", line)
            or line.startswith("    for ") or line.startswith("    ibnetdiscover")]


def examples(source):
    if source in COMMANDS:
        return lines_of(offline(BUILD / "bin" / source, "-h").stdout.split("\nExamples:")[1])
    text = (ROOT / source).read_text()
    return lines_of(re.search(r"\nEXAMPLES\n(.*?)\n[A-Z][A-Z -]+\n===", text, re.S)[1]
                    if source.startswith("man") else text)


@pytest.fixture(scope="module")
def site():
    """With the names, GUIDs and files that the examples speak of."""
    plan = topology.Topology()
    hosts = [plan.add("Ca", f"node{n}", 1, f"node{n} HCA-1") for n in range(1, 43)]
    hosts[1].guid, hosts[2].guid = 0x0002C90300080E84, 0x0002C90300081A30
    leaves, spines = plan.add_switches("leaf", 4, 20), plan.add_switches("spine", 4, 4)
    plan.spread(hosts, leaves)
    for leaf in leaves:
        for spine in spines:
            plan.link(leaf, spine)
    with Simulator(plan, sm="running") as fabric:
        fabric.join(host for host in fabric.found.hosts if host.lid in (4, 16))
        fabric.ports_file([("node1", "node42")], "job.ports")
        fabric.run("sh", "-ec", f"""{STOCK}/ibnetdiscover >fabric.topo
                   {STOCK}/dump_fts | tee fabric.lfts >opensm-lfts.dump
                   {BUILD}/bin/ibdoctor --save nightly.snapshot""", check=True)
        yield fabric


SOURCES = ["docs/tasks.rst", *COMMANDS,
           *(f"man-rst/{name}.8.rst" for name in COMMANDS if name != "ibexporter")]


@pytest.mark.parametrize("source", SOURCES)
def test_examples_run(site, source):
    env = {"PATH": f"{BUILD}/bin:{STOCK}:{os.environ['PATH']}", "hosts": "node1 node7 node42"}
    lines = examples(source)
    assert len(lines) >= 3
    for line in lines:
        if line.startswith("rdma_") or "--local" in line:
            assert_needs_only_a_device(line)
            continue
        for slow, quick in HASTE:
            line = re.sub(slow, quick, line)
        result = site.run("bash", "-e", "-o", "pipefail", "-c", line, env=env)
        assert result.returncode == 0, f"{line}\n{result.stdout}{result.stderr}"


def assert_needs_only_a_device(line):
    """These have their own tests in the guest. Here their options must get as far as the device."""
    if os.path.isdir("/sys/class/infiniband"):
        return
    name, *args = shlex.split(line.split(" > ")[0])
    messages = offline(BUILD / "bin" / name, *args, status=3).stderr
    assert re.search("(?i)no .*(device|port)", messages)


def test_readme_shows_what_the_demo_prints(tmp_path):
    env = {**os.environ, "PYTHONPATH": ROOT / "tests", "IBSCOPE_BUILD": BUILD}
    shown = subprocess.run([sys.executable, "-m", "lab.demo"], cwd=tmp_path, capture_output=True,
                           env=env, text=True, timeout=240)
    assert shown.returncode == 0, shown.stdout + shown.stderr
    quoted = re.findall(r"^    \$ .*\n(?:    .*\n)+", (ROOT / "README.rst").read_text(), re.M)
    assert len(quoted) == 2
    for line in "".join(quoted).splitlines():
        assert line.removeprefix("    ").removesuffix("...") in shown.stdout
