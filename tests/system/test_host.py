"""ibdiag.conf and the choice of the local port, on made-up hosts whose devices never answer."""
import os
import re
import subprocess
import sys

import pytest

from lab.simulator import BUILD, HELPERS
from support import IBTRACERT, PERFQUERY, trace_json

STATES = {"Active": (4, 5), "Init": (2, 5), "Down": (1, 2), "Ethernet": (4, 5)}
NO_SMI = 0x400


class Host:
    def __init__(self, root):
        self.root, self.ports = root, 0
        self.write("sys/class/infiniband_mad/abi_version", 5)

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(str(text).encode())
        return self.root / path

    def add(self, device, state, number=1, capabilities=0, guid=0):
        """Returns the port's umad device."""
        umad = f"umad{self.ports}"
        self.ports += 1
        guid = f"0002:c903:0000:{guid or self.ports:04x}"
        port = {"state": STATES[state][0], "phys_state": STATES[state][1], "lid": 1, "sm_lid": 1,
                "lid_mask_count": 0, "sm_sl": 0, "rate": 100, "cap_mask": capabilities,
                "link_layer": "Ethernet" if state == "Ethernet" else "InfiniBand",
                "gids/0": f"fe80:0000:0000:0000:{guid}", "pkeys/0": "0xffff"}
        files = {"node_type": 1, "node_guid": guid, "sys_image_guid": guid,
                 **{f"ports/{number}/{name}": value for name, value in port.items()}}
        for name, value in files.items():
            self.write(f"sys/class/infiniband/{device}/{name}", f"{value}\n")
        self.write(f"sys/class/infiniband_mad/{umad}/ibdev", f"{device}\n")
        self.write(f"sys/class/infiniband_mad/{umad}/port", f"{number}\n")
        return self.write(f"dev/infiniband/{umad}", "")

    def run(self, *args, status=3, pair=("1", "2"), program=IBTRACERT):
        env = {**os.environ, "LD_PRELOAD": HELPERS / "fakehost.so", "FAKEHOST_ROOT": self.root}
        result = subprocess.run([program, "-v", "-t", "1", *args, *pair], env=env, text=True,
                                capture_output=True, cwd=self.root, timeout=60)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        return result.stderr

    def choice(self, *args):
        return re.search(r"using (\S+ port \d+)", self.run(*args))[1]


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


@pytest.fixture
def three(host):
    for device in "abc":
        host.add(device, "Active")
    host.add("b", "Active", 2)
    return host


@pytest.mark.parametrize("ports, args, chosen", [
    ("mlx5_0 Ethernet, mlx5_1 Active", "", "mlx5_1 port 1"),
    ("mlx5_10 Active, mlx5_2 Active", "", "mlx5_2 port 1"),
    ("a Down, b Init, c Active", "", "c port 1"),
    ("a Ethernet, b Down, c Init, d Init", "", "c port 1"),
    ("a Active, b Init", "-C b", "b port 1"),
    ("a Down, a Active 2", "-C a", "a port 2"),
    ("a Active 2", "", "a port 2"),
    ("a Active, a Ethernet 2, b Active, b Active 2", "-P 2", "b port 2"),
])
def test_port_choice(host, ports, args, chosen):
    for port in ports.split(", "):
        device, state, *number = port.split()
        host.add(device, state, *number)
    assert host.choice(*args.split()) == chosen


@pytest.mark.parametrize("args, status, says", [
    ("-C nope", 2, 'no CA "nope"'),
    ("-C good -P 2", 2, 'no CA "good" port 2'),
    ("-C roce", 3, "Ethernet (RoCE)"),
    ("-C roce -P 1", 3, "Ethernet (RoCE)"),
    ("-C dark", 3, "link is down"),
])
def test_wish_that_cannot_be_met(host, args, status, says):
    for device, state in (("good", "Active"), ("roce", "Ethernet"), ("dark", "Down")):
        host.add(device, state)
    message = host.run(*args.split(), status=status)
    assert says in message and "good port 1 (Active)" in message


def test_no_infiniband(host):
    assert "no InfiniBand device" in host.run()
    host.add("mlx5_0", "Ethernet")
    assert "Ethernet (RoCE)" in host.run()


def test_unusable_device(host):
    device = host.add("mlx5_0", "Active")
    assert "M_Key" in host.run()
    device.chmod(0)
    assert re.search("/dev/infiniband/umad0.*Permission denied; run as root", host.run())
    device.unlink()
    assert re.search("/dev/infiniband/umad0.*No such file.*container", host.run())
    (host.root / "sys/class/infiniband_mad/umad0/ibdev").unlink()
    assert "modprobe ib_umad" in host.run()


@pytest.mark.parametrize("args", ["", "-C mlx5_0", "-C smi0"])
def test_multi_plane_adapter(host, args):
    gsi = host.add("mlx5_0", "Active", capabilities=NO_SMI, guid=7)
    host.add("other", "Down")
    smi = host.add("smi0", "Active", guid=7)
    host.run(*args.split(), pair=("0x100021", "0x100023"))
    assert smi.with_suffix(".classes").read_text() == "0x81\n"
    assert gsi.with_suffix(".classes").read_text() == "0x03\n"
    assert smi.stat().st_size and not gsi.stat().st_size


@pytest.mark.parametrize("pkeys, index", [("0x8001 0x7fff 0xffff", 2), ("0x8001 0x7fff", 1)])
def test_counters_are_asked_in_the_management_partition(host, pkeys, index):
    device = host.add("mlx5_0", "Active")
    for number, pkey in enumerate(pkeys.split()):
        host.write(f"sys/class/infiniband/mlx5_0/ports/1/pkeys/{number}", f"{pkey}\n")
    host.run(program=PERFQUERY, pair=("5", "1"))
    header, mad = device.read_bytes()[:64], device.read_bytes()[64:]
    assert (mad[1], int.from_bytes(header[56:58], sys.byteorder)) == (0x04, index)


def test_virtual_function_is_the_last_resort(host):
    host.add("mlx5_0", "Active", capabilities=NO_SMI)
    host.add("mlx5_1", "Active")
    assert host.choice() == "mlx5_1 port 1"


@pytest.mark.parametrize("text", [
    "CA=b", "CA = b\n", "CA=b\r\n", "CA=b # c\n", 'CA="b"\n', " CA=b\n", "\ufeffCA=b\n", "ca=b\n",
    "CA=c\nCA=b\n", "MLX_EPI=false\nsa_key=1\nnd_format=x\n\n#CA=c\rCA=b\n"], ids=ascii)
def test_config_as_typed(three, text):
    three.write("conf", text)
    assert three.choice("-z", "conf") == "b port 1"
    assert "conf:" not in three.run("-z", "conf")


@pytest.mark.parametrize("line, says", [
    ("timeout 50", "key=value"), ("CA=", "no value"), ("=", "key=value"), ("CA", "key=value"),
    ("timeout=5s", 'not "5s"'), ("Port=255", "0 to 254"), ('CA="b', "quotes"),
    ("m_key 0x5ec2e7", "key=value"), ("m_key=0x5ec2e7z", "64-bit number")])
def test_config_error(three, line, says):
    three.write("conf", f"# first\n{line}\n")
    message = three.run("-z", "conf", status=2)
    assert "conf:2: " in message and says in message and "5ec2e7" not in message


@pytest.mark.parametrize("line", ["CABLE=b", "PortsFile=2"])
def test_config_key_is_not_matched_by_prefix(three, line):
    three.write("conf", line)
    assert three.choice("-z", "conf") == "a port 1"
    assert "conf:1: ignoring the unknown key" in three.run("-z", "conf")


def test_named_config_must_exist(three):
    assert "nope: No such file" in three.run("-z", "nope", status=2)


def test_order_of_settings(three):
    prefix = BUILD.relative_to("/")
    three.write("etc/infiniband-diags/ibdiag.conf", "CA=c")
    assert three.choice() == "c port 1"
    three.write(f"{prefix}/etc/infiniband-diags/ibdiag.conf", "CA=b\nPort=2")
    assert three.choice() == "b port 2"
    three.write("conf", "Port=1")
    assert three.choice("-z", "conf") == "b port 1"
    three.write("conf", "Port=1\nCA=c")
    assert three.choice("-C", "a", "-z", "conf") == "a port 1"


def test_default_name_map(host, healthy):
    host.write("etc/rdma/ib-node-name-map", f'0x{healthy["node1"].guid:x} "login"')
    env = {"FAKEHOST_ROOT": host.root, "FAKEHOST_ONLY": "/etc/"}
    assert trace_json(healthy, "login", "node2", env=env).traces[0]["src"]["name"] == "login"
