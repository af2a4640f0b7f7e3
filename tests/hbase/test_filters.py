"""`scan --filter` gives what HBase gives a plain client for the same text."""

import contextlib
import random
import re
import struct
import time

import pytest

from tests.hbase.client import idl
from tests.hbase.relay import Relay
from tests.program import ask, printed, run

KINDS = ["thrift1", "thrift2", "rpc"]
COLUMNS = [b"f:a", b"f:ab", b"f:flag", b"f:peer", b"g:a", b"g:z"]
OPERATORS = ["=", "!=", "<", "<=", ">", ">="]
FLAGGED = "SingleColumnValueFilter('f','flag',=,'binary:1')"
DEPENDS_ON_ORDER = "WHILE|PageFilter|InclusiveStopFilter"


def made_up_rows():
    chance = random.Random(1)
    return {
        b"r%02d" % n: {
            column: b"%d" % chance.randrange(3)
            for column in chance.sample(COLUMNS, chance.randint(2, len(COLUMNS)))
        }
        for n in range(90)
    }


@pytest.fixture(scope="module")
def table(make_table):
    return make_table(made_up_rows(), [b"r30", b"r61"], families="f g")


def simple_filter(chance):
    family, qualifier = chance.choice(COLUMNS).decode().split(":")
    compare = f"{chance.choice(OPERATORS)},'binary:"
    value = f"{compare}{chance.randrange(3)}'"
    key = f"r{chance.randrange(90):02d}"
    column = f"'{family}','{qualifier}'"
    return chance.choice(
        [
            f"PrefixFilter('{key[:2]}')",
            f"RowFilter({compare}{key}')",
            f"RowFilter(=,'regexstring:{key[2]}$')",
            f"InclusiveStopFilter('{key}')",
            f"ValueFilter({value})",
            f"QualifierFilter({compare}{qualifier}')",
            f"FamilyFilter({compare}{family}')",
            f"ColumnPrefixFilter('{qualifier}')",
            f"MultipleColumnPrefixFilter('{qualifier}', 'p')",
            f"ColumnRangeFilter('ab',true,'{max(qualifier, 'b')}',true)",
            f"ColumnValueFilter({column},{value})",
            f"SingleColumnValueFilter({column},{value})",
            f"SingleColumnValueFilter({column},{value},true,true)",
            f"SingleColumnValueExcludeFilter({column},{value})",
            f"DependentColumnFilter({column})",
            f"ColumnPaginationFilter(2,{chance.randrange(2)})",
            f"PageFilter({chance.randint(1, 12)})",
            "FirstKeyOnlyFilter()",
            "KeyOnlyFilter()",
        ]
    )


def operand(chance):
    if chance.random() < 0.15:
        return f"({simple_filter(chance)} {chance.choice(['AND', 'OR'])} {simple_filter(chance)})"
    return chance.choices(["", "SKIP ", "WHILE "], [8, 1, 1])[0] + simple_filter(chance)


def expression(chance):
    text = operand(chance)
    for _ in range(chance.randrange(3)):
        text += f" {chance.choice(['AND', 'OR'])} {operand(chance)}"
    return text


def random_options(chance):
    columns = [c.decode() for c in chance.sample([*COLUMNS, b"f", b"g"], chance.randint(1, 3))]
    options = {
        "--columns": ",".join(columns),
        "--column-prefix": chance.choice("apf"),
        "--keys-only": "",
        "--reverse": "",
    }
    return {name: value for name, value in options.items() if chance.random() < 0.35}


def without_skips(text):
    """HBase runs these three wrongly in reverse, and a regular expression can do what they do."""

    def qualifiers(match):
        texts = re.findall("'(.*?)'", match[0])
        names = {column.decode()[2:] for column in COLUMNS}
        if match[1] == "ColumnRange":
            chosen = [name for name in names if texts[0] <= name <= texts[1]]
        else:
            chosen = [name for name in names if name.startswith(tuple(texts))]
        return f"QualifierFilter(=,'regexstring:^({'|'.join(sorted(chosen))})$')"

    return re.sub(r"(MultipleColumnPrefix|ColumnPrefix|ColumnRange)Filter\(.*?\)", qualifiers, text)


def expected(client, table, text, options):
    """The plain client's rows for the filter alone, of which the options then choose cells."""

    def is_chosen(column):
        family, qualifier = column.split(":")
        listed = options.get("--columns", family).split(",")
        return {family, column} & {*listed} and qualifier.startswith(
            options.get("--column-prefix", "")
        )

    if "--reverse" not in options:
        rows = client.scan(table, filterString=text.encode())
    elif re.search(DEPENDS_ON_ORDER, text):
        rows = client.scan(table, filterString=without_skips(text).encode(), reversed=True)
    else:
        rows = dict(reversed(client.scan(table, filterString=text.encode()).items()))
    answer = []
    for key, cells in rows.items():
        chosen = {c.decode(): v.decode() for c, v in cells.items() if is_chosen(c.decode())}
        if chosen:
            answer.append(
                {"key": key.decode(), "cells": {} if "--keys-only" in options else chosen}
            )
    return answer


def assert_agrees(client, target, table, text, options):
    words = [word for option in options.items() for word in option if word]
    rows = expected(client, table, text, options)
    where = ["-c", target, "-t", table, "--full-scan"]
    got = ask("scan", *where, "--filter", text, *words, code=None)
    assert (got.rows, got.code) == (rows, 0 if rows else 1), (text, words, got.err)
    return rows


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seeds", [range(50), pytest.param(range(50, 600), marks=pytest.mark.slow)])
def test_random_filters(client, gateway, table, kind, seeds):
    with_rows = 0
    for seed in seeds:
        chance = random.Random(f"{kind} {seed}")
        text, options = expression(chance), random_options(chance)
        # HBase refuses a few, such as a reversed scan that needs only one family for its filter.
        with contextlib.suppress(idl().TIOError):
            with_rows += bool(assert_agrees(client, gateway(kind), table, text, options))
    assert with_rows > len(seeds) / 2


def test_a_reversed_scan_gives_the_cells_that_hbase_loses_in_reverse(client, gateway, table):
    changed = 0
    for seed in range(300):
        text = expression(random.Random(seed))
        if re.search(DEPENDS_ON_ORDER, text):
            continue
        backward = None
        with contextlib.suppress(idl().TIOError):
            backward = client.scan(table, filterString=text.encode(), reversed=True)
        if backward != client.scan(table, filterString=text.encode()):
            changed += 1
            assert_agrees(client, gateway(KINDS[changed % 3]), table, text, {"--reverse": ""})
    assert changed > 5


def test_a_reversed_scan_of_one_column_keeps_rows_that_hbase_loses_with_all(client, gateway, table):
    text = (
        "(ColumnRangeFilter('ab',true,'peer',true) AND ColumnRangeFilter('ab',true,'flag',true))"
        " OR FamilyFilter(>,'binary:f')"
    )
    options = {"--columns": "f:ab", "--keys-only": "", "--reverse": ""}
    keys = [key.decode() for key, cells in made_up_rows().items() if b"f:ab" in cells]
    rows = assert_agrees(client, gateway(), table, text, options)
    assert [row["key"] for row in rows] == keys[::-1]


@pytest.mark.parametrize("kind", KINDS)
def test_a_reversed_or_of_a_column_prefix(gateway, table, kind):
    scan = ["scan", "-c", gateway(kind), "-t", table, "--full-scan", "--filter"]
    text = "ColumnPrefixFilter('p') OR PrefixFilter('r1')"
    backward = ask(*scan, text).rows[::-1]
    assert ask(*scan, text, "--reverse").rows == backward
    assert ask(*scan, text, "--reverse", "--limit", "3").rows == backward[:3]
    assert ask(*scan, text, "--reverse", "--start", "r70", "--rate", "19").rows == [
        row for row in backward if row["key"] >= "r70"
    ]
    stopping = f"({text}) AND InclusiveStopFilter('r15')"
    assert ask(*scan, stopping, "--reverse").rows == [r for r in backward if r["key"] >= "r15"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_reversed_filter_with_no_column_prefixes_passes_every_column(gateway, table, kind):
    scan = ["scan", "-c", gateway(kind), "-t", table, "--full-scan", "--reverse", "--filter"]
    stop = "InclusiveStopFilter('r85')"
    rows = ask(*scan, f"MultipleColumnPrefixFilter() AND {stop}").rows
    assert len(rows) == 5
    assert rows == ask(*scan, stop).rows


@pytest.mark.parametrize("kind", KINDS)
def test_a_reversed_or_over_many_and_large_rows(gateway, make_table, kind):
    sizes = {b"k%04d" % n: 60_000 if 300 < n < 500 else 1 for n in range(1500)}
    rows = {key: {b"f:a": b"1", b"f:p": b"x" * size, b"f:z": b"1"} for key, size in sizes.items()}
    words = ["-c", gateway(kind), "-t", make_table(rows, [b"k0700"]), "--full-scan", "--reverse"]
    got = ask("scan", *words, "--filter", "ColumnPrefixFilter('p') OR ColumnPrefixFilter('z')")
    assert got.rows == [
        {"key": key.decode(), "cells": {"f:p": "x" * size, "f:z": "1"}}
        for key, size in reversed(sizes.items())
    ]


@pytest.mark.parametrize(
    "text",
    [
        "PrefixFilter('r0') OR PrefixFilter('r1') AND ValueFilter(=,'binary:1')",
        "PrefixFilter('r1') AND SKIP ValueFilter(!=,'binary:1')",
        "ColumnPrefixFilter('a') AND WHILE RowFilter(<,'binary:r17')",
        "PageFilter(7)",
        FLAGGED,
    ],
)
def test_filters_that_were_misread(client, gateway, table, text):
    for options in ({}, {"--keys-only": ""}, {"--columns": "f:a"}, {"--column-prefix": "a"}):
        assert assert_agrees(client, gateway(), table, text, options)


def test_keys_only_does_not_change_what_skip_sees(client, gateway, table):
    text = "SKIP ColumnValueFilter('f','peer',=,'binary:2')"
    assert assert_agrees(client, gateway(), table, text, {"--keys-only": ""})


@pytest.mark.parametrize(
    "text",
    [
        "RowFilter(>=,'binaryprefix:r8')",
        "QualifierFilter(=,'substring:LA')",
        "QualifierFilter(!=,'regexstringnocase:^A')",
        "ColumnCountGetFilter(2)",
        "ColumnRangeFilter('',true,'flag',FALSE)",
        "DependentColumnFilter('f','a',true)",
        "DependentColumnFilter('f','a',false,=,'binary:1')",
        "SingleColumnValueExcludeFilter('g','z',>,'binary:0',true,false)",
        "PrefixFilter('r0') OR TimestampsFilter(1,2)",
        "PrefixFilter('r0') OR TimestampsFilter()",
        "KeyOnlyFilter(false) AND FirstKeyOnlyFilter()",
    ],
)
def test_the_rarer_forms_with_no_gateway(client, gateway, table, text):
    assert assert_agrees(client, gateway("rpc"), table, text, {})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("PrefixFilter(a)", "as in PrefixFilter('176_')"),
        ("PageFilter(-1)", "as in PageFilter(10)"),
        ("ColumnPaginationFilter(3000000000,0)", "arguments of ColumnPaginationFilter"),
        ("ValueFilter(<,'substring:a')", "after = or !="),
        ("ValueFilter(=,'1')", "The comparators are"),
        ("SingleColumnValueFilter('f','a',=,'binary:1',true)", "check the arguments"),
        ("ValueFilter(=,'regexstring:(')", "Unclosed group"),
    ],
)
def test_what_a_gateway_refuses_is_refused_with_none(gateway, table, text, cause):
    words = ["scan", "-t", table, "--full-scan", "--filter", text, "-c"]
    run(*words, gateway(), code=2)
    assert cause in run(*words, gateway("rpc"), code=2).err


def test_brackets_that_hbase_itself_cannot_read(client, gateway, table):
    text = "PrefixFilter('r0') OR PrefixFilter('r1') AND ValueFilter(=,'binary:1')"
    rows = ask("scan", "-c", gateway(), "-t", table, "--full-scan", "--filter", f"({text})").rows
    assert rows == expected(client, table, text, {})


def test_a_reversed_filter_does_not_see_the_stop_key(gateway, table):
    words = ["scan", "-c", gateway(), "-t", table, "--start", "r05", "--stop", "r09", "--reverse"]
    keys = ["r08", "r07", "r06", "r05"]
    assert ask(*words, "--filter", "WHILE RowFilter(<,'binary:r09')").column("key") == keys
    assert ask(*words, "--filter", "PageFilter(2)").column("key") == keys[:2]


@pytest.mark.parametrize("kind", KINDS)
def test_escapes_mean_bytes(gateway, make_table, kind):
    number = struct.pack(">q", 0x27FB5C)
    rows = {b"\xfb1": {b"f:n": b"a.c"}, b"'": {b"f:n": b"abc"}, b"\\": {b"f:n": number}}
    words = ["scan", "-c", gateway(kind), "-t", make_table(rows), "--full-scan", "--filter"]
    for text, key in {
        r"PrefixFilter('\xFB')": b"\xfb1",
        r"PrefixFilter('\x27')": b"'",
        r"PrefixFilter('''')": b"'",
        r"PrefixFilter('\x5c')": b"\\",
        f"ValueFilter(=,'binary:{printed(number).replace(chr(39), chr(39) * 2)}')": b"\\",
        r"ValueFilter(=,'regexstring:a\x2Ec')": b"\xfb1",
        r"ValueFilter(=,'regexstring:a\.\w')": b"\xfb1",
    }.items():
        assert ask(*words, text).column("key") == [printed(key)], text
    assert "could not parse --filter" in run(*words, "NoSuchFilter('a')", code=2).err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("PrefixFilter('a", "no closing quote"),
        ("PrefixFilter('a') and KeyOnlyFilter()", "in capital letters"),
        ("PrefixFilter('a') AND", "at its end: expected a filter"),
        ('PrefixFilter("a")', "single quotes"),
        ("(PrefixFilter('a')", "expected AND, OR or ')'"),
        (r"PrefixFilter('\xF')", "two hex digits"),
        (r"ValueFilter(=,'substring:\xFB')", "not UTF-8"),
        ("(" * 100_000, "nested more than 64 deep"),
    ],
    ids=range(8),
)
def test_bad_filters_are_refused_before_connecting(text, cause):
    assert cause in run("scan", "--prefix", "a", "--filter", text, code=2).err


@pytest.mark.parametrize(("kind", "order"), [("thrift1", ["--reverse"]), ("thrift2", [])])
def test_a_filter_that_is_slower_than_the_time_out(gateway, make_table, kind, order):
    """The relay stands for a server that takes 4 ms for each row that the filter reads."""
    rows = {b"k%03d" % n: {b"f:v": b"rare" if n % 333 == 0 else b"usual"} for n in range(700)}

    def delay(request, reply):
        if b"binary:rare" in request:
            bounds = [int(number) for number in re.findall(rb"k(\d\d\d)", request)] or [0]
            time.sleep(0.004 * (max(bounds) - min(bounds)))
        return reply

    with Relay(gateway(kind), delay) as relay:
        words = ["-c", relay.address, "-t", make_table(rows), "--start", "k000", "--stop", "k701"]
        found = ask(
            "scan", *words, *order, "--timeout", "2", "--filter", "ValueFilter(=,'binary:rare')"
        )
    assert found.column("key") == sorted(["k000", "k333", "k666"], reverse=bool(order))
