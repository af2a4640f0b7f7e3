"""A table that rowscope has never seen: the guess, typed cells and the pager."""

import gzip
import hashlib
import json
import struct

import pytest

from tests.hbase import calls
from tests.program import ask, printed
from tests.screen.terminal import DOWN, ENTER, ESCAPE, TAB, paste

FIRST_DAY = 1_700_000_000_000  # 2023-11-14 22:13:20 UTC
NOTE = "".join(f"line {i} of the note\n" for i in range(200)) + "the needle\tis here"
BLOB = hashlib.sha512(b"blob").digest() * 8 + b"\xde\xad\xbe\xef"


def key_of(user, day):
    return struct.pack(">qq", user, FIRST_DAY + day * 86_400_123 + user)


@pytest.fixture(scope="module")
def table(make_table):
    return make_table(
        {
            key_of(user, day): {
                b"f:amount": struct.pack(">q", 1234 + day),
                b"f:blob": BLOB,
                b"f:doc": gzip.compress(json.dumps({"user": user, "tags": ["a"]}).encode()),
                b"f:note": NOTE.encode() if day == 0 else b"short",
            }
            for user in range(70001, 70001 + 37 * 60, 37)
            for day in range(4)
        }
    )


def opened(start, gateway, table, **options):
    return start(gateway(), table, **options).see("The key below is a guess", "First rows", "1234")


def test_it_opens_on_a_guess_that_one_key_keeps(start, gateway, table):
    ui = opened(start, gateway, table).see("scheme guessed", "f:amount long? 100%", "gzip:json?")
    assert not {cell.fg for y in range(24) for cell in ui.screen.buffer[y].values()} & {
        "red",
        "brown",
    }
    ui.send("hv").gone("long?").see("v type")
    chosen = ui.find(r"f:amount +(\w+) ")[1]
    ui.send("K").see("Saved as", f"scheme {table}").gone("The key below is a guess")
    text = ask("schemes", table).rows[0]["text"]
    assert text.rindex(f"f:amount {chosen}") > text.find("f:amount long")
    row = ask("scan", "-c", gateway(), "-t", table, "--limit", "1", "--decode").rows[0]
    assert row["values"]["f:doc"] == {"user": 70001, "tags": ["a"]}
    start(gateway(), table).see(f"scheme {table}", f"f:amount {chosen} 100%", "First rows")


def test_the_prompt_and_the_help_use_the_schemes_words(start, gateway, table):
    ui = opened(start, gateway, table, size=(120, 40))
    query = ui.find(r"(?:Try typing|Press e and try) (.*)")[1]
    ui.send("?").see("Keys in Explore", "A query is")
    assert "phone" not in ui.text
    ui.send(ESCAPE).see("First rows").send("e" + paste(query) + ENTER).see("4 rows, complete")
    assert "phone" not in ui.text


def test_a_condition_on_a_column(start, gateway, table):
    ui = opened(start, gateway, table, size=(120, 40))
    query = ui.find(r"(?:Try typing|Press e and try) (.*)")[1]
    ui.send("e" + paste(f"{query.strip()} f:amount>1234") + ENTER)
    ui.see("f:amount >1234", "3 rows, complete", "1237")
    ui.send("e\x15" + paste("f:amount=1236") + ENTER).see("Not run", "whole table")
    ui.send(":lookup --full-scan" + ENTER).see("60 rows, complete")


def test_a_row_its_types_and_the_pager(start, gateway, table):
    ui = opened(start, gateway, table).send(paste(printed(key_of(70001, 0))))
    ui.see("4 cells", "f:amount long? 1234", "Fields", "70001").find(r" 20\d\d-\d\d-\d\d \d\d:")
    assert "KeyValue of" not in ui.text
    ui.send("v").gone("long?")
    while "f:amount  hex" not in ui.text:
        shown = ui.find(r"f:amount +\S+ ")[0]
        ui.send("v").gone(shown)
    ui.see("00000000000004d2").send("A").see("KeyValue of 51 bytes").send("A")

    ui.send(DOWN + ENTER).see("hex dump, 516 bytes", "0000000 " + BLOB[:3].hex(" "))
    ui.send(f"/dead BE ef{ENTER}").see("0000200 de ad be ef")
    ui.send(ESCAPE).see("4 cells").send(DOWN + ENTER).find(r'\n +"user": 70001,\n +"tags": \[\n')
    ui.send("v").see("uncompressed", '{"user": 70001').send("v").see("0000000 1f 8b")
    ui.send(ESCAPE).see("4 cells").send(DOWN + ENTER).see(
        "lines 1 to 20 of 201", "line 19 of the note"
    )
    ui.send(f"/NEEDLE{ENTER}").see("the needle is here")
    ui.send(f"/line 15{ENTER}").see("line 15 of").send("n").see("line 150 of")
    ui.send("N").see("line 15 of").send(f"/absent{ENTER}").see("Not found")


def test_a_mask_shows_no_hex(start, gateway, table):
    ui = opened(start, gateway, table)
    ui.send(":" + paste(f"get '{printed(key_of(70001, 1))}' --mask") + ENTER).see("4 cells")
    ui.send(DOWN + ENTER).see("--mask cannot hide digits in hex")


def test_a_named_scheme_does_not_follow_to_another_table(start):
    ui = start("demo", "-s", "calls").see("300 regions").send(TAB * 5).see("products")
    ui.send(f"/products{ENTER}").see("1 match").send(ENTER).see(
        "demo > products", "The key below is a guess"
    )


def test_detect_on_another_table_opens_that_table(start):
    ui = start("demo").see("300 regions").send(f":detect -t orders{ENTER}").see("Enter saves")
    ui.send(ENTER).see("demo > orders", "scheme orders-", "First rows")
    ui.send(f":lookup -t calls 13112341234 2019-02{ENTER}").see("21 rows, complete")


def test_a_call_table_is_sampled_when_a_row_has_another_column(start, gateway, make_table):
    rows = {
        key: cells for key, cells in calls.standard_rows().items() if calls.PHONE.encode() in key
    }
    table = make_table(
        {key: cells | {b"f:fee": struct.pack(">q", 1234)} for key, cells in rows.items()}
    )
    ui = start(gateway(), table, "-s", "calls").see("fit)").send(f"{calls.PHONE} 2019-02{ENTER}")
    ui.see("rows, complete").send(ENTER).see("f:fee long? 1234")
