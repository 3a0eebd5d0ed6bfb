"""Running ibtop and ibexporter while a test changes the fabric."""
import json
import re
import subprocess
from contextlib import contextmanager

from lab.simulator import BUILD, wait_until
from lab.traffic import Counters
from support import json_lines

IBTOP, IBEXPORTER = BUILD / "bin" / "ibtop", BUILD / "bin" / "ibexporter"
# ibsim loses a request at once, so this only keeps a busy machine from looking like a dead node.
PATIENT = ("-t", 60000)
MB = 1e6
DATA = "PortCountersExtended.PortXmitData"
HOSTILE = ["=cmd|' /C calc'!A0", "a\\b,c{d}%s%n", "\x1b[2J\x1b]0;owned\x07", "bad\udcff\udcfe",
           "\u202eright", "計算ノード" * 4]


class Running:
    """A command in the background, whose output goes to files."""

    def __init__(self, process, out, err):
        self.process, self.out, self.err = process, out, err
        self.reports_seen = 0

    def wait_for(self, condition, what):
        wait_until(lambda: self.process.poll() is not None or condition(), what, 60)
        assert condition(), self.err.read_text()

    def await_message(self, pattern):
        self.wait_for(lambda: re.search(pattern, self.err.read_text()), pattern)
        return re.search(pattern, self.err.read_text())

    def await_report(self, wanted=lambda report: True):
        """The next JSON report that is wanted."""
        while True:
            self.wait_for(lambda: len(self.report_texts()) > self.reports_seen, "a report")
            for text in self.report_texts()[self.reports_seen:]:
                self.reports_seen += 1
                if wanted(report := Report(text)):
                    return report
            assert self.reports_seen < 1000, "the wanted report never came"

    def report_texts(self):
        """Each ends with its total."""
        pieces = re.split(r'(\{"type":"total".*\n)', self.out.read_text(errors="replace"))
        return [rows + total for rows, total in zip(pieces[::2], pieces[1::2])]

    def stop(self, signal):
        self.process.send_signal(signal)
        return self.process.wait(60)


@contextmanager
def running(fabric, program, *args, env={}):
    out, err = (fabric.directory / f"{program.name}.{suffix}" for suffix in ("out", "err"))
    with open(out, "wb") as stdout, open(err, "wb") as stderr, subprocess.Popen(
            list(map(str, [program, *PATIENT, *args])), env=fabric.environment(env),
            cwd=fabric.directory, stdin=subprocess.PIPE, stdout=stdout, stderr=stderr) as process:
        try:
            yield Running(process, out, err)
        finally:
            process.terminate()
            try:
                process.communicate(timeout=60)
            finally:
                process.kill()
    assert process.returncode != 99, err.read_text()


def across(fabric, change, *args, env={}):
    """ibtop's one report of a command's run, during which the change is made."""
    with running(fabric, IBTOP, *args, "--", "env", "-u", "LD_PRELOAD", "sh", "-c",
                 "echo ready >&2; read line; sleep 0.05", env=env) as top:
        top.await_message("ready")
        change()
        top.process.stdin.write(b"\n")
        top.process.stdin.flush()
        assert top.process.wait(60) == 0, top.err.read_text()
        return top.out.read_text(encoding="utf-8")


class Report:
    def __init__(self, text):
        self.records = json_lines(text)
        self.ports = {(r["at"]["name"].split()[0], r["at"]["port"]): r
                      for r in self.records if r["type"] == "port"}
        self.nodes = {r["at"]["name"].split()[0]: r for r in self.records if r["type"] == "node"}
        self.total = self.records[-1]

    def __repr__(self):
        return json.dumps(self.records)


def triangle_traffic(fabric):
    """On s1, 300 MB stay and 100 MB leave for s2. On s2, 400 MB leave for s0."""
    counters = Counters()
    for source, destination, size in ((2, 3, 300), (2, 4, 100), (5, 1, 400)):
        counters.carry(fabric.route(fabric[f"node{source}"], fabric[f"node{destination}"]),
                       size * MB)
    return lambda: fabric.console(*counters.commands())
