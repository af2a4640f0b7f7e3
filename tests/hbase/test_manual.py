"""The manual's examples run, and it leaves out no command, option or key."""

import re
import shlex

import pytest

from tests.paths import ROOT
from tests.program import commands, run

MANUAL = "\n".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
LINES = [
    line
    for block in re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)
    for line in re.findall(r"^rowscope (.*)", block, re.MULTILINE)
]
LINES += re.findall(
    r"^\trowscope (.*)", (ROOT / "docs/man/rowscope.1.scd").read_text(), re.MULTILINE
)
TRANSCRIPTS = re.findall(r"^\$ rowscope (.*)\n((?:[^$`].*\n)*)", MANUAL, re.MULTILINE)


@pytest.fixture(autouse=True)
def _in_a_checkout(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("line", LINES)
def test_example(gateway, start, line):
    words = shlex.split(line.replace("gateway:9090", gateway()), comments=True)
    if words[0] == "learn" and "--list" not in words:
        start(*words).see("[Learn]")
    elif words[0] in commands():
        assert run(*words).out
    else:
        start(*words).see("300 regions")


@pytest.mark.parametrize(("line", "output"), TRANSCRIPTS)
def test_transcript(line, output):
    assert run(*shlex.split(line)).out == output


def test_the_help_has_working_examples_and_is_all_in_the_manual():
    assert "lookup" in commands()
    for command in commands():
        assert re.search(rf"^\| `{command}[ `]", MANUAL, re.MULTILINE), command
        usage = run(command, "--help").out
        assert max(map(len, usage.splitlines())) <= 80
        for option in re.findall(r"--[a-z-]+", usage + run("--help").out):
            assert f"`{option}" in MANUAL
        example = re.search(r"Example:\n  rowscope (.*)", usage)[1]
        result = run(*shlex.split(example))
        assert result.out or result.err


def test_every_key_is_in_the_manual(start):
    ui = (
        start("demo", size=(140, 80)).see("300 regions").send("?").see("Ctrl-R", "complete a field")
    )
    labels = re.findall(r"^ (\S+(?: \S+){0,2})  +[a-z]", ui.text.rpartition("\n")[0], re.MULTILINE)
    assert len(labels) > 25
    assert [label for label in labels if f"`{label}`" not in MANUAL] == []
