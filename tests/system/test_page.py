"""ibdoctor --html, in headless Chromium."""
import html
import json
import os
import re
import shutil
import subprocess

import pytest

from lab import topology
from support import IBDOCTOR, doctor, offline, real_fabric

HOSTILE = "</script><img src=x onerror=window.hacked=1><!--"
PROBE = """<script>
const texts = selector => [...document.querySelectorAll(selector)].map(e => e.textContent);
const seen = {verdict: texts("#verdict"), findings: texts(".findings li"), count: texts("#count"),
              nodes: texts("rect.node").length, marked: texts("rect.marked"),
              labels: texts("svg > text")};
search.value = WORDS;
search.dispatchEvent(new Event("input"));
Object.assign(seen, {found: texts("tbody tr"), hacked: !!window.hacked,
                     images: document.images.length,
                     fetched: performance.getEntriesByType("resource").length});
document.title = JSON.stringify(seen);
</script>"""


def browse(page, words):
    """Returns what the page shows, and the rows that a search for these words leaves."""
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    page.write_text(page.read_text() + PROBE.replace("WORDS", json.dumps(words)))
    dom = subprocess.run([chromium, "--headless", "--disable-gpu", "--disable-quic",
                          "--no-first-run", "--disable-sync",
                          *(["--no-sandbox"] if os.geteuid() == 0 else []),
                          "--disable-background-networking", "--disable-component-update",
                          "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1400,1000",
                          f"--user-data-dir={page.parent / 'profile'}", "--dump-dom",
                          page.as_uri()], capture_output=True, text=True, timeout=120, check=True)
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom.stdout, re.S)[1]))


def test_faults_are_listed_and_marked_and_names_stay_text(simulate, tmp_path):
    plan = topology.fat_tree(4)
    plan.nodes["node5"].name = HOSTILE
    fabric = simulate(plan)
    fabric.set_counter(fabric["node5"], 1, "SymbolErrorCounter", 7)
    doctor(fabric, "--skip", "sm", "--html", tmp_path / "page.html", status=1)
    seen = browse(tmp_path / "page.html", "symbolerror")
    assert seen["verdict"][0].startswith("FAULTY 1 error")
    assert (seen["nodes"], seen["count"]) == (36, ["48 of 48 links"])
    assert [label for label in seen["labels"] if "tier" in label] == [
        "tier 1: 8", "tier 2: 8", "tier 3: 4"]
    for (text,) in (seen["findings"], seen["found"]):
        assert HOSTILE in text and "SymbolError" in text
    assert any(HOSTILE in title for title in seen["marked"])
    assert (seen["hacked"], seen["images"], seen["fetched"]) == (False, 0, 0)


def test_large_real_fabric(tmp_path):
    offline(IBDOCTOR, "--topology", real_fabric("selene-compute-2021.topo"), "--html",
            tmp_path / "page.html")
    seen = browse(tmp_path / "page.html", "MLG01-02 swift")
    assert (seen["nodes"], seen["count"]) == (666 + 3675, ["12186 of 12186 links"])
    assert seen["found"] and all("selene-swift" in row for row in seen["found"])
