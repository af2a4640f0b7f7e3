"""`:copy` and `:diff`, and the rule that a command which writes runs only when it is typed."""

import pytest

from tests.hbase import events
from tests.hbase.cells import put_cells, stored
from tests.hbase.relay import Relay
from tests.screen.terminal import DOWN, END, ENTER, ESCAPE, HOME, TAB

EVENTS = events.generate(1200)
OLD, NEW = events.both_tables(EVENTS)
SPLITS = [events.by_time(event) for event in EVENTS[300::300]]
PROGRESS = r"\d+%, [\d,]+ rows {}, [\d,]+/s, \d.* left"
STILL_WRITING = "A command is still writing"


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def table(make_versioned):
    return make_versioned(OLD, SPLITS)


def test_a_copy_shows_its_progress_and_is_cancelled_and_resumed(
    start, client, gateway, table, new_name, tmp_path
):
    events.scheme_file(tmp_path, "old", events.BY_TIME)
    ui = start(gateway(), table, "-s", "old.scheme").see("4 regions")
    copy = f":copy --to-table {new_name} --full-scan --write"
    ui.send(f"{copy} --rate 100{ENTER}").find(PROGRESS.format(r"\w+"))
    ui.see("this reads every row in the 4 regions", "writes to the new table")
    for keys in [TAB, "q", f":quit{ENTER}", f":learn{ENTER}"]:
        ui.send(keys).see(STILL_WRITING, "left").send(HOME).gone(STILL_WRITING)
    ui.send(f":tables{ENTER}").see("tables, complete").send(ENTER).see(STILL_WRITING)
    ui.send(ESCAPE).see("left")
    ui.send(ESCAPE).see("cancelled", "the copy is not complete")
    assert 0 < len(stored(client, new_name)) < len(OLD)
    ui.send(f"{copy} --resume{ENTER}").see("1 report, complete", "1200 1200 0 0 0")
    assert stored(client, new_name) == OLD
    ui.send(f":diff --to-table {new_name} --full-scan{ENTER}")
    ui.see(
        "No differences, complete", "1,200 rows compared, with no differences", ">> diff --to-table"
    )
    ui.send(TAB).see("[Load]")


def test_a_diff_shows_its_progress_above_its_rows(start, gateway, client, make_versioned, table):
    other = make_versioned(OLD)
    first = events.by_time(EVENTS[0])
    put_cells(client, other, {b"0extra": {(b"g:only", 1): b"here"}})
    put_cells(client, other, {first: {(b"f:new one", 1): b"", (b"g:new", 1): b""}})
    ui = start(gateway(), table, size=(100, 24)).see("4 regions", "scheme guessed")
    diff = f":diff --to-table {other} --start 0 --stop 9 --verbose"
    ui.send(f"{diff} --rate 200{ENTER}")
    ui.find("2 differences, " + PROGRESS.format("compared"))
    ui.see("this reads rows in the 4 regions", "extra - 0extra g:only", r"f:new\x20one g:new")
    ui.send(ESCAPE).see("2 differences, cancelled")
    assert "rows compared:" not in ui.text
    ui.send(f"{diff}{ENTER}").see("2 differences, complete")
    ui.send(ENTER).see("1 cell", "g:only", "here").send(ESCAPE).see("2 differences")
    ui.send(DOWN + ENTER).see(first.decode(), "cell").gone("2 differences")
    assert "g:new" not in ui.text


def test_a_long_answer_that_writes_a_file_is_not_run_again(start, gateway, make_table, tmp_path):
    """The list holds 10,000 rows. For any beyond those, a command that only reads is run again."""
    empty, full = make_table({}), make_table({b"k%05d" % n: {b"f:": b""} for n in range(10_500)})
    with Relay(gateway()) as relay:
        ui = start(relay.address, empty).see("table empty")
        ui.send(f":diff --to-table {full} --full-scan --deletes extra.rb{ENTER}")
        ui.see("10500 differences, complete", "the first 10000 are listed", "10,500 extra")
        assert "k10499" in (tmp_path / "extra.rb").read_text()
        (tmp_path / "extra.rb").unlink()
        calls = relay.count(full.encode())
        ui.send(END).see("k09999").send(HOME).see("k00000").send("r").see("r does not repeat it")
        assert relay.count(full.encode()) == calls
    assert not list(tmp_path.glob("extra.rb*"))


def test_a_copy_under_a_guessed_scheme(start, client, gateway, table, new_name, tmp_path):
    """It starts before the sample has arrived, and paging does not repeat it."""
    events.scheme_file(tmp_path, "new", "field all text\nkey x{all}\n")
    with Relay(gateway()) as relay:
        ui = start(relay.address, table, "--write").see("4 regions")
        ui.send(f":copy --to-table {new_name} --full-scan{ENTER}").see("1200 1200 0 0 0")
        puts = relay.count(b"putMultiple")
        ui.send(END + HOME + "r").see("r does not repeat it", "scheme guessed")
        # Within one table, the guess could change once the table has both kinds of key.
        ui.send(f":copy --to-scheme new.scheme --full-scan{ENTER}").see("Failed", "no built-in")
        assert relay.count(b"putMultiple") == puts
    assert stored(client, new_name) == stored(client, table) == OLD


def test_what_a_copy_does_not_take_from_the_screen(start):
    ui = start("demo", "--write").send(f"13112341234 2019-02{ENTER}").see("21 rows")
    ui.send(f":copy --to-table part{ENTER}").see("Failed", "--full-scan")
    ui.send(f":copy --to demo:shop --full-scan{ENTER}").see("add --write")
    ui.send(f":copy --to-table part 13112341234 2019-02{ENTER}").see("21 21 0 0 0 63")
    start("demo").see("read-only").send(f":copy --to-table a --full-scan{ENTER}").see("add --write")
