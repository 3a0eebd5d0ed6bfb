"""The installed tree, the packages, and completion."""
import re
import subprocess
from pathlib import Path

import pytest

from lab.simulator import BUILD, ROOT
from support import COMMANDS, SANITIZED, offline, stock_trace

pytestmark = pytest.mark.skipif(SANITIZED, reason="sanitized builds are not installed")
CONFIGURATION = ["etc/infiniband-diags/error_thresholds", "etc/infiniband-diags/ibdiag.conf"]


def output(*command, **options):
    return offline(*command, **options).stdout


def install(prefix):
    output("cmake", "--install", BUILD, "--prefix", prefix)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    install(folder)
    return folder


def package(generator, folder):
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    return next(folder.glob(f"*.{generator.lower()}"))


def assert_traces_a_ports_file(fabric, prefix):
    ports = fabric.ports_file(fabric.found.random_pairs(20))
    result = fabric.run(prefix / "sbin/ibtracert", "--ports-file", ports, check=True)
    assert result.stdout == stock_trace(fabric, "--ports-file", ports)


def assert_whole(files):
    for name, path in COMMANDS.items():
        assert {path, f"share/man/man8/{name}.8",
                f"share/bash-completion/completions/{name}"} <= files
    assert set(CONFIGURATION) <= files


def files_below(prefix):
    return {str(path.relative_to(prefix)) for path in prefix.rglob("*") if path.is_file()}


def test_installed_tree(prefix, healthy):
    assert_whole(files_below(prefix))
    assert_traces_a_ports_file(healthy, prefix)


@pytest.mark.parametrize("command", COMMANDS)
def test_manual_has_every_option(prefix, command):
    page = (prefix / f"share/man/man8/{command}.8").read_text().replace("\\-", "-")
    options = re.findall(r"^  (?:(-\w),)? +(--[\w-]+)", output(prefix / COMMANDS[command], "-h"),
                         re.M)
    assert len(options) > 15
    for letter, name in options:
        assert re.search(rf"^\.TP\n.*{letter}.*{name}\b", page, re.M), name


def test_edited_configuration_is_read_and_survives_an_install(tmp_path):
    install(tmp_path)
    (tmp_path / CONFIGURATION[1]).write_text("timeout=never\n")
    install(tmp_path)
    messages = offline(tmp_path / "sbin/ibtracert", 1, 2, status=2).stderr
    assert f"{tmp_path / CONFIGURATION[1]}:1: timeout" in messages


def test_deb(tmp_path, healthy):
    deb, root = package("DEB", tmp_path / "packages"), tmp_path / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ["dpkg", f"--root={root}", f"--log={tmp_path}/log", "--force-depends",
            "--force-not-root", "--force-bad-path", "--install", deb]
    output(*dpkg)
    prefix = root / "opt/ibscope"
    assert_whole(files_below(prefix))
    assert_traces_a_ports_file(healthy, prefix)
    unit = (prefix / "lib/systemd/system/ibexporter.service").read_text()
    assert "\nExecStart=/opt/ibscope/sbin/ibexporter" in unit
    (prefix / CONFIGURATION[1]).write_text("timeout=200\n")
    output(*dpkg)
    assert (prefix / CONFIGURATION[1]).read_text() == "timeout=200\n"

    ours = set(output("dpkg", f"--root={root}", "--listfiles", "ibscope").split())
    theirs = set(output("dpkg", "--listfiles", "infiniband-diags", "perftest").split())
    assert "/usr/sbin/ibtracert" in theirs and ours & theirs == {"/."} & ours
    assert "libibmad" in output("dpkg-deb", "--field", deb, "Depends")


def test_rpm(tmp_path):
    listing = output("rpm", "--query", "--package", package("RPM", tmp_path), "--queryformat",
                     "[%{FILENAMES} %{FILEFLAGS:fflags}\n]")
    flags = {str(Path(path).relative_to("/opt/ibscope")): flag
             for path, _, flag in (line.partition(" ") for line in listing.splitlines())}
    assert_whole(set(flags))
    assert [flags[name] for name in CONFIGURATION] == ["cn", "cn"]


@pytest.mark.parametrize("line, offered", [
    ("ibtracert --he", ["--health", "--help"]), ("ibdoctor --skip m", ["multicast"]),
    ("ibdoctor --mlx-epi = t", ["true"]), ("rdma_lat --op r", ["read"]),
    ("ibdoctor --skip routes,m", ["routes,multicast"]), ("ibtop --csv = lo", []),
    ("ibdoctor --load --j", []), ("perfquery -x --reset", ["--reset_after_read"])])
def test_completion(prefix, line, offered):
    script = (f"PATH={prefix}/sbin:{prefix}/bin:$PATH; . {ROOT}/etc/completion.bash; "
              'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ibscope "$1"; echo "${COMPREPLY[@]}"')
    result = subprocess.run(["bash", "-c", script, "-", *line.split()], capture_output=True,
                            text=True, check=True)
    assert (result.stdout.split(), result.stderr) == (offered, "")
