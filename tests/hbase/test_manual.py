"""The manual's examples run, and it leaves out no command, option or key."""

import re
import shlex

import pytest

from tests.paths import ROOT
from tests.program import commands, run
from tests.screen.terminal import ENTER, ESCAPE, TAB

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


def test_every_key_is_in_the_manual(start):
    ui = start("demo", size=(140, 80)).see("300 regions")
    labels = set()
    for keys, view in [
        ("", "Explore"),
        (TAB, "Load"),
        (TAB * 2, "Design"),
        (f":get x{ENTER}", "get"),
    ]:
        ui.send(keys + "?").see(f"Keys in {view}", "Ctrl-R")
        labels.update(re.findall(r"^   (\S+(?: \S+){0,2})  +[a-z]", ui.text, re.MULTILINE))
        ui.send(ESCAPE).gone("Keys in")
    assert len(labels) > 40
    assert [label for label in labels if f"`{label}`" not in MANUAL] == []
