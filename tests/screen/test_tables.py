"""Making, filling and looking into tables without leaving the interface."""

import os

import pytest

from tests.program import run
from tests.screen.terminal import DOWN, ENTER, ESCAPE, TAB, control


def test_create_generate_load_and_look_up(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ui = start("demo", "--write").see("300 regions", "MAY WRITE")
    ui.send(f":generate --calls 900 --heavy 10086 -o log.csv{ENTER}").see(
        "log.csv is complete: 900 rows"
    )
    ui.send(f":create -t trial{ENTER}").see("trial 300 created").send(ENTER).see(
        "demo > trial", "table empty"
    )
    ui.send(f":load log.csv{ENTER}").see("900 900 0")
    ui.send(f":index peer --full-scan{ENTER}").see("trial_by_peer 1800 1800")
    ui.send(f":lookup peer=10086 --index{ENTER}").see("rows, complete")
    ui.send(f":rank 2019-02-13 --full-scan{ENTER}").see("places, complete")
    ui.send(f":tables{ENTER}").see("tables, complete", "trial_by_peer")
    assert "trial_top" not in ui.text
    ui.send(f":rank 2019-02-13 --full-scan --write{ENTER}").see("stored in trial_top")
    ui.send(f"10086 2019{ENTER}").see("Months", "rows, complete")


def test_no_output_replaces_an_input(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scheme = run("schemes", "calls").out
    (tmp_path / "my.scheme").write_text(scheme)
    ui = start("demo", "-s", "my.scheme").see("300 regions")
    ui.send(f":tables -c demo -s calls -o my.scheme{ENTER}").see("rowscope reads my.scheme")
    ui.send(f":generate --calls 9 -o log.csv{ENTER}").see("log.csv is complete: 9 rows")
    ui.send(f":load log.csv --dry-run -o log.csv{ENTER}").see("rowscope reads log.csv")
    ui.send(f":load log.csv --dry-run{ENTER}").see("9 9 0")
    ui.send(f":generate --calls 8 -o log.csv{ENTER}").see("log.csv is complete: 8 rows")
    assert (tmp_path / "my.scheme").read_text() == scheme


def test_nothing_is_written_without_leave(start):
    start("demo").see("read-only").send(f":create -t trial{ENTER}").see("add --write")


def test_cell_anatomy(start):
    ui = (
        start("demo")
        .see("300 regions")
        .send(f"13112341234 2018-12-12 12:12{ENTER}")
        .see("1 row, complete")
    )
    ui.send(ENTER).see("f:dur text 568 2018-12-12 12:", "WRITTEN +08:00", "phone 13112341234")
    ui.send("A").see(
        "KeyValue of 62 bytes",
        "0 4 key length 00 00 00 33 51",
        "59 3 value 35 36 38 568",
        "Each cell repeats the row key",
    )
    ui.send(DOWN).see("qualifier 66 6c 61 67 flag").send("v").see("f:flag hex 31")
    ui.send(f"cfl{ENTER}").see("1 cell", "begin with fl").gone("f:dur")
    ui.send(ESCAPE).see("How the key is built")


@pytest.mark.parametrize(("key", "code"), [("q", 0), (control("c"), 130)])
def test_a_file_that_never_ends_does_not_hold_the_screen(start, tmp_path, key, code):
    os.mkfifo(tmp_path / "pipe")
    ui = start("demo", "--write").see("300 regions")
    ui.send(f":load {tmp_path}/pipe{ENTER}").see("Reading...").send(TAB).see("[Load]")
    ui.send(f":load {tmp_path}/pipe{ENTER}").see("Reading...").send(key)
    assert ui.exit_code() == code


def test_the_terminal_is_not_read_as_a_file(start):
    start("demo", "--write").see("300 regions").send(f":load -{ENTER}").see(
        "Give the name of a file"
    )


def test_a_command_that_writes_is_not_repeated_unasked(start):
    ui = start("demo", "--write").see("300 regions").send(f":create -t trial{ENTER}")
    ui.see("trial 300 created").send("r").see("r does not repeat it", "trial 300 created")


def test_a_masked_command_masks_what_it_opens_and_is_not_saved(start, tmp_path):
    ui = start("demo").see("300 regions").send(f":lookup 13112341234 2019-02 --mask{ENTER}")
    ui.see("21 rows, complete", "********234").send(ENTER).see("3 cells", "********142")
    assert "13112341234" not in ui.text
    assert not (tmp_path / "state/rowscope/commands").exists()


def test_the_mask_ends_when_its_command_is_closed(start):
    ui = start("demo").see("300 regions").send(f":lookup 13112341234 2019-02 --mask{ENTER}")
    ui.see("21 rows, complete", "masked").send(ESCAPE).see("read-only")
