"""`get` of many keys, against rows that the independent client wrote."""

import csv
import io
import random

import pytest

from tests.hbase.cells import TIMES, random_rows
from tests.hbase.relay import Socks
from tests.program import ask, printed, run

KINDS = ["thrift1", "thrift2", "rpc"]
AWKWARD = [b" a ", b"a  b", b"a,b", b'"a"', b"-1+2", b"=x", b"a\\x00", b"{a}", b"row", b"-", b"a;b"]
ROWS = random_rows("get", 150) | {key: {(b"f:a", 5): b"v"} for key in AWKWARD}


def unprinted(text):
    first, *rest = text.split("\\x")
    return first.encode() + b"".join(bytes.fromhex(part[:2]) + part[2:].encode() for part in rest)


def cells_of(result):
    return [
        (
            unprinted(cell["key"]),
            unprinted(cell["column"]),
            cell["timestamp"],
            unprinted(cell["value"]),
        )
        for cell in result.rows
    ]


def expected(rows, keys):
    """In HBase's order: by family, by qualifier, and then the newest first."""
    return [
        (key, column, time, rows[key][column, time])
        for key in keys
        for column, time in sorted(rows.get(key, ()), key=lambda c: (c[0].split(b":", 1), -c[1]))
    ]


def lines(keys):
    return "".join("".join(f"\\x{byte:02X}" for byte in key) + "\n" for key in keys).encode()


def get_keys(where, keys, *words, code=0):
    return run("get", *where, "-f", "jsonl", "--keys", "-", *words, stdin=lines(keys), code=code)


@pytest.fixture(scope="module")
def table(make_versioned):
    return make_versioned(ROWS, [b"\x40", b"\x80", b"\xc0"])


@pytest.mark.parametrize("kind", KINDS)
def test_rows_come_in_the_order_given(gateway, table, kind):
    absent = [b"absent %d" % i for i in range(30)]
    keys = random.Random(1).sample([*ROWS, *absent], len(ROWS) + len(absent))
    keys += keys[:40]
    missing = [key for key in keys if key not in ROWS]
    result = get_keys(["-c", gateway(kind), "-t", table], keys)
    assert cells_of(result) == expected(ROWS, keys)
    named = ", ".join(f"'{key.decode()}'" for key in missing[:20])
    counts = f"{len(missing)} of {len(keys)} keys"
    assert f"no row for {counts}: {named} and {len(missing) - 20} more\n" in result.err


@pytest.mark.parametrize("kind", KINDS)
def test_keys_as_arguments(gateway, table, kind):
    where = ["-c", gateway(kind), "-t", table]
    a, b = b"\xff" * 9, b"\0"
    assert cells_of(ask("get", *where, *map(printed, [a, a, b, a]))) == expected(ROWS, [a, b, a])
    assert cells_of(ask("get", *where, printed(a))) == expected(ROWS, [a])
    assert "2 of 2 keys: 'no', 'such'; quote" in run("get", *where, "no", "such", code=1).err
    narrow = get_keys(where, list(ROWS), "--column-prefix", "a")
    assert cells_of(narrow) == [
        cell for cell in expected(ROWS, ROWS) if cell[1].split(b":", 1)[1].startswith(b"a")
    ]


@pytest.mark.parametrize("form", ["table", "csv", "jsonl"])
@pytest.mark.parametrize(
    "writer",
    [["scan", "--full-scan"], ["scan", "--full-scan", "--keys-only"], ["get", "--keys", "-"]],
)
def test_own_output_is_a_file_of_keys(gateway, table, tmp_path, writer, form):
    where = ["-c", gateway(), "-t", table]
    keys = sorted(ROWS)
    run(*writer, *where, "-f", form, "-o", tmp_path / "keys", stdin=lines(keys))
    assert cells_of(ask("get", *where, "--keys", tmp_path / "keys")) == expected(ROWS, keys)


@pytest.fixture(scope="module")
def large_rows(make_versioned):
    """Small rows first, so that the batches have grown when the large ones come."""
    rows = {b"a%03d" % i: {(b"f:a", 1): b"small"} for i in range(200)}
    rows |= {b"b%d" % i: {(b"f:a", 1): b"%d" % i * 2_000_000} for i in range(5)}
    rows[b"c"] = {(b"f:%d" % i, 1): b"x" * 3_000_000 for i in range(3)}
    rows[b"d"] = {(b"f:%04d" % i, time): b"%d" % time for i in range(600) for time in (1, 2)}
    rows[b"e"] = {(b"g:%04d" % i, 1): b"" for i in range(1100)}
    rows[b"z"] = {(b"g:z", 1): b"last"}
    return make_versioned(rows), rows


@pytest.mark.parametrize("kind", KINDS)
def test_large_and_wide_rows_among_small_ones(gateway, large_rows, kind):
    table, rows = large_rows
    where = ["-c", gateway(kind), "-t", table]
    assert cells_of(get_keys(where, list(rows))) == expected(rows, rows)


def test_times_are_readable_in_a_table_and_stay_numbers_for_scripts(gateway, make_versioned):
    table = make_versioned({b"k": {(b"f:a", TIMES[3]): b"v"}})
    get = ["get", "-c", gateway(), "-t", table, "k"]
    assert "2019-02-13 12:12:12.001" in run(*get, TZ="Asia/Shanghai").out
    assert "2019-02-13 04:12:12.001" in run(*get, "--zone", "UTC", TZ="Asia/Shanghai").out
    assert ask(*get, "--zone", "UTC").column("timestamp") == [TIMES[3]]
    for words, shown in ([], str(TIMES[3])), (["--zone", "+08:00"], "2019-02-13 12:12:12.001"):
        assert list(csv.reader(io.StringIO(run(*get, "-f", "csv", *words).out))) == [
            ["column", "value", "timestamp", "bytes", "key"],
            ["f:a", "v", shown, "24", "k"],
        ]


@pytest.mark.parametrize(
    ("words", "stdin", "code", "said"),
    [
        ([], b"", 2, "needs KEY or --keys FILE"),
        (["k", "--keys", "-"], b"k\n", 2, "either keys or --keys"),
        (["k", ""], b"", 2, "from 1 to 32767 bytes"),
        (["k", "--encoding", "UTF-16"], b"", 2, "--encoding is for"),
        (["--keys", "/nonexistent"], b"", 2, "cannot read /nonexistent"),
        (["--keys", "-"], b"", 1, "standard input has no keys"),
        (["--keys", "-"], b"k" * 40000, 2, "standard input has a key that is too long"),
        (["--keys", "-"], b"176_131****1234\n", 2, "without --mask"),
        (["--keys", "-"], b"a\nrow\nb\n", 1, "header on line 2; no keys were read above it"),
        (["--keys", "-", "--encoding", "UTF-16"], "列\n".encode("utf-16"), 1, r"'\xE5\x88\x97'"),
        (["k", "--anatomy", "--zone", "UTC"], b"", 2, "leave out --zone"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_said_of_bad_keys(words, stdin, code, said):
    assert said in run("get", "-c", "demo", *words, stdin=stdin, code=code).err


@pytest.mark.parametrize("kind", ["thrift2", "rpc"])
def test_a_filter_does_not_take_a_call_for_each_key(gateway, table, kind):
    keys = [*ROWS, b"absent"] * 10
    with Socks() as proxy:
        where = ["-c", gateway(kind), "--proxy", f"socks5h://{proxy.address}", "-t", table]
        result = get_keys(where, keys, "--filter", "ColumnPrefixFilter('a')")
    assert cells_of(result) == [
        cell for cell in expected(ROWS, keys) if cell[1].split(b":", 1)[1].startswith(b"a")
    ]
    assert 8 < proxy.count(b"ColumnPrefixFilter") < 100 < len(keys) / 10


@pytest.mark.parametrize("kind", KINDS)
def test_a_filter_on_large_and_wide_rows(gateway, large_rows, kind):
    table, rows = large_rows
    where = ["-c", gateway(kind), "-t", table, "--versions", "1"]
    result = get_keys(where, list(rows), "--filter", "QualifierFilter(!=,'binary:0001')")
    assert cells_of(result) == [
        (key, column, time, value)
        for key, column, time, value in expected(rows, rows)
        if column[2:] != b"0001" and (column, time + 1) not in rows[key]
    ]


@pytest.mark.parametrize("kind", ["thrift2", "rpc"])
def test_a_filter_with_a_period_and_a_prefix(gateway, table, kind):
    words = ["--filter", "FamilyFilter(!=,'binary:g')", "--column-prefix", "a"]
    words += ["--written", "2019-02-13", "--zone", "UTC"]
    result = get_keys(["-c", gateway(kind), "-t", table], list(ROWS), *words)
    day = range(1_550_016_000_000, 1_550_102_400_000)
    assert cells_of(result) == [
        (key, column, time, value)
        for key, column, time, value in expected(ROWS, ROWS)
        if not column.startswith(b"g:") and column.split(b":", 1)[1][:1] == b"a" and time in day
    ]
