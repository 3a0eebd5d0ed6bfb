"""The fabric changes under a running ibtop."""
import fcntl
import signal

from lab import topology
from lab.simulator import wait_until
from support import run
from traffic_support import IBTOP, PATIENT, Report, across, running

WATCH = (IBTOP, 0.05, "--json", "--recheck", 0.1)
PORT_COUNTERS_EXTENDED = 0x1D


def is_complete(report):
    return report.total["complete"]


def test_link_goes_and_comes(simulate):
    fabric = simulate(topology.ring(3), sm="running")
    with running(fabric, *WATCH) as top:
        top.await_report()
        fabric.unplug(fabric["node3"], 1)
        report = top.await_report(lambda r: r.ports["s1", 2]["state"] == "Down")
        for port in (report.ports["s1", 2], report.ports["node3", 1]):
            assert port["tx_bytes_per_s"] is None and port["link_bytes_per_s"] is None
            assert port["unknown"]["tx_bytes_per_s"] == "link-down"
        assert report.total["hosts"] == 5 and report.nodes["s1"]["tx_bytes_per_s"] is not None
        top.await_message("s1:2 to node3 HCA-1:1 is now Down")
        fabric.console('ReLink "node3"[1]')
        fabric.opensm.send_signal(signal.SIGHUP)
        top.await_report(lambda r: r.ports["node3", 1]["tx_bytes_per_s"] is not None)
        assert top.stop(signal.SIGINT) == 1


def test_new_node(simulate):
    fabric = simulate(topology.ring(3), sm="running")
    fabric.unplug(fabric["node5"], 1)
    with running(fabric, *WATCH) as top:
        assert "node5" not in top.await_report().nodes
        fabric.console('ReLink "node5"[1]')
        fabric.opensm.send_signal(signal.SIGHUP)
        report = top.await_report(lambda r: "node5" in r.nodes and is_complete(r))
        assert report.ports["s2", 2]["peer"]["name"] == "node5 HCA-1"


def test_watched_host_comes_back_with_another_lid(triangle):
    node3, port = triangle["node3"], ("node3", 1)
    with running(triangle, *WATCH, "node3") as top:
        top.await_report()
        triangle.mute([node3])
        top.await_report(lambda r: r.ports[port]["state"] == "Unreachable")
        triangle.console('Error "node3" 0', 'Baselid "node3"[1] 20')
        for switch, number in ((triangle["s0"], 3), (triangle["s1"], 2)):
            triangle.set_top(switch, 20)
            triangle.set_route(switch, 20, number)
        report = top.await_report(lambda r: r.ports[port]["at"]["lid"] == 20 and is_complete(r))
        assert list(report.ports) == [port]


def test_missed_sample_is_unknown(triangle):
    port = ("node3", 1)
    with running(triangle, *WATCH) as top:
        top.await_report()
        triangle.mute([triangle["node3"]], PORT_COUNTERS_EXTENDED)
        missed = top.await_report(lambda r: not is_complete(r)).ports[port]
        assert missed["tx_bytes_per_s"] is None
        assert missed["unknown"]["tx_bytes_per_s"] == "no-response"
        # PortCounters stands in for the attribute that is withheld.
        assert top.await_report(is_complete).ports[port]["tx_bytes"] < 1e6
        triangle.console('Error "node3" 0')
        back = top.await_report(lambda r: not is_complete(r)).ports[port]
        assert back["unknown"]["tx_bytes_per_s"] == "no-baseline"
        assert top.await_report(is_complete).ports[port]["tx_bytes"] < 1e6


def test_reports_go_on_while_a_dead_node_is_waited_for(triangle):
    """The engine gives the node up after five attempts, which take 17 s."""
    with running(triangle, *WATCH, "-t", 6000, "-e", env={"MADTAP_DELAY_US": 1}) as top:
        top.await_report()
        triangle.mute([triangle["node3"]])
        for _ in range(5):
            report = top.await_report(lambda r: r.ports["node3", 1]["tx_bytes"] is None)
        assert top.err.read_text().count("PortCountersExtended") < 5
        assert report.total["unknown_ports"] == 1 and report.total["tx_bytes"] is not None


def test_node_that_is_dead_from_the_start(triangle):
    triangle.mute([triangle["node3"]])
    with running(triangle, *WATCH) as top:
        report = top.await_report()
        assert report.ports["s1", 2]["peer"] is None and not is_complete(report)
        top.await_message("behind 1 port does not answer")
        triangle.console('Error "node3" 0')
        assert "node3" in top.await_report(is_complete).nodes


def test_ports_that_share_a_lid_get_no_figures(triangle):
    triangle.set_lid(triangle["node3"], triangle["node5"].lid)
    with running(triangle, *WATCH, "node[2-3,5]") as top:
        ports = top.await_report().ports
        assert {name: port["unknown"].get("tx_bytes_per_s") for (name, _), port in ports.items()
                } == {"node2": None, "node3": "no-lid", "node5": "no-lid"}


def test_errors_that_fill_a_counter_count(triangle):
    triangle.set_counter(triangle["s1"], 1, "SymbolErrorCounter", 65000)
    port = Report(across(
        triangle, lambda: triangle.set_counter(triangle["s1"], 1, "SymbolErrorCounter", 65535),
        "--json")).ports["s1", 1]
    assert (port["errors"], port["unknown"]["errors"]) == (535, "saturated")


def test_errors_counted_while_a_link_is_down(triangle):
    with running(triangle, *WATCH, "s2") as top:
        top.await_report()
        triangle.unplug(triangle["s2"], 2)
        top.await_report(lambda r: r.ports["s2", 2]["state"] == "Down")
        triangle.set_counter(triangle["s2"], 2, "SymbolErrorCounter", 300)
        triangle.console('ReLink "s2"[2]')
        report = top.await_report(lambda r: r.ports["s2", 2]["errors"] is not None)
        assert report.ports["s2", 2]["errors"] >= 300


def test_reset_during_a_command_is_seen(triangle):
    def reset_and_pass():
        triangle.set_counter(triangle["s1"], 1, "SymbolErrorCounter", 0)
        log = triangle.directory / "ibtop.err"
        reads = log.read_text().count(" to LID ")
        wait_until(lambda: log.read_text().count(" to LID ") > reads + 40, "more readings", 60)
        triangle.set_counter(triangle["s1"], 1, "SymbolErrorCounter", 9)

    triangle.set_counter(triangle["s1"], 1, "SymbolErrorCounter", 7)
    report = across(triangle, reset_and_pass, "--json", "-d", "--recheck", 0.05, "s1")
    port = Report(report).ports["s1", 1]
    assert (port["errors"], port["unknown"]["errors"]) == (9, "reset")


def test_host_of_a_list_that_is_down_costs_only_itself(triangle):
    triangle.unplug(triangle["node5"])
    result = run(triangle, IBTOP, *PATIENT, 0.05, "-i", 1, "--json", "node[3-5]", status=3)
    assert set(Report(result.stdout).nodes) == {"node3", "node4"} and '"node5"' in result.stderr


def test_link_that_is_not_active_is_a_fault(triangle):
    triangle.replug(triangle["s1"], 4)
    assert " Init " in run(triangle, IBTOP, *PATIENT, 0.05, "-i", 1, "s1", status=1).stdout


def test_rotated_log_gets_its_header_again(triangle):
    log = triangle.directory / "log.csv"
    with running(triangle, IBTOP, 0.05, f"--csv={log}") as top:
        top.wait_for(lambda: log.exists() and log.read_text(), "a row")
        header = log.read_text().split("\n")[0]
        with open(log, "a") as rotated:
            fcntl.flock(rotated, fcntl.LOCK_EX)
            rotated.truncate(0)
        top.wait_for(log.read_text, "another row")
    assert log.read_text().startswith(header) and log.read_text().count(header) == 1
