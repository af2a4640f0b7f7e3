"""Explore's first screen says what to type, and its example works on that table."""

import pytest

from tests.screen.terminal import ENTER, ESCAPE, paste

FOUND = r"[1-9]\d* rows?, complete"


def try_the_example(ui):
    query = ui.find(r"(?:Try typing|Press e and try) (.*)")[1].strip()
    assert "assume" not in ui.text
    ui.send(paste(query) + ENTER).find(FOUND)
    return query


@pytest.mark.parametrize("words", ["demo", "demo:shop", "demo events", "demo:time-first"])
def test_the_example_finds_rows_on_a_demo(start, words):
    try_the_example(start(*words.split()))


def test_the_example_on_a_real_table_is_a_phone_and_a_month(start, gateway):
    phone, month = try_the_example(start(gateway(), "calls")).split()
    assert (phone.isdigit(), len(month)) == (True, len("2019-02"))


def test_no_masked_phone_is_offered(start, gateway):
    ui = start(gateway(), "calls", "--mask").see("300 regions", "Type a phone and a month, such as")
    assert "Try typing" not in ui.text


def test_what_the_scheme_assumes_is_one_key_away(start):
    ui = start("demo").see(
        "300 regions", "Type a phone and a month, and the rows", "time zone +08:00"
    )
    ui.send("?").see("The scheme assumes that", "+08:00").send(ESCAPE).gone("assumes")


def test_the_footer_offers_following_at_80_columns(start):
    ui = start("demo").see("300 regions")
    ui.send(f"13112341234 2020-01{ENTER}").see("rows, complete", "F follow", "Tab view")
    ui.send("]").see("No rows", "W why", "F follow", "Tab view")


def test_an_empty_table_says_so_and_what_to_type(start, gateway, make_table):
    ui = start(gateway(), make_table({})).see("This table is empty", "Type 13112341234 2019-02")
    ui.send("13112341234 2019-02").see("176_13112341234_2019-02", "No rows")


def test_the_example_finds_rows_in_a_table_with_no_known_scheme(start, gateway, make_table):
    rows = {b"shop%02d#%06d" % (n % 20, n * 37): {b"f:n": b"1"} for n in range(200)}
    ui = start(gateway(), make_table(rows)).see("The key below is a guess", "K to keep it")
    try_the_example(ui)
