"""Lookups, against the rows that Phoenix's SELECT * gave."""

import operator
import random
from collections.abc import Iterable, Iterator
from typing import Any

from tests.hbase.phoenix.client import Answer, Phoenix
from tests.hbase.phoenix.tables import KINDS, ORDER, SHOWN, Table, as_float
from tests.program import ask

SIGNS = {"=": operator.eq, ">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}

# The place of a column, a sign, and a value as Phoenix shows it.
Condition = tuple[int, str, str | None]


def comparable(kind: str, text: str) -> Any:
    """A query names a time to the millisecond, and covers all of it."""
    value = ORDER[kind](text)
    return f"{value}{'.' * (len(value) == 19)}000"[:23] if kind in ("date", "timestamp") else value


def typed(kind: str, text: str) -> str:
    if kind in ("date", "timestamp"):
        return str(comparable(kind, text))
    if kind == "text":
        return text.replace("\\", "\\x5C")
    return str(SHOWN[kind](text)) if kind == "binary" else text


def key_conditions(table: Table, rows: Answer) -> Iterator[list[Condition]]:
    """Equal on the first few key columns, and a range on the next; or a test of another column."""
    chance = random.Random(table.name)
    kinds = [KINDS[sql_type] for _, sql_type in table.columns]
    firsts = filter(None, (row[0] for row in rows))
    yield [(0, ">=", min(firsts, key=lambda text: comparable(kinds[0], text)))]
    for equal in [0, 0, 1, chance.randrange(table.key_length)]:
        row, other = chance.choice(rows), chance.choice(rows)
        tests: list[Condition] = [(i, "=", row[i]) for i in range(equal)]
        low, high = row[equal], other[equal]
        if low is not None:
            tests.append((equal, chance.choice(list(SIGNS)), low))
            if tests[-1][1] in (">", ">=") and holds(kinds[equal], high, ">", low):
                tests.append((equal, chance.choice(["<", "<="]), high))
        yield tests
    place = table.key_length
    values = [row[place] for row in rows if row[place]]
    yield [(place, chance.choice(["=", "<="]), value) for value in values[:1]]


def holds(kind: str, value: str | None, sign: str, limit: str | None) -> bool:
    if value is None or limit is None:
        return value is limit
    return bool(SIGNS[sign](comparable(kind, value), comparable(kind, limit)))


def as_selected(table: Table, rows: Answer) -> list[str]:
    kinds = [KINDS[sql_type] for _, sql_type in table.columns]
    return sorted(
        repr([value and SHOWN[kind](value) for kind, value in zip(kinds, row, strict=True)])
        for row in rows
    )


def as_found(table: Table, records: list[dict[str, Any]]) -> list[str]:
    """rowscope's `fields`, in the form that as_selected gives."""
    assert all(list(fields) == [name for name, _ in table.columns] for fields in records)
    return sorted(
        repr(
            [
                as_float(fields[name])
                if KINDS[sql_type] == "float" and fields[name] is not None
                else fields[name]
                for name, sql_type in table.columns
            ]
        )
        for fields in records
    )


def check_lookups(
    target: list[str],
    table: Table,
    rows: Answer,
    phoenix: Phoenix | None = None,
    conditions: Iterable[list[Condition]] | None = None,
) -> list[bool]:
    """With `phoenix`, it returns whether each SELECT that `plan` prints gives the same rows."""
    agreed = []
    names = [name for name, _ in table.columns]
    kinds = [KINDS[sql_type] for _, sql_type in table.columns]
    for tests in filter(None, conditions or key_conditions(table, rows)):
        words = [
            f"{names[i].lower()}{sign}{'' if limit is None else typed(kinds[i], limit)}"
            for i, sign, limit in tests
        ]
        matching = [r for r in rows if all(holds(kinds[i], r[i], s, to) for i, s, to in tests)]
        wanted = as_selected(table, matching)
        result = ask("lookup", *target, *words, "--full-scan", code=0 if wanted else 1)
        assert "miss" not in result.err
        assert as_found(table, result.column("fields")) == wanted, words
        if phoenix:
            (sql,) = set(ask("plan", *target, *words).column("sql"))
            agreed.append(as_selected(table, phoenix.run(sql)) == wanted)
    return agreed
