"""What `rowscope code` writes compiles with javac, and gives rowscope's keys and bounds."""

import itertools
import random
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.code import cases, running
from tests.code.cases import DAY, fields_in_key, fields_of, typed
from tests.code.running import ABSENT, REFUSED
from tests.hbase.cluster import java
from tests.paths import ROOT
from tests.program import ask


def class_name(path):
    return re.sub(r"\W", "", f"{path.parent.name} {path.stem}".title())


FILES = [*ROOT.glob("keys/schemes/*.scheme"), *ROOT.glob("examples/*.scheme")]
FILES += [ROOT / f"tests/formats/{name}-1.scheme" for name in ["detected", "more-statements"]]
SHIPPED = {class_name(path): path.read_text() for path in sorted(FILES)}
PARTS = [cases.as_text(name, part) for name, parts in cases.PARTS.items() for part in parts]
FUNCTIONS = {"Functions": cases.scheme_of(PARTS)}
FALLIBLE = {
    f"Fallible{i}": (cases.scheme_of([cases.as_text(name, part)]), cases.FALLIBLE[name][part])
    for i, (name, part) in enumerate((n, p) for n in cases.FALLIBLE for p in cases.FALLIBLE[n])
}
FUNCTIONS |= {name: scheme for name, (scheme, _) in FALLIBLE.items()}


def seeded(seeds):
    formulas = {f"Formulas{seed}": cases.random_formulas(seed) for seed in seeds}
    return formulas | {f"Design{seed}": cases.random_design(seed) for seed in seeds}


SCHEMES = SHIPPED | FUNCTIONS | cases.DESIGNS | cases.AWKWARD | seeded(range(6))
WITH_SCANS = [
    name
    for name in SCHEMES
    if name in SHIPPED | cases.DESIGNS or re.fullmatch(r"Design\d+|Keywords", name)
    if name not in ("ExamplesMd5Prefix", "ExamplesParcels")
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
    """On `count` records that have a key, and on one that the code refuses."""
    chance = random.Random(name)
    fields = fields_in_key((code.folder / f"{name}.scheme").read_text())
    taken, refused = [], []
    for _ in range(2000):
        values = [field.value(chance) for field in fields]
        (refused if code.in_python(name, "key", *values) == REFUSED else taken).append(values)
        if len(taken) == count:
            break
    assert compare_keys(code, name, taken + refused[:1]) == count


def compare_scans(code, name, ranges):
    """Returns how many ranges the code took. It may refuse only what the manual says it does."""
    text = (code.folder / f"{name}.scheme").read_text()
    first, time = [
        next(f for f in fields_of(text) if (f.name == "time") == is_time)
        for is_time in (False, True)
    ]
    chance = random.Random(name)
    values = (first.value(chance) for _ in range(100))
    usable = [
        v for v in values if code.call(name, "scans", v, 2 * 10**12, 2 * 10**12 + 1) != REFUSED
    ]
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
    lengths = chance.sample(cases.LENGTHS * count, count)
    return [(start := chance.choice(cases.STARTS), start + length) for length in lengths]


def compare_splits(code, name):
    has_splits = "\nsplits " in (code.folder / f"{name}.scheme").read_text()
    expected = [row["key"] for row in answer(code, name, "splits")] if has_splits else []
    assert code.call(name, "split_keys") == expected


@pytest.mark.parametrize("name", SCHEMES)
def test_keys_and_split_keys(code, name):
    assert code.call(name, "_main") is None
    compare_splits(code, name)
    if name not in FUNCTIONS:
        compare_random_keys(code, name, 2)


@pytest.mark.parametrize("name", WITH_SCANS)
def test_scans(code, name):
    assert compare_scans(
        code, name, [*random_ranges(name, 2), (1582992000000, 1582992000000 + DAY)]
    )


def test_functions_on_unusual_values(code):
    def cycle(values):
        return itertools.islice(itertools.cycle(values), len(cases.TEXTS))

    digits = [text for text in cases.VALUES["digits"] if text.isdigit()]
    columns = [cases.TEXTS, cases.TIMES, cases.NUMBERS, cases.NUMBERS[::-1][3:], digits, [0, 7, 99]]
    records = list(zip(*map(cycle, columns), strict=True))
    assert compare_keys(code, "Functions", records) == len(records)


@pytest.mark.parametrize("name", FALLIBLE)
def test_functions_refuse_what_rowscope_does(code, name):
    assert compare_keys(code, name, [[value] for value in FALLIBLE[name][1]]) > 0


def test_fields_refuse_what_rowscope_does(code):
    time = 1600000000000
    phones = ["", "1a", "1" * 16, "13112341234"]
    assert compare_keys(code, "SchemesCalls", [[phone, time] for phone in phones]) == 1
    assert compare_keys(code, "ExamplesOpentsdb", [["1234567", time, n] for n in (-1, 1, 2)]) == 1
    assert compare_keys(code, "Typed", [["32768", "ab"], ["1", "é"], ["1", "éa"]]) == 1
    assert compare_keys(code, "SchemesTimeline", [["x" * n, time, 1] for n in (32745, 32746)]) == 1
    doubles = ["-0.0", "0.1", ".5e-320", "1e999", "1e-999", "0e9", "1d", "1.2.3"]
    assert compare_keys(code, "TypedDouble", [[text] for text in doubles]) == 4
    assert compare_keys(code, "TypedUuid", [["0f8fad-5bd9cb-469f-a165-70867728950e"]]) == 0
    # rowscope would make another phone of these.
    for phone in ["008613112341234", "+8613112341234", "１２３４５６", "13112341234\n", None]:
        assert code.call("SchemesCalls", "key", phone, time) == REFUSED
    assert code.in_python("SchemesCalls", "key", "13112341234", time + 0.5) == REFUSED
    assert code.in_python("SchemesTimeline", "key", "\ud800", time, 1) == REFUSED


def test_times_that_the_languages_would_format_differently_are_refused(code):
    for time in [cases.instant("1582-10-01"), cases.instant("3005-07-01"), cases.MAX, -cases.MAX]:
        assert code.call("DayInNewYork", "key", "a", time) == REFUSED
    assert compare_keys(code, "DayFirst", [["a", cases.instant("9999-12-31"), "b"]]) == 1


def test_ranges_that_are_refused(code):
    for first, last in [(5, 5), (6, 5), (0, cases.MAX)]:
        assert code.call("SchemesCalls", "scans", "13112341234", first, last) == REFUSED
    assert code.call("Week", "scans", "a", -1, DAY) == REFUSED
    assert code.call("Micros", "scans", "a", 0, cases.MAX) == REFUSED


def test_the_hour_that_repeats(code):
    first, hour = cases.instant("2021-11-07 05:00"), cases.HOUR
    for start, end in [(first + 1, first + DAY), (0, first + hour), (0, first + 2 * hour - 2)]:
        assert code.call("DayInNewYork", "scans", "a", start, end) == REFUSED
        period = f"time={typed(start)}..{typed(end - 1)}"
        assert answer(code, "DayInNewYork", "plan", "id=a", period) == REFUSED
    [row] = answer(code, "DayInNewYork", "plan", "id=a", "time=2021-11-07 01:00..2021-11-07 01:59")
    both_passes = code.call("DayInNewYork", "scans", "a", first, first + 2 * hour)
    assert both_passes == [[row["start"], row["stop"]]]


def test_nulls(code):
    assert code.call("Nulls", "key", "", None, "", None, "") == "\\x00\\x00"
    assert code.call("Nulls", "key", "abc", 0, "", 7, "") == "abc\\x00\\x00197001017"
    assert code.call("Nulls", "key", "", None, "5", None, "") == "\\x00c5\\x00"


def test_a_choice_can_be_given(code):
    keys = answer(code, "ExamplesRoundRobin", "key", "phone=555", f"time={typed(0)}")
    chosen = [code.call("ExamplesRoundRobin", "key_with", "555", 0, n) for n in range(-1, 9)]
    assert chosen == [REFUSED, *(row["key"] for row in keys), REFUSED]


def test_there_are_no_scans_where_plan_reads_the_whole_table(code):
    assert code.call("ExamplesMd5Prefix", "scans", "555", 0, 1) == ABSENT
    for ending in ["java", "py"]:
        text = (code.folder / f"ExamplesMd5Prefix.{ending}").read_text()
        assert "There are no scans(): to find one phone in a range of time" in text


def test_the_python_passes_ruff_and_mypy(code):
    rules = ["--select", "B,C4,E,F,I,SIM,UP,W", "--target-version", "py310", "--line-length", "100"]
    for tool in [["ruff", "check", "--isolated", *rules], ["mypy", "--strict", "--config-file="]]:
        command = [sys.executable, "-m", *tool, *code.folder.glob("*.py")]
        done = subprocess.run(command, cwd=code.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_a_file_has_nothing_that_it_does_not_use(code):
    for path in [*code.folder.glob("*.java"), *code.folder.glob("*.py")]:
        text = path.read_text()
        assert text.isascii()
        defined = r"^import .*\.(\w+);|private static (?:final )?\S+ (\w+)|^def (_\w+)|^([A-Z_]+) ="
        words = Counter(re.findall(r"\w+", text))
        names = map("".join, re.findall(defined, text, re.MULTILINE))
        assert [name for name in names if words[name] < 2] == [], path.name


def test_lets_keep_their_names(code):
    text = (code.folder / "SchemesCalls.java").read_text()
    assert "private static final long BUCKETS = 300;" in text
    assert "long salt = xxh32(utf8(phone + clock(time).format(MONTH_FORMAT)), 0) % BUCKETS;" in text
    assert "public static byte[] key(String phone, long time) {" in text
    python = (code.folder / "SchemesCalls.py").read_text()
    assert "def key(phone: str, time: int) -> bytes:" in python


def test_long_texts_are_cut_between_their_parts(code):
    python = (code.folder / "SchemesLast4Xor6.py").read_text()
    assert "{dec(flag)}\n# _{dec(dur,4)}\n" in python
    for name, ending in itertools.product(SHIPPED, ["java", "py"]):
        text = (code.folder / f"{name}.{ending}").read_text()
        assert not re.search(r'CRC [^"]*" \+ "', text), name
    java = (code.folder / "SchemesCalls.java").read_text()
    assert '+ "215_13112341234_2019-01-31 23:59:59|");' in java


def test_every_function_of_the_language_is_tried():
    tables = "".join(path.read_text() for path in ROOT.glob("keys/language/functions/*.c"))
    names = re.findall(r'{(?:FUNCTION_TO_\w+|BINARY)\("([^"]+)"', tables)
    assert len(names) == tables.count(".apply =")
    assert set(names) == set(cases.PARTS | cases.FALLIBLE)


@pytest.mark.slow
def test_many_schemes_and_values(tmp_path):
    """On a real Java 8."""
    schemes = SCHEMES | seeded(range(100, 130))
    write_all(tmp_path, schemes)
    with running.started(tmp_path, java("1.4.13")[0]) as code:
        for name in schemes:
            assert code.call(name, "_main") is None, name
            compare_splits(code, name)
            if name not in FALLIBLE:
                compare_random_keys(code, name, 6)
            if name in WITH_SCANS or name.startswith("Design"):
                assert compare_scans(code, name, random_ranges(f"{name}+", 12))
