"""--as, the `value` statement and --wide, on tables that an independent client wrote."""

import csv
import gzip
import io
import json
import random
import struct
import uuid

import pytest

from tests.hbase.test_exports import spawn
from tests.program import ask, run, wait_until

ID = uuid.UUID("0f8fad5b-d9cb-469f-a165-70867728950e")
NOON = 1550059932000  # 2019-02-13 12:12:12 UTC
# For each type: its bytes, the value in JSON, and its text in a table.
CELLS = {
    "short": (struct.pack(">h", -2), -2, "-2"),
    "int": (struct.pack(">i", 1234), 1234, "1234"),
    "long": (struct.pack(">q", 2**53 + 1), 2**53 + 1, "9007199254740993"),
    "float": (struct.pack(">f", 0.1), 0.1, "0.1"),
    "double": (struct.pack(">d", float("inf")), "Infinity", "Infinity"),
    "bool": (b"\xff", True, "true"),
    "decimal": (struct.pack(">ih", 2, 1250), "12.50", "12.50"),
    "millis": (struct.pack(">q", NOON), "2019-02-13 12:12:12", "2019-02-13 12:12:12"),
    "seconds": (b"1550059932", "2019-02-13 12:12:12", "2019-02-13 12:12:12"),
    "uuid": (ID.bytes, str(ID), str(ID)),
    "json": (b'{"a": [1, "\\u001b"]}', {"a": [1, "\x1b"]}, '{"a":[1,"\\u001b"]}'),
    "protobuf": (b"\x08\x96\x01\x12\x02hi", {"1": 150, "2": "hi"}, '{"1":150,"2":"hi"}'),
    "gzip": (gzip.compress(b"hello"), "hello", "hello"),
    "hex": (b"\x00\xfe", "00fe", "00fe"),
}
AS_EACH = [word for name in CELLS for word in ("--as", f"f:{name}={name}")]
KEY_ONLY = "field id text\nkey {id}\n"


def lines(*words, code=0):
    result = run(*words, "-f", "csv", code=code)
    return list(csv.DictReader(io.StringIO(result.out))), result.err


@pytest.fixture(scope="module")
def one_of_each(make_table, gateway):
    row = {f"f:{name}".encode(): cell[0] for name, cell in CELLS.items()}
    return ["-c", gateway(), "-t", make_table({b"k": row})]


@pytest.fixture(scope="module")
def users(make_table, gateway):
    """3,000 rows, of which one has f:rare and one a damaged f:visits."""
    rng = random.Random(14)
    rows = {
        b"u%04d" % i: {
            b"f:name": b"user %d" % i,
            b"f:visits": struct.pack(">q", i),
            b"f:seen": struct.pack(">q", NOON + i * 1000),
            b"f:token": rng.randbytes(8),
            b"f:zip": b"%05d" % rng.randrange(10**5),
        }
        for i in range(3000)
    }
    rows[b"u2909"][b"f:rare"] = b"x"
    rows[b"u2998"][b"f:visits"] = b"n/a"
    return ["-c", gateway(), "-t", make_table(rows)]


def scheme(tmp_path, text):
    path = tmp_path / "t.scheme"
    path.write_text(text)
    return ["-s", path]


def test_each_type_in_each_command(one_of_each, tmp_path):
    values = {f"f:{name}": cell[1] for name, cell in CELLS.items()}
    texts = {f"f:{name}": cell[2] for name, cell in CELLS.items()}
    plain = ask("scan", *one_of_each, "--prefix", "k").rows[0]
    scan = ["scan", *one_of_each, "--prefix", "k", *AS_EACH]
    get = ["get", *one_of_each, "k", *AS_EACH]
    lookup = ["lookup", *one_of_each, *scheme(tmp_path, KEY_ONLY), "id=k", *AS_EACH]
    assert "values" not in plain
    assert ask(*scan).rows == [plain | {"values": values}]
    assert ask(*lookup).rows == [plain | {"fields": {"id": "k"}, "values": values}]
    cells = ask(*get).rows
    assert {cell["column"]: cell["typed"] for cell in cells} == values
    assert {cell["column"]: cell["value"] for cell in cells} == plain["cells"]
    for words in (scan, get):
        assert {line["column"]: line["value"] for line in lines(*words)[0]} == texts
    assert lines(*lookup)[0] == [{"key": "k", "id": "k", **texts, "cells": ""}]


def test_a_cell_that_does_not_fit_is_null_with_one_note(one_of_each):
    words = ["scan", *one_of_each, "--prefix", "k", "--as", "f=int", "--as", "f:s*=text"]
    result = ask(*words, code=4)
    values = result.rows[0]["values"]
    assert (values["f:int"], values["f:long"], values["f:seconds"]) == (1234, None, "1550059932")
    assert result.err.count("\n") == 1
    assert "10 cells do not fit" in result.err
    assert {"key": "k", "column": "f:bool", "value": "\\xFF"} in lines(*words, code=4)[0]


@pytest.mark.parametrize("word", ["f:q=octal", "f:q", "=long", "f:*x=long", "f=gzip:gzip"])
def test_a_bad_choice_is_refused(word):
    assert "--as" in run("scan", "-c", "demo", "--limit", "1", "--as", word, code=2).err


def test_auto_says_what_it_took_and_keeps_bytes_that_do_not_fit(users):
    result = ask("scan", *users, "--start", "u2997", "--stop", "u2999", "--as", "auto")
    assert "f:seen=millis, f:token=hex, f:visits=long" in result.err
    assert [row["values"]["f:visits"] for row in result.rows] == [2997, "n/a"]
    assert result.rows[0]["values"]["f:zip"] == result.rows[0]["cells"]["f:zip"]
    chosen = ask("get", *users, "u0001", "--as", "auto", "--as", "f:seen=long")
    assert chosen.column("typed")[:2] == ["user 1", NOON + 1000]


def test_wide_has_a_line_for_each_row_and_reports_other_cells(users):
    rows, notes = lines("scan", *users, "--prefix", "u000", "--wide", "--as", "auto")
    assert list(rows[0]) == ["key", "f:name", "f:seen", "f:token", "f:visits", "f:zip"]
    assert [row["f:visits"] for row in rows] == [str(i) for i in range(10)]
    assert "not shown" not in notes
    rows, notes = lines("scan", *users, "--prefix", "u290", "--wide", code=4)
    assert len(rows) == 10
    assert "1 cell is not shown: f:rare" in notes


def test_a_cell_that_the_scheme_lacks_is_shown_or_named(users, tmp_path):
    partly = KEY_ONLY + "field name text\ncolumn f:name {name}\n"
    for words in (["lookup", "id=u0007"], ["scan", "--decode", "--prefix", "u0007"]):
        rows, notes = lines(*words, *users, *scheme(tmp_path, partly), code=4)
        assert rows[0]["name"] == "user 7"
        assert "4 cells are not shown: f:seen, f:token, f:visits, f:zip" in notes
        rows, notes = lines(*words, *users, *scheme(tmp_path, partly), "--as", "auto")
        assert (rows[0]["f:visits"], "f:name" in rows[0]) == ("7", False)
        assert "not shown" not in notes
        rows, notes = lines(*words, *users, *scheme(tmp_path, KEY_ONLY))
        assert rows[0]["cells"].startswith("f:name=user 7  f:seen=")


def test_a_scheme_stores_types_and_the_option_overrules_them(users, tmp_path):
    stored = scheme(tmp_path, KEY_ONLY + "value f:visits long\nvalue f:se* millis\n")
    for words in (["lookup", "id=u0007"], ["scan", "--prefix", "u0007"]):
        values = ask(*words, *users, *stored).rows[0]["values"]
        assert (values["f:visits"], values["f:seen"]) == (7, "2019-02-13 12:12:19")
    cells = ask("get", "u0007", *users, *stored, "--as", "f:seen=long").rows
    assert {cell["column"]: cell["typed"] for cell in cells}["f:seen"] == NOON + 7000
    ask("lookup", "id=u2998", *users, *stored, code=4)
    wrong = scheme(tmp_path, KEY_ONLY + "value f:visits lung\n")
    assert ":3:16: there is no type 'lung'" in run("key", "id=a", *wrong, code=2).err


def test_detect_saves_types_that_later_commands_use(users):
    run("detect", *users, "--save")
    assert ask("scan", *users, "--prefix", "u0007").rows[0]["values"]["f:visits"] == 7


def test_an_export_is_not_continued_with_other_columns(make_table, client, gateway, tmp_path):
    table = make_table({b"%03d" % i: {b"f:b": b"x"} for i in range(300)})
    words = [
        "scan",
        "-c",
        gateway(),
        "-t",
        table,
        "--full-scan",
        "--wide",
        "-o",
        tmp_path / "o.csv",
    ]
    with spawn(*words, "--rate", "200") as export:
        wait_until((tmp_path / "o.csv.resume").exists)
        export.kill()
    client.put(table, [(b"000", {b"f:a": b"new"})])
    assert "the columns or their types" in run(*words, "--resume", code=None).err
    assert not (tmp_path / "o.csv").exists()
    client.delete(table, b"000")
    run(*words, "--resume")
    assert (tmp_path / "o.csv").read_text().split() == [
        "key,f:b",
        *(f"{i:03d},x" for i in range(300)),
    ]


def test_each_cell_of_a_wide_row_has_its_typed_value(tmp_path):
    text = (
        "field id int\nfield time time\nfield raw text\nkey {be(id,4)}{be(time/3600000*3600,4)}\n"
    )
    text += "column t:{be(time/1000%3600,2)} {raw}\nvalue t float\n"
    where = ["-c", "demo:shop", "-t", "temperatures"]
    hour = ask("scan", *where, "--limit", "1", "--as", "t=float").rows[0]["values"]
    rows = lines("lookup", *where, *scheme(tmp_path, text), "101", "2024-03-01 00")[0]
    assert [float(row["t:*"]) for row in rows] == list(hour.values())


def test_a_row_in_many_parts_is_one_line_of_json(make_table, gateway):
    cells = {b"f:%05d" % i: struct.pack(">i", i) for i in range(2500)}
    table = make_table({b"a": cells, b"b": cells})
    rows = ask("scan", "-c", gateway(), "-t", table, "--limit", "2", "--as", "f=int").rows
    assert [row["values"] for row in rows] == [{f"f:{i:05d}": i for i in range(2500)}] * 2
    assert [len(row["cells"]) for row in rows] == [2500] * 2


def test_a_mask_hides_a_phone_in_every_type(make_table, gateway):
    phone = 13112341234
    cells = {
        "long": struct.pack(">q", phone),
        "number": struct.pack(">q", phone),
        "hex": b"%d" % phone,
        "double": struct.pack(">d", phone),
        "decimal": struct.pack(">iq", 0, phone),
        "json": json.dumps({"to": phone, str(phone): f"+86{phone}"}).encode(),
        "protobuf": b"\x0a\x0b%d" % phone,
        "gzip": gzip.compress(b"call %d" % phone),
    }
    table = make_table({b"k": {f"f:{name}".encode(): value for name, value in cells.items()}})
    where = ["-c", gateway(), "-t", table, *(f"--as=f:{name}={name}" for name in cells)]
    for words in (["scan", "--limit", "1"], ["scan", "--limit", "1", "--wide"], ["get", "k"]):
        for form in ("table", "csv", "jsonl"):
            assert run(*words, *where, "-f", form).out.count("13112341") >= len(cells)
            masked = run(*words, *where, "-f", form, "--mask").out
            assert "13112341" not in masked
            assert b"13112".hex() not in masked
