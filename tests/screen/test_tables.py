"""Making, filling and looking into tables without leaving the interface."""

from tests.screen.terminal import DOWN, ENTER, ESCAPE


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
    ui.send(f":rank 2019-02-13 --full-scan{ENTER}").see("stored in trial_top")
    ui.send(f"10086 2019{ENTER}").see("Months", "rows, complete")


def test_nothing_is_written_without_leave(start):
    start("demo").see("read-only").send(f":create -t trial{ENTER}").see("add --write")


def test_cell_anatomy(start):
    ui = (
        start("demo")
        .see("300 regions")
        .send(f"13112341234 2018-12-12 12:12{ENTER}")
        .see("1 row, complete")
    )
    ui.send(ENTER).see(
        "KeyValue of 62 bytes",
        "0 4 key length 00 00 00 33 51",
        "59 3 value 35 36 38 568",
        "are the row key",
    )
    ui.send(DOWN).see("qualifier 66 6c 61 67 flag").send("v").see("values as hex", "f:dur 353638")
    ui.send("v").see("f:flag 49").send(f"cfl{ENTER}").see("1 cell", "begin with fl").gone("f:dur")
    ui.send(ESCAPE).see("How the key is built")
