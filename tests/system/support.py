"""Running the commands under test and their stock counterparts."""
import json
import os
import pty
import select
import signal
import subprocess
from pathlib import Path

import pytest

from lab.simulator import BUILD, STOCK

IBTRACERT, PERFQUERY = BUILD / "bin" / "ibtracert", BUILD / "bin" / "perfquery"
IBDOCTOR = BUILD / "bin" / "ibdoctor"
COMMANDS = {name: f"{'bin' if name.startswith('rdma') else 'sbin'}/{name}" for name in (
    "ibdoctor", "ibexporter", "ibtop", "ibtracert", "perfquery", "rdma_lat", "rdma_mr_lat")}
SANITIZED = "IBSCOPE_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
REAL_FABRICS = ["ufm-lab-2021.topo", "stage-2014.topo", "avakas.topo", "dgx-ndr-2025.topo",
                "selene-compute-2021.topo"]


def real_fabric(name):
    folder = os.environ.get("IBSCOPE_TEST_FABRICS")
    if not folder:
        pytest.skip("IBSCOPE_TEST_FABRICS does not name the folder of real topologies")
    return Path(folder).resolve() / name


def words(args):
    """Nodes stand for their LIDs."""
    return [getattr(arg, "lid", arg) for arg in args]


def run(fabric, program, *args, status=0, **options):
    result = fabric.run(program, *words(args), **options)
    assert result.returncode == status, (result.stdout or "")[-2000:] + result.stderr
    return result


def trace(fabric, *args, **options):
    return run(fabric, IBTRACERT, *args, **options)


def query(fabric, *args, **options):
    return run(fabric, PERFQUERY, *args, **options)


def json_lines(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


def across_change(fabric, program, *args, change, status=0):
    """Returns the output of a run with an interval, whose two samples the change falls between."""
    command = [program, "-v", "--interval", 2, *words(args)]
    with subprocess.Popen(list(map(str, command)), env=fabric.environment(), cwd=fabric.directory,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "CapMask" in line or "first sample" in line)
        process.send_signal(signal.SIGSTOP)
        try:
            change()
        finally:
            process.send_signal(signal.SIGCONT)
        output, messages = process.communicate(timeout=60)
    assert process.returncode == status, output + messages
    return output


def on_terminal(fabric, program, *args, env={}, answer=b""):
    """Returns all that the terminal shows. The answer is typed at the first prompt."""
    master, slave = pty.openpty()
    with subprocess.Popen(["setsid", "--ctty", program, *map(str, args)], cwd=fabric.directory,
                          env=fabric.environment({"TERM": "xterm", "NO_COLOR": "", **env}),
                          stdin=slave, stdout=slave, stderr=slave):
        os.close(slave)
        shown = b""
        while select.select([master], [], [], 60)[0]:
            try:
                shown += os.read(master, 4096)
            except OSError:
                break
            if shown.endswith(b"M_Key: "):
                os.write(master, answer)
        os.close(master)
    return shown.decode()


def stock_trace(fabric, *args):
    return fabric.run(STOCK / "ibtracert", *words(args), check=True).stdout


def assert_like_stock(fabric, *args):
    assert trace(fabric, *args).stdout.split("\n") == stock_trace(fabric, *args).split("\n")


class Records:
    def __init__(self, text):
        records = json_lines(text)
        self.traces = [record for record in records if record["type"] == "trace"]
        self.findings = [record for record in records if record["type"] == "finding"]
        self.summary = records[-1]
        assert records == [*self.traces, *self.findings, self.summary]
        assert self.summary["type"] == "summary"

    @property
    def kinds(self):
        return [finding["kind"] for finding in self.findings]

    @property
    def pairs(self):
        return [(trace["src"]["lid"], trace["dst"]["lid"]) for trace in self.traces]


def trace_json(fabric, *args, **options):
    return Records(trace(fabric, "--json", *args, **options).stdout)


def doctor(fabric, *args, **options):
    return run(fabric, IBDOCTOR, *args, **options)


def doctor_json(fabric, *args, **options):
    return Records(doctor(fabric, "--json", *args, **options).stdout)


def offline(program, *args, status=0, **options):
    """With no simulator, so no device."""
    result = subprocess.run([program, *map(str, words(args))], capture_output=True, text=True,
                            timeout=120, **options)
    assert result.returncode == status, result.stdout[-2000:] + result.stderr
    return result


def end(node, port):
    return {"guid": f"0x{node.guid:016x}", "name": node.name,
            "lid": node.lids.get(port, node.lid), "port": port}


def assert_fault(fabric, *args, kind, at, says, hops, peer=None, status=1):
    """One failed trace gives the same hops and the same finding in text and in JSON."""
    lines = trace(fabric, *args, status=status).stdout.splitlines()
    assert len([line for line in lines if line.startswith("[")]) == hops
    assert says in lines[-1] and at["guid"] in lines[-1]
    assert not any(line.startswith("To ") for line in lines)

    records = trace_json(fabric, *args, status=status)
    (record,) = records.traces
    (finding,) = record["findings"]
    assert (record["ok"], len(record["hops"])) == (False, hops)
    assert (finding["kind"], finding["at"], finding["peer"]) == (kind, at, peer)
    assert says in finding["detail"] and finding["detail"] in lines[-1]
    assert records.findings == [{"type": "finding", **finding, "pairs": 1,
                                 "severity": "error" if status == 1 else "warning"}]
    assert (records.summary["pairs"], records.summary["failed"]) == (1, 1)
    return records
