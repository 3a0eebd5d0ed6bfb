"""rdma_lat never hangs: dead peers, lost links, mismatched tests and bad messages."""
import re
import struct

import pytest

from lab.guest import RDMA_LAT, SERVER
from rdma_support import PLAIN_ONLY, failed, plain, rows, succeeded

GONE = "the peer closed the connection; it was killed"


def start_long_test(guest, operation, *options, impatient=None):
    """Only one end has a short time-out, so that it is known which gives up first."""
    def patience(end):
        return "--peer-timeout", 3 if end == impatient else 60

    server = guest.serve(*options, *patience("server"))
    client = guest.call("--op", operation, "-D", 100, *options, *patience("client"))
    server.await_output("remote address")
    client.await_output("#bytes")
    return {"server": server, "client": client}


@pytest.mark.parametrize("operation, victim, options", [
    ("write", "server", []), plain("write", "client", []), plain("send", "server", []),
    plain("send", "client", []), plain("read", "server", []), plain("read", "client", []),
    plain("send", "server", ["-R"]), ("read", "client", ["-R"])])
def test_killing_one_end_stops_the_other(guest, operation, victim, options):
    ends = start_long_test(guest, operation, *options)
    ends.pop(victim).signal("KILL")
    assert not rows(failed(*ends.values(), 1, GONE))


@PLAIN_ONLY
def test_killed_perftest(guest):
    stock = guest.serve_stock("write", "-n", 5000000)
    ours = guest.call("-n", 5000000)
    ours.await_output("#bytes")
    stock.signal("KILL")
    failed(ours, 1, GONE)


@PLAIN_ONLY
def test_stopped_peer(guest):
    ends = start_long_test(guest, "read", impatient="server")
    ends["client"].signal("STOP")
    failed(ends["server"], 1, "nothing came from the peer for 3 s")


@PLAIN_ONLY
def test_lost_path(guest):
    """Soft-RoCE retransmits for ever, where an adapter would give up with status 12."""
    ends = start_long_test(guest, "read", impatient="client")
    with guest.impaired("loss 100%"):
        assert re.search("path to it is broken|lost the connection", failed(ends["client"], 1).err)
        failed(ends["server"], 1, "peer")


@PLAIN_ONLY
def test_lost_link(guest):
    ends = start_long_test(guest, "send", impatient="server")
    guest.shell("ip link set net0 down")
    try:
        failed(ends["server"], 1, "the link of rxe0 port 1 was lost")
        failed(guest.start(RDMA_LAT, "-d", "rxe0"), 3, "no usable port", "rxe0 port 1 (down)")
    finally:
        guest.shell("ip link set net0 up; ip route replace 192.0.2.2 dev net0 table 10;"
                    "until grep -q c000 /sys/class/infiniband/rxe0/ports/1/gids/1; do :; done")


@pytest.mark.parametrize("stock, ours, says", [
    ("write -s 64", "-s 8", "the peer's messages have 64 bytes, not 8"),
    plain("send -s 8", "--op send -s 4", "the peer's messages have 8 bytes, not 4"),
    plain("write -n 10", "-n 20", "after 10 exchanges of 2 bytes: the peer closed"),
    plain("write -n 20", "-n 10", "the peer is still running"),
    ("read", "--op read -s 1m", "completion status 10")])
def test_mismatch_with_perftest(guest, stock, ours, says):
    guest.serve_stock(*stock.split(), hurried=True)
    failed(guest.call("--peer-timeout", 4, *ours.split()), 1, says, "the same -s, -a, -n and -D")


@PLAIN_ONLY
def test_buffer_is_open_only_to_the_operation(guest):
    server = guest.serve("--op", "write")
    assert guest.call_stock("read").wait().status != 0
    failed(server, 1, "the same operation")


@PLAIN_ONLY
def test_gids_of_different_families(guest):
    server = guest.serve("-x", 0)
    failed(guest.call(), 3, "different IP versions; choose with -x")
    failed(server, 3, "different IP versions")


@pytest.mark.parametrize("transport", [plain([]), ["-R"]], ids=["tcp", "cm"])
def test_client_hears_why_it_is_refused(guest, transport):
    server = guest.serve("--forever", "--op", "send", "-e", *transport)
    failed(guest.call(*transport), 3, "the server refused the test: a write raises no event")
    succeeded(guest.call("--op", "send", "-n", 5, *transport))
    assert not server.has_ended()


def test_cm_says_what_is_wrong(guest):
    failed(guest.call("-R", "--peer-timeout", 30), 3, "start the server first, with -R")
    server = guest.serve("-R", "--forever")
    failed(guest.call("-R", "-m", 256), 2, "does not agree with -m")
    guest.call_stock("write", "-R", "--source_ip", "192.0.2.2")
    server.await_output("rdma_lat: ", 2, stream="err")


def test_server_outlives_bad_clients(guest):
    server = guest.serve("--forever", "--peer-timeout", 4)
    greeting = r"6.06\0\0\0\0\0\0\0\0\0\0\0\0" + r"\0\0\x10\0" + r"\0\0\0\x40"
    ours = r"6.06\0ibscope\0\0\0\0"
    huge_read = "".join(rf"\x{byte:02x}"
                        for byte in struct.pack("!6I12x", 2, 2**30, 2**30, 5, 0, 1))
    for message, says in [(r"GET / HTTP/1.1\r\n\r\n", "neither rdma_lat nor perftest"),
                          (greeting + r"9\0", "an MTU that does not exist"),
                          (greeting + r"5\0" + "z" * 108, "a malformed address"),
                          (ours + "ibscope1" + r"\xff" * 36, "the operation is not write"),
                          (ours + "ibscope1" + huge_read, "messages may have up to 8 MiB"),
                          ("6.0", "the peer said nothing for 4 s")]:
        guest.start("bash", "-c", f"exec 3<>/dev/tcp/{SERVER}/18515; printf '{message}' >&3;"
                    "exec cat <&3")
        server.await_output(says, stream="err")
    succeeded(guest.call("-n", 5))
