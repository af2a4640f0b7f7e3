"""The help: what a newcomer sees first, the groups of commands, and each command's examples. A
command's help offers the options that it uses, though it accepts all that are common."""

import re
import shlex

import pytest

from tests.manual import MANUAL
from tests.program import ask, commands, examples, run, shared_help
from tests.screen.terminal import Terminal

WRITERS = ["rank", "copy", "create", "load", "index"]
# Their examples work with no scheme, and look for one only for some options or tables.
MAY_USE_A_SCHEME = ["count", "detect", "record", "report"]
# These examples show a check that fails.
FAULTS = re.compile(r"demo:troubled|decode '041_|diff .* calls-day")


def offered(command):
    return set(re.findall(r"^  (?:-\w, |    )(--[\w-]+)", run(command, "--help").out, re.MULTILINE))


def test_tables_offers_nothing_on_schemes_or_writing():
    plain = {"--connect", "--table", "--mask", "--format", "--output"}
    assert offered("tables") == plain | {"--long", "--metrics"}
    unused = ["--write", "--set", "regions=4"]
    assert run("tables", "-c", "demo", *unused) == run("tables", "-c", "demo")


def test_only_the_commands_that_write_offer_it():
    assert [name for name in commands() if "--write" in offered(name)] == WRITERS


@pytest.mark.parametrize("command", [name for name in commands() if name not in MAY_USE_A_SCHEME])
def test_a_command_offers_a_scheme_if_it_reads_one(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = shlex.join(examples(command)[0][-1])
    result = run(*shlex.split(re.sub(r"-s \S+", "", example)), "-s", "absent.scheme", code=None)
    assert ("absent.scheme" in result.err + result.out) == ("--scheme" in offered(command))


def test_rowscope_alone_fits_one_screen():
    text = run(code=2).err
    assert len(text.splitlines()) <= 24
    assert max(map(len, text.splitlines())) <= 80
    for line in ["demo", "learn", "HOST[:PORT]", "help"]:
        assert f"  rowscope {line} " in text
    assert "176_13112341234_2019-02" in run(*re.search(r"lookup -c demo.*", text)[0].split()).out


def test_the_commands_are_grouped_by_task():
    text = run("help").out
    assert text == run("--help").out == run("help", "help").out == run("demo", "-h").out
    groups = dict(re.findall(r"^(\w.*):\n  (\w+)", text, re.MULTILINE))
    assert list(groups.items())[:6] == [
        ("Look into a table", "tables"),
        ("Debug a hot region", "top"),
        ("Change a key", "review"),
        ("Check a cluster", "health"),
        ("Make and fill a table", "create"),
        ("Learn how keys work", "learn"),
    ]
    assert max(map(len, shared_help().splitlines())) <= 80


def test_the_topics_are_true():
    demos = set(re.findall(r"demo:[a-z-]+", run("tables", "-c", "demo:X", code=2).err))
    assert set(re.findall(r"demo:[a-z-]+", run("help", "demo").out)) == demos
    queries = re.findall(r"^  ([1'].*?)(?:  |$)", run("help", "query").out, re.MULTILINE)
    assert len(queries) == 4
    for query in queries:
        assert "_13112341234_2019-" in run("lookup", "-c", "demo", *shlex.split(query)).out


def test_shared_texts_are_only_where_they_apply():
    lookup, scan, schemes = (run("help", name).out for name in ("lookup", "scan", "schemes"))
    assert lookup == run("lookup", "--help").out
    assert ("A QUERY" in lookup, "A QUERY" in scan) == (True, False)
    assert ("Write a KEY" in lookup, "Write a KEY" in scan) == (False, True)
    own, connection = lookup.split("\nConnection options")
    assert ("--connect" in own, "--connect" in connection) == (False, True)
    assert "--connect" not in schemes
    for text, topic in [("--cacert", "connect"), ("Exit codes", "output")]:
        assert (text in lookup, text in run("help", topic).out) == (False, True)


@pytest.mark.parametrize("command", commands())
def test_a_help_begins_with_examples_that_run(command, tmp_path, monkeypatch):
    """Its options are in the man page, which test_shells.py checks."""
    monkeypatch.chdir(tmp_path)
    assert re.search(rf"^\| `{command}[ `]", MANUAL, re.MULTILINE)
    lines = run("help", command).out.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[2] == "Examples:"
    found = examples(command)
    assert len(found) in (2, 3)
    for words in (line for example in found for line in example):
        if command == "learn" and "--list" not in words:
            ui = Terminal(*words)
            try:
                assert ui.see("(page 1 of").send("\x03").exit_code() == 130
            finally:
                ui.close()
        else:
            result = run(*words, code=1 if FAULTS.search(shlex.join(words)) else 0)
            assert result.out or result.err


def test_the_listed_fields_are_those_of_jsonl():
    listed = run("help", "incidents").out.partition("Fields in jsonl:")[2].split()
    assert listed == list(ask("incidents", "-c", "demo:night").rows[0])
