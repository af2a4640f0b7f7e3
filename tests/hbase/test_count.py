"""`count`, against sums over what the independent client wrote."""

import collections
import functools

import pytest

from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.hbase.relay import HangUp, Relay
from tests.program import ask, printed, run

KINDS = ["thrift1", "thrift2"]
standard_rows = functools.cache(calls.standard_rows)


def size(key, cells):
    """Each KeyValue has 20 bytes of lengths, time and type. The colon is not stored."""
    return sum(20 + len(key) + len(column) - 1 + len(value) for column, value in cells.items())


def grouped(rows, group=lambda *_: None):
    sums = collections.defaultdict(collections.Counter)
    for key, cells in rows.items():
        sums[group(key, cells)].update(rows=1, cells=len(cells), bytes=size(key, cells))
    lines = [{"group": name, **totals} for name, totals in sums.items()]
    return sorted(lines, key=lambda line: (-line["bytes"], line["group"] is None, line["group"]))


def calls_with(text):
    return {key: cells for key, cells in standard_rows().items() if text.encode() in key}


def four_fields(result):
    return [
        {name: row[name] for name in ("group", "rows", "cells", "bytes")} for row in result.rows
    ]


@pytest.fixture(params=KINDS)
def count(request, gateway):
    return lambda *words, **options: ask(
        "count", "-c", gateway(request.param), "-t", "calls", *words, **options
    )


def test_a_whole_table_by_region(count):
    # The split keys end in '|', which sorts after the '_' of the keys.
    result = count("--full-scan", "--by", "region")
    assert four_fields(result) == grouped(standard_rows(), lambda key, _: int(key[:3]))
    assert f"in all: {len(standard_rows()):,} rows" in result.err


def test_within_bounds(count):
    rows = {key: cells for key, cells in standard_rows().items() if key.startswith(b"17")}
    assert count("--prefix", "17").rows == grouped(rows)
    assert count("--start", "17", "--stop", "18", "--by", "phone").rows == grouped(
        rows, lambda key, _: key[4:15].decode()
    )
    top = count("--prefix", "17", "--by", "dur", "--limit", "3")
    assert top.rows == grouped(rows, lambda _, cells: int(cells[b"f:dur"]))[:3]
    assert "Only the largest 3 of" in top.err


def test_within_a_query(count):
    rows = calls_with(f"{PHONE}_2019")
    assert count(PHONE, "2019").rows == grouped(rows)
    assert count(PHONE, "2019", "--by", "flag").rows == grouped(
        rows, lambda _, cells: int(cells[b"f:flag"])
    )
    made = {key: cells for key, cells in rows.items() if cells[b"f:flag"] == b"1"}
    assert four_fields(count(PHONE, "2019", "flag=1", "--by", "region")) == grouped(
        made, lambda key, _: int(key[:3])
    )
    assert count("2019-02-13", "--full-scan").rows == grouped(calls_with("_2019-02-13"))


def test_nothing_is_zero(count):
    zero = [{"group": None, "rows": 0, "cells": 0, "bytes": 0}]
    assert count("--prefix", "x", code=1).rows == count(PHONE, "2001-01", code=1).rows == zero
    assert count("--prefix", "x", "--by", "row", code=1).rows == []


@pytest.fixture(scope="module")
def giants(make_table):
    """Calls, of which one has very many cells and one very large ones, and a key of no call."""
    rows = calls.generate(900, 20)
    many, large = sorted(key for key in rows if PHONE.encode() in key)[:2]
    rows[many] |= {b"%s:%05d" % (f, n): b"v" for f in (b"f", b"g") for n in range(4500)}
    rows[large] |= {b"g:%d" % n: b"x" * 1_000_000 for n in range(5)}
    rows[b"\xff\0"] = {b"f:": b""}
    return make_table(rows, [b"150"], families="f g"), rows


@pytest.mark.parametrize("kind", KINDS)
def test_giant_rows_come_in_parts_and_without_values(gateway, giants, kind):
    table, rows = giants
    received = []

    def measure(_, reply):
        received.append(len(reply))
        return reply

    with Relay(gateway(kind), measure) as relay:
        where = ["count", "-c", relay.address, "-t", table, "-s", "calls"]
        own = {key: cells for key, cells in rows.items() if PHONE.encode() in key}
        by_row = grouped(own, lambda key, _: printed(key))
        for line in by_row[:2]:  # at this rate, a page has four parts
            assert ask(*where, "--prefix", line["group"], "--by", "row", "--rate", "40").rows == [
                line
            ]
        assert relay.count(b"ColumnRangeFilter") > 0
        assert ask(*where, PHONE, "2018..2020", "--by", "row").rows == by_row
        assert (
            ask(*where, "--full-scan", "--by", "row", "--limit", "5").rows
            == grouped(rows, lambda key, _: printed(key))[:5]
        )
        assert ask(*where, "--full-scan", "--by", "phone").rows == grouped(
            rows, lambda key, _: key[4:15].decode() or None
        )
    assert sum(received) < 5_000_000


def test_a_wide_row_is_counted_once_and_decoded_by_record(gateway, make_table, tmp_path):
    city, seven, eight = {b"f:city": b"Oslo"}, {b"f:7:price": b"30"}, {b"f:8:price": b"450"}
    scheme = tmp_path / "orders"
    scheme.write_text(
        "field user text\nfield item int\nfield price int\nfield city text\nkey {user}\n"
        "column f:city {city}\ncolumn f:{dec(item)}:price {dec(price)}\n"
    )
    rows = {b"ann": city | seven | eight, b"bob": city | eight}
    where = ["-c", gateway(), "-t", make_table(rows), "-s", scheme]
    assert ask("count", *where, "ann", "price>0").rows == grouped({b"ann": rows[b"ann"]})
    assert ask("count", *where, "--full-scan", "--by", "city").rows == grouped(
        rows, lambda *_: "Oslo"
    )
    by_item = ask("count", *where, "--full-scan", "--by", "item").rows
    assert [(line["group"], line["rows"], line["cells"]) for line in by_item] == [
        (8, 2, 3),
        (7, 1, 2),
    ]
    decoded = ask("scan", *where, "--limit", "1", "--decode")
    assert [(fields["item"], fields["price"]) for fields in decoded.column("fields")] == [
        (7, 30),
        (8, 450),
    ]
    assert "there are more rows" in decoded.err


def test_a_count_that_fails_prints_no_number(gateway):
    def die(_, reply):
        if b"250_" in reply:
            raise HangUp
        return reply

    with Relay(gateway(), die) as relay:
        words = ["-c", relay.address, "-t", "calls", "--prefix", "2", "--retry", "0"]
        assert run("count", *words, code=3).out == ""


def test_the_demo():
    rows = ask("scan", "-c", "demo", "--prefix", "17").rows
    written = {
        row["key"].encode(): {c.encode(): v.encode() for c, v in row["cells"].items()}
        for row in rows
    }
    assert ask("count", "-c", "demo", "--prefix", "17").rows == grouped(written)
    assert PHONE not in run("count", "-c", "demo", "--prefix", "176", "--by", "phone", "--mask").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "may read every row in 300 of 300 regions"),
        (["2019-02"], "--full-scan"),
        ([PHONE, "2019", "--prefix", "1"], "either a query"),
        (["--prefix", "1", "--limit", "1"], "--limit needs --by"),
        (
            ["--prefix", "1", "--by", "colour"],
            "a field (phone, time, peer, dur, flag), not 'colour'",
        ),
    ],
)
def test_refusals(words, cause):
    assert cause in run("count", "-c", "demo", *words, code=2).err
