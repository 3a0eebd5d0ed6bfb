"""Each stated limit, just past it: refused with its figure, under a cap on memory and time."""
import pytest

from lab.simulator import BUILD
from support import IBDOCTOR, IBTRACERT, PERFQUERY, SANITIZED, offline

# The sanitizers reserve terabytes of address space.
CAPS = ["prlimit", "--cpu=20", *([] if SANITIZED else [f"--as={512 * 2**20}"])]


def nodes(count):
    return "".join(f'Ca 1 "H-{guid:016x}" # "n"\n' for guid in range(1, count + 1))


@pytest.mark.parametrize("command, text, says", [
    ([IBTRACERT, 1, 49152], "", "49151"),
    ([IBTRACERT, "-D", "0" + ",1" * 64, "0"], "", "63 hops"),
    ([IBTRACERT, "--ports-file", "-"], "1 2" + " " * 65534, "64 KiB"),
    ([IBTRACERT, "--ports-file", "/dev/zero"], "", "NUL byte"),
    ([PERFQUERY, 1, "1-255"], "", "0 to 254"),
    ([PERFQUERY, "--targets-file", "-"], "1\n" * 100001, "100,000 targets"),
    ([PERFQUERY, "n[0-100000]"], "", "100,000 targets"),
    ([PERFQUERY, "n[1-999][1-999][1-999]"], "", "100,000 targets"),
    ([IBDOCTOR, "--topology", "-"], nodes(49152), "49,151"),
    ([IBDOCTOR, "--topology", "-"], 'Switch 255 "S-1" # "s" base port 0 lid 1 lmc 0', "254 ports"),
    ([IBDOCTOR, "--load", "/dev/zero"], "", "is not a snapshot"),
    ([IBDOCTOR, "-o", 129], "", "1 to 128"),
    ([BUILD / "bin/rdma_lat", "-n", 10000001], "", "10 million"),
], ids=lambda value: str(value)[-20:] if isinstance(value, str) else None)
def test_just_past_the_limit(command, text, says):
    assert says in offline(*CAPS, *command, input=text, status=2).stderr


def test_ten_million_and_one_pairs():
    if SANITIZED:
        pytest.skip("the cap on memory is the point")
    script = 'yes "53 134" | head -n 10000001 | "$0" --ports-file -'
    assert "over the limit" in offline(*CAPS, "sh", "-c", script, IBTRACERT, status=2).stderr
