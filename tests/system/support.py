"""Running the commands under test and their stock counterparts."""
import json
import os
from pathlib import Path

import pytest

from lab.simulator import BUILD, STOCK

IBTRACERT = BUILD / "bin" / "ibtracert"


def real_fabric(name):
    folder = os.environ.get("IBSCOPE_TEST_FABRICS")
    if not folder:
        pytest.skip("IBSCOPE_TEST_FABRICS does not name the folder of real topologies")
    return Path(folder).resolve() / name


def words(args):
    """Nodes stand for their LIDs."""
    return [getattr(arg, "lid", arg) for arg in args]


def trace(fabric, *args, status=0, **options):
    result = fabric.run(IBTRACERT, *words(args), **options)
    assert result.returncode == status, (result.stdout or "")[-2000:] + result.stderr
    return result


def stock_trace(fabric, *args):
    return fabric.run(STOCK / "ibtracert", *words(args), check=True).stdout


def assert_like_stock(fabric, *args):
    assert trace(fabric, *args).stdout.split("\n") == stock_trace(fabric, *args).split("\n")


class Records:
    def __init__(self, text):
        records = [json.loads(line) for line in text.split("\n")[:-1]]
        self.traces = [record for record in records if record["type"] == "trace"]
        self.findings = [record for record in records if record["type"] == "finding"]
        self.summary = records[-1]
        assert records == [*self.traces, *self.findings, self.summary]
        assert self.summary["type"] == "summary"

    @property
    def pairs(self):
        return [(trace["src"]["lid"], trace["dst"]["lid"]) for trace in self.traces]


def trace_json(fabric, *args, **options):
    return Records(trace(fabric, "--json", *args, **options).stdout)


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
