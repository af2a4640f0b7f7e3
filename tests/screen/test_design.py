"""The Design view, and the keys for `why` and `detect`."""

from tests.program import ask
from tests.screen.terminal import DOWN, ENTER, ESCAPE, TAB, control


def test_the_review_follows_each_edit(start, tmp_path):
    ui = start("demo").see("300 regions").send(TAB * 3)
    ui.see("[Design]", "300 of 300 regions used", "Review: passes")
    ui.send("[").see("299 of 300 regions used", "FAILS", "region 299 of 300", "keys would move")
    ui.send(f"b150{ENTER}").see("150 of 300 regions used")
    ui.send(f"b300{ENTER}").see("Review: passes")
    ui.send(DOWN + ENTER + control("u") + f"let salt = nope{ENTER}").see("has a mistake", "nope")
    ui.send(ENTER + control("u") + f"let salt = crc32(phone) % buckets{ENTER}").see("passes")
    ui.send("w" + control("u") + f"{tmp_path}/mine{ENTER}").see("rowscope create")
    assert ask("key", "-s", tmp_path / "mine", "13112341234", "2019-02-13 12:12:12").rows
    ui.send("y").see("create 'calls'")


def test_an_empty_result_offers_why(start):
    ui = start("demo").see("300 regions").send(f"13112341234 2020-02{ENTER}").see("W why")
    ui.send("W").see("other-month", "deletes")


def test_a_misfit_offers_detect_and_then_uses_its_scheme(start):
    ui = start("demo", "-s", "calls-sum").see("DOES NOT FIT", "D detect")
    ui.send("D").see("let salt = xxh32").send(ENTER).see(
        "The table now uses this scheme", "64/64 fit"
    )
    ui.send(f"13112341234 2019-02{ENTER}").see("21 rows, complete")


def test_a_proposal_stands_beside_the_present_key_and_can_be_saved(start, tmp_path):
    ui = (
        start("demo", "events", size=(100, 40)).see("scheme timeline").send(TAB * 3).see("[Design]")
    )
    ui.send("p").see("Present, ", "Proposed", "assumed to read one person's rows")
    ui.send("p").see("how you read").send(f"nobody{ENTER}").see(
        "No design", "has no field 'nobody'"
    )
    ui.send("p").see("how you read").send(control("u") + f"source:day regions=5{ENTER}")
    ui.see("Proposed, 5 regions", "{salt}_{source}_{time}_{person}", "a full scan for one source's")
    ui.send(ENTER).see("Scheme new", "5 regions used")
    ui.send("w" + control("u") + f"{tmp_path}/new{ENTER}").see("Saved")
    assert len(ask("splits", "-s", tmp_path / "new").rows) == 4


def test_a_key_is_proposed_for_a_guessed_scheme(start):
    ui = (
        start("demo:shop").see("The key below is a guess").send(TAB * 3).see("[Design]", "Review: ")
    )
    ui.send("p").see("Proposed: no change, 8 regions", "1 scan for one id's rows")


def test_a_search_can_be_left_while_it_runs(start):
    ui = start("demo", "--rate", "200").see("300 regions").send(TAB * 3).see("Review: passes")
    ui.send("p").see("Searching...").send(ESCAPE).see("Review: passes")
