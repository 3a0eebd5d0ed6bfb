"""ibexporter's metrics and server, and the files for Prometheus, Grafana and systemd."""
import json
import re
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from pytest import approx

from lab import topology
from lab.simulator import BUILD, ROOT, wait_until
from lab.traffic import Flow, moving_traffic
from support import run
from traffic_support import DATA, HOSTILE, IBEXPORTER, PATIENT, running

RULES, DASHBOARD = ROOT / "etc/ibexporter-alerts.yml", ROOT / "etc/ibexporter-dashboard.json"


def unpacked(name):
    found = shutil.which(name, path=f"{ROOT}/build/prometheus/usr/bin:/usr/bin")
    assert found, f"{name} is missing; run scripts/install-packages test"
    return found


def promtool(*args, **options):
    result = subprocess.run([unpacked("promtool"), *args], capture_output=True, encoding="utf-8",
                            timeout=60, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def get(url):
    """Empty while the server is not ready."""
    try:
        with build_opener(ProxyHandler({})).open(url, timeout=60) as reply:
            return reply.read().decode()
    except HTTPError as error:
        if error.code != 503:
            raise
        return ""


def values(text, name, **labels):
    return [float(value) for have, value in re.findall(rf"^ibscope_{name}(\{{.*\}})? (\S+)$", text,
                                                       re.M)
            if all(re.search(rf'[{{,]{key}="{re.escape(str(word))}"', have)
                   for key, word in labels.items())]


@contextmanager
def serving(fabric, *args, env={}):
    with running(fabric, IBEXPORTER, "--listen", 0, *args, env=env) as exporter:
        exporter.url = exporter.await_message(r"http://127\.0\.0\.1:\d+/metrics")[0]
        exporter.wait_for(lambda: get(exporter.url), "a sample")
        yield exporter
        assert exporter.stop(signal.SIGTERM) == 0, exporter.err.read_text()


def await_metrics(exporter, wanted):
    def look():
        exporter.text = get(exporter.url)
        return wanted(exporter.text)

    wait_until(look, "the metrics", 60)
    return exporter.text


def test_counters_states_and_unknowns(triangle):
    s1 = triangle["s1"]
    triangle.set_counter(s1, 4, DATA, 299195507523)
    triangle.set_counter(s1, 4, "SymbolErrorCounter", 65535)
    triangle.set_counter(triangle["node4"], 1, "PortRcvErrors", 5)
    with serving(triangle, "-i", 0.05, "--recheck", 0.1) as exporter:
        triangle.set_counter(triangle["node4"], 1, "PortRcvErrors", 8)
        triangle.unplug(s1, 2)
        text = await_metrics(exporter, lambda t: values(t, "port_state", node="s1", port=2) == [1])
    trunk = {"node": "s1", "port": 4, "peer": "s2", "peer_port": 3}
    assert values(text, "port_transmit_bytes_total", **trunk) == [approx(4 * 299195507523)]
    assert values(text, "port_link_bytes_per_second", **trunk) == [4e9]
    assert values(text, "port_saturated", counter="SymbolErrorCounter", **trunk) == [1]
    assert values(text, "port_unknown", reason="saturated", **trunk) == [1]
    assert values(text, "port_errors_total", node="node4 HCA-1") == [3]
    assert values(text, "port_device_errors_total", node="node4 HCA-1") == [8]
    assert values(text, "port_transmit_bytes_total", node="s1", port=2) == []
    assert values(text, "fabric_nodes", kind="host") == [5]
    assert len(values(text, "sample_age_seconds")) == 1
    promtool("check", "metrics", input=text)


def test_sums_and_local(triangle):
    flows = [Flow(triangle.route(triangle["node2"], triangle[to]), rate, 1e18)
             for to, rate in (("node3", 3e9), ("node4", 1e9))]
    with moving_traffic(triangle, flows), serving(triangle, "-i", 0.2) as exporter:
        # A sample can fall between the setting of two counters, but not every sample.
        text = await_metrics(exporter, lambda t: values(t, "node_local_ratio", node="s1") +
                             values(t, "fabric_local_ratio") == approx([0.75, 0.75], abs=0.02))
    sent = values(text, "node_transmit_bytes_per_second", kind="host")
    assert values(text, "fabric_transmit_bytes_per_second") == [approx(sum(sent), abs=10)]
    assert values(text, "port_transmit_utilisation_ratio", node="node2 HCA-1") == [
        approx(max(sent) / 4e9, abs=1e-5)]


def test_scrapes_cost_no_mads_and_a_stuck_one_blocks_no_other(simulate):
    fabric = simulate(topology.fat_tree(14))
    stats = fabric.directory / "stats"
    with ExitStack() as stack, serving(fabric, "-i", 999, env={"MADTAP_STATS": stats}) as exporter:
        address = urlsplit(exporter.url)
        for leaves in (True, False):
            stuck = stack.enter_context(socket.socket())
            stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            stuck.connect((address.hostname, address.port))
            stuck.sendall(b"GET /metrics HTTP/1.1\r\nHost: test\r\n\r\n")
            assert stuck.recv(12) == b"HTTP/1.1 200"
            if leaves:
                stuck.close()
        for _ in range(3):
            assert get(exporter.url).count("\nibscope_port_state{") == 4116
        with pytest.raises(HTTPError, match="404"):
            get(exporter.url + "/other")
        taken = run(fabric, IBEXPORTER, "--listen", address.netloc, status=3)
        assert "already in use" in taken.stderr
    assert json.loads(stats.read_text())["pma"] == len(fabric.found.nodes) + 2 * 4116


def test_textfile_with_hostile_names(simulate, tmp_path):
    plan = topology.ring(3)
    for host, name in zip(plan.hosts, HOSTILE):
        host.name = name
    fabric, file, names = simulate(plan), tmp_path / "ib.prom", tmp_path / "names"
    names.write_text(f'{fabric["s0"].guid:#x} say "hi"\n')
    run(fabric, IBEXPORTER, *PATIENT, "--textfile", file, "--once", "-i", 0.01,
        "--node-name-map", names)
    text = file.read_text(encoding="utf-8")
    promtool("check", "metrics", input=text)
    assert r'node="a\\b,c{d}%s%n"' in text and r'say \"hi' in text and "\x1b" not in text
    assert values(text, "sample_timestamp_seconds") and not values(text, "sample_age_seconds")
    with open(file, "rb") as held, running(fabric, IBEXPORTER, "--textfile", file) as job:
        job.wait_for(lambda: file.read_text(encoding="utf-8") != text, "a new file")
        assert job.stop(signal.SIGTERM) == 0 and held.read().decode() == text
    assert sorted(tmp_path.iterdir()) == [file, names]
    lost = run(fabric, IBEXPORTER, "--textfile", tmp_path / "no/ib.prom", status=3)
    assert "cannot write" in lost.stderr


def test_prometheus_scrapes_it(triangle, tmp_path):
    triangle.set_counter(triangle["s1"], 4, DATA, 10 ** 12)
    with serving(triangle, "-i", 0.1) as exporter:
        config, log = tmp_path / "prometheus.yml", tmp_path / "log"
        config.write_text(json.dumps({"rule_files": [str(RULES)], "scrape_configs": [{
            "job_name": "ibexporter", "scrape_interval": "1s",
            "static_configs": [{"targets": [urlsplit(exporter.url).netloc]}]}]}))
        with open(log, "w") as messages, subprocess.Popen(
                [unpacked("prometheus"), f"--config.file={config}", "--web.listen-address",
                 "127.0.0.1:0", f"--storage.tsdb.path={tmp_path}/data"], stderr=messages) as server:
            def ask(query):
                text = get(f"http://{address}/api/v1/query?{urlencode({'query': query})}")
                return text and json.loads(text)["data"]["result"]

            try:
                listening = re.compile(r'"Listening on" address=(\S+)')
                exporter.wait_for(lambda: listening.search(log.read_text()), "Prometheus")
                address = listening.search(log.read_text())[1]
                query = 'ibscope_port_transmit_bytes_total{node="s1",peer="s2"}'
                exporter.wait_for(lambda: ask(query), "a scrape")
                assert float(ask(query)[0]["value"][1]) == approx(4e12)
                for expression in dashboard_queries():
                    assert isinstance(ask(re.sub(r"\$(node|instance)", ".*", expression)
                                          .replace("$__rate_interval", "1m")), list)
            finally:
                server.kill()
        offered = set(re.findall(r"^# TYPE (\w+)", get(exporter.url), re.M))
    assert set(re.findall(r"ibscope_\w+", RULES.read_text() + DASHBOARD.read_text())) <= offered
    manual = (ROOT / "man-rst/ibexporter.8.rst").read_text()
    assert [name for name in offered if name not in manual] == []


def dashboard_queries():
    return [target["expr"] for panel in json.loads(DASHBOARD.read_text())["panels"]
            for target in panel["targets"]]


def test_alert_rules():
    promtool("check", "rules", RULES)
    promtool("test", "rules", ROOT / "tests/system/alert_cases.yml")


def test_installed_files(tmp_path):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", tmp_path], check=True)
    unit = (tmp_path / "lib/systemd/system/ibexporter.service").read_text()
    assert f"\nExecStart={tmp_path}/sbin/ibexporter " in unit
    for file in (RULES, DASHBOARD):
        assert (tmp_path / "share/ibscope" / file.name).read_text() == file.read_text()


@pytest.mark.parametrize("args, says", [
    ("--listen :9683", "such as 0.0.0.0"), ("--listen 70000", "takes a port"),
    ("--listen ::1:80", "takes a port"), ("--once", "needs --textfile"),
    ("--listen 0 --textfile x", "choose one"), ("-i 5m", "takes seconds")])
def test_bad_usage(args, says):
    result = subprocess.run([IBEXPORTER, *args.split()], capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and says in result.stderr
