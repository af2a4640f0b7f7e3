"""The code that `rowscope code` writes compiles with javac, and gives rowscope's keys and bounds."""

import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.code import cases, running
from tests.code.cases import DAY, fields_in_key, fields_of, typed
from tests.code.running import ABSENT, CHECK_FAILED, REFUSED
from tests.paths import ROOT
from tests.program import ask, run


def class_name(path):
    return re.sub(r"\W", "", f"{path.parent.name} {path.stem}".title())


FILES = [*ROOT.glob("keys/schemes/*.scheme"), *ROOT.glob("examples/*.scheme")]
FILES += [ROOT / f"tests/formats/{name}-1.scheme" for name in ["detected", "more-statements"]]
SHIPPED = {class_name(path): path.read_text() for path in sorted(FILES)}
PARTS = [cases.as_text(name, part) for name, parts in cases.PARTS.items() for part in parts]
FUNCTIONS = {"Functions": cases.scheme_of(PARTS)}
FALLIBLE = {
    f"Fallible{name.replace('/', 'division').title()}{i}": cases.scheme_of([cases.as_text(name, part)])
    for name, parts in cases.FALLIBLE.items()
    for i, part in enumerate(parts)
}


def seeded(seeds):
    formulas = {f"Formulas{seed}": cases.random_formulas(seed) for seed in seeds}
    return formulas | {f"Design{seed}": cases.random_design(seed) for seed in seeds}


SCHEMES = SHIPPED | FUNCTIONS | FALLIBLE | cases.DESIGNS | cases.AWKWARD | seeded(range(6))
WITH_SCANS = [
    name
    for name in SCHEMES
    if name in SHIPPED | cases.DESIGNS | {"Keywords": ""} or re.fullmatch(r"Design\d+", name)
    if name not in ["ExamplesMd5Prefix", "FormatsMoreStatements1X"]
]


def in_parallel(function, items):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, items))


def write_all(folder, schemes):
    for name, text in schemes.items():
        (folder / f"{name}.scheme").write_text(text)
    in_parallel(lambda name: running.write(folder, name, "-s", folder / f"{name}.scheme"), schemes)


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    write_all(folder, SCHEMES)
    with running.started(folder) as started:
        yield started


def answer(code, name, command, *words):
    """REFUSED if rowscope does."""
    result = ask(command, "-s", code.folder / f"{name}.scheme", "--", *words, code=None)
    assert result.code in (0, 2), result.err
    return REFUSED if result.code else result.rows


def compare_keys(code, name, records):
    """Returns how many of the records have a key."""
    fields = fields_in_key((code.folder / f"{name}.scheme").read_text())

    def rowscope(values):
        return answer(code, name, "key", *map(cases.Field.word, fields, values))

    expected = in_parallel(rowscope, records)
    for values, rows in zip(records, expected, strict=True):
        keys = [REFUSED] if rows == REFUSED else [row["key"] for row in rows]
        if len(keys) == 1:
            assert code.call(name, "key", *values) == keys[0], values
        for call in [code.in_java, code.in_python] * (len(keys) > 1):
            assert {call(name, "key", *values) for _ in range(40 * len(keys))} == set(keys)
    return len(records) - expected.count(REFUSED)


def compare_random_keys(code, name, count):
    """Goes on until `count` records had a key."""
    chance = random.Random(name)
    fields = fields_in_key((code.folder / f"{name}.scheme").read_text())
    for _ in range(40):
        records = [[field.value(chance) for field in fields] for _ in range(count)]
        count -= compare_keys(code, name, records)
        if not count:
            return
    pytest.fail("rowscope refused nearly every record")


def compare_scans(code, name, ranges):
    """Returns how many ranges the code took. It may refuse only what the manual says it does."""
    text = (code.folder / f"{name}.scheme").read_text()
    first, time = [next(f for f in fields_of(text) if (f.name == "time") == is_time) for is_time in (False, True)]
    chance = random.Random(name)
    values = (first.value(chance) for _ in range(100))
    usable = [v for v in values if code.call(name, "scans", v, 2 * 10**12, 2 * 10**12 + 1) != REFUSED]
    queries = [(value, *span) for value, span in zip(usable * 9, ranges, strict=False)]

    def rowscope(query):
        period = f"{time.name}={typed(query[1])}..{typed(query[2] - 1)}"
        return answer(code, name, "plan", first.word(query[0]), period)

    taken = 0
    for query, rows in zip(queries, in_parallel(rowscope, queries), strict=True):
        scans = code.call(name, "scans", *query)
        if scans == REFUSED and query[1] < (10**12 if name == "LateEpoch" else 0):
            continue
        assert scans == [[row["start"], row["stop"]] for row in rows], query
        taken += 1
    return taken


def random_ranges(name, count):
    chance = random.Random(name)
    lengths = chance.sample(cases.LENGTHS * count, count, counts=None)
    return [(start := chance.choice(cases.STARTS), start + length) for length in lengths]


def compare_splits(code, name):
    has_splits = "\nsplits " in (code.folder / f"{name}.scheme").read_text()
    expected = [row["key"] for row in answer(code, name, "splits")] if has_splits else []
    assert code.call(name, "split_keys") == expected


@pytest.mark.parametrize("name", SCHEMES)
def test_keys_and_split_keys(code, name):
    assert code.call(name, "_main") is None
    compare_splits(code, name)
    if name not in FUNCTIONS | FALLIBLE:
        compare_random_keys(code, name, 2)


@pytest.mark.parametrize("name", WITH_SCANS)
def test_scans(code, name):
    assert compare_scans(code, name, [*random_ranges(name, 3), (1582992000000, 1582992000000 + DAY)])


@pytest.mark.parametrize("name", FUNCTIONS | FALLIBLE)
def test_functions_on_unusual_values(code, name):
    chance = random.Random(name)
    columns = {"s": cases.TEXTS, "t": cases.TIMES, "a": cases.NUMBERS, "d": cases.VALUES["digits"]}
    fields = fields_in_key(SCHEMES[name])
    records = [
        [columns[f.name][i % len(columns[f.name])] if f.name in columns else f.value(chance) for f in fields]
        for i in range(max(len(columns.get(field.name, "kk")) for field in fields))
    ]
    assert compare_keys(code, name, records) > 0


def test_every_function_of_the_language_is_tried():
    tables = "".join(path.read_text() for path in ROOT.glob("keys/language/functions/*.c"))
    names = re.findall(r'{(?:FUNCTION_TO_\w+|BINARY)\("([^"]+)"', tables)
    assert len(names) == tables.count(".apply =")
    assert set(names) == set(cases.PARTS | cases.FALLIBLE)


@pytest.mark.slow
def test_many_schemes_and_values(tmp_path):
    schemes = SCHEMES | seeded(range(100, 160))
    write_all(tmp_path, schemes)
    with running.started(tmp_path) as code:
        for name in schemes:
            assert code.call(name, "_main") is None, name
            compare_splits(code, name)
            compare_random_keys(code, name, 2 if name in FALLIBLE else 6)
            if name in WITH_SCANS or name.startswith("Design"):
                assert compare_scans(code, name, random_ranges(f"{name}+", 20))
