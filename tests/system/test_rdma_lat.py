"""rdma_lat on Soft-RoCE: against perftest, against itself, and what it reports."""
import csv
import re

import pytest

from lab.guest import CLIENT, RDMA_LAT, SERVER
from rdma_support import (PLAIN_ONLY, SWEEP, assert_figures, failed, figures_of, listed_samples,
                          locking_at_most, on_node, plain, rows, succeeded)


def pair_with_stock(guest, role, operation, *options, hurried=False):
    """Returns our result, perftest's, and whichever is the client's."""
    if role == "client":
        stock = guest.serve_stock(operation, *options, hurried=hurried)
        ours = guest.call("--op", operation, *options)
    else:
        ours = guest.serve("--op", operation, *options)
        stock = guest.call_stock(operation, *options, hurried=hurried)
    ours, stock = succeeded(ours), succeeded(stock)
    return ours, stock, ours if role == "client" else stock


def addresses(result, whose):
    return re.search(rf" {whose} address: (.*\n GID: .*)", result.out)[1]


@pytest.mark.parametrize("operation, role", [
    ("write", "client"), plain("write", "server"), plain("send", "client"), ("send", "server"),
    plain("read", "client"), ("read", "server"), plain("atomic", "client"),
    plain("atomic", "server")])
def test_pairs_with_perftest(guest, operation, role):
    """With enough exchanges for a write's number to wrap."""
    ours, stock, client = pair_with_stock(guest, role, operation, "-n", 300, "-F", "-m", 1024)
    assert [row[:2] for row in rows(client)] == [[8 if operation == "atomic" else 2, 300]]
    assert len(rows(ours)) == (role == "client" or operation in ("write", "send"))
    assert addresses(ours, "local") == addresses(stock, "remote")
    assert addresses(ours, "remote") == addresses(stock, "local")
    shared = r"^.*(?:Latency Test|Transport|Connection type|Mtu|Link type|GID index|method).*$"
    assert re.findall(shared, ours.out, re.M) == re.findall(shared, stock.out, re.M)
    assert "1024[B]" in ours.out and "Peer            : perftest" in ours.out
    if rows(ours) and rows(stock):
        assert re.search(r" #bytes.*\n", stock.out)[0] in ours.out


@PLAIN_ONLY
@pytest.mark.parametrize("role", ["client", "server"])
@pytest.mark.parametrize("operation", ["write", "send", "read"])
def test_sweeps_with_perftest(guest, operation, role):
    _, _, client = pair_with_stock(guest, role, operation, "-a", "-n", 5, hurried=True)
    assert [row[0] for row in rows(client)] == SWEEP


@PLAIN_ONLY
@pytest.mark.parametrize("operation, role", [("write", "client"), ("send", "server")])
def test_duration_with_perftest(guest, operation, role):
    ours, stock, _ = pair_with_stock(guest, role, operation, "-D", 2)
    assert re.search(r" #bytes.*average", stock.out)[0] in ours.out
    ((size, count, mean, rate, least, worst, *_),) = rows(ours)
    assert size == 2 and count > 0 and least <= mean <= worst
    assert rate == pytest.approx(1e6 / (2 * mean), rel=0.01)


@pytest.mark.parametrize("transport", [[], ["-R"]], ids=["tcp", "cm"])
def test_one_server_follows_each_client(guest, transport):
    server = guest.serve("--forever", "--json", "-p", 4000, *transport)
    plans = [("write", ["-s", "3k", "-n", 300], [3072]), ("atomic", ["-n", 50], [8]),
             ("read", ["-e", "-a", "-n", 5], SWEEP), ("send", ["-D", 1, "-e"], [2])]
    if not transport:
        plans[2:] = [("read", ["-n", 50], [2]), ("send", ["-a", "-n", 5], SWEEP),
                     ("write", ["-D", 1, "--warmup", 2], [2])]
    for served, (operation, options, sizes) in enumerate(plans, 1):
        client = succeeded(guest.call("--op", operation, "--json", "-p", 4000, *options,
                                      *transport))
        (settings,) = client.records("settings")
        assert (settings["peer"], settings["rdma_cm"]) == ("ibscope", bool(transport))
        assert (settings["device"], settings["local"]["gid"]) == ("rxe1", CLIENT)
        assert [record["bytes"] for record in client.records("latency")] == sizes
        assert client.records("summary")[0]["complete"]
        server.await_output('"complete":true', served)
    server.signal("TERM")
    ended = server.wait()
    assert [record["operation"] for record in ended.records("settings")] == [p[0] for p in plans]
    assert ended.records("settings")[-1]["local"] == settings["remote"]
    assert ended.records("latency")[0]["samples"] == 300
    assert ended.records("latency")[-1]["samples"] == client.records("latency")[0]["samples"]


@PLAIN_ONLY
def test_read_outlasts_the_servers_timeout(guest):
    server = guest.serve("--peer-timeout", 3)
    client = succeeded(guest.call("--op", "read", "-D", 4))
    assert len(rows(client)) == 1 and not rows(succeeded(server))


@PLAIN_ONLY
def test_name_of_a_link_chooses_the_operation(guest):
    guest.shell(f"ln -sf {RDMA_LAT} /run/ib_send_lat")
    server = guest.serve("-n", 20, "-e", program="/run/ib_send_lat")
    succeeded(guest.call_stock("send", "-n", 20))
    assert "  Send Latency Test" in succeeded(server).out


@PLAIN_ONLY
def test_half_and_whole_round_trips(guest):
    """Both bounds hold at any speed: no round trip beats the delay, and all but the last of
    them fit in the test's second."""
    with guest.impaired("delay 20ms"):
        for operation, name, share in (("write", "half", 0.5), ("read", "whole", 1)):
            result = succeeded(loopback(guest, "--op", operation, "-D", 1, "--warmup", 2, "-u", 20,
                                        "-d", "rxe1", "--peer-dev", "rxe0", "-H", "--json"))
            assert result.records("latency")[0]["round_trip"] == name
            round_trips = [item["us"] / share for item in result.records("sample")]
            assert sum(round_trips) > 15e3 * len(round_trips) and sum(round_trips[:-1]) <= 1e6


def loopback(guest, *options, prefix=()):
    return guest.start(*prefix, RDMA_LAT, "--loopback", *options)


def test_table_matches_the_samples(guest):
    result = succeeded(loopback(guest, "--op", "read", "-n", 2500, "-U"))
    samples = listed_samples(result)
    assert len(samples) == 2500 and samples != sorted(samples) and result.err == ""
    assert rows(result)[0][2:] == pytest.approx(list(figures_of(samples).values()), abs=0.0052)
    assert "a whole round trip" in result.out and "2500, after a warm-up of 100" in result.out


def test_duration_has_exact_figures(guest):
    result = succeeded(loopback(guest, "--op", "atomic", "-D", 1, "-H", "--histogram", "--json"))
    samples = [record["us"] for record in result.records("sample")]
    (record,) = result.records("latency")
    assert samples == sorted(samples)
    assert_figures(record, samples)
    assert sum(item["samples"] for item in result.records("bin")) == len(samples)


@PLAIN_ONLY
def test_json_matches_the_samples(guest):
    result = succeeded(loopback(guest, "--op", "send", "-n", 1000, "-U", "--json", "-I", 0))
    assert result.records("settings")[0]["max_inline"] == 0
    assert_figures(result.records("latency")[0], [item["us"] for item in result.records("sample")])


def test_csv_leaves_out_what_too_few_samples_cannot_say(guest):
    result = succeeded(loopback(guest, "-n", 100, "--csv"))
    (row,) = csv.DictReader(result.out.splitlines())
    assert (row["operation"], row["samples"], row["round_trip"]) == ("write", "100", "half")
    assert float(row["p99_us"]) <= float(row["max_us"]) and row["p99_9_us"] == ""
    assert "too few samples (100) for the 99.9% percentile" in result.err


@PLAIN_ONLY
def test_device_choice(guest):
    (guest.directory / "ibdiag.conf").write_text("CA=rxe1\nPort=1\ntimeout=50\n")
    for options, device in (([], "rxe0"), (["--config", "ibdiag.conf"], "rxe1"),
                            (["-d", "rxe0", "--Ca", "rxe1"], "rxe0")):
        result = succeeded(loopback(guest, "--op", "read", "-n", 5, "--json", *options))
        (settings,) = result.records("settings")
        assert (settings["device"], settings["gid_index"]) == (device, 1)
        assert settings["local"]["gid"] == settings["remote"]["gid"]


@pytest.mark.parametrize("options, says", [
    ("-d mlx5_9", 'no device "mlx5_9"; correct -d and -i, or ibdiag.conf. This host has rxe0'),
    ("-i 2", "there is no port 2"), ("-x 7", f"-x can be 0 (fe80::ff:fe00:1), 1 ({SERVER})"),
    ("-I 700", "cannot send 700 bytes inline; -I can be up to 512")])
def test_server_finds_its_own_mistakes_before_it_listens(guest, options, says):
    assert failed(guest.start(RDMA_LAT, *options.split()), 2, says).out == ""


@PLAIN_ONLY
def test_mtu_above_the_ports_is_lowered_as_in_perftest(guest):
    guest.shell("ip link set net1 mtu 1500")
    try:
        ours, stock, _ = pair_with_stock(guest, "client", "read", "-n", 5, "-m", 4096)
    finally:
        guest.shell("ip link set net1 mtu 9000")
    assert ": 1024[B]" in ours.out and ": 1024[B]" in stock.out
    assert "rxe1 port 1 has an MTU of 1024, so -m 4096 is lowered" in ours.err


@pytest.mark.parametrize("kilobytes", [plain(1024), 3072], ids=["neither end fits", "one end fits"])
def test_locked_memory_remedy_covers_both_ends(guest, kilobytes):
    test = ("--op", "read", "-s", "1m", "-n", 5)
    result = failed(loopback(guest, *test, prefix=locking_at_most(kilobytes)), 3)
    (advised,) = re.findall(r"locked memory is limited to .*ulimit -l (\d+)", result.err)
    succeeded(loopback(guest, *test, prefix=locking_at_most(int(advised))))


@PLAIN_ONLY
def test_bind(guest):
    server = guest.serve("--bind", SERVER)
    failed(guest.start(RDMA_LAT, "127.0.0.1"), 3, "Connection refused; start the server")
    failed(guest.start(RDMA_LAT, "--bind", SERVER), 3, "Address already in use")
    succeeded(guest.call("-n", 5, "--bind", CLIENT))
    succeeded(server)


@PLAIN_ONLY
def test_locality(guest):
    read = ("--op", "read", "-n", 5)
    near = succeeded(loopback(guest, *read, prefix=on_node(1)))
    assert "adapter 1, CPU 1, buffer 1: local" in near.out
    far = succeeded(loopback(guest, *read, "--cpu-node", 0, "--mem-node", 0, prefix=on_node(1)))
    assert "adapter 1, CPU 0, buffer 0: NOT local" in far.out
    failed(loopback(guest, prefix=["taskset", "1"]), 3, "on one CPU it would time the scheduler")


@PLAIN_ONLY
def test_loop_makes_no_system_call(guest):
    """Soft-RoCE rings its doorbell with a write. A stall may bring a few polls."""
    def calls(count):
        server = guest.serve()
        succeeded(guest.start("strace", "-o", "calls", "-e", "trace=!write,poll", RDMA_LAT,
                              "-d", "rxe1", "--op", "read", "-n", count, "--csv", SERVER))
        succeeded(server)
        return len((guest.directory / "calls").read_text().splitlines())

    assert calls(300) - calls(20) < 20
