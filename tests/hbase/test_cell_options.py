"""The options for times, filters and versions choose the same cells in each command."""

import collections
import csv
import io
import random

import pytest

from tests.hbase.cells import random_rows
from tests.hbase.client import as_bytes, idl
from tests.program import ask, printed, run

KINDS = ["thrift1", "thrift2", "rpc"]
SCHEME = """\
field user text
field item int
field size int
field note text
key {user}|{dec(item,2)}
column f:size {dec(size)}
column f:note {note}
"""
DAY = 86_400_000
FIRST = 1_549_987_200_000  # 2019-02-13 in +08:00
PERIOD = ["--written", "2019-02-14", "--zone", "+08:00"]
SPAN = (FIRST + DAY, FIRST + 2 * DAY)
TIMES = [FIRST, SPAN[0] - 1, SPAN[0], SPAN[1] - 1, SPAN[1]]
ROW_FILTER = "SingleColumnValueFilter('f','size',>,'binary:4')"
FILTERS = [ROW_FILTER, "ValueFilter(<,'binary:5')", "SKIP ValueFilter(!=,'binary:3')"]


def random_items():
    chance = random.Random(4)
    return {
        b"ann|%02d" % item: {
            (column, time): b"%d" % chance.randrange(10)
            for column in (b"f:size", b"f:note")
            for time in chance.sample(TIMES, chance.randint(1, 3))
        }
        for item in range(40)
    }


ROWS = random_items()
KEYS = [key.decode() for key in ROWS]


@pytest.fixture(scope="module")
def table(make_versioned):
    return make_versioned(ROWS, [b"ann|20"])


@pytest.fixture
def scheme(tmp_path):
    (tmp_path / "items.scheme").write_text(SCHEME)
    return ["-s", tmp_path / "items.scheme"]


def from_hbase(client, table, versions=1, span=None, text=None):
    results = client.results(
        table,
        maxVersions=versions,
        timeRange=span and idl().TTimeRange(*span),
        filterString=text and text.encode(),
    )
    return [
        (
            printed(as_bytes(r.row)),
            f"f:{printed(as_bytes(c.qualifier))}",
            c.timestamp,
            printed(as_bytes(c.value)),
        )
        for r in results
        for c in r.columnValues
    ]


def listed(result):
    return [
        (row["key"], column, version["timestamp"], version["value"])
        for row in result.rows
        for column, versions in row["versions"].items()
        for version in versions
    ]


def size_of(key, column, value):
    return 19 + len(key) + len(column) + len(value)


def check_all_commands(where, scheme, words, cells):
    assert cells
    assert listed(ask("scan", *where, "--prefix", "ann|", *words)) == cells
    assert listed(ask("lookup", *where, *scheme, "ann", *words)) == cells
    for keys in KEYS, [cells[0][0]]:
        got = ask("get", *where, *keys, *words).rows
        found = [(c["key"], c["column"], c["timestamp"], c["value"]) for c in got]
        assert found == [cell for cell in cells if cell[0] in keys]
    size = sum(size_of(key, column, value) for key, column, _, value in cells)
    totals = {"group": None, "rows": len({c[0] for c in cells}), "cells": len(cells), "bytes": size}
    for rows in ["--prefix", "ann|"], [*scheme, "ann"]:
        assert ask("count", *where, *rows, *words).rows == [totals]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("span", "text"), [(SPAN, None), *((None, text) for text in FILTERS)])
def test_each_command_gives_the_cells_that_hbase_gives(
    client, gateway, table, scheme, kind, span, text
):
    versions = 1 if kind == "thrift1" else 2
    words = ["--versions", str(versions), *(PERIOD if span else ["--filter", text])]
    cells = from_hbase(client, table, versions, span, text)
    check_all_commands(["-c", gateway(kind), "-t", table], scheme, words, cells)


def rows_that_were_large(client, table):
    """The cells of the period, in the rows whose size was above 4 at its end."""
    sizes = {
        c[0]: int(c[3]) for c in from_hbase(client, table, 1, (0, SPAN[1])) if c[1] == "f:size"
    }
    return sizes, from_hbase(client, table, 1, SPAN)


@pytest.mark.parametrize("kind", KINDS)
def test_a_filter_and_a_query_see_the_row_as_it_was(client, gateway, table, scheme, kind):
    where = ["-c", gateway(kind), "-t", table]
    sizes, cells = rows_that_were_large(client, table)
    words = [*PERIOD, "--versions", "1"]
    passing = [cell for cell in cells if sizes.get(cell[0], 9) > 4]
    check_all_commands(where, scheme, [*words, "--filter", ROW_FILTER], passing)
    found = ask("lookup", *where, *scheme, "ann", "size>4", *words, code=None)
    assert listed(found) == [cell for cell in cells if sizes.get(cell[0], 0) > 4]
    shown = {row["fields"]["size"] is None for row in found.rows}
    assert shown == {True, False}
    for row in found.rows:
        assert (row["fields"]["size"] is None) == ("f:size" not in row["cells"])


@pytest.mark.parametrize("column", ["f:size", "f:{dec(item,2)}"])
def test_fields_and_conditions_use_only_the_newest_version(
    gateway, make_versioned, tmp_path, column
):
    name = b"f:size" if column == "f:size" else b"f:01"
    values = {b"a": [b"7", b"2"], b"b": [b"2", b"7"], b"c": [b"7", b""], b"d": [b"7", b"x"]}
    table = make_versioned(
        {b"ann|" + k: {(name, 1): old, (name, 2): new} for k, (old, new) in values.items()}
    )
    fields = "field user text\nfield tag text\nfield size int\n"
    fields += "field item int\n" * (column != "f:size")
    (tmp_path / "s").write_text(f"{fields}key {{user}}|{{tag}}\ncolumn {column} {{dec(size)}}\n")
    lookup = [
        "lookup",
        "-c",
        gateway(),
        "-t",
        table,
        "-s",
        tmp_path / "s",
        "ann",
        "--versions",
        "2",
    ]
    assert [row["size"] for row in ask(*lookup, code=None).column("fields")] == [2, 7, None, None]
    for condition in "size=7", f"{name.decode()}=7":
        found = listed(ask(*lookup, condition, code=None))
        assert [(cell[0], cell[3]) for cell in found] == [("ann|b", "7"), ("ann|b", "2")]


def test_timestamps_in_a_zone(client, gateway, table, scheme):
    where = ["-c", gateway(), "-t", table]
    newest = [cell[2] for cell in from_hbase(client, table) if cell[0] == KEYS[0]]
    names = ["2019-02-13 00:00:00", "2019-02-13 23:59:59.999", "2019-02-14 00:00:00"]
    names += ["2019-02-14 23:59:59.999", "2019-02-15 00:00:00"]
    for words in (
        ["scan", "--prefix", KEYS[0]],
        ["lookup", *scheme, "ann", "item=0"],
        ["get", KEYS[0], "--versions", "1"],
    ):
        text = run(*words, *where, "--timestamps", "--zone", "+08:00", "-f", "csv").out
        shown = [line["timestamp"] for line in csv.DictReader(io.StringIO(text))]
        assert shown == [names[TIMES.index(time)] for time in newest]


def test_refusals(gateway, table, scheme):
    def refusal(kind, *words):
        return run(*words, "-c", gateway(kind), "-t", table, code=2).err

    scan, count = ["scan", "--prefix", "a"], ["count", "--prefix", "a"]
    queries, get = [["lookup", *scheme, "ann"], ["count", *scheme, "ann"]], ["get", *KEYS[:2]]
    for words in scan, count, *queries:
        assert "only the newest version" in refusal("thrift1", *words, "--versions", "2")
        assert "--zone is for --written" in refusal("rpc", *words, "--zone", "UTC")
    for words in *queries, get:
        assert "depends on earlier rows" in refusal("rpc", *words, "--filter", "PageFilter(3)")
    for words in queries:
        said = refusal("rpc", *words, "size>4", "--filter", FILTERS[1])
        assert "may remove cells that the query tests" in said
    assert "--versions 1" in refusal("thrift1", *get, "--filter", ROW_FILTER)
    assert "could not parse --filter" in refusal("thrift2", *get, "--filter", "NoSuchFilter(1)")
    assert "an option of lookup, scan, get" in refusal("rpc", *count, "--timestamps")
    for length in "", "0", "x", "-1", "32768":
        assert "from 1 to 32767" in refusal("rpc", *count, "--by", f"prefix:{length}")


@pytest.mark.parametrize("kind", KINDS)
def test_through_an_index(client, gateway, table, scheme, kind):
    where = ["-c", gateway(kind), "-t", table, *scheme]
    before = set(client.tables(f"{table}.+"))
    run("index", "note", *where, "--full-scan", "--write")
    try:
        versions = ["--versions", "1" if kind == "thrift1" else "3"]
        notes = {c[0] for c in from_hbase(client, table) if c[1] == "f:note" and c[3] == "5"}
        for span, text in (None, None), ((FIRST + DAY, 2**62), None), (None, ROW_FILTER):
            words = [*versions, *(["--filter", text] if text else [])]
            words += ["--written", "2019-02-14..", "--zone", "+08:00"] if span else []
            cells = from_hbase(client, table, int(versions[1]), span, text)
            found = ask("lookup", *where, "note=5", "--index", *words)
            assert listed(found) == [cell for cell in cells if cell[0] in notes] != []
            assert "entr" not in found.err
        said = run("lookup", *where, "note=5", "--index-only", "--timestamps", code=2).err
        assert "reads no cells" in said
    finally:
        client.drop(*set(client.tables(f"{table}.+")) - before)


@pytest.fixture(scope="module")
def binary(make_versioned):
    rows = random_rows("prefix", 600)
    return make_versioned(rows, [b"\x40\x01", b"\x80"]), rows


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("length", [1, 3])
def test_count_by_prefix(gateway, binary, kind, length):
    table, rows = binary
    groups = collections.defaultdict(lambda: [0, 0, 0])
    for key, cells in rows.items():
        newest = {column: value for (column, _), value in sorted(cells.items())}
        group = groups[key[:length]]
        group[0] += 1
        group[1] += len(newest)
        group[2] += sum(size_of(key, *cell) for cell in newest.items())
    words = ["-c", gateway(kind), "-t", table, "--full-scan", "--by", f"prefix:{length}"]
    assert [list(row.values()) for row in ask("count", *words).rows] == [
        [printed(prefix), *figures]
        for prefix, figures in sorted(groups.items(), key=lambda item: (-item[1][2], item[0]))
    ]


def test_count_of_a_query_by_prefix(gateway, table, scheme):
    found = ask(
        "count", "-c", gateway(), "-t", table, *scheme, "ann", "item>24", "--by", "prefix:5"
    )
    assert {row["group"]: row["rows"] for row in found.rows} == {"ann|2": 5, "ann|3": 10}


@pytest.mark.parametrize("kind", ["thrift2", "rpc"])
def test_count_of_the_versions_in_a_wide_row(gateway, make_versioned, kind):
    cells = {(b"f:%04d" % i, time): b"v" for i in range(1500) for time in (1, 2, 3)}
    table = make_versioned({b"wide": cells})
    for versions in 2, 5:
        words = ["-c", gateway(kind), "-t", table, "--prefix", "w", "--versions", str(versions)]
        assert ask("count", *words).column("cells") == [1500 * min(versions, 3)]
