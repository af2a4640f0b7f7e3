"""The completions, in the real shells, and the manual pages."""

import re

import pytest

from tests.paths import CHECKED, ROOT
from tests.program import ask, commands, run, shared_help
from tests.screen.terminal import Terminal

MADE = CHECKED.parent / "cli/generate"
SHELLS = {
    "bash": ("bash", "--norc", "-i", f"source {MADE}/rowscope"),
    "zsh": ("zsh", "-f", "-i", f"fpath=({MADE} $fpath); autoload compinit; compinit -u -D"),
    "fish": (
        "fish",
        "--no-config",
        "-i",
        f"set fish_autosuggestion_enabled 0; source {MADE}/rowscope.fish",
    ),
}
CASES = {
    "loo": "lookup",
    "demo:hot-p": "demo:hot-phone",
    "scan --keys-o": "scan --keys-only",
    "-c demo:ti": "-c demo:time-first",
    "-c demo scan --rev": "-c demo scan --reverse",
    "lookup -f js": "lookup -f jsonl",
    "lookup --format=cs": "lookup --format=csv",
    "plan -s calls-le": "plan -s calls-letters",
    "plan -s mi": "plan -s mine.scheme",
    "review --endings un": "review --endings uniform",
    "load mi": "load mine.scheme",
    "learn unk": "learn unknown-salt",
    "hel": "help",
    "help look": "help lookup",
    "help conn": "help connect",
    "tables --rev": "tables --rev",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_completions(shell, tmp_path, monkeypatch):
    program, *options, setup = SHELLS[shell]
    (tmp_path / "mine.scheme").touch()
    (tmp_path / "rowscope").write_text('#!/bin/sh\necho "ran[$*]"\n')
    (tmp_path / "rowscope").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    path = f"{tmp_path}:/usr/bin:/bin"
    ui = Terminal(*options, program=program, size=(200, 99), HOME=str(tmp_path), PATH=path)
    try:
        ui.send(f"{setup}; rowscope ready\r").see("ran[ready]")
        for typed, completed in CASES.items():
            ui.send(f"rowscope {typed}\t\r").see(f"ran[{completed}]")
    finally:
        ui.process.kill()
        ui.process.wait()
        ui.close()


def page(name):
    """Its text, without roff's fonts and escapes."""
    return re.sub(r"\\f.|\\&|\\(?=-)", "", (CHECKED.parent / "docs/man" / name).read_text())


def test_the_manual_page_has_every_command_and_option():
    text = page("rowscope.1")
    assert "@COMMANDS@" not in text
    assert set(re.findall(r"--[a-z-]+", shared_help())) <= set(re.findall(r"--[a-z-]+", text))
    assert "Debug a hot region" in text
    assert "rowscope probe -c demo:hot-read --reads" in text
    for command in commands():
        assert re.search(rf"^{command}\b", text, re.MULTILINE)
        assert not set(re.findall(r"--[a-z-]+", run(command, "--help").out)) - set(
            re.findall(r"--[a-z-]+", text)
        )


def test_both_descriptions_of_the_language_are_whole(tmp_path):
    text, markdown = page("rowscope-scheme.5"), (ROOT / "docs/schemes.md").read_text()
    source = "".join(path.read_text() for path in ROOT.glob("keys/language/functions/*.c"))
    functions = re.findall(r'\{(?:\.name = |[A-Z_]+\()"(\w+)"', source)
    assert {"dec", "floormod", "xxh32"} <= set(functions)
    assert [f for f in functions if f"{f}(" not in text or f"`{f}(" not in markdown] == []
    statements = re.findall(r"^\| `(?!as )(\w+) [A-Z]", markdown, re.MULTILINE)
    assert len(statements) >= 10
    assert [s for s in statements if not re.search(rf"^{s} ", text, re.MULTILINE)] == []
    (tmp_path / "example").write_text(re.search(r"^zone +\+.*?\}\n\.", text, re.S | re.M)[0][:-1])
    assert ask("plan", "-s", tmp_path / "example", "13112341234", "2019-02").column("salt") == [176]
