"""varint() and zigzag(), on keys and messages that protobuf's own Java library packed."""

import json
import subprocess
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.hbase.cluster import NEWEST, jars, java
from tests.hbase.events import scheme_file
from tests.program import ask, printed, run

FIELDS = """field user int
field time time
field change int
field total int
field seconds int null
field nanos int null
field name text
field note text
field city text
field street text
"""
COLUMNS = r"""
let wait = cat(optional(cat("\x08", varint(seconds))), optional(cat("\x10", varint(nanos))))
let texts = cat("\x0A", varint(len(name)), name, "\x12", varint(len(note)), note)
column f:message {texts}\x18{zigzag(total)}\xA2\x01{varint(len(wait))}{wait}
column f:address {be(len(city),2)}{city}{be(len(street),2)}{street}
"""
PACKED = FIELDS + COLUMNS + "key {varint(user)}{zigzag(change)}{varint(time)}\n"
PLAIN = FIELDS + COLUMNS + "key {dec(user)}_{dec(change)}_{dec(time)}\n"
NUMBERS = ["user", "change", "time", "total", "seconds", "nanos"]
TEXTS = ["name", "note", "city", "street"]


@pytest.fixture(scope="module")
def written():
    """The rows, and the fields of each by its key."""
    source = Path(__file__).with_name("WritePacked.java")
    command = [*java(NEWEST), "-cp", f"{jars('server')}/*", source]
    rows, records = {}, {}
    for line in subprocess.check_output(command, text=True).splitlines():
        words = line.split(",")
        key, message, address = map(bytes.fromhex, words[:3])
        rows[key] = {b"f:message": message, b"f:address": address}
        record = dict(zip(NUMBERS, map(int, words[3:9]), strict=True))
        record |= {
            n: bytes.fromhex(text).decode() for n, text in zip(TEXTS, words[9:], strict=True)
        }
        time = datetime.fromtimestamp(record["time"] // 1000, UTC).strftime("%Y-%m-%d %H:%M:%S")
        records[key] = (
            record | {n: record[n] or None for n in ["seconds", "nanos"]} | {"time": time}
        )
    assert len(rows) == 600
    return rows, records


@pytest.fixture(scope="module")
def table(make_table, written):
    return make_table(written[0], [b"\x02", b"\x80\x02", b"\xff"])


@pytest.fixture
def packed(tmp_path):
    return ["-s", scheme_file(tmp_path, "packed", PACKED)]


def fields_by_key(result):
    assert len(set(result.column("key"))) == len(result.rows)
    return {row["key"]: row["fields"] for row in result.rows}


def those(written, test=lambda _: True):
    return {printed(key): record for key, record in written[1].items() if test(record)}


@pytest.mark.parametrize("kind", ["thrift1", "thrift2", "rpc"])
def test_every_field_is_read_and_written_again(
    client, gateway, make_table, table, written, packed, kind
):
    scanned = ask("scan", "-c", gateway(kind), "-t", table, *packed, "--decode", "--full-scan")
    assert fields_by_key(scanned) == those(written)

    again = make_table({})
    lines = "".join(json.dumps(record) + "\n" for record in written[1].values())
    run("load", "-", "-c", gateway(kind), "-t", again, *packed, "--write", stdin=lines.encode())
    assert client.scan(again) == written[0]


@pytest.mark.parametrize(
    ("query", "test"),
    [
        ("128", lambda r: r["user"] == 128),
        ("user=-1 2019-03", lambda r: r["user"] == -1 and r["time"] >= "2019-03"),
        ("user=-2..300", lambda r: -2 <= r["user"] <= 300),
        ("user=127 change=-70..70", lambda r: r["user"] == 127 and abs(r["change"]) <= 70),
        (
            "user=1 change=0 2019-02",
            lambda r: (r["user"], r["change"]) == (1, 0) and r["time"] < "2019-03",
        ),
        ("user>129 --full-scan", lambda r: r["user"] > 129),
        ("2019-02-13 --full-scan", lambda r: r["time"].startswith("2019-02-13")),
        ("total<-1000 --full-scan", lambda r: r["total"] < -1000),
    ],
)
def test_a_lookup_loses_no_row(gateway, table, written, packed, query, test):
    for kind in ["thrift2", "rpc"]:
        found = ask("lookup", "-c", gateway(kind), "-t", table, *packed, *query.split())
        assert fields_by_key(found) == those(written, test) != {}


def test_equal_numbers_give_a_scan_of_only_their_rows(client, table, written, packed):
    (scan,) = ask("plan", *packed, "user=128", "change=0").rows
    assert (scan["start"], scan["stop"]) == (r"\x80\x01\x00", r"\x80\x01\x01")
    held = client.scan(table, startRow=b"\x80\x01\x00", stopRow=b"\x80\x01\x01")
    wanted = those(written, lambda r: (r["user"], r["change"]) == (128, 0))
    assert set(map(printed, held)) == set(wanted) != set()


def test_a_long_range_says_why_it_reads_every_row(packed):
    assert "since user is a varint, which does not sort" in run("plan", *packed, "user>5").err


def test_count_by_a_packed_field(gateway, table, written, packed):
    counted = ask("count", "-c", gateway(), "-t", table, *packed, "--by", "total", "--full-scan")
    expected = Counter(record["total"] for record in written[1].values())
    assert {int(row["group"]): row["rows"] for row in counted.rows} == expected


def test_copy_to_another_key_and_back(client, gateway, table, written, packed, new_name, tmp_path):
    plain = scheme_file(tmp_path, "plain", PLAIN)
    copy = ["copy", "-c", gateway("rpc"), "--full-scan", "--write"]
    run(*copy, "-t", table, *packed, "--to-table", new_name, "--to-scheme", plain)
    assert all(key.count(b"_") == 2 for key in client.scan(new_name))
    run(*copy, "-t", new_name, "-s", plain, "--to-table", new_name + "2", "--to-scheme", packed[1])
    assert client.scan(new_name + "2") == written[0]


def test_an_index_of_a_packed_field(client, gateway, table, written, new_name, tmp_path):
    scheme = scheme_file(tmp_path, "indexed", PACKED + f"index total in {new_name}\n")
    where = ["-c", gateway(), "-t", table, "-s", scheme]
    run("index", "total", *where, "--full-scan", "--write")
    assert client.exists(new_name)
    found = ask("lookup", *where, "total=0", "--index")
    assert fields_by_key(found) == those(written, lambda r: r["total"] == 0)


def test_a_damaged_cell_gives_no_value(gateway, make_table, tmp_path):
    cells = {
        b"sound": b"\x08\x96\x01\x12\x02hi",
        b"cut number": b"\x08\x96",
        b"padded number": b"\x08\x96\x81\x00\x12\x02hi",
        b"65 bits": b"\x08" + b"\xff" * 9 + b"\x02\x12\x02hi",
        b"eleven bytes": b"\x08" + b"\x80" * 10 + b"\x01\x12\x02hi",
        b"cut text": b"\x08\x96\x01\x12\x03hi",
        b"another field": b"\x08\x96\x01\x12\x02hi\x18\x01",
        b"huge length": b"\x08\x96\x01\x12" + b"\xff" * 9 + b"\x01hi",
    }
    text = "field id text\nfield n int\nfield s text\nkey {id}\n"
    text += r"column f:m \x08{varint(n)}\x12{varint(len(s))}{s}"
    table = make_table({key: {b"f:m": cell} for key, cell in cells.items()})
    where = ["-c", gateway(), "-t", table, "-s", scheme_file(tmp_path, "s", text), "--full-scan"]
    rows = ask("scan", *where, "--decode", code=None).column("fields")
    assert {row["id"]: (row["n"], row["s"]) for row in rows} == {
        key.decode(): (150, "hi") if key == b"sound" else (None, None) for key in cells
    }
    assert len(ask("lookup", *where, "n=150", code=4).rows) == 1


def test_an_export_keeps_a_cell_that_could_not_be_read(client, gateway, make_table, tmp_path):
    text = "field id int\nfield n int null\nkey {dec(id)}\n"
    text += r'column f:m \x08{varint(id)}{optional(cat("\x10", varint(n)))}'
    cells = {b"1": b"\x08\x01", b"2": b"\x08\x02\x10\x05", b"3": b"\x08\x03\x10\x85"}
    rows = {key: {b"f:m": cell} for key, cell in cells.items()}
    where = ["-c", gateway(), "-s", scheme_file(tmp_path, "s", text)]
    export = ask("scan", *where, "-t", make_table(rows), "--decode", "--full-scan", code=None)
    assert [fields["n"] for fields in export.column("fields")] == [None, 5, None]
    again = make_table({})
    run("load", "-", *where, "-t", again, "--write", stdin=export.out.encode())
    assert client.scan(again) == rows


def test_a_wide_row_with_offsets_in_varints(gateway, make_table, tmp_path):
    text = "field host text\nfield time time\nfield load int\nkey {host}|{be(time / 3600000,4)}\n"
    text += "column f:{varint(time % 3600000)} {zigzag(load)}\n"
    # 3,599,999, 128, 300 and 1 milliseconds after 2019-02-13 12:00.
    cells = {b"f:\xff\xdc\xdb\x01": b"\1", b"f:\x80\1": b"\2", b"f:\xac\2": b"\3", b"f:\1": b"\4"}
    table = make_table({b"h|" + (1550059200 // 3600).to_bytes(4, "big"): cells})
    where = ["-c", gateway(), "-t", table, "-s", scheme_file(tmp_path, "wide", text)]
    rows = ask("lookup", *where, "h", "2019-02-13").column("fields")
    assert [(row["time"][11:], row["load"]) for row in rows] == [
        ("12:00:00.001", 2),
        ("12:00:00.128", 1),
        ("12:00:00.300", -2),
        ("12:59:59.999", -1),
    ]


def test_review_and_design(gateway, table, packed, tmp_path):
    where = ["-c", gateway(), "-t", table, *packed]
    assert "no-separator" not in ask("review", *where, code=None).column("check")
    proposed = run("design", *where, "--read", "user:month", code=None).out
    better = ["-s", scheme_file(tmp_path, "better", proposed)]
    assert "{varint(user)}{be(time" in proposed
    assert "no-range" not in ask("review", *better, code=None).column("check")


def test_explore(gateway, table, written, packed, start):
    first = min(r["time"] for r in written[1].values() if r["user"] == 300)
    ui = start("-c", gateway(), "-t", table, *map(str, packed), size=(160, 60))
    ui.see("4 regions").send("300\r").see(r"\xAC\x02", first)
