"""Node name maps as people type them."""
import pytest

from lab import topology
from support import assert_like_stock, trace, trace_json

NODE1, NODE2 = "0002c90300000020", "0002c90300000030"


def names(fabric, content):
    """What node1 and node2 are called, and the warnings."""
    (fabric.directory / "map").write_bytes(content.encode())
    result = trace(fabric, "--node-name-map", "map", fabric["node1"], fabric["node2"])
    lines = result.stdout.split("\n")
    return *(line[line.index('"') + 1:-1] for line in (lines[0], lines[-2])), result.stderr


def test_stock_format(healthy):
    text = (f'# racks\n\n0x{NODE1} "n\u0153ud (Rack 11 slot 1   ) "\n'
            f'  0x{healthy["s1"].guid:x}\tleaf 1\n')
    (healthy.directory / "map").write_text(text)
    assert_like_stock(healthy, "--node-name-map", "map", healthy["node1"], healthy["node2"])


@pytest.mark.parametrize("line, name", [
    (f'\ufeff0x{NODE1} "A"', "A"),
    (f'0x{NODE1},"A"', "A"),
    (f"0x{NODE1};A b;;", "A b"),
    (f'"0x{NODE1}","A ""x"""', 'A "x"'),
    (f"GUID,Name\n0x{NODE1},A", "A"),
    ('0002:c903:0000:0020 "A"', "A"),
    ('2c90300000020 "A"', "A"),
    (f'{NODE1} "A"', "A"),
    (f'#{"x" * 300}\n0x{NODE1} "A"', "A"),
    (f'0x{NODE1} "rack #3 top"', "rack #3 top"),
    (f"0x{NODE1} A b\r", "A b"),
    (f"0x{NODE1} A, b", "A, b"),
    (f"0x{NODE1} A   # c", "A"),
    ('0x0002c90300000021 "by port GUID"', "by port GUID"),
    (f'0x{NODE1} "A\x1b[31m"', "A [31m"),
], ids=lambda value: ascii(value[:40]))
def test_accepted(healthy, line, name):
    assert names(healthy, f'{line}\n0x{NODE2} "B"\n') == (name, "B", "")


def test_all_digit_guid_is_hexadecimal(simulate):
    plan = topology.ring(3)
    plan.nodes["node1"].guid = 0x100022
    assert names(simulate(plan), '0000000000100022 "A"\n') == ("A", "node2 HCA-1", "")


@pytest.mark.parametrize("line, name, says", [
    ('0xnope "A"', "node1 HCA-1", "is not a GUID"),
    (f"0x{NODE1}", "node1 HCA-1", "no name"),
    (f'0x{NODE1} "A', "A", "closing quote"),
    (f'0x{NODE1} "A" b', "A", "ignoring what follows"),
    (f'{int(NODE1, 16) // 16} "A"', "node1 HCA-1", "read as decimal"),
    (f'0x{NODE2} "new"', "node1 HCA-1", 'already "B" from line 1'),
])
def test_bad_line_costs_only_itself(healthy, line, name, says):
    first, second, warnings = names(healthy, f'0x{NODE2} "B"\n{line}\n')
    assert (first, second) == (name, "B")
    assert "map:2: " in warnings and says in warnings


def test_mapped_names_are_addresses(healthy):
    (healthy.directory / "map").write_text(f'0x{NODE1} "Login \u00c9"\n0x{NODE2} "7th rack"\n')
    for pair in (("login \u00e9", "7th"), ("node1", "node2")):
        (record,) = trace_json(healthy, "--node-name-map", "map", *pair).traces
        assert (record["src"]["name"], record["dst"]["name"]) == ("Login \u00c9", "7th rack")


def test_named_map_must_exist(healthy):
    result = trace(healthy, "--node-name-map", "nope", 1, 2, status=2)
    assert result.stdout == "" and "nope: No such file" in result.stderr
