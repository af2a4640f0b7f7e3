"""`scan --timestamps`, `--versions` and `--written`."""

import csv
import io
import time

import pytest

from tests.program import ask, run

KINDS = ["thrift1", "thrift2", "rpc"]
HOUR = 3_600_000
NOON = 1550059200000  # 2019-02-13 12:00:00 UTC
# Each row's cells, as column, value and timestamp.
CELLS = {
    b"k1": [(b"f:a", b"old", NOON - 1), (b"f:a", b"mid", NOON), (b"f:a", b"new", NOON + HOUR)],
    b"k2": [(b"f:a", b"x", NOON - HOUR), (b"g:b", b"y", NOON + HOUR - 1)],
    b"k3": [(b"f:a", b"z", NOON - HOUR), (b"g:b", b"z", NOON + 2 * HOUR)],
}
THAT_HOUR = ["--written", "2019-02-13 12", "--zone", "UTC"]


@pytest.fixture(scope="module")
def table(client, make_table):
    name = make_table({}, families="f g", maxVersions=5)
    for key, cells in CELLS.items():
        for column, value, timestamp in cells:
            client.put(name, [(key, {column: value})], timestamp)
    return name


@pytest.fixture
def scan(gateway, table):
    return lambda kind="thrift2": ["scan", "-c", gateway(kind), "-t", table, "--prefix", "k"]


def lines(*words, **variables):
    return list(csv.reader(io.StringIO(run(*words, "-f", "csv", **variables).out)))


@pytest.mark.parametrize("kind", KINDS)
def test_timestamps(scan, kind):
    assert ask(*scan(kind), "--timestamps").column("timestamps") == [
        {column.decode(): timestamp for column, _, timestamp in cells} for cells in CELLS.values()
    ]
    assert lines(*scan(kind), "--timestamps", "--columns", "g", TZ="Asia/Shanghai") == [
        ["key", "column", "value", "timestamp"],
        ["k2", "g:b", "y", "2019-02-13 20:59:59.999"],
        ["k3", "g:b", "z", "2019-02-13 22:00:00"],
    ]


def test_versions(scan):
    first, second, _ = ask(*scan(), "--versions", "2", "--timestamps").rows
    assert first == {
        "key": "k1",
        "cells": {"f:a": "new"},
        "timestamps": {"f:a": NOON + HOUR},
        "versions": {
            "f:a": [{"timestamp": NOON + HOUR, "value": "new"}, {"timestamp": NOON, "value": "mid"}]
        },
    }
    assert [len(versions) for versions in second["versions"].values()] == [1, 1]
    words = [*scan(), "--versions", "9", "--columns", "f:a", "--zone", "-01:00", "--limit", "1"]
    assert lines(*words)[1:] == [
        ["k1", "f:a", "new", "2019-02-13 12:00:00"],
        ["k1", "f:a", "mid", "2019-02-13 11:00:00"],
        ["k1", "f:a", "old", "2019-02-13 10:59:59.999"],
    ]
    assert [line[2] for line in lines(*words, "--written", "..2019-02-13 11")[1:]] == ["mid", "old"]


def test_thrift1_names_what_can_give_versions(scan):
    refused = run(*scan("thrift1"), "--versions", "2", code=2)
    assert "Thrift2" in refused.err
    assert refused.out == ""
    assert ask(*scan("thrift1"), "--versions", "1").rows == ask(*scan(), "--versions", "1").rows


@pytest.mark.parametrize("kind", KINDS)
def test_written(scan, kind):
    rows = [{"key": "k1", "cells": {"f:a": "mid"}}, {"key": "k2", "cells": {"g:b": "y"}}]
    result = ask(*scan(kind), *THAT_HOUR, "--verbose")
    assert result.rows == rows
    assert "at or after 2019-02-13 12:00:00 and before 2019-02-13 13:00:00" in result.err
    assert ("Thrift2" in result.err) == (kind == "thrift1")
    assert ask(*scan(kind), "--written", "2019-02-13 20", TZ="Asia/Shanghai").rows == rows
    assert ask(*scan(kind), "--written", "2019-02-13T13+01:00", "--reverse").rows == rows[::-1]
    assert ask(*scan(kind), *THAT_HOUR, "--keys-only").column("key") == ["k1", "k2"]
    assert ask(*scan(kind), "--written", "2019-02-13T14:00Z..", "--limit", "1").column("key") == [
        "k3"
    ]
    run(*scan(kind), "--written", "2018", code=1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_filter_sees_cells_from_before_the_period(scan, kind):
    words = [*scan(kind), *THAT_HOUR, "--filter"]
    assert ask(*words, "SingleColumnValueFilter('f','a',=,'binary:mid')").column("key") == ["k1"]
    assert ask(*words, "SingleColumnValueFilter('f','a',=,'binary:x')").rows == [
        {"key": "k2", "cells": {"g:b": "y"}}
    ]


def test_the_last_hours(gateway, client, make_table):
    table = make_table({b"now": {b"f:a": b""}})
    client.put(table, [(b"earlier", {b"f:a": b""})], int(time.time() * 1000) - 3 * HOUR)
    words = ["scan", "-c", gateway(), "-t", table, "--written"]
    assert ask(*words, "2h", "--full-scan").column("key") == ["now"]
    assert ask(*words, "4h..2h", "--full-scan").column("key") == ["earlier"]
    assert "may read every row" in run(*words, "2h", "--limit", "1", code=2).err


def test_the_timestamps_of_a_row_that_comes_in_parts(gateway, client, make_table):
    table = make_table({})
    cells = {b"f:%04d" % n: b"v" for n in range(4500)}
    client.put(table, [(b"k", cells)], NOON)
    words = ["scan", "-c", gateway(), "-t", table, "--prefix", "k", "--timestamps", *THAT_HOUR]
    assert ask(*words).column("timestamps") == [{column.decode(): NOON for column in cells}]


def test_the_demo_has_times_and_versions():
    words = ["scan", "-c", "demo", "-t", "orders", "--full-scan", "--columns", "o:paid"]
    rows = ask(*words, "--versions", "3").rows
    changed = next(row for row in rows if len(row["versions"]["o:paid"]) > 1)
    newest, *_, oldest = changed["versions"]["o:paid"]
    assert newest["timestamp"] > oldest["timestamp"]
    assert changed["cells"] == {"o:paid": newest["value"]}
    got = ask("get", "-c", "demo", "-t", "orders", changed["key"], "--column-prefix", "paid")
    assert got.column("value") == [version["value"] for version in changed["versions"]["o:paid"]]
    then = time.strftime("%FT%TZ", time.gmtime(oldest["timestamp"] // 1000))
    assert {"key": changed["key"], "cells": {"o:paid": oldest["value"]}} in ask(
        *words, "--written", then
    ).rows


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--written", "soon"], "write 2h"),
        (["--written", "2h", "--zone", "Mars/Base"], "unknown zone"),
        (["--zone", "UTC"], "--zone is for"),
        (["--keys-only", "--timestamps"], "leaves out the cells"),
        (["--wide", "--versions", "2"], "one version"),
        (["--versions", "0"], "--versions"),
    ],
)
def test_refusals(words, cause):
    assert cause in run("scan", "-c", "demo", "--prefix", "1", *words, code=2).err
