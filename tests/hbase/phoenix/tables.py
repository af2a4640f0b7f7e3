"""Seeded Phoenix tables of every scalar type, and what rowscope should make of their values."""

import random
import struct
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from tests.hbase.phoenix.client import Phoenix
from tests.program import printed


@dataclass(frozen=True)
class SqlType:
    name: str
    kind: str  # of parameter, as Sql.java knows it
    make: Callable[[random.Random], str]
    varies: bool = False  # in length


def whole(low: int, high: int) -> Callable[[random.Random], str]:
    usual = [low, high, 0, 1, 39, min(high, 256), max(low, -1)]
    return lambda chance: str(chance.choice([*usual, chance.randint(low, high)]))


def real(signs: str, exponent: int) -> Callable[[random.Random], str]:
    def make(chance: random.Random) -> str:
        size = chance.choice(["1", "1.5", "0.1", "2", f"3.25e{exponent}", f"7e-{exponent}"])
        return chance.choice([*(sign + size for sign in signs), "0"])

    return make


def decimal(chance: random.Random) -> str:
    digits = "".join(chance.choices("0123456789", k=chance.choice([1, 2, 3, 7, 38])))
    number = Decimal(f"{digits}e{chance.randint(-45, 20)}")
    size = chance.choice([f"{number:f}", f"{number:f}", "1", "1.01", "1.5", "10", "100", "0.05"])
    return chance.choice([size, "-" + size, size, "-" + size, "0"])


def time(first_year: int, digits: int) -> Callable[[random.Random], str]:
    def make(chance: random.Random) -> str:
        start = datetime(
            chance.choice([first_year, 1970, 2019, 2019, 2019, 2077]), 2, 1, tzinfo=UTC
        )
        moment = start + timedelta(
            seconds=chance.choice([0, -1, 28 * 86400, chance.randrange(10**7)])
        )
        fraction = chance.choice(
            ["0", "999999999", "000000001", str(chance.randrange(10**8, 10**9))]
        )
        return f"{moment:%Y-%m-%dT%H:%M:%S}.{fraction[:digits]}Z"

    return make


def one_of(*texts: str) -> Callable[[random.Random], str]:
    return lambda chance: chance.choice(texts)


TYPES = [
    SqlType(
        "VARCHAR", "text", one_of("r1", "r10", "r2", "r", "a b", "o'x", "~", "张三", "a\\b"), True
    ),
    SqlType("DECIMAL", "decimal", decimal, True),
    SqlType("CHAR(3)", "text", one_of("a", "ab", "abc", "a c", "b", "zzz")),
    SqlType("BINARY(2)", "binary", one_of("0000", "00ff", "4100", "ff00", "ffff", "2741")),
    SqlType("BOOLEAN", "boolean", one_of("true", "false")),
    SqlType("TINYINT", "whole", whole(-128, 127)),
    SqlType("SMALLINT", "whole", whole(-(2**15), 2**15 - 1)),
    SqlType("INTEGER", "whole", whole(-(2**31), 2**31 - 1)),
    SqlType("BIGINT", "whole", whole(-(2**63), 2**63 - 1)),
    SqlType("UNSIGNED_TINYINT", "whole", whole(0, 127)),
    SqlType("UNSIGNED_SMALLINT", "whole", whole(0, 2**15 - 1)),
    SqlType("UNSIGNED_INT", "whole", whole(0, 2**31 - 1)),
    SqlType("UNSIGNED_LONG", "whole", whole(0, 2**63 - 1)),
    SqlType("FLOAT", "float", real("+-", 30)),
    SqlType("DOUBLE", "double", real("+-", 300)),
    SqlType("UNSIGNED_FLOAT", "float", real("+", 30)),
    SqlType("UNSIGNED_DOUBLE", "double", real("+", 300)),
    SqlType("DATE", "date", time(1960, 3)),
    SqlType("TIME", "date", time(1960, 3)),
    SqlType("TIMESTAMP", "timestamp", time(1960, 9)),
    SqlType("UNSIGNED_DATE", "date", time(1971, 3)),
    SqlType("UNSIGNED_TIME", "date", time(1971, 3)),
    SqlType("UNSIGNED_TIMESTAMP", "timestamp", time(1971, 9)),
]
# Not "ff": at the end of a key, Phoenix reads it back as NULL.
VARBINARY = SqlType("VARBINARY", "binary", one_of("00", "0000", "41", "4100", "fe", "ff00"), True)
KINDS = {sql_type.name: sql_type.kind for sql_type in [*TYPES, VARBINARY]}

FLOATS = ["3.4028235e38", "1.4e-45", "0"]
DOUBLES = ["1.7976931348623157e308", "4.9e-324", "0"]
LATE_DATES = ["9999-12-31T23:59:59.999Z", "1970-01-01T00:00:00Z"]
EARLY_DATES = ["0001-01-01T00:00:00Z", "1500-01-01T00:00:00Z", "1969-12-31T23:59:59.999Z"]
LATE_TIMESTAMPS = ["9999-12-31T23:59:59.999999999Z", "1970-01-01T00:00:00.000000001Z"]
WHOLE_BITS = {"TINYINT": 7, "SMALLINT": 15, "INTEGER": 31, "BIGINT": 63}
UNSIGNED_BITS = {"TINYINT": 7, "SMALLINT": 15, "INT": 31, "LONG": 63}
EXTREMES = {
    "VARCHAR": ["~", "\U0010ffff", "x" * 300],
    "DECIMAL": ["9" * 38, "-" + "9" * 38, "0." + "0" * 37 + "1", "-0." + "0" * 37 + "1", "0"],
    "CHAR(3)": ["!", "~~~"],
    "BINARY(2)": ["0000", "ffff"],
    "BOOLEAN": ["true", "false"],
    **{name: [str(-(2**n)), str(2**n - 1), "0", "-1"] for name, n in WHOLE_BITS.items()},
    **{f"UNSIGNED_{name}": ["0", str(2**n - 1)] for name, n in UNSIGNED_BITS.items()},
    "FLOAT": [*FLOATS, *(f"-{size}" for size in FLOATS[:2])],
    "DOUBLE": [*DOUBLES, *(f"-{size}" for size in DOUBLES[:2])],
    "UNSIGNED_FLOAT": FLOATS,
    "UNSIGNED_DOUBLE": DOUBLES,
    "DATE": LATE_DATES + EARLY_DATES,
    "TIME": LATE_DATES + EARLY_DATES,
    "TIMESTAMP": LATE_TIMESTAMPS + EARLY_DATES,
    "UNSIGNED_DATE": LATE_DATES,
    "UNSIGNED_TIME": LATE_DATES,
    "UNSIGNED_TIMESTAMP": LATE_TIMESTAMPS,
}


@dataclass
class Table:
    name: str
    columns: list[tuple[str, str]]  # name and type, in the order of SELECT *
    key_length: int


def make_table(phoenix: Phoenix, number: int, chance: random.Random, schema: str = "") -> Table:
    """Over two rounds of TYPES, each leads a key once ascending and once descending."""
    key = [TYPES[number % len(TYPES)]]
    key += [chance.choice(chance.choice([TYPES, TYPES[:2]])) for _ in range(chance.randint(1, 3))]
    key += [VARBINARY] * (number % 9 == 4)
    descends = [number >= len(TYPES), *(chance.random() < 0.4 and t != VARBINARY for t in key[1:])]
    # Phoenix's SELECT shows every descending BOOLEAN as false. samples.py has one.
    descends = [down and t.kind != "boolean" for down, t in zip(descends, key, strict=True)]
    nullable = [t.varies and chance.random() < 0.8 for t in key]
    others = [TYPES[(2 * number + i) % len(TYPES)] for i in range(2)] + [VARBINARY] * (
        number % 5 == 0
    )
    families = [chance.choice(["", "", "A.", "B."]) for _ in others]

    name = f"{schema}T{number}"
    lines = [f"K{i} {t.name}{'' if nullable[i] else ' NOT NULL'}" for i, t in enumerate(key)]
    lines += [f"{families[i]}V{i} {t.name}" for i, t in enumerate(others)]
    order = ", ".join(f"K{i}{' DESC' * descends[i]}" for i in range(len(key)))
    options = [f"COLUMN_ENCODED_BYTES={chance.choice([0, 1, 2, 2, 4])}"]
    options += [f"SALT_BUCKETS={chance.choice([2, 3])}"] * (number % 3 != 0)
    phoenix.run(
        f"CREATE TABLE {name} ({', '.join(lines)}, CONSTRAINT pk PRIMARY KEY ({order}))"
        f" {', '.join(options)}"
    )

    types = key + others
    for _ in range(20):
        may_be_null = nullable + [True] * len(others)
        values = [
            None if null and chance.random() < 0.25 else t.make(chance)
            for t, null in zip(types, may_be_null, strict=True)
        ]
        if any(values[: len(key)]):
            marks = ",".join("?" * len(types))
            phoenix.run(
                f"UPSERT INTO {name} VALUES ({marks})",
                *zip((t.kind for t in types), values, strict=True),
            )
    names = [f"K{i}" for i in range(len(key))] + [f"V{i}" for i in range(len(others))]
    return Table(name, [(n, t.name) for n, t in zip(names, types, strict=True)], len(key))


def as_float(text: str) -> float:
    return float(struct.unpack("f", struct.pack("f", float(text)))[0])


def shown_time(text: str) -> str:
    seconds, _, fraction = text.rstrip("Z").replace("T", " ").partition(".")
    return seconds + ("." + fraction.ljust(3 if len(fraction) == 3 else 9, "0") if fraction else "")


# For each kind: Phoenix's text as a value in rowscope's JSON, and as one that sorts as in SQL.
SHOWN: dict[str, Callable[[str], Any]] = {
    "text": str,
    "decimal": lambda text: text.rstrip("0").rstrip(".") if "." in text else text,
    "binary": lambda text: printed(bytes.fromhex(text)),
    "boolean": lambda text: text == "true",
    "whole": int,
    "float": as_float,
    "double": float,
    "date": shown_time,
    "timestamp": shown_time,
}
ORDER: dict[str, Callable[[str], Any]] = SHOWN | {
    "text": str.encode,
    "decimal": Decimal,
    "binary": bytes.fromhex,
}
