"""A recording in the Load and Heat views."""

import re

import pytest

from tests.paths import ROOT
from tests.program import ask, run
from tests.recorder import recording
from tests.screen.terminal import END, ENTER, TAB

PHONE = "12099990000"
RELEASED = f"file:{ROOT}/tests/formats/recording-1.db"


def test_a_night(start):
    ui = start("demo:night", size=(100, 30))
    ui.see("[Load]", "03:10:00  peak rates over 1 min  incident 2 of 4", f"mostly for {PHONE}")
    region = ui.find(r"! Region (\d+) takes")[1]
    ui.send("p").find(rf"Region {region}, recorded \S+ 03:09:57")
    ui.see("One phone causes").send("]").see("03:11:00  peak").gone("One phone causes")
    ui.send("z").see("cannot zoom in further")
    ui.send("n").see("incident 3 of 4", "was stalled", "calls are queued")
    ui.send("NN").see("incident 1 of 4", "of reads").send("N").see("no earlier incident")
    ui.send(f"t01:58{ENTER}").see("Nothing was recorded then: the master did not answer")
    ui.send(f"t2019-02{ENTER}").see("is outside the recording")

    ui.send(f"{TAB}nnn").see("[Heat]", "incident 4 of 4", "over 3 s")
    short = ui.find(r"region (\d+) of calls peaked at 1,50\d writes/s")[1]
    for step in ("15 s", "1 min", "10 min", "1 h", "6 h", "24 h"):
        ui.send("Z").see(f"over {step} ").find(rf"\n.\s*{short} \S+ [^\n]*[█X]")
    ui.send("Z").see("cannot zoom out further")
    ui.send("zzzz").see("04:50:00  peak rates over 1 min").send("l").see("04:51:00  peak")
    ui.send(END).see("05:59:00  peak")
    ui.send(f":top --limit 1{ENTER}").see("05:59:00")


def test_a_moment_in_a_zone_and_masked(start):
    (incident,) = ask("incidents", "-c", RELEASED).rows
    shown = re.findall(r"\n(\S+ \d\d:\d\d)", run("incidents", "-c", RELEASED, "--zone", "+08").out)
    ui = start(RELEASED, "--at", str(incident["from"]), "--zone", "+08", "--mask", size=(100, 30))
    ui.see(f"RECORDED {shown[0]}", "********000").send("p").see("One phone causes")
    assert PHONE.encode() not in ui.raw


@pytest.mark.slow
def test_a_recording_that_grows(start, tmp_path):
    with recording(tmp_path / "load.db", "-c", "demo:even", "--no-probe") as recorder:
        ui = start(f"file:{recorder.path}").see("0 incidents, none here").send(TAB).see("[Heat]")
        first = ui.find(r"RECORDED \S+ \S+")[0]
        recorder.await_samples(4)
        ui.send(END).gone(first).see("RECORDED")
