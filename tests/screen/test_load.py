"""The Load and Heat views, on the demo's traffic."""

import base64
import re

import pytest

from tests.screen.terminal import DOWN, ENTER, ESCAPE, TAB

HOT_PHONE = "12099990000"
LEFT = "\x1bOD"


def open_load(start, target="demo:hot-phone", *words, **options):
    return start(target, *words, **options).see(" regions").send(TAB).see("[Load]")


def hot_region(ui):
    return ui.find(r"! Region (\d+) takes")[1]


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
def test_from_verdict_to_rows(start, size):
    ui = open_load(start, size=size)
    ui.find(rf">\* *{hot_region(ui)} .*% +[\d.]+[KM] .*HOT")
    ui.see("SIZE").find(r"writes \S+  size [\d.]+M")
    ui.send("p").see(HOT_PHONE, "more buckets", "Find the writer", "Limits")
    ui.send(ENTER).see(f"read as phone {HOT_PHONE}", "rows, complete").find(r">\*.* !\d,\d{3}")


def test_bars_on_the_selected_line_are_not_inverted(start):
    def selected_bar(ui):
        def bar():
            selected = (line for line in ui.screen.buffer.values() if line[0].reverse)
            return {cell.reverse for line in selected for cell in line.values() if cell.data == "█"}

        ui.until(bar, "a bar on the selected line")
        return bar()

    ui = open_load(start)
    assert selected_bar(ui) == {False}
    assert selected_bar(ui.send("p").see("Meaning", f"> {HOT_PHONE}")) == {False}


def test_a_hot_read_turns_the_view_to_reads(start):
    ui = open_load(start, "demo:hot-read").see("of reads", "READS v")
    ui.send("p").see("reads in flight", "One row causes").send(ENTER).see("f:peer")


def test_a_heavy_table_is_named_and_its_row_is_found(start):
    ui = start("demo:large-gets", "attachments", size=(100, 30)).see("4 regions").send(TAB)
    ui.see("! Table attachments is heavy:", "5.7M each", "READS v").send("g").see(
        "BYTES", "READ_MS"
    )
    ui.find(r">\*rs3 +1 .* \d\dM .*HEAVY")
    ui.send("p").see("Region 2 of attachments: reads in flight", "the row doc-0027, which has 5.7M")
    ui.send(":top --by server" + ENTER).see("4 servers, complete")


def test_groups_and_the_move_command(start):
    ui = open_load(start, "demo:hot-server").see("! Server rs1 takes").send("g")
    ui.find(r">\*rs1 +75 .*HOT")
    ui.send(ENTER).see("in rs1;").send("p").see("Several busy regions are on rs1").send("y")
    sent = base64.b64decode(re.search(rb"\]52;c;(.*?)\a", ui.see("Sent").raw)[1]).decode()
    assert re.fullmatch(r"move '\w{32}', 'rs[234]'", sent)
    ui.send(ESCAPE).gone("Meaning").send(ESCAPE).see("SERVER REGIONS").send("g").see("SALT REGIONS")


def test_filter_pause_baseline_and_delay(start):
    ui = open_load(start, size=(120, 40))
    hot_region(ui)
    ui.send(f"/writes>1,000{ENTER}").see("1 match 'writes>1,000'").send(ESCAPE).gone("match")
    ui.send(f"/rs2 #<10 memstore<1G{ENTER}").see("3 match").send(ESCAPE).gone("match")
    totals = ui.send(" ").see("PAUSED").find(r"reads.*writes \S+")[0]
    ui.see("3 s old", totals).send(" ").gone("PAUSED")
    ui.send("m").see("CHANGE", "baseline").find(r" [+-]\d+ ")
    ui.send("m").gone("CHANGE").send("d").see("every 5 s").send("x").see("HISTORY show reads")


def test_the_cursor_stays_on_its_region(start):
    ui = open_load(start, "demo:even").see("Load is even").send(" ").see("PAUSED")
    first = ui.find(r"name: (\w{32})")[1]
    name = ui.send(DOWN).gone(first).find(r"name: (\w{32})")[1]
    totals = ui.find(r"reads.*writes \S+")[0]
    ui.send(" ").gone(totals).see(f"name: {name}")


@pytest.mark.parametrize(("locale", "hot"), [("C.UTF-8", "██"), ("C", "##")])
def test_heat(start, locale, hot):
    ui = open_load(start, LANG=locale)
    region = hot_region(ui)
    ui.send(TAB).see("One region's rate", "total").find(
        rf"> +{region} +{int(region) - 1:03d}\| +{hot[0]}{{50,}}X +[12],\d{{3}}"
    )
    ui.see(f"writes/s in region {region}, keys from").find(r"\d:\d\d +\d\d:")
    ui.send(LEFT).find(f"X{hot[0]}")
    first, last = ui.send(DOWN if int(region) < 150 else "k").find(r"> *(\d+)-(\d+)").groups()
    ui.send(ENTER).see("[Load]", "in the chosen regions").send("/rs").see(
        f"{int(last) - int(first) + 1} match"
    )


def test_save_and_open_again(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ui = open_load(start)
    region = hot_region(ui)
    ui.send("p").see(HOT_PHONE).send("w").see(":snapshot rowscope-").send(ENTER).see("1 snapshot")
    again = open_load(start, f"file:{next(tmp_path.glob('rowscope-*.json'))}")
    again.see("snapshot of demo", "saved 20", f"Region {region} takes").send("p").see(HOT_PHONE)
    again.send(TAB).see(f"writes/s in region {region}")


def test_mask(start, tmp_path):
    ui = open_load(start, "demo:hot-phone", "--mask")
    hot_region(ui)
    ui.send("p").see("********000").send(ENTER).see("rows, complete")
    ui.send(f"131 1234 1234 2019-02{ENTER}").see("176_********234_2019-02|", "rows, complete").send(
        "y"
    ).see("Sent")
    assert b"********234" in base64.b64decode(re.search(rb"\]52;c;(.*?)\a", ui.raw)[1])
    assert not re.search(rb"(?<![0-9a-f])1\d{6,}(?![0-9a-f])|131 1234", ui.raw)
    assert not (tmp_path / "state").exists()


def test_tiny_screens(start):
    ui = open_load(start)
    hot_region(ui)
    ui.send("p").see("Meaning")
    for keys in ("", TAB):
        ui.send(keys)
        for size in ((20, 6), (5, 3), (60, 9), (80, 24)):
            ui.resize(*size)
            while ui.read(0.1):
                continue
    ui.see("One region's rate")
