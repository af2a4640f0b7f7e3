"""A mistyped command or option is answered with the nearest one: in a script, on a terminal, where
a word may also be a host or a table, and after `:`."""

import pytest

from tests.hbase.calls import PHONE
from tests.hbase.relay import Listener
from tests.program import run
from tests.screen.terminal import ENTER, ESCAPE, TAB

NO_DNS = {"RES_OPTIONS": "attempts:0"}  # the C library then asks no name server


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("helth", "did you mean health?"),
        ("tabels -c demo", "did you mean tables?"),
        ("desc -c demo:shop", "did you mean describe?"),
        (f"LOOKUP -c demo {PHONE}", "did you mean lookup?"),
        ("scna -c demo --limit 3", "did you mean scan?"),
        ("hlep", "did you mean help?"),
        ("dmeo", "did you mean demo?"),
        ("lokup --help", "did you mean lookup?"),
        ("help lokup", "did you mean lookup?"),
        ("help conect", "did you mean connect?"),
        ("help frobnicate", "`rowscope help` lists them"),
        ("frobnicate", "`rowscope help` lists the commands"),
        ("x" * 300, "`rowscope help` lists the commands"),
        ("scan --limt 3", "unknown option '--limt'; did you mean --limit?"),
        ("scan -limit 3", "unknown option '-limit'; did you mean --limit?"),
        ("scan --full_scan", "did you mean --full-scan?"),
        ("scan --conect=demo", "unknown option '--conect'; did you mean --connect?"),
        ("scan --keys", "it is an option of get, detect; did you mean --keys-only?"),
        ("scan -z", "unknown option '-z'; `rowscope help scan` lists the options"),
        ("demo --mouze", "did you mean --mouse?"),
        ("demo --reverse", "unknown option '--reverse' for the interface; it is an option of scan"),
    ],
)
def test_in_a_script(line, advice):
    result = run(*line.split(), code=2)
    assert advice in result.err
    assert result.out == ""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("helth", "'helth' is not a command, and no host has that name; did you mean health?"),
        (f"lokup {PHONE}", "no host has that name; did you mean lookup?"),
        (f"lokup {PHONE} 2019-02", "'lokup' is not a command; did you mean lookup?"),
        ("helth -c demo", "and no table has that name; did you mean health?"),
        ("status", "no host has that name; `rowscope help` lists the commands"),
        (f"demo lookup {PHONE}", "a command must be the first word"),
    ],
)
def test_on_a_terminal(start, line, message):
    ui = start(*line.split(), size=(160, 24), **NO_DNS)
    assert ui.exit_code() == 2
    assert message.encode() in ui.raw


def test_a_host_whose_name_is_like_a_command_is_still_tried(start):
    """A proxy finds the host by its name. This one closes the connection."""
    with Listener(lambda peer: peer.recv(256)) as proxy:
        ui = start("top1", "calls", "--proxy", f"socks5h://{proxy.address}", **NO_DNS)
        ui.see("top1", "> calls", "NOT OPEN", "through the proxy", "Did you mean the command top?")
        assert ui.send("q").exit_code() == 0


def test_a_table_whose_name_is_like_no_command_stays_on_the_screen(start):
    assert start("-c", "demo", "invoices").see("NOT OPEN").send("q").exit_code() == 0


def test_after_a_colon(start):
    ui = start("demo").see("300 regions")
    ui.send(f":helth{ENTER}").see("did you mean health?")
    ui.send(f":help lokup{ENTER}").see("did you mean lookup?")
    ui.send(f":scan --limt 3{ENTER}").see("did you mean --limit?")
    ui.send(f":hel{TAB}look{TAB}{ENTER}").see("Find rows by their fields", "Examples:")
    ui.send(ESCAPE).gone("Examples:")
    ui.send(f":rowscope help{ENTER}").see("Look into a table:")
