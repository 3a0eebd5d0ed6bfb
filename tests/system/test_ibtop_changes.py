"""The fabric changes under a running ibtop."""
import signal

from lab import topology
from traffic_support import IBTOP, running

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
