"""An option that takes one value is refused when it is given two."""

import re

import pytest

from tests.program import ask, commands, option_entries, run

SCAN = ["scan", "-c", "demo", "--limit", "1"]


def options_with_one_value(*command):
    """Each option's name, and two values for it."""
    for entry in option_entries(*command):
        name, value = re.search(r"(--[\w-]+)(?: (\S+))?", entry).groups()
        if value and "may be repeated" not in " ".join(entry.split()):
            yield name, tuple(value.split("|")[:2]) if "|" in value else ("2", "3")


@pytest.mark.parametrize("command", commands())
def test_every_option(command):
    options = set(options_with_one_value(command))
    common = set(options_with_one_value())
    for name, (first, second) in options | common if command == "report" else options - common:
        message = run(command, name, first, name, second, code=2).err
        assert f"{name} was given two different values" in message


def test_the_same_value_may_be_repeated():
    assert ask(*SCAN, "--prefix", "176", "--prefix=176").rows[0]["key"].startswith("176")
    assert "--table was given two" in run("-t", "orders", *SCAN, "--table=calls", code=2).err
    assert "--scheme was given two" in run("splits", "-s", "calls", "-s", "timeline", code=2).err


@pytest.mark.parametrize(
    "words",
    ["--set buckets=3 --set buckets=4", "--as f:dur=int --as f:dur=hex", "--as int --as hex"],
)
def test_a_list_has_one_value_for_each_name(words):
    assert "two different values for one name" in run(*SCAN, *words.split(), code=2).err


def test_a_list_takes_other_names():
    types = ["--as", "f:dur=hex", "--as", "f:flag=text", "--as", "text", "--as", "auto"]
    assert ask(*SCAN, *types).rows[0]["values"]["f:dur"].startswith("3")


def test_profiles_and_the_environment_are_overridden(tmp_path):
    profiles = tmp_path / "config/rowscope/profiles"
    profiles.parent.mkdir(parents=True)
    profiles.write_text("[p]\nconnect = demo\ntable = absent\n[q]\ntable = a\nTable = b\n")
    run("regions", "-c", "@p", "-t", "orders", ROWSCOPE_CONNECT="demo:warm")
    assert "has table twice" in run("regions", "-c", "@q", code=2).err
