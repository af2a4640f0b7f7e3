"""The Tables view: each table's worst trouble, and the way from a finding to what is behind it."""

import base64
import json
import random
import re
import signal
import struct
import time

import pytest

from tests.hbase.direct import operator
from tests.hbase.relay import Relay
from tests.paths import ROOT
from tests.program import ask
from tests.screen.terminal import DOWN, END, ENTER, ESCAPE, control

BACK_TAB = "\x1b[Z"
PHONE = "13112341234"


def copied(ui):
    ui.send("y").see("Sent to the clipboard")
    return base64.b64decode(re.findall(rb"\]52;c;(.*?)\a", ui.raw)[-1]).decode()


def choose(ui, table):
    return ui.send(f"/{control('u')}{table}{ENTER}").see("1 match", f"─ {table}: ")


def test_the_first_screen_ranks_the_troubles(start):
    ui = start("demo:troubled").see("[Tables]", "8 tables, 5 with problems", "heavy-reads")
    assert re.findall(r"(?m)^[> ][* ](\w+) +\d+ .*  (\w+ ?[\w-]*)(?: \+1)?$", ui.text) == [
        ("accounts", "fail offline-region"),
        ("attachments", "warn heavy-reads"),
        ("clicks", "warn many-files"),
        ("profiles", "warn uneven-servers"),
        ("invoices_2023", "warn disabled-table"),
        ("calls", "none"),
        ("mail_queue", "none"),
        ("sensors", "none"),
    ]
    assert "…" not in ui.text
    ui.resize(50, 24)
    ui.process.send_signal(signal.SIGWINCH)
    ui.gone("REGIONS").see("fail offline-region", "warn heavy-reads")
    found = ask("health", "-c", "demo:troubled", code=1).rows
    assert copied(ui) == found[0]["command"]
    choose(ui, "profiles").send("l" + DOWN).see("only 37% of the table's bytes")
    assert copied(ui) == next(row["command"] for row in found if row["check"] == "low-locality")


def test_enter_goes_from_a_finding_to_what_is_behind_it(start):
    ui = start("demo:troubled").see("heavy-reads")
    ui.send(DOWN + "l" + ENTER).see("[Load]").find(r">\*attachments .* HEAVY")
    ui.send("p").see("> doc-0027").send(BACK_TAB * 2).see("[Tables]").send("h")
    choose(ui, "clicks").send("l" + ENTER).see("regions of clicks").find(r"> +3 .* exact +15 ")
    ui.send(ENTER).see("rows, complete", "clicks no.").send(ESCAPE).see("8 regions")
    ui.send(ESCAPE).see("with problems").send("h")
    choose(ui, "sensors").send("C").see("6 with problems", "rows checked")
    key = ui.find(r"odd-timestamps +row '(\w+)'")[1]
    ui.send("r").see("6 with problems", "; checked").send("l" + ENTER).see("1 cell", key)


def test_enter_on_a_line_of_health(start):
    ui = start("demo:troubled").see("with problems")
    ui.send(f":health --budget 20{ENTER}").see("9 findings, complete")
    ui.send(ENTER).see("regions of accounts").find(r"> +3 +6 +8 +- ")
    ui.send(ESCAPE).see("findings, complete").send(f"/large-cells{ENTER}").see("1 match")
    ui.send(ENTER).see("1 cell", "doc-0027")


def test_a_hot_region_is_a_trouble_and_one_table_opens_in_explore(start):
    ui = start("demo:hot-phone", "--mask").see("[Explore]", "300 regions").send(BACK_TAB)
    region = ui.see("1 table, 1 with problems", "masked").find(r"hot-region +region (\d+)")[1]
    ui.send("l" + ENTER).see("[Load]", "in calls").find(rf">\* *{region} .*HOT")


def test_the_plain_demo_is_sound_and_a_new_table_is_listed(start):
    ui = start("demo", "--write").see("[Explore]", "300 regions").send(BACK_TAB)
    ui.see("7 tables, 0 with problems", "calls: no problems found")
    assert "not-checked" not in ui.text
    ui.send(f":create -t trial{ENTER}").see("trial 300 created").send(ESCAPE).see("8 tables")
    choose(ui, "orders").send(ENTER).see("[Explore]", "demo > orders")


def test_a_mask_hides_a_phone_in_a_finding(start, gateway, client, make_table):
    table = make_table({})
    client.put(table, [(PHONE.encode(), {b"f:v": b"1"})], int(time.time() * 1e6))
    ui = choose(start(gateway(), "--mask").see("with problems"), table)
    ui.send("C").see("odd-timestamps row '********234'")
    assert PHONE.encode() not in ui.raw


def test_a_recording_shows_its_last_moment(start):
    ui = start("demo:night").see("[Load]").send(BACK_TAB * 2)
    ui.see("1 table, 0 with problems; saved", "calls 300")


@pytest.fixture(scope="module")
def real(cluster, client, make_table):
    """Tables of the real HBase, by their troubles."""
    chance = random.Random(1)
    rows = {b"%016x" % chance.getrandbits(64): {b"f:v": b"1"} for _ in range(300)}
    tables = {name: make_table(rows, [b"4", b"8", b"c"]) for name in ("offline", "disabled", "odd")}
    client.disable(tables["disabled"])
    client.put(tables["odd"], [(b"9\x1b[2J", {b"f:v": b"late"})], int(time.time() * 1e6))
    with operator(cluster) as operate:
        operate(f"unassign {tables['offline']} 8")
        yield tables, operate


@pytest.mark.parametrize("kind", ["thrift1", "thrift2", "rpc"])
def test_the_troubles_of_a_real_cluster(start, cluster, gateway, real, kind):
    tables, _ = real
    where = ("-c", gateway(kind), "--metrics", cluster.metrics)
    name = ask("regions", *where, "-t", tables["offline"]).rows[2]["name"]
    ui = start(*where, size=(100, 40)).see("[Tables]", "with problems")
    choose(ui, tables["offline"]).see("fail offline-region", "region 2 is on no server")
    assert copied(ui) == f"assign '{name}'"
    ui.send("l" + ENTER).see(f"regions of {tables['offline']}").find(r"> +2 +8 +c +- ")
    ui.send(ESCAPE).see("with problems").send("h")
    choose(ui, tables["disabled"]).see("warn disabled-table", f"enable '{tables['disabled']}'")
    choose(ui, tables["odd"]).see("no problems found").send("C").see("warn odd-timestamps")
    ui.send("l" + ENTER).see("1 cell", "late", "9\\x1B[2J")


def test_a_cure_is_seen_without_a_key(start, cluster, gateway, real):
    tables, operate = real
    ui = start(gateway("rpc"), "--metrics", cluster.metrics).see("with problems")
    choose(ui, tables["offline"]).see("fail offline-region")
    operate(f"assign {tables['offline']} 8")
    ui.see("no problems found")
    operate(f"unassign {tables['offline']} 8")
    ui.see("fail offline-region")


def test_with_no_load_figures_the_regions_are_still_checked(start, gateway, real):
    tables, _ = real
    ui = start(gateway(), "--metrics", "off").see("[Tables]", "No load figures", "with problems")
    choose(ui, tables["offline"]).see(f"{tables['offline']} 4 - - - ", "fail offline-region")
    ui.send("l" + END).see("not-checked all tables")


def test_a_table_opens_while_the_checks_wait(start, gateway, real):
    silent = real[0]["disabled"].encode()

    def drop_its_answers(asked, reply):
        return b"" if silent in asked else reply

    with Relay(gateway(), drop_its_answers) as relay:
        ui = start(relay.address, "--timeout", "3600").see("[Tables]", "checking...", "calls")
        ui.send(f"/calls{ENTER}").see("match").send(ENTER).see("[Explore]", "300 regions")


def save_many_tables(path, count):
    """Each has two regions. The last table has one on no server, and the one before a hot one."""
    saved = json.loads((ROOT / "tests/formats/snapshot-1.json").read_text())
    names = [f"warehouse:a_table_with_quite_a_long_name_{n:03}" for n in range(count)]
    regions = [["m" * (n % 2), "m" * (1 - n % 2), "rs1", f"{n:032x}"] for n in range(2 * count)]
    states = [["ok", 0, n << 20, 0, 3, 1.0] for n in range(1, 2 * count + 1)]
    regions[-1][2], states[-1] = None, ["absent", -1, -1, -1, -1, None]
    rates = [1.0] * (4 * count)
    rates[-5] = 5000.0
    saved["layouts"] = [
        [{"table": name, "regions": regions[2 * n : 2 * n + 2]} for n, name in enumerate(names)]
    ]
    saved["now"]["rates"] = base64.b64encode(struct.pack(f"<{len(rates)}f", *rates)).decode()
    path.write_text(json.dumps(saved | {"states": states, "history": [], "probes": []}))
    return f"file:{path}"


def test_a_snapshot_of_many_tables(start, tmp_path):
    ui = start(save_many_tables(tmp_path / "many.json", 500))
    ui.see("[Tables]", "500 tables, 2 with problems; saved", "name_499: 1 finding")
    ui.find(r">\*ware.*_499 +2 .* fail offline-region\n  ware.*_498 .* 5,001 +warn hot-region\n")
    ui.send(DOWN).see("name_498: 1 finding", "region 1 takes 99% of the table's writes")
    ui.send(END).see("name_497: no problems found").send("C").see("The rows cannot be checked")
    ui.send(f"/size>1.9G{ENTER}").see("13 match")
