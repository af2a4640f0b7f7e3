"""A second `load` reads only the cells that it would write, however wide the stored rows are.
`index` reads such rows in parts."""

import json
import random
from typing import NamedTuple

import pytest

from tests.hbase.relay import Relay, Socks
from tests.program import run

WIDE = "field k text\nfield n int\nfield v text\nkey {k}\ncolumn f:{dec(n,6)} {v}\n"
NARROW = "field k text\nfield v text\nkey {k}\ncolumn f:v {v}\n"
WAYS = ["thrift1", "thrift2", "rpc"]
FRAMED = ["thrift1-framed", "thrift2-framed-compact"]


class Traffic(NamedTuple):
    received: int  # bytes
    gets: int  # calls through Thrift1
    sent: bytes


def wide_file(records):
    return "k,n,v\n" + "".join(f"{k},{n},{v}\n" for k, n, v in records)


def rows_of(records):
    rows: dict[bytes, dict[bytes, bytes]] = {}
    for k, n, v in records:
        rows.setdefault(k.encode(), {})[b"f:%06d" % n] = v.encode()
    return rows


@pytest.fixture
def load(gateway, tmp_path):
    """Loads through a relay. Gives the report, and the traffic."""

    def load_file(way, table, scheme, text, *words, code=0):
        path = tmp_path / "test.scheme"
        path.write_text(scheme)
        sizes = []

        def count(_request, reply):
            sizes.append(len(reply))
            return reply

        with Socks(count) if way == "rpc" else Relay(gateway(way), count) as relay:
            target = [gateway(way), "--proxy", f"socks5h://{relay.address}"]
            where = ["-c", *(target if way == "rpc" else [relay.address]), "-t", table, "-s", path]
            words = ("--write", "-f", "jsonl", *words)
            result = run("load", "-", *where, *words, stdin=text.encode(), code=code)
        return result.rows[0], Traffic(
            sum(sizes), relay.count(b"getRows"), b"".join(relay.requests)
        )

    return load_file


@pytest.fixture(scope="module")
def wide(make_table):
    """Ten megabytes in four rows, which are several batches."""
    records = [(f"r{n % 4}", n, f"{n:01000}") for n in range(10000)]
    return make_table(rows_of(records)), records


@pytest.mark.parametrize("way", WAYS)
def test_each_cell_of_wide_rows_is_read_once(load, wide, way):
    table, records = wide
    text = wide_file(records)
    report, traffic = load(way, table, WIDE, text)
    assert (report["unchanged"], report["rows"]) == (len(records), 0)
    assert len(text) < traffic.received < 1.2 * len(text)


@pytest.mark.parametrize("way", WAYS)
def test_other_columns_of_a_row_are_not_read(load, wide, way):
    table, _ = wide
    text = f"k,v\nr0,{way}\nr1,{way}\n"
    report, traffic = load(way, table, NARROW, text, "--overwrite")
    assert (report["written"], report["rows"]) == (2, 2)
    assert traffic.received < 50000


@pytest.mark.parametrize(
    "way",
    WAYS + [pytest.param(way, marks=pytest.mark.slow) for way in FRAMED],
)
def test_each_record_is_judged_by_its_own_cell(load, make_table, client, way):
    """The rows share some names of columns, and each has cells that the file does not name."""
    chance = random.Random(24)
    places = chance.sample([(f"r{k}", n) for k in range(150) for n in range(60)], 2500)
    same, other, new, unnamed = places[:1000], places[1000:1300], places[1300:1800], places[1800:]
    new += [(f"new{k}", k) for k in range(50)]
    stored = [(k, n, f"{k}.{n}") for k, n in same + other + unnamed]
    table = make_table(rows_of(stored), [b"r3", b"r7"])
    added = [(k, n, f"{k}.{n}") for k, n in new]
    records = stored[: len(same)] + added + [(k, n, "changed") for k, n in other]
    chance.shuffle(records)
    report, _ = load(way, table, WIDE, wide_file(records), code=4)
    assert [report[name] for name in ("unchanged", "rejected", "rows")] == [1000, 300, 550]
    assert client.scan(table) == rows_of(stored + added)


@pytest.mark.parametrize("way", WAYS)
def test_columns_in_families_that_sort_apart_from_their_names(load, make_table, way):
    cells = {"f:": "1", "f:a": "2", "f1:a": "3", "f-:": "4", "f-:z": "5"}
    stored = {name.encode(): value.encode() for name, value in cells.items()}
    table = make_table({b"a": stored, b"b": stored}, families="f f1 f-")
    for name in cells:
        lines = [("a", cells), ("b", cells | {name: "changed"})]
        text = "".join(
            json.dumps({"key": k, "fields": {"k": k}, "cells": own}) + "\n" for k, own in lines
        )
        report, _ = load(way, table, "field k text\nkey {k}\n", text, code=4)
        assert (report["unchanged"], report["rejected"], report["rows"]) == (1, 1, 0)


def test_thrift1_reads_small_rows_with_different_columns_in_few_calls(load, make_table):
    """If each call named its columns, it would be for about 11 rows."""
    records = [(f"r{n}", n, "v") for n in range(8000)]
    table = make_table(rows_of(records))
    report, traffic = load("thrift1", table, WIDE, wide_file(records))
    assert report["unchanged"] == len(records)
    assert 0 < traffic.gets < len(records) / 30


def test_thrift1_stops_reading_whole_rows_that_prove_large(load, make_table):
    stored = [(f"r{k:03}", k * 8 + n, "v" * 1000) for k in range(1000) for n in range(8)]
    table = make_table(rows_of(stored))
    records = stored[::8]
    records[0] = ("r000", 0, "changed")
    report, traffic = load("thrift1", table, WIDE, wide_file(records), code=4)
    assert (report["unchanged"], report["rejected"], report["rows"]) == (999, 1, 0)
    assert traffic.received < 2 * len(wide_file(records))


@pytest.mark.parametrize("way", WAYS)
def test_an_index_of_wide_rows_counts_each_row_once(gateway, client, make_table, tmp_path, way):
    """The rows are read in parts. One ends with a whole part, and one has no record."""
    records = [
        (k, n, f"{k}{n}") for k, width in [("a", 2500), ("b", 2000), ("d", 3)] for n in range(width)
    ]
    table = make_table(rows_of(records) | {b"c": {b"f:x%d" % n: b"1" for n in range(1500)}})
    scheme = tmp_path / "test.scheme"
    scheme.write_text(WIDE)
    where = ["-c", gateway(way), "-t", table, "-s", scheme, "-f", "jsonl"]
    try:
        (report,) = run("index", "v", *where, "--full-scan", "--write", code=4).rows
        assert [report[name] for name in ("rows", "entries", "skipped")] == [4, len(records), 1]
        assert len(client.scan(f"{table}_by_v")) == len(records)
        for k, n, v in (records[0], records[2499], records[4499]):
            found = run("lookup", *where, f"v={v}", "--index").column("fields")
            assert found == [{"k": k, "n": n, "v": v}]
    finally:
        client.drop(*client.tables(f"{table}_by_v"))


@pytest.mark.parametrize(
    ("way", "caches"),
    # Thrift: the column, and true in field 11. Protobuf: 1 in field 6, and true in field 7.
    [("thrift2", b"v\x00\x02\x00\x0b\x01"), ("rpc", b"\x30\x01\x38\x01")],
)
def test_the_gets_may_use_the_block_cache(load, make_table, way, caches):
    """Otherwise the server reads a block of a file for each key. Thrift1 always uses it."""
    rows = {b"%06d" % n: {b"f:v": b"x"} for n in range(50)}
    text = "k,v\n" + "".join(f"{key.decode()},x\n" for key in rows)
    report, traffic = load(way, make_table(rows), NARROW, text)
    assert report["unchanged"] == traffic.sent.count(caches) == len(rows)
