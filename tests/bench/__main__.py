import os
import sys
import tempfile
from pathlib import Path

from . import ibtracert
from .measure import Table

# Each simulated command makes a sysfs tree in its folder; on a disk that would be most of its time.
tempfile.tempdir = "/dev/shm"
real = os.environ.get("IBSCOPE_TEST_FABRICS")
table = Table()
ibtracert.run(table, Path(real) if real else None)
print(f"\nTargets missed: {table.missed}")
sys.exit(table.missed > 0)
