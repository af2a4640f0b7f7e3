"""Random conditions on random rows, against Python's own comparisons."""

import datetime
import decimal
import gzip
import math
import operator
import random
import re
import struct
import time

import pytest

from tests.program import ask, printed

KINDS = ["thrift1", "thrift2", "rpc"]
SIGNS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))]
# What means something in a pattern or a filter, whole and broken UTF-8, and the ends of the range.
PIECES = [
    *(bytes([byte]) for byte in b"ab0.*\\'\"()[]|$,\n \0\x7f\x80\xbf\xc3\xe4\xed\xf0\xff"),
    *(text.encode() for text in ["é", "中", "😀", "\ufffd", "\u2028"]),
]
DAY = 86_400_000


def typed(value):
    """Bytes as a query takes them."""
    return "".join(f"\\x{byte:02X}" for byte in value)


def text(chance, most=3):
    return b"".join(chance.choices(PIECES, k=chance.randint(1, most)))


def whole(chance, bits):
    size = chance.choice([2, 7, 9, bits - 1, chance.randrange(bits)])
    if chance.random() < 0.05:
        return chance.choice([-(2 ** (bits - 1)), 2 ** (bits - 1) - 1, 0, -1])
    return chance.randrange(-(2**size), 2**size)


def real(chance):
    special = [0.0, -0.0, math.inf, -math.inf, math.nan, 2.0**-20, -(2.0**40)]
    return chance.choice(special) if chance.random() < 0.15 else chance.randint(-40, 40) / 8


def day_of(millis):
    return datetime.datetime.fromtimestamp(millis // 1000, datetime.UTC).date()


def number_cell(make, form):
    def cell(chance):
        value = make(chance)
        return value, struct.pack(form, value)

    return cell


def time_cell(unit):
    def cell(chance):
        millis = chance.choice([0, 17_900 * DAY]) + chance.randint(-4, 4) * DAY
        count = (millis + chance.choice([-1, 0, chance.randrange(DAY)])) // unit
        forms = [struct.pack(">q", count), b"%d" % count]
        forms += [struct.pack(">i", count)] if unit > 1 else []
        return day_of(count * unit), chance.choice(forms)

    return cell


def text_number_cell(chance):
    sign, zeros = chance.choice(["", "", "-", "+"]), chance.choice(["", "", "00"])
    size = chance.choice([chance.randrange(12), chance.randrange(1200), 10**21])
    written = f"{sign}{zeros}{size}{chance.choice(['', '', '.0', '.25', 'e1', 'E-2'])}"
    return decimal.Decimal(written), written.encode()


def decimal_cell(chance):
    scale, unscaled = chance.randint(0, 3), whole(chance, 16)
    stored = struct.pack(">i", scale) + unscaled.to_bytes(3, signed=True)
    return decimal.Decimal(unscaled).scaleb(-scale), stored


def sorted_cell(chance):
    value = whole(chance, 32)
    return value, struct.pack(">I", value + 2**31)


def bool_cell(chance):
    stored = chance.choice([b"\0", b"\1", b"\xff"])
    return stored != b"\0", stored


def text_cell(chance):
    value = text(chance, 2)
    return value, value


def packed_cell(chance):
    value = text(chance, 1)
    return value, gzip.compress(value)


# Each column has a type, and a function that gives a value with its bytes.
COLUMNS = {
    b"f:long": ("long", number_cell(lambda chance: whole(chance, 64), ">q")),
    b"g:int": ("int", number_cell(lambda chance: whole(chance, 32), ">i")),
    b"f:": ("short", number_cell(lambda chance: whole(chance, 16), ">h")),
    b"f:double": ("double", number_cell(real, ">d")),
    b"g:'a', (\xff)": ("float", number_cell(real, ">f")),
    b"f:paid": ("bool", bool_cell),
    b"f:text": ("text", text_cell),
    b"g:digits": ("text-number", text_number_cell),
    b"f:millis": ("millis", time_cell(1)),
    b"g:seconds": ("seconds", time_cell(1000)),
    b"f:decimal": ("decimal", decimal_cell),
    b"f:sorted": ("phoenix-integer", sorted_cell),
    b"g:packed": ("gzip:text", packed_cell),
}


def column_name(column):
    return column[:2].decode() + typed(column[2:])


def word_for(value):
    if isinstance(value, bytes):
        return typed(value)
    if isinstance(value, float) and math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return str(value).lower() if isinstance(value, bool) else str(value)


def condition(chance, name, values, has_fractions=False):
    """A word, and the test that it stands for."""
    values = [value for value in values if value == value]  # noqa: PLR0124
    low, high = sorted(chance.choices(values, k=2))
    if isinstance(low, bool):
        return f"{name}={word_for(low)}", lambda value: value == low
    if not isinstance(low, bytes) and chance.random() < 0.25:
        return f"{name}={word_for(low)}..{word_for(high)}", lambda value: low <= value <= high
    limit, sign = chance.choice([low, high]), chance.choice(["=", *SIGNS])
    if has_fractions and isinstance(limit, int) and chance.random() < 0.3:
        limit += decimal.Decimal(chance.choice(["0.5", "-0.5"]))
    return f"{name}{sign}{word_for(limit)}", lambda value: SIGNS[sign](value, limit)


@pytest.mark.parametrize("seed", SEEDS)
def test_columns_against_brute_force(gateway, make_versioned, seed):
    chance = random.Random(seed)
    newest, stored = {}, {}
    for _ in range(300):
        key = chance.randbytes(chance.randint(1, 6))
        newest[key], stored[key] = {}, {(b"f1:other", 1): b"x"}
        for column, (_, make) in COLUMNS.items():
            for version in range(chance.choice([0, 1, 1, 1, 2, 3])):
                newest[key][column], stored[key][column, version + 1] = make(chance)
    table = make_versioned(stored, [b"\x80"])
    cell_counts = {printed(key): len(row) + 1 for key, row in newest.items()}
    types = [f"--as={column_name(column)}={kind}" for column, (kind, _) in COLUMNS.items()]

    found = 0
    for turn, first in enumerate([*COLUMNS] * (9 if seed else 3)):
        tests, words = {}, []
        for column in {first, chance.choice([first, first, *chance.sample([*COLUMNS], 1)])}:
            values = [row[column] for row in newest.values() if column in row]
            word, tests[column] = condition(chance, column_name(column), values, True)
            words.append(word)
        expected = [
            printed(key)
            for key, row in sorted(newest.items())
            if all(column in row and test(row[column]) for column, test in tests.items())
        ]
        where = ["-c", gateway(KINDS[turn % 3]), "-t", table, "--full-scan"]
        result = ask("lookup", *where, *types, *words, code=0 if expected else 1)
        assert result.column("key") == expected, words
        assert all(len(row["cells"]) == cell_counts[row["key"]] for row in result.rows), words
        found += len(expected)
    assert found > 1000


def key_fields(chance):
    return {
        "a": text(chance),
        "b": text(chance),
        "two": b"".join(chance.choices(PIECES, k=2))[:2],
        "n": whole(chance, 64),
        "m": whole(chance, 20),
        "u": chance.choice([chance.randrange(300), chance.randrange(2**16)]),
        "code": chance.randrange(1000),
        "time": 17_900 * DAY + chance.randrange(-5 * DAY, 5 * DAY),
    }


FIELDS = """field lead text(1)
field a text without "_"
field b text
field two text(2)
field n int
field m int
field u int 0..65535
field code digits(3)
field time time
"""


def clock(row):
    return time.strftime("%Y%m%d%H%M%S", time.gmtime(row["time"] // 1000)).encode()


def inverted(value):
    return bytes(255 - byte for byte in value)


# The key and the columns of a scheme, and how an application writes them.
LAYOUTS = {
    "text": (
        'key {lead}_{a}_{dec(m)}_{code}_{fmt(time,"yyyyMMddHHmmss")}_{b}\n'
        "column f:n {be(n,8)}\ncolumn g:rest {two}{be(u,2)}",
        lambda r: b"_%s_%d_%03d_%s_%s" % (r["a"], r["m"], r["code"], clock(r), r["b"]),
        lambda r: {b"f:n": struct.pack(">q", r["n"]), b"g:rest": r["two"] + r["u"].to_bytes(2)},
    ),
    "binary": (
        "key {lead}{be(u,2)}{invert(two)}{be(n,8)}{be(MAX - time,8)}{sortable(m,4)}{b}\n"
        "column f:a {a}\ncolumn g:code {code}",
        lambda r: (
            r["u"].to_bytes(2)
            + inverted(r["two"])
            + struct.pack(">qqI", r["n"], 2**63 - 1 - r["time"], r["m"] + 2**31)
            + r["b"]
        ),
        lambda r: {b"f:a": r["a"], b"g:code": b"%03d" % r["code"]},
    ),
    "cells": (
        "key {lead}{two}{dec(n)}|{dec(u,5)}\ncolumn f:m {dec(m)}\ncolumn f:t {be(time,8)}\n"
        "column g:all {a}_{code}_{b}",
        lambda r: r["two"] + b"%d|%05d" % (r["n"], r["u"]),
        lambda r: {
            b"f:m": b"%d" % r["m"],
            b"f:t": struct.pack(">q", r["time"]),
            b"g:all": b"%s_%03d_%s" % (r["a"], r["code"], r["b"]),
        },
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_fields_against_brute_force(gateway, make_versioned, tmp_path, layout, seed):
    statements, key_of, cells_of = LAYOUTS[layout]
    (tmp_path / "scheme").write_text(f"zone UTC\n{FIELDS}{statements}\n")
    chance = random.Random(f"{layout} {seed}")
    records, stored = {}, {}
    for _ in range(400):
        record = key_fields(chance)
        key = chance.choice(PIECES)[:1] + key_of(record)
        records[key] = record | {"time": day_of(record["time"])}
        versions = [cells_of(key_fields(chance)), cells_of(record)]
        stored[key] = {(c, v + 1): cell for v in (0, 1) for c, cell in versions[v].items()}
    where = ["-t", make_versioned(stored), "-s", tmp_path / "scheme", "--full-scan"]

    found = 0
    names = [*key_fields(chance)]
    for turn, first in enumerate(names * (12 if seed else 2)):
        tests, words = {}, []
        for name in sorted({first, chance.choice([first, first, chance.choice(names)])}):
            word, tests[name] = condition(chance, name, [row[name] for row in records.values()])
            words.append(re.sub(r"^code=(\d+)$", lambda m: f"code={int(m[1]):03}", word))
        expected = [
            printed(key)
            for key, row in sorted(records.items())
            if all(test(row[name]) for name, test in tests.items())
        ]
        result = ask("lookup", "-c", gateway(KINDS[turn % 3]), *where, *words, code=None)
        assert result.column("key") == expected, (words, result.err)
        assert result.code == (0 if expected else 1) or "no value of" in result.err
        found += len(expected)
    assert found > 500
