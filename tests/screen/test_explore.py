"""The Explore view, on the demo and on a real HBase."""

import base64
import re

import pytest

from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.hbase.cluster import free_port
from tests.hbase.relay import Listener, Relay
from tests.program import ask
from tests.screen.terminal import BACKSPACE, DOWN, END, ENTER, ESCAPE, HOME, TAB

BOUNDS = (f"start 176_{PHONE}_2019-02 ", f"stop 176_{PHONE}_2019-02|")
SIZES = [(80, 24), (120, 40)]


@pytest.mark.parametrize("size", SIZES)
def test_the_main_job(start, size):
    [bill] = ask("bill", "-c", "demo", PHONE, "2019-02").rows
    ui = start("demo", size=size).see("demo > calls", "300 regions", f"Try typing {PHONE} 2019-02")
    ui.send("131 1234 1234 2019-02").see(
        f"read as phone {PHONE}, month 2019-02",
        '"13112341234201902"',
        "1254034976 % 300 = 176",
        "prefix 176_ region 176 on rs1",
        *BOUNDS,
        ">*176 175| 176|",
        f"{bill['calls']} rows, complete",
        f"Bill {bill['calls']} calls",
        f"scan 'calls', {{STARTROW => '176_{PHONE}_2019-02'",
    )
    ui.send(ENTER + "q")
    assert ui.exit_code() == 0


@pytest.mark.parametrize("kind", ["thrift1", "thrift2", "thrift2-framed-compact", "rpc"])
def test_the_main_job_on_hbase(start, gateway, kind):
    rows = {k: c for k, c in calls.standard_rows().items() if f"{PHONE}_2019-02".encode() in k}
    ui = start(gateway(kind), "calls", size=(120, 60)).see("300 regions, 2 servers", "scheme calls")
    ui.send(f"{PHONE} 2019-02").see(
        "prefix 176_ region 176", *BOUNDS, ">*176", "rows, complete", "Bill"
    )
    assert re.findall(r"(2019-\d\d-\d\d \S+) +(\d+) +(\d+) +([01])\n", ui.text) == [
        (key[-19:].decode(), *(rows[key][b"f:" + c].decode() for c in (b"peer", b"dur", b"flag")))
        for key in sorted(rows)
    ]


def test_bounds_follow_each_key_and_an_unfinished_month_waits(start):
    ui = start("demo").see("300 regions").send(f"{PHONE} 2019-1")
    ui.see("month 2019-01", "Press Enter to run 1 scan")
    ui.send("2").see(f"{calls.salt(PHONE, '2019-12'):03d}_{PHONE}_2019-12|", "rows, complete")
    ui.send(BACKSPACE * 2 + "02").see(*BOUNDS)
    ui.send("]").see(f"prefix {calls.salt(PHONE, '2019-03'):03d}_", "rows, complete")
    ui.send("[[[").see("prefix 007_", "complete").send("/998").see(
        "2018-12-12 12:12:21 18998769876 568"
    )


@pytest.mark.parametrize("size", SIZES)
def test_a_year_lists_its_months(start, size):
    bill = ask("bill", "-c", "demo", PHONE, "2019").rows
    ui = (
        start("demo", size=size)
        .see("300 regions")
        .send(f"{PHONE} 2019")
        .see("Press Enter to run 12 scans")
    )
    ui.send(ENTER)
    for line in bill:
        salt = calls.salt(PHONE, line["month"])
        ui.see(f"{line['month']} {salt} {salt} {line['calls']} {line['seconds']} complete")
    ui.send(DOWN + ENTER).see(*BOUNDS, f"{bill[1]['calls']} rows, complete")
    ui.send(ESCAPE).see("year 2019", "> 2019-02 176")


def test_mistakes_and_empty_answers(start):
    ui = start("demo").see("300 regions")
    ui.send(f"{PHONE} 2019-13{ENTER}").see("the month must be from 1 to 12")
    ui.send(f"{PHONE} 2015-01{ENTER}").see("No rows, complete", "no TTL")
    ui.send(f"2019-02{ENTER}").see("Not run", "--full-scan")


def test_a_region_then_a_row(start):
    key = ask("scan", "-c", "demo", "--prefix", "002_").rows[0]
    ui = start("demo").see("300 regions").send("jj" + ENTER).see("region 2", key["key"])
    ui.send(ENTER).see(f"f:peer text {key['cells']['f:peer']}", "3 cells")
    ui.send(ESCAPE).gone("f:peer").send(ESCAPE).see("How the key is built")


def test_filter_sort_and_copy(start):
    fields = ask("lookup", "-c", "demo", PHONE, "2019-02").column("fields")
    ui = start("demo").see("300 regions").send(f"{PHONE} 2019-02{ENTER}").see("rows, complete")
    ui.send("/189987").see("1 match '189987'", "2019-02-13 12:12:12").send(ESCAPE).gone("match")
    ui.send("sssS").find(rf"DUR v.*\n.*> .* {max(f['dur'] for f in fields)} ")
    ui.send("y").see("Sent to the clipboard")
    sent = base64.b64decode(re.search(rb"\x1b]52;c;(.*?)\a", ui.raw)[1]).decode()
    assert sent == ask("plan", PHONE, "2019-02").rows[0]["shell"]


def test_any_command_runs_at_the_colon(start):
    [bill] = ask("bill", "-c", "demo", PHONE, "2019-02").rows
    ui = start("demo").see("300 regions").send(f"{PHONE} 2019-02{ENTER}")
    ui.send(f":bi{TAB}{ENTER}").see(f"2019-02 {bill['calls']} {bill['seconds']}")
    ui.send(f":schemes timeline{ENTER}").see("dec(MAX - time)")
    ui.send(f":frob{ENTER}").see("'frob' is not a command")


def test_a_wrong_scheme_is_not_no_calls(start):
    ui = start("demo", "-s", "calls-299").see("DOES NOT FIT").send(f"{PHONE} 2019-02")
    ui.see("prefix 272_", "does not fit")
    assert "No rows" not in ui.text


def test_a_table_with_two_schemes(start, gateway, tmp_path):
    for name in ("calls", "calls-299"):
        text = ask("schemes", name).rows[0]["text"]
        (tmp_path / f"our-{name}.scheme").write_text(f"{text}\ntable calls\n")
    ui = start(gateway(), "calls", size=(120, 40), ROWSCOPE_SCHEMES=str(tmp_path))
    ui.see("our-calls, our-calls-299").send(f"{PHONE} 2019-02{ENTER}")
    ui.see("built by our-calls, 1 of 2 scans", "rows, complete").send("y").see("Sent")
    sent = base64.b64decode(re.search(rb"\x1b]52;c;(.*?)\a", ui.raw)[1]).decode()
    assert re.findall(r"STARTROW => '(\d+)_", sent) == ["176", "272"]


def test_a_failed_connection_leaves_a_working_screen(start):
    ui = start(f"127.0.0.1:{free_port()}").see("NOT OPEN", "nothing is listening")
    ui.send(f"{PHONE} 2019-02").see(*BOUNDS)


def test_the_screen_does_not_wait_for_the_network(start):
    with Listener(lambda peer: [*iter(lambda: peer.recv(99), b"")]) as silent:
        ui = start(silent.address, "--timeout", "3600").see("opening...")
        ui.send(f"{PHONE} 2019-02").see(*BOUNDS).send(ENTER + "q")
        assert ui.exit_code() == 0


def test_picking_a_table_with_no_scheme_and_hostile_bytes(start, gateway, make_table):
    table = make_table({b"\x1b]0;key\x07": {b"f:\x9b": "\x1b[2J通话".encode()}})
    ui = start(gateway()).see("[Tables]", "calls").send(f"/{table}{ENTER}").see("1 match")
    ui.send(ENTER).see("1 region").find(r"First rows.*\n.*\n>")
    ui.send(ENTER).see("1 cell", "\\x1B]0;key\\x07", "f:\\x9B")
    while "text" not in (shown := ui.find(r"f:\\x9B +\S+ ")[0]):
        ui.send("v").gone(shown)
    ui.see("\\x1B[2J通").send(ENTER).see("> f:\\x9B", "\\x1B[2J通").send("v").see("1b 5b 32 4a")
    assert b"\x1b]0;" not in ui.raw


def test_scrolling_through_more_rows_than_are_held(start, gateway, make_table):
    table = make_table({b"row%05d" % i: {b"f:q": b"v"} for i in range(25000)})
    ui = start(gateway("thrift1"), table, size=(120, 30)).see("1 region", "1 column")
    ui.send(ESCAPE + "l" + ENTER).see("> row00000", "more below")
    ui.send(END).see("> row24999", "25000 rows, complete")
    ui.send(HOME).see("> row00000")


def test_a_dropped_idle_connection_is_replaced_silently(start, gateway):
    with Relay(gateway("thrift2-impatient")) as relay:
        ui = start(relay.address, "calls").see("300 regions")
        ui.until(
            lambda: relay.dropped and relay.dropped == relay.accepted, "every connection dropped"
        )
        ui.send(f"{PHONE} 2019-02").see("rows, complete")


def test_escape_cancels_a_lookup_that_hangs(start, gateway):
    with Relay(gateway(), lambda asked, reply: b"" if b"1234_2019-07" in asked else reply) as relay:
        ui = start(relay.address, "calls", "--timeout", "3600").see("300 regions")
        ui.send(f"{PHONE} 2019{ENTER}").find(r"2019-05 .* complete")
        ui.find(r"2019-07 .* reading")
        ui.send(ESCAPE).find(r"2019-07 .* cancelled")
