"""Every command that sends MADs, where the host or the wire lets it down."""
import os
import signal
import subprocess

import pytest

from lab import topology
from lab.simulator import BUILD, HELPERS, Simulator, wait_until
from support import Records, json_lines, run
from test_host import Host

RUNS = {
    "ibtracert": ["--ports-file", "ports"],
    "perfquery": ["-a", "-l", "leaf*"],
    "ibdoctor": [],
    "ibtop": ["0.05", "-i", "1"],
}
LOSSES = [0.01, 0.05, 0.2]


@pytest.fixture(scope="module")
def fabric():
    with Simulator(topology.fat_tree(4), sm="running") as simulator:
        simulator.ports_file(simulator.found.random_pairs(300))
        yield simulator


def command(name):
    return [BUILD / "bin" / name, *RUNS[name]]


@pytest.mark.parametrize("name", RUNS)
def test_full_disk(fabric, name):
    with open("/dev/full", "w") as full:
        assert "No space left" in run(fabric, *command(name), stdout=full, status=3).stderr


@pytest.mark.parametrize("name", RUNS)
def test_closed_pipe(simulate, name):
    """It ends as a filter does, or says so."""
    fabric = simulate(topology.fat_tree(4), sm="running")
    fabric.ports_file([(1, 2)])
    reader, writer = os.pipe()
    os.close(reader)
    result = fabric.run(*command(name), stdout=writer)
    os.close(writer)
    assert result.returncode == -signal.SIGPIPE or (
        result.returncode == 3 and "Broken pipe" in result.stderr)


@pytest.mark.parametrize("name, args", [
    ("ibtracert", ["--health", "node1", "node2"]), ("perfquery", ["node1"]),
    ("ibdoctor", ["--save", "kept", "--html", "page"])])
def test_interrupt_claims_no_success_and_spoils_no_file(triangle, name, args):
    (triangle.directory / "kept").write_text("earlier")
    log = triangle.directory / "log"
    with open(log, "w") as messages, subprocess.Popen(
            [BUILD / "bin" / name, "-v", "--interval", "600", *args], cwd=triangle.directory,
            env=triangle.environment(), stdout=subprocess.PIPE, stderr=messages,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        wait_until(lambda: "first sample" in log.read_text() or "CapMask" in log.read_text(), name)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[0], process.returncode) == (b"", -signal.SIGINT)
    assert (triangle.directory / "kept").read_text() == "earlier"
    assert not list(triangle.directory.glob("page*"))


@pytest.mark.parametrize("args", [["ibtracert", "1", "2"], ["perfquery"], ["ibdoctor"],
                                  ["ibtop", "-i", "1"], ["ibexporter", "--textfile", "x.prom"]])
def test_no_permission_on_the_device(tmp_path, args):
    Host(tmp_path).add("mlx5_0", "Active").chmod(0)
    env = {**os.environ, "LD_PRELOAD": HELPERS / "fakehost.so", "FAKEHOST_ROOT": tmp_path}
    result = subprocess.run([BUILD / "bin" / args[0], *args[1:]], env=env, cwd=tmp_path, text=True,
                            capture_output=True, timeout=60)
    assert (result.returncode, result.stdout) == (3, "")
    assert "/dev/infiniband/umad0" in result.stderr and "run as root" in result.stderr


def under_loss(fabric, name, loss):
    result, counts = fabric.run_counted(*command(name), "--json", "-t", 80,
                                        env={"MADTAP_LOSS": loss})
    assert counts["timeouts"] > 0 and result.returncode in (0, 1, 3), result.stderr
    return result


@pytest.mark.parametrize("loss", LOSSES)
def test_traces_under_loss(fabric, loss):
    right = Records(run(fabric, *command("ibtracert"), "--json").stdout)
    result = under_loss(fabric, "ibtracert", loss)
    got = Records(result.stdout)
    assert got.traces == right.traces or (result.returncode and not got.summary["complete"])
    assert set(got.kinds) <= {"no-response"}


@pytest.mark.parametrize("loss", LOSSES)
def test_counters_under_loss(fabric, loss):
    result = under_loss(fabric, "perfquery", loss)
    records = json_lines(result.stdout)
    assert len(records) == 8 * 4 or (result.returncode and result.stderr)
    assert {record["counters"]["SymbolErrorCounter"] for record in records} == {0}


@pytest.mark.parametrize("loss", LOSSES)
def test_examination_under_loss(fabric, loss):
    result = under_loss(fabric, "ibdoctor", loss)
    got = Records(result.stdout)
    assert set(got.kinds) <= {"no-response"}
    assert (got.summary["pairs"], got.kinds, result.returncode) == (16 * 15, [], 0) or (
        result.returncode and not got.summary["complete"])


@pytest.mark.parametrize("loss", LOSSES)
def test_rates_under_loss(fabric, loss):
    """The fabric is idle, so a rate is unknown, or that of the queries themselves."""
    records = json_lines(under_loss(fabric, "ibtop", loss).stdout)
    rates = [record["tx_bytes_per_s"] for record in records if record["type"] == "port"]
    assert all(rate is None or 0 <= rate < 1e8 for rate in rates)
    assert (len(rates) == 96 and None not in rates) or not records[-1]["complete"]
