"""Words and pastes that arrive where letters could also be keys; columns that do not fit."""

import os
import re
import threading

import pytest

from tests.screen.terminal import BACKSPACE, ENTER, ESCAPE, TAB, control, paste

CUSTOMERS = ["C336850", "Kim", "quentin", "web1", "eve"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Where the program would put a snapshot or a scheme."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


@pytest.fixture
def orders(start, gateway, make_table, tmp_path):
    rare = {b"f:a_rare_%d" % n: b"x" * 12 for n in range(8)}
    full = {b"f:z_full_%d" % n: b"" for n in range(2)}
    rows = {
        f"{customer}_{n}".encode(): dict.fromkeys(full, b"value of %s %d" % (customer.encode(), n))
        for customer in CUSTOMERS
        for n in range(3)
    }
    rows[b"C336850_0"] |= rare
    path = tmp_path / "orders.scheme"
    path.write_text(
        "field customer text\nfield n int\n"
        + "".join(f"field {name[2:].decode()} text\n" for name in rare | full)
        + "key {customer}_{dec(n)}\n"
        + "".join(f"column {name.decode()} {{{name[2:].decode()}}}\n" for name in rare | full)
    )
    return start(gateway(), make_table(rows), "-s", path, size=(110, 30)).see("customer>", "fit)")


def test_letters_reach_a_query_of_text(orders):
    for customer in CUSTOMERS:
        orders.see("^C quit").send(customer + ENTER)
        orders.see(f"read as customer {customer}\n", "3 rows, complete", "Esc e edit")
    orders.send(BACKSPACE + " n=1" + ENTER).see("read as customer eve, n 1", "1 row, complete")
    orders.send(ESCAPE + "y").see("Sent to the clipboard")
    orders.send(ESCAPE).see("q quit").send("smith" + ENTER).see("read as customer smith")
    orders.send(ESCAPE).see("q quit").gone("Esc e").send("q")
    assert orders.exit_code() == 0


def test_full_columns_come_first_and_the_rest_are_counted(orders):
    for customer in ["C336850", "Kim"]:
        orders.send(customer + ENTER).see(f"value of {customer} 2", "3 rows, complete")
        titles = orders.find(r" N .*Z_FULL_0 +Z_FULL_1 +\+(\d+)\n")
        assert titles[0].count("A_RARE") + int(titles[1]) == 8


def test_a_word_keeps_its_first_letters_on_a_table_of_calls(start):
    ui = start("demo").see("300 regions", "q quit")
    ui.send(f"phone=13112341234 2019-02{ENTER}").see("21 rows, complete")
    ui.send(f"{TAB}C336850{ENTER}").see("[Explore]", "'C336850' is not a phone number")


@pytest.mark.parametrize("word", ["row15", "quit", "web"])
def test_typing_answers_a_question(start, folder, word):
    ui = start("learn", "keys").see("page 1", "Enter turns").send(ENTER).see("Enter lets you")
    ui.see("^C quit").send(word).see(f"key> {word}").send(ENTER).find(r"Right\.|Not yet\.")
    assert not list(folder.iterdir())


@pytest.mark.parametrize("tabs", range(6))
def test_a_stray_word_writes_no_file(start, folder, tmp_path, tabs):
    ui = start("demo:shop").see("The key below is a guess")
    for word in ["web1", "Kim", "Dave"]:
        ui.send(TAB * tabs + word + ENTER).see("[Explore]", f"id time> {word}")
    assert not list(folder.iterdir())
    assert not list(tmp_path.rglob("*.scheme"))


def flood(ui, text):
    """The terminal holds only a few kilobytes, so this writes while the test reads."""
    data = memoryview(text.encode())

    def write():
        sent = 0
        while sent < len(data):
            sent += os.write(ui.master, data[sent:])

    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    ui.until(lambda: not writer.is_alive(), "the paste end")


@pytest.mark.parametrize("mark", [str, paste])
def test_a_huge_paste_is_refused(start, folder, mark):
    ui = start("demo").see("300 regions")
    flood(ui, mark("13112341234 2019-02\r:snapshot load.json\r" * 26_000))
    ui.see("The paste was too long")
    assert not re.search(r"> *131", ui.text)
    assert not list(folder.iterdir())
    flood(ui, mark("1" * 1_000_000) + control("c"))
    assert ui.exit_code() == 130


def test_a_filter_takes_full_width_signs(start):
    ui = start("demo").see("300 regions").send(f"13112341234 2019-02{ENTER}").see("21 rows")
    count = ui.send(f"/dur>=200{ENTER}").find(r"(\d+) match 'dur>=200'")[1]
    assert 0 < int(count) < 21
    ui.send("/" + control("u") + f"dur＞＝２００{ENTER}").see(f"{count} match 'dur＞")
    ui.send(f"：plan{ENTER}").see("1 scan, complete")
