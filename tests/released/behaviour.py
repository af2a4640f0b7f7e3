"""What a script can rely on in a program's help and answers, and how two of them differ."""

import csv
import io
import os
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypedDict

from tests.paths import ROOT
from tests.program import run, shared_help

HERE = Path(__file__).parent
RECORDING = HERE / "recording.json"
RUNS = re.findall(r"^[^#\n].*", (HERE / "runs.txt").read_text(), re.MULTILINE)
KEPT_ROWS = 4  # of a long answer, the first so many are kept, with the number of all
PROSE = {"text", "summary", "title", "bar"}  # fields that are only for people to read

Row = dict[str, Any]


class Option(TypedDict):
    letter: str
    value: str  # as the help names it; empty if it takes none


class Answer(TypedDict):
    code: int
    prints: bool
    files: list[str]
    header: list[str]
    rows: list[Row]
    count: int


def options(program: Path, command: str) -> dict[str, Option]:
    """Those that the help of `command` lists; with no command, those of the shared help."""
    text = run(command, "--help", program=program).out if command else shared_help(program)
    found = re.findall(r"^  (?:-(\w), |    )--([\w-]+)(?: (\S+))?", text, re.MULTILINE)
    return {name: Option(letter=letter, value=value) for letter, name, value in found}


def common_options(main: dict[str, Option]) -> dict[str, Option]:
    """Those of the main help that every command takes. The others are the interface's."""
    return {name: option for name, option in main.items() if name not in ("mouse", "at", "zone")}


def option_differences(old: dict[str, Option], new: dict[str, Option]) -> Iterator[str]:
    for name, option in old.items():
        if name not in new:
            yield f"--{name} is gone"
        elif option["letter"] not in ("", new[name]["letter"]):
            yield f"--{name} is no longer -{option['letter']}"
        elif bool(option["value"]) != bool(new[name]["value"]):
            yield f"--{name} took {option['value'] or 'no value'}"


def answer(program: Path, line: str) -> Answer:
    """Runs a line of runs.txt in the current folder, which is a new one."""
    folder = Path.cwd()
    for name in ("formats", "samples"):
        (folder / name).symlink_to(ROOT / "tests" / name)
    settings = folder / "home/rowscope"
    settings.mkdir(parents=True)
    for name in ("profiles", "progress"):
        shutil.copy(folder / f"formats/{name}-1", settings / name)
    shutil.copy(folder / "formats/calls-1.scheme", settings / "mine.scheme")
    before = set(os.listdir(folder))
    homes = {f"XDG_{kind}_HOME": str(settings.parent) for kind in ("CONFIG", "STATE")}
    words = shlex.split(line.lstrip("+~"))
    result = run(*words, code=None, stdin=b"", program=program, **homes)
    header: list[str] = []
    rows: list[Row] = []
    if line.endswith("-f jsonl"):
        rows = result.rows
    elif line.endswith(("-f csv", "=csv")):
        reader = csv.DictReader(io.StringIO(result.out))
        header, rows = list(reader.fieldnames or []), list(reader)
    files = sorted(set(os.listdir(folder)) - before)
    return Answer(
        code=result.code,
        prints=bool(result.out),
        files=files,
        header=header,
        rows=rows,
        count=len(rows),
    )


def blank(value: Any) -> Any:
    """The empty value of the same JSON type."""
    if isinstance(value, dict):
        return {name: blank(inner) for name, inner in value.items()}
    return 0 if type(value) is float else type(value)()


def promised(line: str, whole: Answer) -> Answer:
    """An answer without what may change: prose, and the values that depend on the clock."""
    rows = [row | {name: blank(row[name]) for name in PROSE & set(row)} for row in whole["rows"]]
    kept = whole.copy()
    kept["rows"] = rows
    if line.startswith("~"):
        kept["rows"], kept["count"] = [blank(row) for row in rows[:1]], 0
    return kept


def holds(new: Any, old: Any) -> bool:
    """Whether `new` is `old`, perhaps with more fields."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(n in new and holds(new[n], old[n]) for n in old)
    return bool(new == old) and isinstance(new, bool) == isinstance(old, bool)


def answer_differences(line: str, old: Answer, new: Answer) -> Iterator[str]:
    if new["code"] != old["code"]:
        yield f"the exit code was {old['code']} and is {new['code']}"
    if old["prints"] and not new["prints"]:
        yield "nothing is printed"
    if new["files"] != old["files"]:
        yield f"the files were {old['files']} and are {new['files']}"
    if new["header"][: len(old["header"])] != old["header"]:
        yield f"the header was {old['header']} and is {new['header']}"
    if line.startswith("+"):
        for row in old["rows"]:
            if not any(holds(other, row) for other in new["rows"]):
                yield f"{row} is gone"
        return
    if new["count"] != old["count"]:
        yield f"there were {old['count']} rows and are {new['count']}"
    for was, now in zip(old["rows"], new["rows"], strict=False):
        if not holds(now, was):
            yield f"{was} is now {now}"
