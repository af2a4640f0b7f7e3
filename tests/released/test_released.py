"""Today's program beside a recording of the released one. docs/architecture.md says more."""

import json
import shlex

import pytest

from tests.paths import CHECKED, ROOT
from tests.program import commands, run
from tests.released.behaviour import (
    RECORDING,
    RUNS,
    answer,
    answer_differences,
    common_options,
    option_differences,
    options,
    promised,
)
from tests.screen.terminal import ENTER

RELEASED = json.loads(RECORDING.read_text())
NO_MARKERS = "{'level': 'note', 'check': 'deletes', 'text': ''} is gone"
# What differs on purpose. CHANGELOG.md has the upgrade step for each.
CHANGED = {
    "+ why -c demo 13112341234 2019-02 -f csv": [
        "{'level': 'warn', 'check': 'other-zone', 'text': ''} is gone",
        "{'level': 'warn', 'check': 'other-month', 'text': ''} is gone",
        NO_MARKERS,
    ],
    "+ why -c demo 13112341234 2020-02 -f jsonl": [NO_MARKERS],
    "scan -c demo --limit 1 --raw": ["the exit code was 2 and is 0"],
}
VALUES = {
    "TARGET": "demo",
    "NAME-OR-FILE": "calls",
    "NAME=N": "regions=4",
    "URL": "off",
    "socks5h://HOST:PORT": "socks5h://proxy.invalid:1080",
    "NAME=env:VAR|file:PATH": "Token=env:LANG",
    "F:Q,...": "f:dur",
    "CHARSET": "UTF-8",
    "PERIOD": "2019",
    "PHONE": "13112341234",
}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def differences(line, program=CHECKED):
    today = promised(line, answer(program, line))
    return list(answer_differences(line, RELEASED["runs"][line], today))


def test_every_run_is_recorded_and_every_command_is_run():
    assert list(RELEASED["runs"]) == RUNS
    names = set(RELEASED["options"]) - {""}
    assert names <= set(commands())
    for ending in ("jsonl", "csv"):
        assert names <= {word for line in RUNS if line.endswith(ending) for word in line.split()}


@pytest.mark.parametrize("command", RELEASED["options"])
def test_options(command):
    own = RELEASED["options"][command]
    assert list(option_differences(own, options(CHECKED, command))) == []
    # All at once, by name and by letter. --help ends the run once they have been read.
    common = common_options(RELEASED["options"][""])
    words = command.split()
    for name, option in (common | own).items():
        value = VALUES.get(option["value"]) or option["value"].split("|")[0]
        values = ["1" if value.isupper() else value] * bool(value)
        words += [f"--{name}", *values]
        if option["letter"]:
            words += [f"-{option['letter']}", *values]
    assert "Usage" in run(*words).out
    assert "--nothing" in run(*words[: bool(command)], "--nothing", "--help", code=2).err


@pytest.mark.parametrize("line", RUNS)
def test_run(line):
    assert differences(line) == CHANGED.get(line, [])


def test_a_stored_lesson_is_played(start):
    ui = start("learn", "statements", "--lessons", ROOT / "tests/formats/lessons-1")
    ui.see("There are 64 regions, row10 sorts first, and this costs $0.")
    ui.send(f"{ENTER}300{ENTER}").see("That is the usual table.")
    ui.send(f"{ENTER}64{ENTER}").see("Yes, 64.").send(ENTER).see("Which phone")
    ui.send(f"{ENTER}2019-02{ENTER}").see("Right.").send(ENTER).see("Does the design pass?")


def changed_program(folder, change, code="${PIPESTATUS[0]}"):
    """Today's program with its output passed through sed, or with another exit code."""
    program = folder / "changed"
    command = f'{shlex.quote(str(CHECKED))} "$@" | sed {shlex.quote(change)}'
    program.write_text(f"#!/bin/bash\n{command}\nexit {code}\n")
    program.chmod(0o700)
    return program


KEY = "key 13112341234 '2019-02-13 12:12:12' -f jsonl"
SPLITS = "splits --set regions=4 -f csv"
SCHEMES = "+ schemes -f jsonl"


@pytest.mark.parametrize(
    ("line", "change", "complaint"),
    [
        (KEY, 's/"salt"/"bucket"/', "is now"),
        (KEY, 's/:176/:"176"/', "is now"),
        (KEY, "s/176_/177_/", "is now"),
        (KEY, "d", "nothing is printed"),
        (SPLITS, "s/^/new,/", "the header was"),
        (SPLITS, "$d", "there were 3 rows"),
        (SCHEMES, '/"calls-day"/d', "is gone"),
        (KEY, 's/^{/{"new":1,/', None),
        (SPLITS, r"s/\r\?$/,new/", None),
        (SCHEMES, 'p; s/"summary":"/&Other words. /', None),
    ],
)
def test_only_a_break_is_noticed(line, change, complaint, tmp_path):
    found = differences(line, changed_program(tmp_path, change))
    assert complaint in found[0] if complaint else found == []


def test_another_exit_code_is_noticed(tmp_path):
    program = changed_program(tmp_path, "", code="1")
    assert differences(KEY, program) == ["the exit code was 0 and is 1"]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("s/--samples/--count/", "--samples is gone"),
        ("s/-n, /    /", "--samples is no longer -n"),
        ("s/--samples N/--samples  /", "--samples took N"),
    ],
)
def test_a_changed_option_is_noticed(change, complaint, tmp_path):
    today = options(changed_program(tmp_path, change), "top")
    assert list(option_differences(RELEASED["options"]["top"], today)) == [complaint]
