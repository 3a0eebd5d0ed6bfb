"""Reading and summing counters."""
import csv
import io
import re

import pytest

from lab import topology
from lab.simulator import STOCK, Simulator
from support import PERFQUERY, across_change, end, json_lines, query, run

DETAILS = ["-D", "-E", "--oprcvcounters", "--flowctlcounters", "--vloppackets", "--vlopdata",
           "--vlxmitflowctlerrors", "--vlxmitcounters"]
NOT_IN_IBSIM = ["-X", "-S", "-T", "-c", "--swportvlcong", "--rcvcc", "--slrcvfecn", "--slrcvbecn",
                "--xmitcc", "--vlxmittimecc"]
PLANTED = {"SymbolErrorCounter": 11, "LinkErrorRecoveryCounter": 12, "LinkDownedCounter": 13,
           "PortRcvErrors": 14, "PortRcvRemotePhysicalErrors": 15, "PortRcvSwitchRelayErrors": 16,
           "PortXmitDiscards": 17, "PortXmitConstraintErrors": 18, "PortRcvConstraintErrors": 19,
           "LocalLinkIntegrityErrors": 3, "ExcessiveBufferOverrunErrors": 4,
           "PortXmitWait": 900000000, "PortRcvErrorDetails.PortLoopingErrors": 9,
           "PortXmitDiscardDetails.PortInactiveDiscards": 8}


@pytest.fixture(scope="module")
def counted():
    """Shared, and only read."""
    with Simulator(topology.assorted(), sm="running") as fabric:
        for name, value in PLANTED.items():
            for node, port in (("s1", 1), ("s1", 2), ("node2", 1)):
                fabric.set_counter(fabric[node], port, name, value)
        yield fabric


def still(text):
    """Without the counters that our own queries move."""
    return re.sub(r"^(Port(Unicast)?(Xmit|Rcv)(Data|Pkts):\.+)\d+$", r"\1", text, flags=re.M)


def assert_like_stock(fabric, *args):
    stock = run(fabric, STOCK / "perfquery", *args)
    assert still(query(fabric, *args).stdout) == still(stock.stdout)


def headings(text):
    return [int(port) for port in re.findall(r"^# .* Lid \d+ port (\d+)", text, re.M)]


def records(fabric, *args, **options):
    return json_lines(query(fabric, "--json", *args, **options).stdout)


@pytest.mark.parametrize("attribute", ["-L", "-x"])
@pytest.mark.parametrize("args", [
    "", "-a", "SWITCH", "SWITCH 1", "SWITCH 0x2", "SWITCH 255", "-a SWITCH", "-a SWITCH 1",
    "-l SWITCH", "-a -l SWITCH", "-l SWITCH 255", "SWITCH 1-3", "SWITCH 3,1", "-a SWITCH 1-3",
    "-a SWITCH 1,2,16", "-l SWITCH 1-3", "HOST 1", "-a HOST", "-a -l HOST",
    "-G GUID 1", "-a -G GUID"])
def test_like_stock(counted, attribute, args):
    names = {"SWITCH": counted["s1"], "HOST": counted["node2"],
             "GUID": hex(counted["node2"].port_guid)}
    assert_like_stock(counted, attribute, *(names.get(word, word) for word in args.split()))


@pytest.mark.parametrize("flag", DETAILS)
def test_details_like_stock(counted, flag):
    for args in ((counted["s1"], 1), ("-a", counted["s1"]), (counted["node2"], 1)):
        assert_like_stock(counted, flag, *args)


def test_enhanced_port_0_is_in_the_loop(simulate):
    plan = topology.ring(3)
    plan.nodes["s1"].name = 's1" enhanced port 0 lid 0 lmc 0 "'
    fabric = simulate(plan)
    assert_like_stock(fabric, "-a", "-l", fabric["s1"])
    assert headings(query(fabric, "-a", "-l", "s1").stdout) == list(range(9))


@pytest.mark.parametrize("flag", NOT_IN_IBSIM)
def test_missing_attribute_costs_only_itself(counted, flag):
    result = query(counted, flag, "-x", "s1", 1, status=3)
    assert headings(result.stdout) == [1] and "may lack the attribute" in result.stderr


@pytest.mark.parametrize("args, ports", [
    ("s1 1-3,5", [1, 2, 3, 5]), ("-E s1 1-3", [1, 2, 3]), ("s1 2-2", [2]), ("s1 1,1", [1]),
    ("-x -E s1 1", [1, 1]), ("-E -a -l s1", list(range(1, 17))), ("node2", [1]),
    ("-a -l storage1", [1, 2]), ("storage1 2", [2]), ("storage1:2", [2]),
    ("-a -l s1 2,4", [2, 4])])
def test_ports_that_are_read(counted, args, ports):
    assert headings(query(counted, *args.split()).stdout) == ports


@pytest.mark.parametrize("args, total", [("1,1", 11), ("1,255", 22), ("1-2,2,1", 22)])
def test_each_port_counts_once(counted, args, total):
    (record,) = records(counted, "-a", "s1", args)
    assert record["counters"]["SymbolErrorCounter"] == total


@pytest.mark.parametrize("ports", ["257", "511", "010", "abc", "1-5000", "3-1", "1,", "1-255", ""])
def test_bad_ports(counted, ports):
    result = query(counted, "s1", ports, status=2)
    assert result.stdout == "" and "not a list of ports" in result.stderr


def test_rejected_query_says_why(counted):
    result = query(counted, counted["s1"], "16,17", status=2)
    assert headings(result.stdout) == [16]
    assert "no port 17: the ports run from 0 to 16" in result.stderr
    assert "by its own LID" in query(counted, counted["dual"], 2, status=3).stderr
    assert "no port has LID 999" in query(counted, 999, 1, status=1).stderr
    assert "ambiguous" in query(counted, "gpu1", 1, status=2).stderr


def test_silent_node_says_why(triangle):
    host, switch = triangle["node4"], triangle["s1"]
    triangle.unplug(host)
    assert "s2 port 1 is down" in query(triangle, host, 1, status=1).stderr
    triangle.mute([switch], 1)
    assert "agent does not answer" in query(triangle, "-a", switch, status=3).stderr


def test_switch_without_a_port_gets_a_hint(counted):
    for args in (["s1"], ["-l", counted["s1"]]):
        assert "port 0 says nothing about its links" in query(counted, *args).stderr
    assert "port 0" not in query(counted, "s1", 0).stderr + query(counted, "node2").stderr


def test_sums_do_not_clamp(triangle):
    for port in (1, 2, 3):
        triangle.set_counter(triangle["s1"], port, "SymbolErrorCounter", 40000)
    result = query(triangle, "-a", "s1", "1-3")
    assert "SymbolErrorCounter:..............120000\n" in result.stdout
    assert "saturated" not in result.stderr
    assert "SymbolErrorCounter of port 255 is saturated" in query(triangle, "-a", "s1").stderr


def test_saturation_is_flagged(triangle):
    triangle.set_counter(triangle["s1"], 8, "PortXmitData", 2 ** 32 - 1)
    assert re.search("PortXmitData of port 8 is saturated.*-x", query(triangle, "s1", 8).stderr)
    assert "saturated" in query(triangle, "-a", "s1", "7,8").stderr
    assert records(triangle, "-a", "s1", "7,8")[0]["saturated"] == ["PortXmitData"]
    assert records(triangle, "s1", 7)[0]["saturated"] == []


def test_unsupported_counter_is_not_a_zero(triangle):
    triangle.set_counter(triangle["s1"], 1, "VL15Dropped", 7)
    result = query(triangle, "s1", 1)
    assert "QP1Dropped is unsupported" in result.stderr
    assert re.findall(r"Dropped:\.+(\d+)", result.stdout) == ["0", "7"]
    assert records(triangle, "s1", 1)[0]["counters"]["QP1Dropped"] is None
    assert records(triangle, "-x", "s1", 1)[0]["counters"]["SymbolErrorCounter"] is None
    assert query(triangle, "s1", 1, "qp1dropped", status=3).stdout.endswith("..unsupported\n")


def test_capabilities_are_spelt_out(counted):
    assert ("CapMask 0x1300, CapMask2 0x0000000: AllPortSelect, extended counters, PortXmitWait"
            in query(counted, "-v", "s1", 1).stderr)


def test_counters_by_name(counted):
    found = records(counted, "s1", 1, "portrcverrors,PortLoopingErrors,PortMulticastRcvPkts")
    assert [record["counters"] for record in found] == [
        {"PortRcvErrors": 14}, {"PortMulticastRcvPkts": 0}, {"PortLoopingErrors": 9}]
    assert found[0]["at"] == end(counted["s1"], 1)


def test_dual_port_adapter_is_summed_by_both_lids(simulate):
    fabric = simulate(topology.assorted())
    for port in (1, 2):
        fabric.set_counter(fabric["dual"], port, "PortRcvErrors", 10 * port)
    assert records(fabric, "-a", fabric["dual"])[0]["counters"]["PortRcvErrors"] == 30
    fabric.unplug(fabric["dual"], 2)
    result = query(fabric, "--json", "-a", fabric["dual"], status=3)
    assert json_lines(result.stdout)[0]["ports"] == [1] and "port 2 is left out" in result.stderr


def test_pattern(tree):
    found = records(tree, "LEAF1*", "1-2")
    leaves = [tree[f"leaf{n}"] for n in (1, *range(10, 20))]
    assert [record["at"] for record in found] == [end(leaf, p) for leaf in leaves for p in (1, 2)]
    assert query(tree, "-a", "leaf?").stdout.count("# Node: leaf") == 10
    assert "no port is named" in query(tree, "-a", "nope*", status=1).stderr
    tree.mute([tree["leaf3"]])
    assert len(records(tree, "-a", "leaf?", status=3)) == 9


def test_targets_file_equals_a_loop_of_stock(tree):
    switches = tree.found.switches[:20]
    path = tree.ports_file((switch,) for switch in switches)
    result, counts = tree.run_counted(PERFQUERY, "-x", "-a", "-l", "--targets-file", path)
    loop = "".join(run(tree, STOCK / "perfquery", "-x", "-a", "-l", s).stdout for s in switches)
    assert (result.returncode, still(result.stdout)) == (0, still(loop))
    assert counts["pma"] == 20 * (1 + 8)


def test_targets_file_as_typed(counted):
    text = ('\ufeffNode,Ports\r\ns1 1-2\r\n# c\r\nnode2 HCA-1\r\n"s0","3,4"\r\n,\r\ns1 x9\r\n'
            "MF0;edge-7:MQM8700/U1;5\r\n10.0.0.1\r\nnode3 HCA-1 1\r\n")
    result = query(counted, "--json", "--targets-file", "-", 1, input=text, status=2)
    assert [record["at"] for record in json_lines(result.stdout)] == [
        end(counted[node], port) for node, port in
        (("s1", 1), ("s1", 2), ("node2", 1), ("s0", 3), ("s0", 4), ("s2", 5), ("node3", 1))]
    assert "standard input:9: " in result.stderr and "line 7: " in result.stderr


def test_one_port_needs_no_smp(counted):
    result, counts = counted.run_counted(PERFQUERY, counted["s1"].lid, 1)
    assert (result.returncode, counts["pma"], counts["mads"]) == (0, 2, 2)


def test_csv_equals_json_and_holds_no_formula(simulate):
    plan = topology.ring(3)
    plan.nodes["s1"].name = "=cmd|' /C calc'!A0,\x1b"
    fabric = simulate(plan)
    fabric.set_counter(fabric["s1"], 8, "LinkDownedCounter", 255)
    (row,) = csv.DictReader(io.StringIO(query(fabric, "--csv", fabric["s1"], 8).stdout))
    (record,) = records(fabric, fabric["s1"], 8)
    assert (row["name"], row["saturated"]) == ("'=cmd|' /C calc'!A0, ", "LinkDownedCounter")
    assert {name: int(row[name]) if row[name] else None
            for name in record["counters"]} == record["counters"]


def test_rates(simulate):
    plan = topology.ring(3)
    plan.set_rate("s1", "node3", topology.QDR_1X)
    fabric = simulate(plan)
    switch, data = fabric["s1"], "PortCountersExtended.PortXmitData"
    for port in (1, 2):
        fabric.set_counter(switch, port, "PortXmitData", 2 ** 32 - 1)
        fabric.set_counter(switch, port, data, 299195507523)
    fabric.set_counter(switch, 1, "SymbolErrorCounter", 65535)
    fabric.set_counter(switch, 1, "PortRcvErrors", 2000)

    def change():
        for port in (1, 2):
            fabric.set_counter(switch, port, data, 299195507523 + 10 ** 9)
        fabric.set_counter(switch, 1, "PortRcvErrors", 50)

    text = across_change(fabric, PERFQUERY, "--json", switch, "1,2", change=change)
    wide, narrow = json_lines(text)
    for record in (wide, narrow):
        assert record["tx_bytes_per_s"] * record["seconds"] == pytest.approx(4e9, rel=0.002)
    assert wide["type"] == "port"
    assert (wide["at"], wide["peer"]) == (end(switch, 1), end(fabric["node2"], 1))
    assert wide["unknown"] == {"SymbolErrorCounter": "saturated", "PortRcvErrors": "reset",
                               "QP1Dropped": "unsupported"}
    assert wide["per_s"]["PortRcvErrors"] is None and narrow["per_s"]["PortRcvErrors"] == 0


def test_rates_as_text_and_csv(counted):
    result, counts = counted.run_counted(PERFQUERY, "-i", 0.01, "--count", 3, counted["s1"].lid, 8)
    assert (headings(result.stdout), counts["pma"], counts["sets"]) == ([8] * 3, 1 + 4 * 2, 0)
    assert "PortXmitData:....................0 B/s (0.0 b/s)\n" in result.stdout
    text = query(counted, "--csv", "-i", 0.01, "--count", 2, "-a", "s1", "8,9").stdout
    rows = csv.DictReader(io.StringIO(text))
    assert [row["PortRcvData_bytes_per_s"] for row in rows] == ["0"] * 2


@pytest.mark.parametrize("args, says", [
    ("--json --csv", "choose one"), ("-i 1 -r", "does not go with"), ("-i -1", "takes seconds"),
    ("--count 2", "needs --interval"), ("1 1 0x1 more", "too many"),
    ("1 1 symbol", "name of a counter")])
def test_bad_usage(counted, args, says):
    assert says in query(counted, *args.split(), status=2).stderr


def test_named_counter_that_does_not_exist(triangle):
    assert "unsupported" in query(triangle, "-x", "s1", 1, "SymbolErrorCounter", status=3).stdout
