import os
import sys
import tempfile
from pathlib import Path
from typing import Callable

from . import growth, ibdoctor, ibtop, ibtracert, matrix, perfquery, probes
from .measure import Table

# Each simulated command makes a sysfs tree in its folder; on a disk that would be most of its time.
tempfile.tempdir = "/dev/shm"
real = os.environ.get("IBSCOPE_TEST_FABRICS")
table = Table()
suites: dict[str, Callable[[], None]] = {
    "ibtracert": lambda: ibtracert.run(table),
    "perfquery": lambda: perfquery.run(table),
    "ibdoctor": lambda: ibdoctor.run(table),
    "ibtop": lambda: ibtop.run(table),
    "matrix": lambda: matrix.run(table, Path(real) if real else None),
    "growth": lambda: growth.run(table),
    "probes": lambda: probes.run(table),
}
if not set(sys.argv[1:]) <= set(suites):
    sys.exit(f"usage: scripts/bench [{'|'.join(suites)}]...")
for name in sys.argv[1:] or suites:
    suites[name]()
print(f"\nTargets missed: {table.missed}")
sys.exit(table.missed > 0)
