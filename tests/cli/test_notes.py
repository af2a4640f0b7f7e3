"""A routine answer has one line of notes at most, and an empty one says what may explain it."""

import shlex

import pytest

from tests.program import commands, run

MONTH = "13112341234 2018-12"
KEY = "'007_13112341234_2018-12-12 12:12:21'"
CALLS = "-c demo -t calls"
ROUTINE = [
    "tables -c demo:troubled --long",
    "health -c demo:shop",
    f"describe {CALLS}",
    "describe -c demo:shop -t orders",
    f"regions {CALLS}",
    "regions -c demo:night",
    f"lookup {CALLS} {MONTH}",
    f"lookup {CALLS} {MONTH} --limit 2",
    f"lookup {CALLS} {MONTH} --as auto",
    f"lookup {CALLS} {MONTH} --written 2018..2019",
    f"lookup {CALLS} {MONTH} -o rows.csv",
    f"lookup {CALLS} 2018-12-12 --full-scan",
    f"bill {CALLS} {MONTH}",
    "scan -c demo:shop -t orders --limit 3 --as auto",
    f"count {CALLS} --full-scan --by region --limit 5",
    f"get {CALLS} {KEY}",
    "top -c demo:hot-phone -d 0.1",
    "top -c demo:night --at 03:25",
    "probe -c demo:hot-phone",
    "probe -c demo:night --at 03:10",
    "snapshot -c demo:hot-phone -d 0.1 saved.json",
    "record -c demo --for 1s load.db",
    "incidents -c demo:night",
    f"history {CALLS} 2019-02 --full-scan",
    "report -c demo:night page.md",
    "doctor -c demo",
    "detect -c demo:shop -t orders",
    f"why {CALLS} {MONTH}",
    f"review {CALLS}",
    "design -c demo:shop -t orders",
    "code -s calls --language python",
    "copy -c demo:shop -t products --to-table copied --full-scan --write",
    "diff -c demo:shop -t products --to-table orders --full-scan",
    "create -c demo -t new --write",
    "generate --records 2",
    f"load {CALLS} calls.csv --index peer --write",
    f"index {CALLS} peer --full-scan --write",
    f"rank {CALLS} 2018-12-12 --full-scan",
    "key 13112341234 '2019-02-13 12:12:12'",
    f"plan {CALLS} {MONTH}",
    f"decode {KEY}",
    "splits",
    "schemes",
    "learn --list",
]


def notes(line, code=0):
    return run(*shlex.split(line), code=code).err.splitlines()


def test_every_command_has_a_routine_use():
    assert {line.split()[0] for line in ROUTINE} == set(commands()) - {"help"}


@pytest.mark.parametrize("line", ROUTINE)
def test_a_routine_answer_has_one_note_at_most(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "calls.csv").write_text(
        "caller,callee,time,seconds\n12011112222,12033334444,2021-02-03 04:05:06,7\n"
    )
    assert notes(line, code=int(line.startswith("diff")))[1:] == []


def test_an_empty_answer_names_what_was_assumed():
    cause, scheme = notes(f"lookup {CALLS} 13112341234 2031-02", code=1)
    assert "no rows for phone 13112341234" in cause
    assert "the scheme calls, which assumes that times are in the zone +08:00" in scheme


def test_verbose_shows_every_note():
    said = "\n".join(notes(f"lookup {CALLS} 2018-12-12 --full-scan --limit 1 --verbose"))
    for words in ("using the scheme calls", "64 of 64", "reads every row", "there are more rows"):
        assert words in said


def test_only_types_that_were_guessed_are_called_guesses():
    orders = "scan -c demo:shop -t orders --prefix '\\x01' --as auto"
    assert "guesses: o:id=uuid, o:items=json" in notes(orders)[0]
    assert "more rows. These types are guesses" in notes(f"{orders} --limit 1")[0]
    assert notes(f"scan {CALLS} -s calls --prefix 007_ --as auto") == []
