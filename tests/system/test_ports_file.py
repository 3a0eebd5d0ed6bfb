"""Ports files as people type and save them. Every LID from 1 to 208 exists."""
import pytest

from lab import topology
from lab.simulator import Simulator
from support import Records, trace

CLEAN = [(53, 134), (10, 18)]


@pytest.fixture(scope="module")
def fabric():
    with Simulator(topology.fat_tree(8)) as simulator:
        yield simulator


def read(fabric, content, *args, status=0):
    path = fabric.directory / "typed"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return trace(fabric, "--json", *args, "--ports-file", "typed", status=status)


@pytest.mark.parametrize("content", [
    "53 134\n10 18",
    "053 0134\n010 018\n",
    "0X35 0x86\n0xa 0x12\n",
    "53 134\r\n10 18\r\n",
    "53 134\r10 18\r",
    "\ufeff53 134\n\ufeff10 18\n",
    "\ufeff# comment\n53 134\n10 18\n",
    "#" + "x" * 78 + " 1 2 " + "y" * 5000 + "\n53 134 # slow\n10 18#too\n",
    b"# caf\xe9\n53 134\n10 18\n",
    "53" + " " * 75 + "134\n\t10\t\t18\t\n",
    "53\u00a0134\n\u201c10\u201d \u201c18\u201d\n",
    "53,134\n10, 18\n",
    "53;134;\n;;\n\n   \n10;18;\n",
    ",53,134\n,10,18\n",
    '"53","134"\n"# remark",""\n\'10\' \'18\'\n',
    "src dst\n53 134\n10 18\n",
    "Source LID    Destination LID\n53 134\n10 18\n",
    "Slow pairs of job 4711,\n,\nFrom,To\n53,134\nFrom,To\n10,18\n",
    "2027-01-02 export\nsrc,dst\n53,134\n10,18\n",
    "destination,source\n134,53\n18,10\n",
    "rank,src_lid,dst_lid,note\n1,53,134,slow\n,10,18,\n",
], ids=lambda content: ascii(content[:30]))
def test_same_as_a_clean_file(fabric, content):
    result = read(fabric, content)
    assert Records(result.stdout).pairs == CLEAN
    assert "typed" not in result.stderr or "title" in result.stderr


@pytest.mark.parametrize("line, says", [
    ("10.0.0.5 10.0.0.6", "IP address"),
    ("53abc 1e2", '"53abc" is not a LID'),
    ("53 1e2", '"1e2" is not a LID'),
    ("53-60 134", '"53-60" is not a LID'),
    ("4294967349 134", "1 to 49151"),
    ("0 134", "1 to 49151"),
    ("53", "stands alone"),
    ("53,,134", "empty"),
    ("53 -> 134", '"->" is not a LID'),
    ('"53 134', "closing quote"),
    ("5\x1b[2J3 134", "is not a LID"),
])
@pytest.mark.parametrize("number", [1, 2])
def test_bad_line_costs_only_itself(fabric, line, says, number):
    lines = ["53 134", "10 18"]
    lines.insert(number - 1, line)
    result = read(fabric, "\r\n".join(lines), status=2)
    records = Records(result.stdout)
    assert records.pairs == CLEAN
    assert (records.summary["bad_lines"], records.summary["complete"]) == (1, False)
    (message,) = [text for text in result.stderr.splitlines() if f"typed:{number}: " in text]
    assert says in message and message.isprintable()


@pytest.mark.parametrize("first", ["nod1 node2", "sorce 134", "l3 134", "nod1,node2,from,to",
                                   "nod1 node2 from job to check", "Routes from login to storage"])
def test_mistyped_first_pair_is_no_header(fabric, first):
    records = Records(read(fabric, f"{first}\n53 134\n", status=1).stdout)
    assert [(trace["line"], trace["ok"]) for trace in records.traces] == [(1, False), (2, True)]


def test_pairs_above_a_header_are_kept(fabric):
    assert Records(read(fabric, "53 134\nsrc dst\n10 18\n").stdout).pairs == CLEAN
    assert len(Records(read(fabric, "node1 node2\nsrc dst\n10 18\n").stdout).pairs) == 2
    assert "typed:1: " in read(fabric, "5x3 134\nsrc dst\n10 18\n", status=2).stderr


def test_host_columns_come_before_port_columns(fabric):
    result = read(fabric, "Src Port,Src Host,Dst Port,Dst Host\n1,node12,1,node77\n")
    assert Records(result.stdout).pairs == [(fabric["node12"].lid, fabric["node77"].lid)]


def test_third_column_is_warned_of_once(fabric):
    result = read(fabric, "\n53 134 161\n10 18 7\n")
    assert Records(result.stdout).pairs == CLEAN
    assert result.stderr.count("typed:2: ignoring the extra columns of 2 lines") == 1


def test_cells_that_do_not_match_the_header(fabric):
    result = read(fabric, "rank\tsrc\tdst\tms\n1\t53\t134\t9\n\t10\t18\t7\n", status=2)
    assert Records(result.stdout).pairs == CLEAN[:1] and "typed:3: 3 cells" in result.stderr


def test_guids_and_names(fabric):
    a, b = fabric["node7"], fabric["node90"]
    groups = ":".join(f"{a.port_guid:016x}"[n:n + 4] for n in range(0, 16, 4))
    content = f'{groups} {b.port_guid:x}\n{a.name},{b.name}\n"{a.name}" {b.key}\n'
    assert Records(read(fabric, content, "-G").stdout).pairs == [(a.lid, b.lid)] * 3


def test_standard_input(fabric):
    result = trace(fabric, "--json", "--ports-file", "-", input="53 134\n10 18\n")
    assert Records(result.stdout).pairs == CLEAN


@pytest.mark.parametrize("content, says", [
    (b"", "holds no pair"),
    (b"# nothing\nsrc dst\n", "holds no pair"),
    ("53 134\n".encode("utf-16"), "UTF-16"),
    (b"53 134\n53" + b" " * 65536 + b"134\n", "typed:2: the line is over the limit of 64 KiB"),
], ids=["empty", "no pairs", "utf-16", "long line"])
def test_unusable_file(fabric, content, says):
    result = read(fabric, content, status=2)
    assert result.stdout == "" and says in result.stderr


def test_longest_line(fabric):
    assert Records(read(fabric, "53" + " " * 65531 + "134\n").stdout).pairs == CLEAN[:1]


@pytest.mark.parametrize("path, says", [(".", "Is a directory"), ("nope", "No such file")])
def test_unreadable_file(fabric, path, says):
    assert says in trace(fabric, "--ports-file", path, status=2).stderr
