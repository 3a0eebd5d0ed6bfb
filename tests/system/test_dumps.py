"""--topology and --routes, on files as admins keep them."""
import re
from types import SimpleNamespace

import pytest

from lab import topology
from lab.simulator import LFT, STOCK, Simulator
from support import IBDOCTOR, IBTRACERT, Records, offline, real_fabric, stock_trace


@pytest.fixture(scope="module")
def kept():
    """The dumps of a fabric with LMC 1, on which s1 has lost its route to node4."""
    with Simulator(topology.assorted(), lmc=1, sm_options=["-D", "0x43"]) as fabric:
        def output(*command):
            return fabric.run(STOCK / command[0], *command[1:], check=True).stdout

        dumps = SimpleNamespace(fabric=fabric, topology=output("ibnetdiscover"),
                                grouped=output("ibnetdiscover", "-g"),
                                full=output("ibnetdiscover", "-f"),
                                ports=output("ibnetdiscover", "-p"), healthy=output("dump_fts"))
        fabric.set_route(fabric["s1"], fabric["node4"].lid, 255)
        dumps.routes = output("dump_fts")
        dumps.forms = [output("dump_fts", "-a"), output("dump_fts", "-n"),
                       dumps.routes + output("dump_fts", "-M"), dumps.routes * 2]
        dumps.by_switch = [output("ibroute", switch.lid) for switch in fabric.found.switches]
        yield dumps


@pytest.fixture
def check(kept, tmp_path):
    def run(text=kept.topology, *routes, status=1, program=IBDOCTOR, args=("--json",)):
        files = [tmp_path / f"file{n}" for n in range(1 + len(routes or [1]))]
        for file, content in zip(files, [text, *(routes or [kept.routes])]):
            file.write_text(content, newline="")
        return offline(program, "--topology", files[0], "--routes", *files[1:], *args,
                       status=status)
    return run


def test_dumps_give_the_live_findings(kept, check):
    live = kept.fabric.run(IBDOCTOR, "--json", "--skip", "sm,counters,multicast").stdout
    stored = Records(check().stdout)
    assert stored.kinds == ["no-route", "duplicate-name"]
    assert stored.findings == Records(live).findings
    assert stored.summary["skipped"] == ["multicast", "link states", "link speeds", "MTUs",
                                         "counters", "subnet manager"]


def test_trace_from_dumps_is_like_stock(kept, check):
    ends = (kept.fabric["node0"], kept.fabric["gateway"])
    assert check(program=IBTRACERT, args=ends, status=0).stdout == stock_trace(kept.fabric, *ends)


def test_health_from_dumps_skips_the_counters(check):
    result = check(program=IBTRACERT, args=("--health", "node0", "gateway"), status=3)
    assert "4X QDR" in result.stdout and "Hop " not in result.stdout
    assert "healthy" not in result.stdout and "counters were skipped" in result.stderr


def captured(text):
    return ("Script started on 2026-01-05\r\n\x1b[?2004h[root@sm1 ~]# \x1b[1mcommand\x1b[0m\r\n"
            "[1] 4711\r\nibwarn: [7] mad_rpc: _do_madrpc failed; dport (DR path slid 0)\r\n"
            + text.replace("\n", "\r\n").replace("lid", "\x1b[01;31m\x1b[Klid\x1b[m\x1b[K")
            + "[root@sm1 ~]# exit\r\n")


def as_old_release(text):
    text = re.sub(r'^(Switch.*# )"(.*)"', r"\1\2", text, flags=re.M)
    return re.sub(r"^(switchguid=\w+).*", r"\1", text, flags=re.M)


def as_ibdiagnet(text):
    text = re.sub(r"^(\[\d\]\(\w+\).*)", r'\1\nvPorts TopIndex 1\n[1](beef) # lid 0 "vm1"', text,
                  flags=re.M)
    return "# Running command : ibdiagnet\n" + text.replace("\nCa\t", "\nHca ")


TOPOLOGY_FORMS = {
    "grouped": lambda kept: kept.grouped.replace("[3]", "[3][ext 9]"),
    "full": lambda kept: kept.full,
    "captured": lambda kept: captured(kept.topology),
    "pasted": lambda kept: "\ufeff" + re.sub(r"^", "    ", kept.topology.expandtabs(), flags=re.M),
    "old release": lambda kept: as_old_release(kept.topology),
    "ibdiagnet": lambda kept: as_ibdiagnet(kept.topology),
}


@pytest.mark.parametrize("form", TOPOLOGY_FORMS)
def test_topology_forms(kept, check, form):
    assert check(TOPOLOGY_FORMS[form](kept)).stdout == check().stdout


def test_routes_forms(kept, check):
    expected = check().stdout
    for form in [*kept.forms, captured(kept.routes)]:
        assert check(kept.topology, form).stdout == expected
    assert check(kept.topology, *kept.by_switch).stdout == expected


@pytest.mark.parametrize("name", ["opensm-lfts.dump", "opensm.fdbs"])
def test_opensm_dumps(kept, check, name):
    dump = (kept.fabric.directory / name).read_text()
    assert check(kept.topology, dump, status=0).stdout == check(kept.topology, kept.healthy,
                                                                status=0).stdout


def test_hostile_description_stays_a_name(kept, check):
    name = 'x" lid 7 lmc 3 "[2] 1xSDR # y'
    records = Records(check(kept.topology.replace("MT4123 ConnectX6", name)).stdout)
    assert records.kinds == ["no-route", "duplicate-name"]
    assert records.findings[1]["at"]["name"] == name


@pytest.mark.parametrize("damage, says", [
    (lambda kept: kept.topology[:len(kept.topology) // 2], "cut short"),
    (lambda kept: kept.topology * 2, "keep one run"),
    (lambda kept: kept.topology.replace(" base port 0", "\nbase port 0"), "wrapped or cut"),
    (lambda kept: kept.topology.replace("Switch\t16", "Switch\t255"), "up to 254 ports"),
    (lambda kept: kept.ports, "without -p"), (lambda kept: kept.routes, "lists no node"),
    (lambda kept: "", "lists no node"),
    (lambda kept: re.sub(r"# lid \d+", "# lid 90", kept.topology, 1), "at the same time")])
def test_bad_topology(kept, check, damage, says):
    assert says in check(damage(kept), status=2).stderr


@pytest.mark.parametrize("damage, says", [
    (lambda kept: kept.topology, "has no unicast table"),
    (lambda kept: kept.routes + kept.healthy, "an earlier table of switch"),
    (lambda kept: kept.routes.replace(" guid 0x0002", " guid 0x0003"), "3 switches that the")])
def test_bad_routes(kept, check, damage, says):
    assert says in check(kept.topology, damage(kept), status=2).stderr


@pytest.mark.parametrize("damage", [
    lambda text: text[:text.rindex("Unicast")], lambda text: text[:-400],
    lambda text: text[:text.rindex("0x0010 ") + 8],
    lambda text: re.sub(r"0x0010 .*\n", "", text, 1),
    lambda text: re.sub(r"(?s)(.*)\n\d+ valid lids dumped \nUnicast", r"\1", text)])
def test_what_a_dump_lacks_is_unchecked_and_no_fault(kept, check, damage):
    records = Records(check(kept.topology, damage(kept.healthy), status=3).stdout)
    assert records.kinds == ["no-response", "duplicate-name"]
    assert records.summary["failed"] == 0 and records.summary["unchecked"] > 0


def test_routes_that_dump_fts_invents_are_not_believed(triangle, check):
    text = triangle.run(STOCK / "ibnetdiscover").stdout
    triangle.mute([triangle["s1"]], LFT)
    records = Records(check(text, triangle.run(STOCK / "dump_fts").stdout, status=3).stdout)
    assert (records.kinds, records.summary["failed"]) == (["no-response"], 0)


def test_topology_alone(kept, tmp_path):
    (tmp_path / "topology").write_text(kept.topology.replace("4xQDR", "1xQDR", 1))
    source = ("--topology", tmp_path / "topology")
    assert "add --routes" in offline(IBTRACERT, *source, 2, 4, status=2).stderr
    result = offline(IBDOCTOR, "--json", *source, "--cache", tmp_path / "cache", status=1)
    records = Records(result.stdout)
    assert (records.kinds[0], records.summary["pairs"]) == ("slow-link", None)
    assert "use --save" in result.stderr and not (tmp_path / "cache").exists()


def test_dump_over_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "huge", "wb") as sparse:
        sparse.truncate(4 * 2**30 + 1)
    assert "limit of 4 GiB" in offline(IBDOCTOR, "--topology", tmp_path / "huge", status=2).stderr


def test_avakas():
    summary = Records(offline(IBDOCTOR, "--json", "--topology", real_fabric("avakas.topo"),
                              "--routes", real_fabric("avakas.lfts")).stdout).summary
    assert (summary["pairs"], summary["failed"], summary["complete"]) == (78680, 0, True)


def test_aggregation_nodes_are_no_hosts():
    records = Records(offline(IBDOCTOR, "--json", "--topology",
                              real_fabric("selene-compute-2021.topo")).stdout)
    assert records.findings == []
    assert [records.summary[key] for key in ("hosts", "aggregation_nodes")] == [3675, 666]
