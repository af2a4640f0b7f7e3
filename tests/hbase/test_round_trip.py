"""An export has every cell, or its exit code says that it has not; and `load` stores them again."""

import csv
import io
import json
import random

import pytest

from tests.hbase import calls
from tests.hbase.client import idl
from tests.program import ask, printed, run

SCHEME = """field k text
field a text
field b text
field n int
key {k}
column f:a {a}
column f:b {b}
column f:n {dec(n)}
"""
PIECES = [b"\\", b"\\x5C", b"\\xFF", b"\xff", b"\n", b"\\x0A", b"\0", b"\x1b[2J", b'"', b"C:", b" "]
PIECES += ["é".encode(), "\u202e".encode(), "\u009b".encode(), b"\xc3"]
WHOLE = {b"f:a": b"x", b"f:b": b"y", b"f:n": b"1"}


@pytest.fixture
def scheme(tmp_path):
    (tmp_path / "texts.scheme").write_text(SCHEME)
    return ["-s", tmp_path / "texts.scheme"]


@pytest.fixture(scope="module")
def odd(make_table):
    """Awkward text, cells that the scheme lacks, and declared ones that it cannot read."""
    draw = random.Random(1)

    def text():
        return b"".join(draw.choices(PIECES, k=draw.randrange(3)))

    rows = {}
    for i in range(600):
        cells = {b"f:a": text(), b"f:b": text(), b"f:" + text(): text(), b"g:x": text()}
        cells[b"f:n"] = draw.choice([b"7", b"-7", b"", b"007", b"n/a"])
        rows[b"%03d" % i + text()] = dict(draw.sample(sorted(cells.items()), draw.randint(1, 5)))
    return make_table(rows, families="f g"), rows


@pytest.fixture(scope="module")
def spare(make_table):
    return make_table({}, families="f g")


@pytest.fixture
def load(gateway, client, spare, scheme):
    """Gives the result, and the rows of the table."""

    def load_text(text, *words, code=0, kind="thrift2"):
        where = ["-c", gateway(kind), "-t", spare, *scheme, "--write"]
        return run("load", "-", *where, *words, stdin=text.encode(), code=code), client.scan(spare)

    yield load_text
    keys = [idl().TDelete(row=key) for key in client.scan(spare)]
    client.call("deleteMultiple", spare.encode(), keys)


@pytest.fixture
def export(gateway, odd, scheme):
    def scan(*words, code=0):
        where = ["-c", gateway(), "-t", odd[0], *scheme]
        return run("scan", *where, "--decode", "--full-scan", *words, code=code)

    return scan


def exact(value):
    try:
        return value.decode()
    except UnicodeDecodeError:
        return None


def test_text_is_exact_in_json_and_safe_on_a_terminal(export, odd):
    result = export("-f", "jsonl", "--as", "text")
    assert all(line.isprintable() for line in result.out.split("\n"))
    for row, (key, cells) in zip(result.rows, sorted(odd[1].items()), strict=True):
        assert row["key"] == printed(key)
        assert exact(key) in (row["fields"]["k"], None)
        if b"f:a" in cells:
            wanted = exact(cells[b"f:a"])
            wanted = row["cells"]["f:a"] if wanted is None else wanted
            assert row["fields"]["a"] == row["values"]["f:a"] == wanted
            assert not cells[b"f:a"].isascii() or row["cells"]["f:a"] == printed(cells[b"f:a"])


@pytest.mark.parametrize("kind", ["thrift1", "thrift2", "rpc"])
def test_every_cell_of_json_lines_is_stored(export, load, odd, kind):
    assert load(export("-f", "jsonl").out, kind=kind)[1] == odd[1]


def test_text_with_escapes_is_read_too(export, load, odd):
    """As the first releases wrote `fields`."""
    rows = export("-f", "jsonl").rows
    for row in rows:
        row["fields"] |= {name: row["cells"].get(f"f:{name}") for name in "ab"}
        row["fields"]["k"] = row["key"].replace("\\xC3\\xA9", "é")
    assert load("".join(json.dumps(row) + "\n" for row in rows))[1] == odd[1]


def test_fields_of_a_value_type_keep_their_bytes(gateway, client, make_table, tmp_path):
    scheme = tmp_path / "typed.scheme"
    scheme.write_text(SCHEME.replace("a text", "a as bool").replace("b text", "b as json"))
    rows = {
        b"r": WHOLE | {b"f:a": b"\x01", b"f:b": b'{"price": 1.10, "path": "C:\\\\x"}'},
        b"s": WHOLE | {b"f:a": b"\xff", b"f:b": b'"a\\nb"'},
    }
    where = ["-c", gateway(), "-s", scheme, "-t"]
    text, copy = (
        ask("scan", *where, make_table(rows), "--decode", "--full-scan").out,
        make_table({}),
    )
    run("load", "-", *where, copy, "--write", stdin=text.encode())
    assert client.scan(copy) == rows
    text = run("scan", *where, copy, "--decode", "--full-scan", "-f", "csv").out
    refusal = run("load", "-", *where, copy, "--write", stdin=text.encode(), code=2).err
    assert "shows a as bool, so its exact bytes are not known" in refusal


def test_a_scheme_of_only_a_key_loads_json_lines(export, load, odd, scheme):
    scheme[1].write_text("field k text\nkey {k}\n")
    assert "no column statement" in load(export("-f", "csv").out, code=2)[0].err
    assert "it has no cells" in load(export("-f", "jsonl", "--keys-only").out, code=2)[0].err
    assert load(export("-f", "jsonl").out)[1] == odd[1]


def test_a_column_with_no_type_is_text_only_if_it_reads_as_text(gateway, make_table):
    table = make_table({b"r": {b"f:a": b"C:\\tmp\n", b"f:b": b"\0\5", b"f:n": b"\0\5"}})
    row = ask("scan", "-c", gateway(), "-t", table, "--prefix", "r", "--as", "f:n=short").rows[0]
    assert row["values"] == {"f:a": "C:\\tmp\n", "f:b": "\\x00\\x05", "f:n": 5}


@pytest.mark.parametrize("form", ["table", "csv", "jsonl"])
def test_the_mask_holds_in_exact_text_and_in_fields(gateway, make_table, tmp_path, form):
    scheme = tmp_path / "phones.scheme"
    scheme.write_text(SCHEME.replace("b text", "b as hex"))
    cells = {b"f:a": b"call\n13112341234", b"f:b": b"13112341234", b"f:n": b"-13112341234"}
    where = ["-c", gateway(), "-s", scheme, "-t", make_table({b"r": cells})]
    words = ["scan", *where, "--decode", "--full-scan", "-f", form]
    for secret in ("1311234", b"1311234".hex()):
        assert secret in run(*words).out
        assert secret not in run(*words, "--mask").out


def test_the_mask_holds_in_titles_and_in_rejected_lines(gateway, few, load, tmp_path):
    words = ["scan", "-c", gateway(), "-t", few[0], "--prefix", "whole", "--mask", "-f", "csv"]
    assert run(*words, "--columns", "f:a,f:13112341234").out.startswith("key,f:a,f:********234\n")
    rejects = tmp_path / "rejects"
    load("k,a,b,n\nr,x,y,1\ns,13112341234,y,z\n", "--mask", "--rejects", rejects, code=4)
    assert rejects.read_text() == "k,a,b,n\ns,********234,y,z\n"


def test_an_edited_field_is_stored_in_place_of_its_cell(load):
    cells = {"f:a": "x", "f:b": "y", "f:n": "1", "h:lost": "z"}
    lines = [
        {"key": key, "fields": {"k": key, "a": "C:\\new", "b": "y", "n": 2}, "cells": dict(some)}
        for key, some in (("r", list(cells.items())[:3]), ("s", cells.items()))
    ]
    result, rows = load("".join(json.dumps(line) + "\n" for line in lines), code=4)
    assert rows == {b"r": {b"f:a": b"C:\\new", b"f:b": b"y", b"f:n": b"2"}}
    assert "line 2: it has a cell in the family h, which the table lacks" in result.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-f jsonl --versions 2", "without --versions"),
        ("-f csv --versions 2", "export: column, value, timestamp."),
        ("-f csv --as g:x=text", "export: g:x."),
        ("-f table --as g:x=text", "export: g:x."),
        ("-f csv --columns f,g", "export: cells."),
    ],
)
def test_cells_that_cannot_be_stored_refuse_the_file(export, load, words, cause):
    result, rows = load(export(*words.split(), code=None).out, code=2)
    assert cause in result.err
    assert rows == {}


def test_more_columns_than_the_scheme_declares(gateway, client, make_table):
    table = make_table({})
    text = (
        b"key,phone,time,peer,dur,flag,f:tower,f:roaming\n176_13112341234_2019-02-13 12:12:12,"
        b"13112341234,2019-02-13 12:12:12,12000000001,568,1,T-17,yes\n"
    )
    words = ["load", "-", "-c", gateway(), "-t", table, "-s", "calls", "--write"]
    assert "f:tower, f:roaming" in run(*words, stdin=text, code=2).err
    fields = "-,phone,time,peer,dur,flag"
    assert "export: f:roaming." in run(*words, "--columns", f"{fields},-", stdin=text, code=2).err
    assert client.scan(table) == {}
    run(*words, "--columns", f"{fields},-,-", stdin=text)
    call = calls.call("13112341234", "12000000001", "2019-02-13 12:12:12", 568)
    assert list(client.scan(table).items()) == [
        max(call.items(), key=lambda row: row[1][b"f:flag"])
    ]


def test_a_joined_export_with_more_columns_is_rejected(load):
    result, rows = load("key,k,a,b,n\nr,r,x,y,1\nkey,k,a,b,n,g:x\ns,s,x,y,1,z\n", code=4)
    assert rows == {b"r": WHOLE}
    assert "line 4: the scheme texts has no field for these columns" in result.err


@pytest.mark.parametrize(
    "text",
    [
        "k,tower,a,b,n,cost\nr,T,x,y,1,5\n",
        '{"k": "r", "tower": "T", "a": "x", "b": "y", "n": 1, "cost": 5}\n',
        '{"fields": {"k": "r", "tower": "T", "a": "x", "b": "y", "n": 1}, "cost": 5}\n',
    ],
)
def test_unused_columns_of_other_files_are_named(load, text):
    result, rows = load(text)
    assert rows == {b"r": WHOLE}
    assert "not fields of texts: tower, cost\n" in result.err


@pytest.fixture(scope="module")
def few(make_table):
    rows = {
        b"more": WHOLE | {b"f:more": b"z"},
        b"unreadable": WHOLE | {b"f:n": b"1.50"},
        b"whole": WHOLE | {b"f:n": b""},
        b"formulas": WHOLE | {b"f:a": b"+86 131", b"f:b": b"-5 degrees", b"f:n": b"-5"},
        b"numbers": WHOLE | {b"f:a": b"-1.5e-07", b"f:b": b"+86131"},
    }
    return make_table(rows), rows


@pytest.mark.parametrize("command", ["scan --decode --prefix {}", "lookup k={}"])
def test_a_cell_that_is_not_shown_makes_the_answer_partial(gateway, few, scheme, tmp_path, command):
    where = ["-c", gateway(), "-t", few[0], *scheme]
    for key, column in (("more", "f:more"), ("unreadable", "f:n")):
        words = [*command.format(key).split(), *where]
        message = run(*words, "-o", tmp_path / "x.csv", code=4).err
        assert f"1 cell is not shown: {column}" in message
        assert "x.csv is written, but is not complete" in message
        run(*words, code=4)
        assert column in ask(*words).rows[0]["cells"]
    whole = run(*command.format("whole").split(), *where, "-o", tmp_path / "x.csv")
    assert "x.csv is complete" in whole.err


def test_the_guard_against_formulas_is_counted(gateway, few, scheme, load):
    words = ["scan", "-c", gateway(), "-t", few[0], *scheme, "--decode", "-f", "csv", "--prefix"]
    guarded = run(*words, "formulas")
    row = next(csv.DictReader(io.StringIO(guarded.out)))
    assert (row["a"], row["b"], row["n"]) == ("\\x2B86 131", "\\x2D5 degrees", "-5")
    assert "2 values begin with" in guarded.err
    assert "-f jsonl" in guarded.err
    assert load(guarded.out)[1] == {b"formulas": few[1][b"formulas"]}
    plain = run(*words, "numbers")
    assert "-1.5e-07,+86131" in plain.out
    assert "formula" not in plain.err
