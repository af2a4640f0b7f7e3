"""A guess, and the scheme that `detect --save` makes of it, show each value as it is."""

import csv
import io
import random
import struct

import pytest

from tests.paths import ROOT
from tests.program import ask, run

NOON = 1550059932000
ROWS = 400
ODD = 217  # the row whose cells are unlike the others of their columns
TEXTS = {
    "zip": lambda i: f"{i * 29:05d}",
    "signed": lambda i: f"+{i}",
    "exponent": lambda i: f"{i}e3",
    "price": lambda i: f"{i}.50",
    "minus_zero": lambda i: f"-{i}",
}
# For each column: its usual cells, and the odd one.
RARELY_ODD = {
    "state": (lambda i: bytes([i % 2]), b"\x03"),
    "count": (lambda i: struct.pack(">i", i), b"null"),
    "seen": (lambda i: b"%d" % (NOON + i), b"5"),
}

ORDERED = {0x29: "byte", 0x2A: "short", 0x2B: "int", 0x2C: "long", 0x30: "float", 0x31: "double"}
ORDERED |= {0x34: "string", 0x37: "blobvar", 0x38: "blob"}


def save(make_table, gateway, cells_of):
    rows = {
        b"%05d" % i: {f"f:{name}".encode(): value for name, value in cells_of(i).items()}
        for i in range(ROWS)
    }
    where = ["-c", gateway(), "-t", make_table(rows)]
    guessed = ask("scan", *where, "--full-scan", "--as", "auto").column("values")
    run("detect", *where, "--save")
    return where, guessed


def test_digits_stay_as_they_are_written(make_table, gateway):
    where, _ = save(make_table, gateway, lambda i: {n: f(i).encode() for n, f in TEXTS.items()})
    wanted = [{"id": f"{i:05d}"} | {n: f(i) for n, f in TEXTS.items()} for i in range(ROWS)]
    scan = ["scan", *where, "--full-scan", "--decode"]
    assert ask(*scan).column("fields") == wanted
    lines = csv.DictReader(io.StringIO(run(*scan, "-f", "csv").out))
    assert [line["zip"] for line in lines] == [row["zip"] for row in wanted]
    assert ask("lookup", *where, "00116").column("key") == ["00116"]


def test_a_saved_guess_is_as_strict_as_the_guess(make_table, gateway):
    where, guessed = save(
        make_table,
        gateway,
        lambda i: {n: odd if i == ODD else usual(i) for n, (usual, odd) in RARELY_ODD.items()},
    )
    saved = ask("scan", *where, "--full-scan", "--decode")
    assert saved.column("values") == guessed
    assert guessed[1] == {"f:count": 1, "f:seen": "2019-02-13 12:12:12.001", "f:state": True}
    assert guessed[ODD] == {"f:count": "null", "f:seen": "5", "f:state": "\\x03"}
    assert [saved.rows[i]["fields"]["count"] for i in (1, ODD)] == [1, None]
    assert "3 cells do not look like the guessed type" in saved.err


def test_a_large_number_that_looks_like_a_word_stays_a_number(make_table, gateway):
    chance = random.Random(3)
    numbers = [chance.randrange(1 << 30) for _ in range(ROWS)]
    numbers[ODD] = int.from_bytes(b"1234")
    where, _ = save(make_table, gateway, lambda i: {"n": struct.pack(">i", numbers[i])})
    rows = ask("scan", *where, "--full-scan", "--decode").rows
    assert [row["fields"]["n"] for row in rows] == numbers


def test_an_empty_cell_is_null(make_table, gateway):
    def cells_of(i):
        cells = {"n": struct.pack(">i", i), "x": struct.pack(">d", i / 4), "name": b"a"}
        return cells if i % 4 else dict.fromkeys(cells, b"")

    where, guessed = save(make_table, gateway, cells_of)
    assert guessed[:2] == [
        {"f:n": None, "f:name": "", "f:x": None},
        {"f:n": 1, "f:name": "a", "f:x": 0.25},
    ]
    assert ask("scan", *where, "--full-scan").column("values") == guessed
    assert "00004,,," in run("scan", *where, "--full-scan", "--wide", "-f", "csv").out.split()
    found = ask("lookup", *where, "n<7", "--full-scan")
    assert [row["fields"]["n"] for row in found.rows] == [1, 2, 3, 5, 6]
    empty = ask("lookup", *where, "00004")
    assert empty.rows[0]["fields"] == {"id": "00004", "n": None, "name": ""}
    assert "undecodable" not in empty.err


def java_columns():
    """The values that HBase's Ordered classes wrote, in a column for each type and direction."""
    columns = {}
    for line in (ROOT / "tests/vectors/values.tsv").read_text().split("\n")[:-1]:
        kind, digits, meaning, _ = line.split("\t")
        cell = bytes.fromhex(digits)
        if kind == "ordered" and meaning and not meaning.startswith('["'):
            direction, header = ("down", cell[0] ^ 0xFF) if cell[0] >= 0x80 else ("up", cell[0])
            name = f"{direction}_{ORDERED.get(header, 'numeric')}"
            columns.setdefault(name, []).append((cell, meaning))
    return columns


def test_ordered_values_are_guessed_and_read(make_table, gateway):
    columns = java_columns()
    del columns["up_blob"]  # an ascending OrderedBlob is only the text "8" and its bytes
    count = max(map(len, columns.values()))
    rows = {
        b"%03d" % i: {f"f:{name}".encode(): of[i % len(of)][0] for name, of in columns.items()}
        for i in range(count)
    }
    where = ["-c", gateway(), "-t", make_table(rows)]
    found = [line for line in ask("describe", *where).rows if line["kind"] == "column"]
    assert [line["type"] for line in found] == ["ordered"] * 19
    for i, row in enumerate(ask("scan", *where, "--full-scan", "--as", "auto").rows):
        assert {name: str(value) for name, value in row["values"].items()} == {
            f"f:{name}": of[i % len(of)][1] for name, of in columns.items()
        }


@pytest.mark.parametrize(
    ("values", "wanted"),
    [
        ([b"\x0d" + struct.pack("<f", x) for x in (12.4, 19.99, 7.3)], "protobuf"),
        ([b"\x0d" + struct.pack("<f", 19.99)], "protobuf"),
        (["München Hbf".encode("latin-1"), b"Paris"], "bytes"),
        (["北京".encode("gbk")], "hex"),
        ([b"\xac\xed\x00\x05sr\x00\x11java.util.HashMap"], "bytes"),
        (["München\n".encode()], "text"),
    ],
)
def test_bytes_that_are_not_utf8_are_not_text(make_table, gateway, values, wanted):
    table = make_table({b"%02d" % i: {b"f:v": values[i % len(values)]} for i in range(30)})
    assert ask("describe", "-c", gateway(), "-t", table).rows[-1]["type"] == wanted


def test_only_text_is_an_exact_string(make_table, gateway):
    cells = {b"f:path": b"C:\\tmp\n", b"f:colour": b"\x1b[31m red", b"f:n": bytes(8)}
    scan = ["scan", "-c", gateway(), "-t", make_table({b"k": cells}), "--full-scan"]
    assert ask(*scan, "--as", "f:none=int").rows[0]["values"] == {
        "f:colour": "\\x1B[31m red",
        "f:n": "\\x00" * 8,
        "f:path": "C:\\tmp\n",
    }
    for word in ("auto", "f:colour=text"):
        assert ask(*scan, "--as", word).rows[0]["values"]["f:colour"] == "\x1b[31m red"
