"""A reset clears exactly what was asked."""
import pytest

from lab import topology
from lab.simulator import Simulator
from support import PERFQUERY, json_lines, query, trace

BASIC = ["SymbolErrorCounter", "LinkErrorRecoveryCounter", "LinkDownedCounter", "PortRcvErrors",
         "PortRcvRemotePhysicalErrors", "PortRcvSwitchRelayErrors", "PortXmitDiscards",
         "PortXmitConstraintErrors", "PortRcvConstraintErrors", "LocalLinkIntegrityErrors",
         "ExcessiveBufferOverrunErrors", "VL15Dropped", "PortXmitData", "PortRcvData",
         "PortXmitPkts", "PortRcvPkts", "PortXmitWait"]
# Uncabled, so that nothing but a reset changes their counters.
PORTS = (5, 6, 7, 8)


@pytest.fixture(scope="module")
def shared():
    with Simulator(topology.ring(3)) as fabric:
        yield fabric


@pytest.fixture
def dirty(shared):
    names = [*(f"PortCounters.{name}" for name in BASIC), "PortCountersExtended.PortXmitData",
             "PortCountersExtended.PortRcvData", "PortRcvErrorDetails.PortLoopingErrors",
             "PortRcvErrorDetails.PortVLMappingErrors"]
    shared.console(*(f'PerformanceSet "s1"[{port}] {name}=5' for port in PORTS for name in names))
    return shared


def counts(fabric):
    found = {}
    for flag in ("-L", "-x", "-E"):
        for record in json_lines(query(fabric, "--json", flag, "s1", "5-8").stdout):
            found.update({(flag, record["at"]["port"], name): value
                          for name, value in record["counters"].items()})
    return found


def cleared_by(fabric, *args, **options):
    before = counts(fabric)
    result = query(fabric, *args, **options)
    return {key for key, value in counts(fabric).items() if value != before[key]}, result


def each(flag, ports, names):
    return {(flag, port, name) for port in ports for name in names}


@pytest.mark.parametrize("args, expected", [
    ("-R s1 5", each("-L", [5], BASIC)),
    ("-R s1 5,6-7", each("-L", [5, 6, 7], BASIC)),
    ("-R -a s1", each("-L", PORTS, BASIC)),
    ("-R -a -l s1", each("-L", PORTS, BASIC)),
    ("-R s1 5 0x0fff", each("-L", [5], BASIC[:12])),
    ("-R s1 5 0xf000", each("-L", [5], BASIC[12:16])),
    ("-R s1 5 0xffffffff", each("-L", [5], BASIC)),
    ("-R s1 6 portxmitwait,VL15Dropped", each("-L", [6], ["PortXmitWait", "VL15Dropped"])),
    ("-x -R s1 5 0x1", each("-x", [5], ["PortXmitData"])),
    ("-E -R s1 5-6", each("-E", [5, 6], ["PortLoopingErrors", "PortVLMappingErrors"])),
    ("-R s1 5 PortLoopingErrors", each("-E", [5], ["PortLoopingErrors"])),
    ("-R s1:6", each("-L", [6], BASIC)),
    ("s1 5 0xfff", set()),
])
def test_what_is_cleared(dirty, args, expected):
    assert cleared_by(dirty, *args.split())[0] == expected


def test_every_name_clears_its_own_counter(dirty):
    for name in BASIC:
        assert cleared_by(dirty, "-R", "s1", 5, name)[0] == {("-L", 5, name)}


def test_read_then_reset(dirty):
    expected = query(dirty, "s1", 5).stdout
    cleared, result = cleared_by(dirty, "-r", "s1", 5)
    assert (cleared, result.stdout) == (each("-L", [5], BASIC), expected)


@pytest.mark.parametrize("args", [
    "s1 5 fff", "s1 5 0", "s1 5 0x0", "s1 5 symbol", "s1 5 0777", "s1 5 0x1ffffffff", "s1 5 0xffg",
    "s1 5 0x40000", "s1 5 SymbolErrorCounter,", "s1 5 QP1Dropped", "-x s1 5 SymbolErrorCounter",
    "-x s1 5 0x10000", "-x -E s1 5 0x1", "-c s1 5", "-T s1 5 UnknownBlockCounter", "s1 511",
    "s1 257", "s1 5,9", "s1 5 6 7", "node2 2", "s1x 5", "999 5", "-X -x s1 5,9",
    "s1 0xff", "-x s1 5 SymbolErrorCounter,PortXmitData", "s[12] 5", "s[1-3] 5", "s[2-1] 5",
    "s[1-999999] 5", "s1:9"])
@pytest.mark.parametrize("flag", ["-r", "-R"])
def test_mistyped_reset_sends_no_set(shared, flag, args):
    result, counts = shared.run_counted(PERFQUERY, "-t", 20, flag, *args.split())
    assert result.returncode in (1, 2) and result.stderr
    assert counts["sets"] == 0


@pytest.mark.parametrize("line", ["s2 5-", "s9 5", "s2 9"])
def test_one_bad_target_stops_every_reset(dirty, line):
    result, counts = dirty.run_counted(PERFQUERY, "-R", "--targets-file", "-",
                                       input=f"s1 5\n{line}\n")
    assert result.returncode in (1, 2) and "nothing was cleared" in result.stderr
    assert counts["sets"] == 0


def test_mask_after_a_file_whose_lines_have_ports(dirty):
    args = ("-R", "--targets-file", "-")
    assert cleared_by(dirty, *args, 1, input="s1 5\n", status=2)[0] == set()
    assert cleared_by(dirty, *args, "0x1", input="s1 5\n")[0] == each("-L", [5], BASIC[:1])


def test_brackets_are_a_host_list(simulate):
    fabric = simulate(topology.fat_tree(4))
    for args, text in [(["node[10-12,2]"], ""), (["--targets-file", "-"], "node[10-12,2],1\n")]:
        records = json_lines(query(fabric, "--json", "-r", *args, input=text).stdout)
        assert [record["at"]["name"] for record in records] == [
            f"node{n} HCA-1" for n in (10, 11, 12, 2)]


def test_port_that_shares_its_lid_is_neither_read_nor_cleared(triangle):
    triangle.set_lid(triangle["node3"], triangle["node5"].lid)
    result, counts = triangle.run_counted(PERFQUERY, "-r", "node3", 1)
    assert (result.returncode, result.stdout, counts["sets"]) == (3, "", 0)
    assert "another port has the same LID" in result.stderr
    assert "shares its LID" in trace(triangle, "--health", "node3", "node0", status=3).stdout


def test_nothing_is_cleared_that_was_not_printed(dirty):
    with open("/dev/full", "w") as full:
        cleared, result = cleared_by(dirty, "-r", "s1", 5, stdout=full, status=3)
    assert cleared == set() and "nothing was cleared" in result.stderr


def test_nothing_is_cleared_that_was_not_read(triangle):
    for name in ("s1", "s2"):
        triangle.set_counter(triangle[name], 5, "SymbolErrorCounter", 5)
    triangle.mute([triangle["s2"]], 0x12)
    result, counts = triangle.run_counted(PERFQUERY, "-t", 20, "-r", "s[1-2]", 5)
    assert (result.returncode, counts["sets"]) == (3, 1)
    assert "(s2): did not clear PortCounters of port 5" in result.stderr
    assert "the other 1 target was cleared" in result.stderr


def test_reset_that_fails_part_way(dirty):
    cleared, result = cleared_by(dirty, "-t", 20, "-R", "s1", "5-7", env={"MADTAP_LAST_SET": 2},
                                 status=3)
    assert cleared == each("-L", [5, 6], BASIC)
    assert ("cleared PortCounters of port 5,6; got no answer, but may have cleared "
            "PortCounters of port 7") in result.stderr


def test_dual_port_adapter(simulate):
    fabric = simulate(topology.assorted())
    for port in (1, 2):
        fabric.set_counter(fabric["dual"], port, "PortRcvErrors", 5)
    query(fabric, "-R", "-a", fabric["dual"])
    assert "PortRcvErrors:...................0\n" in query(fabric, "-a", "storage1").stdout
    fabric.unplug(fabric["dual"], 2)
    messages = query(fabric, "-R", "-a", fabric["dual"], status=3).stderr
    assert "port 2 is left out" in messages and "cleared PortCounters of port 1" in messages
