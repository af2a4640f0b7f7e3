"""A command's help offers the options that it uses, though it accepts all that are common."""

import re
import shlex

import pytest

from tests.manual import MANUAL
from tests.program import commands, run

WRITERS = ["create", "load", "index", "copy", "rank"]
# Their examples work with no scheme, and look for one only for some options or tables.
MAY_USE_A_SCHEME = ["count", "detect", "record", "report"]


def offered(command):
    return set(re.findall(r"^  (?:-\w, |    )(--[\w-]+)", run(command, "--help").out, re.MULTILINE))


def test_tables_offers_nothing_on_schemes_or_writing():
    plain = {"--connect", "--table", "--mask", "--format", "--output", "--help", "--version"}
    assert offered("tables") == plain | {"--long", "--metrics"}
    unused = ["--write", "--set", "regions=4"]
    assert run("tables", "-c", "demo", *unused) == run("tables", "-c", "demo")


def test_only_the_commands_that_write_offer_it():
    assert [name for name in commands() if "--write" in offered(name)] == WRITERS


@pytest.mark.parametrize("command", [name for name in commands() if name not in MAY_USE_A_SCHEME])
def test_a_command_offers_a_scheme_if_it_reads_one(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = re.search(r"Example:\n  rowscope ([^>\n]*)", run(command, "--help").out)[1]
    result = run(*shlex.split(re.sub(r"-s \S+", "", example)), "-s", "absent.scheme", code=None)
    assert ("absent.scheme" in result.err + result.out) == ("--scheme" in offered(command))


def test_each_command_has_a_working_example_and_is_in_the_manual(tmp_path, monkeypatch):
    """Its options are in the man page, which test_shells.py checks."""
    monkeypatch.chdir(tmp_path)
    run("generate", "--records", "100", "-o", "made-up.csv")
    assert "lookup" in commands()
    for command in commands():
        assert re.search(rf"^\| `{command}[ `]", MANUAL, re.MULTILINE), command
        usage = run(command, "--help").out
        assert max(map(len, usage.splitlines())) <= 80
        example = re.search(r"Example:\n  rowscope (.*)", usage)[1]
        result = run(*shlex.split(example))
        assert result.out or result.err
