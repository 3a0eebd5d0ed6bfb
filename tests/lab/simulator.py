"""Starts and stops ibsim and OpenSM, runs commands on them, and plants faults."""
from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping

from .topology import Node, Topology, parse_ibnetdiscover

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("IBSCOPE_BUILD", ROOT / "build")).resolve()
HELPERS = BUILD / "lab"
STOCK = Path("/usr/sbin")
BROADCAST_MLID = 0xC000
SWITCH_INFO, PORT_INFO, LFT, MFT = 0x12, 0x15, 0x19, 0x1B


def find_opensm() -> str:
    """scripts/install-packages unpacks it, since installing it would start it on real ports."""
    found = shutil.which("opensm", path=f"{ROOT}/build/opensm/usr/sbin:{STOCK}")
    if not found:
        raise RuntimeError("opensm is missing; run scripts/install-packages lab")
    return found


def find_umad2sim() -> Path:
    return next(Path("/usr/lib").glob("**/umad2sim/libumad2sim.so"))


def wait_until(condition: Callable[[], object], what: str, seconds: float = 240) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.005)


class Simulator:
    """A context manager. sm is "once" (configure and exit), "running" or "none"."""

    def __init__(self, topology: Topology | Path, sm: str = "once", lmc: int = 0,
                 host: str = "", sm_options: Iterable[str] = ()) -> None:
        self.plan, self.sm, self.lmc, self.host = topology, sm, lmc, host
        self.sm_options = sm_options
        self.processes: list[subprocess.Popen[bytes]] = []
        self.commands_sent = 0

    def __enter__(self) -> Simulator:
        self.directory = Path(tempfile.mkdtemp(prefix="ibscope-lab-"))
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for process in reversed(self.processes):
            process.kill()
            process.communicate()
        # A client that is just ending removes its own folder in there.
        shutil.rmtree(self.directory, ignore_errors=True)

    def _spawn(self, log: str, *command: object, **options: Any) -> subprocess.Popen[bytes]:
        # Its own session keeps Ctrl-C in a demo shell from it; it still dies with this process.
        with open(self.directory / log, "wb") as out:
            self.processes.append(subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *map(str, command)], cwd=self.directory,
                stdout=out, stderr=out, start_new_session=True, **options))
        return self.processes[-1]

    def _log(self, name: str) -> str:
        for process in self.processes:
            if process.poll():
                logs = (log.read_text(errors="replace")[-1500:]
                        for log in self.directory.glob("*.log"))
                raise RuntimeError(f"{process.args!r} failed:\n" + "\n".join(logs))
        path = self.directory / name
        return path.read_text(errors="replace") if path.exists() else ""

    def _start(self) -> None:
        text = self.plan.read_text() if isinstance(self.plan, Path) else self.plan.ibsim_text()
        (self.directory / "fabric.net").write_text(text, errors="surrogateescape")
        self.library = find_umad2sim()
        self.ibsim = self._spawn(
            "ibsim.log", "ibsim", "-s", "-N", 16384, "-S", 2048, "-P", 131072, "fabric.net",
            stdin=subprocess.PIPE, env={**os.environ, "IBSIM_SOCKNAME": self.directory.name})
        self.console()
        if self.sm != "none":
            self._start_sm()
        self.found = self.survey()
        self.by_name = {node.name: node for node in self.found.nodes.values()}
        if isinstance(self.plan, Topology):
            keys = {node.guid: node.key for node in self.plan.nodes.values()}
            for node in self.found.nodes.values():
                node.key = keys[node.guid]
                self.by_name[node.key] = node

    def _start_sm(self) -> None:
        folders = {"OSM_CACHE_DIR": str(self.directory), "OSM_TMP_DIR": str(self.directory)}
        # An empty configuration, because this machine's own could name its real ports and files.
        (self.directory / "opensm.conf").touch()
        self.opensm = self._spawn(
            "opensm-console.log", find_opensm(), "-F", "opensm.conf", "-f",
            self.directory / "opensm.log", "-d2", "-s", 0, "-l", self.lmc, *self.sm_options,
            *(["-o"] if self.sm == "once" else []), env=self.environment(folders),
            stdin=subprocess.DEVNULL)
        if self.sm == "once":
            wait_until(lambda: self._log("opensm.log") and self.opensm.poll() == 0, "OpenSM")
        else:
            wait_until(lambda: "SUBNET UP" in self._log("opensm.log"), "OpenSM")

    def __getitem__(self, name: str) -> Node:
        """A node as it was found before any fault, by its key or its description."""
        return self.by_name[name]

    def environment(self, extra: Mapping[str, object] = {}) -> dict[str, str]:
        """Any MADTAP_ setting brings in madtap, and FAKEHOST_ROOT fakehost."""
        preloads = [HELPERS / f"{helper}.so" for helper in ("madtap", "fakehost")
                    if any(name.startswith(helper.upper()) for name in extra)]
        return {
            **os.environ,
            "IBSIM_SOCKNAME": self.directory.name,
            "LD_PRELOAD": ":".join(map(str, [*preloads, self.library])),
            **({"SIM_HOST": self.host} if self.host else {}),
            **{name: str(value) for name, value in extra.items()},
        }

    def run(self, *command: object, env: Mapping[str, object] = {},
            **options: Any) -> subprocess.CompletedProcess[str]:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 240,
                   "cwd": self.directory, "encoding": "utf-8", **options}
        result = subprocess.run(list(map(str, command)), env=self.environment(env), **options)
        if result.stderr:
            lines = result.stderr.splitlines(keepends=True)
            result.stderr = "".join(line for line in lines if "sim_connect: attached" not in line)
        return result

    def run_counted(self, *command: object, env: Mapping[str, object] = {}, **options: Any
                    ) -> tuple[subprocess.CompletedProcess[str], dict[str, int]]:
        """Also returns madtap's counts. Time-outs then take their real time."""
        stats = self.directory / "madtap.json"
        stats.write_text("")
        result = self.run(*command, env={"MADTAP_STATS": stats, **env}, **options)
        return result, json.loads(stats.read_text() or '{"mads": 0, "sets": 0}')

    def survey(self) -> Topology:
        text = self.run(STOCK / "ibnetdiscover", check=True, errors="replace").stdout
        topology = parse_ibnetdiscover(text)
        origin = int(text.split("Initiated from node ")[1].split()[0], 16)
        self.origin = next(node for node in topology.nodes.values() if node.guid == origin)
        return topology

    def console(self, *commands: str) -> None:
        """Returns once ibsim has carried the commands out."""
        assert self.ibsim.stdin
        for command in (*commands, "Verbose"):
            self.ibsim.stdin.write(f"{command}\n".encode())
        self.ibsim.stdin.flush()
        self.commands_sent += 1
        wait_until(lambda: self._log("ibsim.log").count("verbose level") >= self.commands_sent,
                   "ibsim's console")

    def stop_sm(self) -> None:
        self.opensm.terminate()
        self.opensm.wait()

    def freeze_sm(self) -> None:
        self.opensm.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.opensm.pid, os.WSTOPPED | os.WNOWAIT)

    def unplug(self, node: Node, port: int = 0) -> None:
        self.console(f'Unlink "{node.key}"' + (f"[{port}]" if port else ""))

    def replug(self, node: Node, port: int) -> None:
        """With no SM running, the link stays in Init."""
        self.console(f'Unlink "{node.key}"[{port}]', f'ReLink "{node.key}"[{port}]')

    def plug(self, a: Node, a_port: int, b: Node, b_port: int) -> None:
        self.console(f'Link "{a.key}"[{a_port}] "{b.key}"[{b_port}]')

    def sweep(self) -> None:
        """Runs an SM that has exited once more, on the fabric as it is now."""
        self._start_sm()

    def mute(self, nodes: Iterable[Node], attribute: int = 0) -> None:
        only = f" {attribute}" if attribute else ""
        self.console(*(f'Error "{node.key}" 100{only}' for node in nodes))

    def set_counter(self, node: Node, port: int, name: str, value: int) -> None:
        """The name is one of PortCounters, unless it begins with an attribute and a dot."""
        name = name if "." in name else f"PortCounters.{name}"
        self.console(f'PerformanceSet "{node.key}"[{port}] {name}={value}')

    def patch(self, node: Node, attribute: int, modifier: int, offset: int, data: bytes) -> None:
        path = self.found.directed_path(self.origin, node)
        self.run(HELPERS / "labctl", "patch", path, attribute, modifier, offset, *data, check=True)

    def set_route(self, switch: Node, lid: int, port: int) -> None:
        self.patch(switch, LFT, lid // 64, lid % 64, bytes([port]))

    def set_top(self, switch: Node, lid: int) -> None:
        self.patch(switch, SWITCH_INFO, 0, 6, lid.to_bytes(2, "big"))

    def set_port_state(self, node: Node, port: int, state: int) -> None:
        self.patch(node, PORT_INFO, port, 32, bytes([state]))

    def set_lid(self, node: Node, lid: int) -> None:
        self.patch(node, PORT_INFO, min(node.lids), 16, lid.to_bytes(2, "big"))

    def set_multicast(self, switch: Node, ports: Iterable[int]) -> None:
        mask = sum(1 << port for port in ports)
        for group in range(switch.port_count // 16 + 1):
            self.patch(switch, MFT, group << 28, 0,
                       (mask >> 16 * group & 0xFFFF).to_bytes(2, "big"))

    def join(self, members: Iterable[Node]) -> None:
        """Joins each to the broadcast group, and waits until the SM has routed it."""
        members = list(members)
        for member in members:
            self.run(HELPERS / "labctl", "join", env={"SIM_HOST": member.key}, check=True)
        for member in members:
            leaf, port = member.links[min(member.links)]
            wait_until(lambda: port in self.multicast_ports(leaf), "the multicast tree")
        self._wait_for_idle_sm()

    def _wait_for_idle_sm(self) -> None:
        """A sweep waits for the tables that are being written, so its end marks theirs."""
        sweeps = self._log("opensm.log").count("SUBNET UP")
        self.opensm.send_signal(signal.SIGHUP)
        wait_until(lambda: self._log("opensm.log").count("SUBNET UP") > sweeps, "a sweep")

    def multicast_ports(self, switch: Node) -> set[int]:
        path = self.found.directed_path(self.origin, switch)
        mask = 0
        for group in range(switch.port_count // 16 + 1):
            dump = self.run(STOCK / "smpdump", "-D", path, MFT, group << 28, check=True).stdout
            mask |= int(dump.split()[0], 16) << 16 * group
        return {port for port in range(switch.port_count + 1) if mask >> port & 1}

    def route(self, source: Node, destination: Node) -> list[tuple[Node, int]]:
        """Each node on the way and the port that it sends by, according to the stock tool."""
        text = self.run(STOCK / "ibtracert", "-n", source.lid, destination.lid, check=True).stdout
        hops, node = [], source
        for line in text.splitlines()[1:-1]:
            hops.append((node, int(line[1:line.index("]")])))
            node = node.links[hops[-1][1]][0]
        return hops

    def ports_file(self, pairs: Iterable[tuple[object, ...]], name: str = "ports") -> Path:
        """Nodes stand for their LIDs."""
        path = self.directory / name
        path.write_text("".join(" ".join(str(getattr(end, "lid", end)) for end in pair) + "\n"
                                for pair in pairs))
        return path
