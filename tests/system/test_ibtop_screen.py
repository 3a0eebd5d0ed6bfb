"""The full-screen view, in a tmux server of its own."""
import re
import shlex
import subprocess
import unicodedata
from contextlib import contextmanager

import pytest

from lab import topology
from lab.simulator import wait_until
from lab.traffic import Flow, moving_traffic
from traffic_support import HOSTILE, IBTOP, PATIENT


class Terminal:
    def __init__(self, fabric):
        self.socket = fabric.directory / "tmux"

    def tmux(self, *args):
        return subprocess.run(["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *map(str, args)],
                              check=True, capture_output=True, encoding="utf-8", timeout=60).stdout

    def shows(self, pattern):
        def look():
            self.text = self.tmux("capture-pane", "-p")
            return re.search(pattern, self.text, re.M)

        try:
            wait_until(look, pattern, 60)
        except TimeoutError:
            pytest.fail(f"the screen lacks {pattern}:\n{self.text}")
        return self.text

    def press(self, *keys):
        self.tmux("send-keys", *keys)


@contextmanager
def on_screen(fabric, *args, locale="C.UTF-8"):
    """After ibtop, the terminal shows its status and whether its modes are as they were."""
    environment = fabric.environment()
    command = shlex.join(map(str, [
        "env", f"LC_ALL={locale}", *(f"{name}={environment[name]}" for name in
                                     ("LD_PRELOAD", "IBSIM_SOCKNAME")), IBTOP, *PATIENT, *args]))
    script = (f"trap : INT; echo before; modes=$(stty -g); {command}; echo status $?;"
              '[ "$modes" = "$(stty -g)" ] && echo restored; read line')
    terminal = Terminal(fabric)
    terminal.tmux("new-session", "-d", "-x", 80, "-y", 24, "-c", fabric.directory,
                  "sh", "-c", script)
    try:
        yield terminal
    finally:
        terminal.tmux("kill-server")


def test_tour(triangle):
    flows = [Flow(triangle.route(triangle[source], triangle["node3"]), 4e9, 1e9)
             for source in ("node2", "node4", "node5", "node1", "node0")]
    with moving_traffic(triangle, flows), on_screen(triangle, 0.2) as terminal:
        terminal.shows(r"^Total +TX [\d.]+ Gb/s .* LOCAL \d")
        terminal.shows(r"ERRORS\ns1:2 +node3 HCA-1:1 +[\d.]+ Gb/s .*% █+.* [▁-█]{2}")
        terminal.shows(r"^MOST CONGESTED .*\nnode\d HCA-1:1 ")
        assert "Links by utilisation (9)" in terminal.text
        terminal.press("s", "s", "s", "s", "r")
        terminal.shows(r"Links by name, reversed \(9\)\n.*\ns2:2 ")
        terminal.press("/", "NODE4", "Enter")
        terminal.shows(r'\(1\), matching "NODE4"\n.*\ns2:1 ')
        terminal.press("Enter")
        terminal.shows(r"^Ports of s2 .*\(4\)\nNode +TX")
        terminal.press("Down", "Enter")
        terminal.shows(r"^Ports of s1 ")
        terminal.press("Left", "Tab")
        terminal.shows(r"^Nodes by name.*\nNODE +KIND +LOCAL")
        terminal.tmux("resize-window", "-x", 150, "-y", 40)
        terminal.shows(r"TX_PKT/s.*(\n.*){35}q quit$")
        terminal.tmux("resize-window", "-x", 12, "-y", 3)
        terminal.shows(r"\Aibtop.*\n.*\n\? help")
        terminal.tmux("resize-window", "-x", 80, "-y", 24)
        terminal.press("p")
        terminal.shows("PAUSED")
        terminal.press("?")
        terminal.shows(r"filter by name(.*\n)+Any key goes back")
        terminal.press("x", "q")
        assert "Total" not in terminal.shows(r"status [03]\nrestored")


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_hostile_names_and_interrupt(simulate, locale):
    plan = topology.ring(3)
    for host, name in zip(plan.hosts, HOSTILE):
        host.name = name
    with on_screen(simulate(plan), 0.1, locale=locale) as terminal:
        rows = re.findall(r"^(s\d:\d .*)% ", terminal.shows(r"(^s\d:\d .*%.*\n){9}"), re.M)
        widths = {sum(1 + (unicodedata.east_asian_width(c) == "W") for c in row) for row in rows}
        assert len(widths) == 1 and terminal.text.isascii() == (locale == "C")
        assert "owned" not in terminal.tmux("display-message", "-p", "#{pane_title}")
        terminal.press("C-c")
        assert "before" in terminal.shows(r"status 0\nrestored")
        assert terminal.tmux("display-message", "-p", "#{alternate_on}#{cursor_flag}") == "01\n"


def test_batch_on_a_terminal(healthy):
    with on_screen(healthy, 0.1, "--batch", "--no-ports", "--no-nodes") as terminal:
        terminal.shows("^TOTAL +fabric")
        assert terminal.tmux("display-message", "-p", "#{alternate_on}") == "0\n"
