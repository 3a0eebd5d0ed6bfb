"""Keeps one rdma-vm running, and starts commands in it."""
from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from .simulator import BUILD, HELPERS, ROOT, wait_until

RDMA_VM = ROOT / "tests" / "lab" / "rdma-vm"
RDMA_LAT = BUILD / "bin" / "rdma_lat"
RDMA_MR_LAT = BUILD / "bin" / "rdma_mr_lat"
FAST_CLOCK = HELPERS / "fastclock.so"
# The addresses of rxe0 and rxe1. Servers use the first, and clients the second.
SERVER, CLIENT = "192.0.2.1", "192.0.2.2"
PASSED_ON = ("ASAN_OPTIONS", "UBSAN_OPTIONS", "G_SLICE")


def stock_command(operation: str, hurried: bool) -> list[str]:
    """A hurried perftest does not take the time to calibrate, so its figures mean nothing."""
    return ["env", f"LD_PRELOAD={FAST_CLOCK}"] * hurried + [f"ib_{operation}_lat"]


@dataclass
class Result:
    status: int
    out: str
    err: str

    def records(self, kind: str) -> list[dict[str, Any]]:
        return [record for record in map(json.loads, self.out.splitlines())
                if record["type"] == kind]


class Job:
    """A command in the guest. It reports through files in the folder that the two share."""

    def __init__(self, guest: Guest, name: str) -> None:
        self.guest, self.name = guest, name

    def read(self, suffix: str) -> str:
        self.guest.check_running()
        path = self.guest.directory / f"{self.name}.{suffix}"
        return path.read_text(errors="replace") if path.exists() else ""

    def has_ended(self) -> bool:
        return self.read("status").endswith("\n")

    def await_output(self, text: str, times: int = 1, stream: str = "out") -> None:
        wait_until(lambda: self.has_ended() or self.read(stream).count(text) >= times, text, 120)
        assert self.read(stream).count(text) >= times, self.read("out") + self.read("err")

    def signal(self, name: str) -> None:
        self.guest.tell(f"read pid <{self.name}.pid && kill -{name} $pid")

    def wait(self) -> Result:
        wait_until(self.has_ended, f"job {self.name}", 120)
        return Result(int(self.read("status")), self.read("out"), self.read("err"))


class Guest:
    """A context manager. The options are rdma-vm's."""

    def __init__(self, *options: object) -> None:
        self.options = list(map(str, options))
        self.jobs: list[Job] = []
        self.started = 0

    def __enter__(self) -> Guest:
        self.directory = Path(tempfile.mkdtemp(prefix="ibscope-vm-"))
        with open(self.directory / "log", "wb") as log:
            self.machine = subprocess.Popen(
                ["setpriv", "--pdeathsig", "TERM", RDMA_VM, "-s", "-t", "1800", *self.options,
                 "bash"], cwd=self.directory, stdin=subprocess.PIPE, stdout=log, stderr=log)
        try:
            for name in set(PASSED_ON) & set(os.environ):
                self.tell(f"export {name}={shlex.quote(os.environ[name])}")
            # The first boot downloads the kernel.
            wait_until(self.start("true").has_ended, "the guest", 600)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.machine.terminate()
        self.machine.communicate()
        shutil.rmtree(self.directory)

    def check_running(self) -> None:
        if self.machine.poll() is not None:
            raise RuntimeError("the guest stopped: " + (self.directory / "log").read_text())

    def tell(self, line: str) -> None:
        assert self.machine.stdin
        self.machine.stdin.write(f"{line}\n".encode())
        self.machine.stdin.flush()

    def start(self, *command: object) -> Job:
        self.started += 1
        job = Job(self, str(self.started))
        line, name = shlex.join(map(str, command)), job.name
        self.tell(f"( (echo $BASHPID >{name}.pid; exec {line}) </dev/null >{name}.out 2>{name}.err;"
                  f" echo $? >{name}.status ) &")
        self.jobs.append(job)
        return job

    def run(self, *command: object) -> Result:
        return self.start(*command).wait()

    def shell(self, line: str) -> str:
        result = self.run("sh", "-ec", line)
        assert result.status == 0, result.err
        return result.out

    def end_jobs(self) -> None:
        for job in self.jobs:
            if not job.has_ended():
                wait_until(lambda: job.read("pid"), "a process id")
                job.signal("KILL")
                job.wait()
        self.jobs.clear()

    def serve(self, *options: object, program: object = RDMA_LAT) -> Job:
        """Starts our server on rxe0, and returns once it listens."""
        job = self.start(program, "-d", "rxe0", *options)
        job.await_output("listening" if "--json" in options else "Waiting for client")
        return job

    def serve_stock(self, operation: str, *options: object, hurried: bool = False) -> Job:
        job = self.start(*stock_command(operation, hurried), "-d", "rxe0", *options)
        self.shell("until grep -q ':4853 00000000:0000 0A' /proc/net/tcp; do sleep 0.05; done")
        return job

    def call(self, *options: object) -> Job:
        return self.start(RDMA_LAT, "-d", "rxe1", *options, SERVER)

    def call_stock(self, operation: str, *options: object, hurried: bool = False) -> Job:
        return self.start(*stock_command(operation, hurried), "-d", "rxe1", *options, SERVER)

    @contextmanager
    def impaired(self, netem: str) -> Iterator[None]:
        """Delays or loses what rxe0 sends."""
        self.shell(f"tc qdisc add dev net0 root netem {netem}")
        try:
            yield
        finally:
            self.shell("tc qdisc delete dev net0 root")
