"""The probes' command lines and manuals, which need no device."""
import re
import subprocess

import pytest

from lab.guest import RDMA_LAT, RDMA_MR_LAT
from lab.simulator import BUILD


def run(program, args):
    return subprocess.run([program, *args.split()], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("args, says", [
    ("a b", "expected one host"), ("--op swap", "write, send, read or atomic"),
    ("-s 0", "-s (--size) takes a size"), ("-s 5g", "1 byte to 1 GiB"), ("-a -s 8", "not both"),
    ("-n 4", "from 5 to 10 million"), ("-n 11m", "up to 10 million"), ("-n 5 -D 1", "not both"),
    ("-a -D 1", "for one size"), ("-U -D 1", "use -H"), ("-m 1500", "256, 512"),
    ("-e", "a write raises no event"), ("--op read -I 8", "only write and send"),
    ("--op atomic -a", "always 8 bytes"), ("-c UD", "can only be RC"), ("-S 16", "0 to 15"),
    ("--loopback -R", "needs no connection"), ("--peer-dev x", "for --loopback"),
    ("--forever localhost", "for a server"), ("--json --csv", "not both"),
    ("--csv -H", "only the figures"), ("--cpu 0 --cpu-node 0", "not both"),
    ("-C", "-C (--report-cycles) is a perftest option"), ("-z", "-z (--comm_rdma_cm) is a"),
    ("--qp=4", "-q (--qp) is a perftest option"), ("--out_json", "use --json"),
    ("-t 8", "-t (--tx-depth) is a"), ("--use-srq", "unknown or ambiguous option --use-srq")])
def test_bad_usage_of_rdma_lat(args, says):
    result = run(RDMA_LAT, args)
    assert (result.returncode, result.stdout) == (2, "") and says in result.stderr


@pytest.mark.parametrize("args, says", [
    ("4k", "unexpected argument"), ("-s 4x", 'not "4x"'), ("-s -1", "takes a size"),
    ("-s 99999999999t", "takes a size"), ("-c 0", "takes a count"), ("-c 1kb", "takes a count"),
    ("-c 1t", "up to 10 million"), ("-l 3k", "a power of two"), ("-p 0x100", "one character"),
    ("-p a --cold", "would warm it"), ("-Q", "unknown option -Q"), ("-d", "needs a value")])
def test_bad_usage_of_rdma_mr_lat(args, says):
    result = run(RDMA_MR_LAT, args)
    assert (result.returncode, result.stdout) == (1, "") and says in result.stderr


@pytest.mark.parametrize("program, option", [(RDMA_LAT, "-V"), (RDMA_MR_LAT, "-v")])
def test_version(program, option):
    result = run(program, option)
    assert result.returncode == 0
    assert re.fullmatch(rf"{program.name} \(ibscope\) [\d.]+\n", result.stdout)


@pytest.mark.parametrize("program", [RDMA_LAT, RDMA_MR_LAT])
def test_manual_has_every_option(program):
    page = (BUILD / "man" / "man8" / f"{program.name}.8").read_text().replace("\\-", "-")
    options = re.findall(r"^  (?:(-\w),)? +(--[\w-]+)", run(program, "-h").stdout, re.M)
    assert len(options) > 20
    for letter, name in options:
        assert re.search(rf"^\.TP\n.*{letter}.*{name}\b", page, re.M), name
