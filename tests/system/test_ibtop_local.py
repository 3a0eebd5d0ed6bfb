"""ibtop --local, on a made-up sysfs and on Soft-RoCE."""
import os
import subprocess

from pytest import approx

from lab.simulator import HELPERS
from rdma_support import PLAIN_ONLY, succeeded
from traffic_support import IBTOP, Report


def add_port(root, device, files):
    folder = root / "sys/class/infiniband" / device / "ports/1"
    files = {"state": "4: ACTIVE", "link_layer": "InfiniBand", "rate": "40 Gb/sec (4X QDR)",
             "../../node_guid": "0002:c903:0000:0010", "lid": "0x7", **files}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n")
    return folder


def local(root, *args, status=0):
    result = subprocess.run(
        [IBTOP, "--local", "--json", *args], capture_output=True, text=True, timeout=60,
        env={**os.environ, "LD_PRELOAD": str(HELPERS / "fakehost.so"), "FAKEHOST_ROOT": str(root)})
    assert result.returncode == status, result.stderr
    return result


def test_sysfs(tmp_path):
    native = add_port(tmp_path, "mlx4_0", {"counters/port_xmit_data": 1000,
                                           "counters/port_rcv_data": 2 ** 32 - 1,
                                           "counters/symbol_error": 1})
    roce = add_port(tmp_path, "bnxt_re0", {"link_layer": "Ethernet", "rate": "25 Gb/sec (1X EDR)",
                                           "hw_counters/tx_bytes": 500})
    add_port(tmp_path, "mlx5_0", {"counters/port_xmit_data": "N/A (no PMA)"})
    add_port(tmp_path, "mlx5_1", {"state": "1: DOWN"})
    change = (f"sleep 0.05; echo 1001000 >{native}/counters/port_xmit_data;"
              f"echo 4 >{native}/counters/symbol_error; echo 1500 >{roce}/hw_counters/tx_bytes")
    report = Report(local(tmp_path, "--", "sh", "-c", change).stdout)
    native, roce, no_agent, down = (report.ports[name, 1] for name in
                                    ("mlx4_0", "bnxt_re0", "mlx5_0", "mlx5_1"))
    assert native["at"] == {"guid": "0x0002c90300000010", "name": "mlx4_0", "lid": 7, "port": 1}
    assert (native["tx_bytes"], native["link_bytes_per_s"], native["errors"]) == (4e6, 4e9, 3)
    assert native["tx_bytes_per_s"] * native["interval_s"] == approx(4e6, rel=1e-3)
    assert native["unknown"]["rx_bytes_per_s"] == "saturated"
    assert (roce["tx_bytes"], roce["link_bytes_per_s"]) == (1000, 25e9 / 8)
    assert no_agent["unknown"]["tx_bytes_per_s"] == "unreadable"
    assert (down["state"], down["link_bytes_per_s"]) == ("Down", None)
    assert report.total["tx_bytes"] == 4001000 and not report.total["complete"]
    local(tmp_path, "0.01", "-i", "1", "bnxt*", "mlx5_1")
    local(tmp_path, "0.01", "-i", "1", "mlx5_0", status=3)
    assert "no device's name matches" in local(tmp_path, "hfi*", status=2).stderr


def test_device_that_goes(tmp_path):
    port = add_port(tmp_path, "mlx4_0", {"counters/port_xmit_data": 1000})
    result = local(tmp_path, "--", "mv", port.parents[1], tmp_path / "gone")
    assert Report(result.stdout).ports["mlx4_0", 1]["unknown"]["tx_bytes"] == "link-down"
    assert "mlx4_0:1 is now Down" in result.stderr


def test_no_device(tmp_path):
    assert "driver loaded" in local(tmp_path, status=3).stderr


@PLAIN_ONLY
def test_soft_roce(guest):
    """Soft-RoCE counts packets, and in most kernels no bytes."""
    server = guest.serve("-n", 200)
    unprivileged = ["setpriv", "--reuid", 65534, "--regid", 65534, "--clear-groups"]
    watcher = guest.start(*unprivileged, IBTOP, 0.2, "--local", "--json", "--no-nodes")
    watcher.await_output('"total"')
    succeeded(guest.call("-n", 200))
    succeeded(server)
    watcher.await_output('"total"', watcher.read("out").count('"total"') + 2)
    watcher.signal("TERM")
    ports = succeeded(watcher).records("port")
    for device in ("rxe0", "rxe1"):
        own = [port for port in ports if port["at"]["name"] == device]
        for way in ("tx", "rx"):
            assert 199 < sum(p[f"{way}_packets_per_s"] * p["interval_s"] for p in own) < 2000
        assert own[0]["tx_bytes"] is not None or own[0]["unknown"]["tx_bytes"] == "unsupported"
