"""Usage, the terminal, output errors, and the installed manual."""
import re
import subprocess

import pytest

from lab.simulator import BUILD, ROOT
from support import IBTRACERT, on_terminal, stock_trace, trace


def run_alone(*args):
    return subprocess.run([IBTRACERT, *args], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("args, says", [
    ("", "got 0 addresses"), ("5", "got 1 address;"), ("5 1 7", "got 3 addresses"),
    ("--ports-file x 5 1", "not both"), ("-Z 5 1", "unknown option -Z"),
    ("--nope=secret 5 1", "option --nope;"), ("5 1 -C", "--Ca needs a value"),
    ("--json=yes 5 1", "--json takes no value"), ("-t 0 5 1", "-t (--timeout) takes a number"),
    ("-o 500 5 1", "1 to 128"), ("-m 5 5 1", "0xc000 to 0xfffe"), ("-P 1x 5 1", 'not "1x"'),
    ("-m 0xc000 --all-lids 5 1", "choose one"), ("-i 1 5 1", "need --health"),
    ("--health -i 1s 5 1", "takes seconds"), ("--health --mlx-epi no 5 1", "true or false")])
def test_bad_usage(args, says):
    result = run_alone(*args.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert says in result.stderr


def test_version():
    result = run_alone("-V")
    assert result.returncode == 0 and re.fullmatch(r"ibtracert \(ibscope\) [\d.]+\n", result.stdout)


@pytest.mark.parametrize("command", ["ibtracert", "perfquery", "ibtop", "ibexporter"])
def test_installed_manual_has_every_option(tmp_path, command):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", tmp_path], check=True)
    page = (tmp_path / f"share/man/man8/{command}.8").read_text().replace("\\-", "-")
    usage = subprocess.run([tmp_path / "sbin" / command, "-h"], check=True, capture_output=True,
                           text=True).stdout
    options = re.findall(r"^  (?:(-\w),)? +(--[\w-]+)", usage, re.M)
    assert len(options) > 15
    for letter, name in options:
        assert re.search(rf"^\.TP\n.*{letter}.*{name}\b", page, re.M), name


def test_example_files_are_valid(healthy, tmp_path):
    for name in ("ibdiag.conf", "ib-node-name-map", "error_thresholds"):
        text = re.sub(r"^#(?=\w)", "", (ROOT / "etc" / name).read_text(), flags=re.M)
        (tmp_path / name).write_text(text)
    result = trace(healthy, "-z", tmp_path / "ibdiag.conf", "-C", "ibsim0", "--health",
                   "--threshold-file", tmp_path / "error_thresholds",
                   "--node-name-map", tmp_path / "ib-node-name-map", 1, 2)
    assert result.stderr == ""


@pytest.mark.parametrize("args", ["1 2", "--json 1 2", "--ports-file many", "-h"])
def test_full_disk(healthy, args):
    healthy.ports_file([(1, 2)] * 5000, "many")
    with open("/dev/full", "w") as full:
        assert "No space left" in trace(healthy, *args.split(), stdout=full, status=3).stderr


def test_window_option(healthy):
    result, counts = healthy.run_counted(IBTRACERT, "-o", 1, "node2", "node5",
                                         env={"MADTAP_DELAY_US": 200})
    assert result.stdout == stock_trace(healthy, healthy["node2"], healthy["node5"])
    assert counts["peak_smp"] < 8


def test_errors_and_verbose(triangle):
    triangle.mute([triangle["node1"]])
    messages = trace(triangle, "-e", "-v", "node0", triangle["node1"], status=1).stderr
    assert "NodeInfo(0x0) to directed path 0,1,2: timed out" in messages
    assert ": sent" not in messages and re.search(r"\d+ MADs sent, 5 timed out", messages)


def test_key_is_prompted_for_without_echo(healthy):
    shown = on_terminal(healthy, IBTRACERT, "-y", "ask", "node1", "node2",
                        env={"MADTAP_M_KEY": 987654}, answer=b"987654\n")
    assert "M_Key: " in shown and "\nTo ca" in shown and "987654" not in shown


def test_progress_only_on_a_terminal(triangle):
    triangle.mute([triangle["node4"]])
    args = ("-t", 400, triangle["node2"].lid, triangle["node4"].lid)
    wire = {"MADTAP_DELAY_US": 200}
    shown = on_terminal(triangle, IBTRACERT, *args, env=wire)
    assert ": 0 of 1 pair done" in shown and "\r\x1b[KFrom ca" in shown
    assert trace(triangle, *args, env=wire, status=1).stderr == ""
