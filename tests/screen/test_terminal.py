"""Terminal conventions: prompts, sizes, colour, and giving the terminal back."""

import os
import re
import signal
import stat

import pytest

from tests.paths import CHECKED
from tests.screen.terminal import ENTER, ESCAPE, TAB, UP, control, paste

QUERY = "13112341234 2019-02"
STOP = "stop 176_13112341234_2019-02|"
LEAVE_SCREEN = b"\x1b[?1049l"


def test_history_is_kept_privately_and_searched(start, tmp_path):
    first = start("demo").see("300 regions").send(f"{QUERY}{ENTER}10086 2019{ENTER}q")
    assert first.exit_code() == 0
    assert stat.S_IMODE(os.stat(tmp_path / "state/rowscope/queries").st_mode) == 0o600
    ui = start("demo").see("300 regions").send("e" + UP).see("phone 10086, year 2019")
    ui.send(control("u") + control("r") + "1234").see("reverse-i-search", STOP)
    ui.send(f"{ENTER}131{TAB}2019-03 fl{TAB}1").see("phone 13112341234, month 2019-03, flag 1")


def test_history_holds_a_line_once_and_says_if_it_cannot(start, tmp_path):
    history = tmp_path / "state/rowscope/queries"
    ui = start("demo").see("300 regions")
    ui.send(f"10086 2019{ENTER}{QUERY}{ENTER}10086 2019{ENTER}")
    ui.until(lambda: history.exists() and history.read_text() == f"{QUERY}\n10086 2019\n", "both")
    history.unlink()
    history.mkdir()
    ui.send(QUERY + ENTER).see("The history was not saved")


def test_editing_and_pasting(start):
    ui = start("demo").see("300 regions").send(paste("＋86 131-1234-1234\n2019年3月\n"))
    ui.see("phone 13112341234, month 2019-03", "Enter run")
    ui.send(control("w") + "2019-02").see(STOP)
    ui.send(control("a") + control("k")).see("Try typing")


def test_resizing_in_a_prompt(start):
    ui = start("demo", size=(120, 40)).see("300 regions").send(QUERY[:-1])
    for size in [(1, 1), (12, 5), (40, 12), (250, 70), (60, 20), (80, 24)]:
        ui.resize(*size)
        ui.send(control("l")).read(1)
    ui.send("2").see(STOP, "rows, complete")
    ui.until(lambda: "quit" in ui.screen.display[-1], "the hints on the last line")


def test_a_narrow_terminal_shows_one_side_at_a_time(start):
    ui = start("demo", size=(50, 20)).see("Regions", "001| 002|").send(QUERY + ENTER)
    ui.see(STOP, "rows, complete").gone("Regions")
    ui.send("l").see(">*176 175| 176|")


def test_help_has_the_keys_of_the_current_view(start):
    ui = start("demo").see("300 regions", "e edit", ": command").send("?")
    ui.see(
        "Help, lines 1 to",
        "A query is made of",
        "- the phone",
        "Keys in Explore",
        "the next day, month or year",
    )
    ui.send("G").see("Ctrl-R").send(f"/probe{ENTER}").see("Not found")
    ui.send(ESCAPE).see("How the key is built")
    ui.send(TAB + "?").see("Keys in Load", "probe the region")
    assert "the next day, month or year" not in ui.text


def test_plain_terminals(start):
    ui = (
        start("demo", LANG="C", NO_COLOR="1")
        .see("300 regions")
        .send(QUERY)
        .see(STOP, ">*176", "complete")
    )
    assert ui.raw.isascii()
    assert not re.search(rb"\x1b\[[34][0-7]m", ui.raw)
    coloured = start("demo").see("300 regions", "─")
    assert re.search(rb"\x1b\[[34][0-7]m", coloured.raw)


def test_the_mouse_is_off_unless_asked_for(start):
    assert b"1000h" not in start("demo").see("300 regions").raw
    ui = start("demo", "--mouse").see("> 0 000|")
    ui.send("\x1b[<0;5;10M\x1b[<0;5;10m").see("> 3 002|")
    ui.send("\x1b[<65;5;10M").see("> 6 005|")


@pytest.mark.parametrize(
    ("end", "code"),
    [("q", 0), (control("c"), 130), (signal.SIGTERM, 143), (signal.SIGSEGV, -signal.SIGSEGV)],
)
def test_the_terminal_is_restored(start, end, code):
    ui = start("demo").see("300 regions")
    assert ui.modes() != ui.first_modes
    ui.send(end) if isinstance(end, str) else ui.process.send_signal(end)
    assert ui.exit_code() == code
    assert ui.modes() == ui.first_modes
    assert LEAVE_SCREEN in ui.raw
    assert b"\x1b[?2004l" in ui.raw


def test_suspend_and_resume(start):
    ui = start("--norc", "-i", program="bash", PS1="shell: ", HISTFILE="/dev/null").see("shell:")
    ui.send(f"'{CHECKED}' demo{ENTER}").see("300 regions").send(QUERY[:-1]).see(QUERY[:-1])
    ui.send(control("z")).see("Stopped")
    assert LEAVE_SCREEN in ui.raw
    ui.send("fg" + ENTER).gone("Stopped").see("300 regions").send("2").see(STOP)
    ui.send(ENTER + "q").see("shell:").send("exit" + ENTER)
    assert ui.exit_code() == 0


def test_an_unusable_terminal_is_named(start):
    ui = start("demo", TERM="dumb")
    assert ui.exit_code() == 2
    ui.see("cannot draw on the terminal type 'dumb'")
