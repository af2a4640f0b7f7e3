"""The manual's examples run, and it leaves out no key."""

import re
import shlex

import pytest

from tests.manual import MANUAL, PAGES, with_real_output
from tests.paths import CHECKED, ROOT
from tests.program import commands, run
from tests.screen.terminal import ENTER, ESCAPE, TAB

LINES = [
    line
    for block in re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)
    for line in re.findall(r"^rowscope (.*)", block, re.MULTILINE)
]
LINES += re.findall(
    r"^\trowscope (.*)", (ROOT / "docs/man/rowscope.1.scd").read_text(), re.MULTILINE
)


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


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda page: page.name
)
def test_transcripts(page):
    """They run under faketime. If the program is right, `./dev capture` updates the page."""
    assert with_real_output(page.read_text(), CHECKED) == page.read_text()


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
