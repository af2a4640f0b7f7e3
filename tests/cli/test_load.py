"""top, probe, snapshots and --mask, on the demo's traffic."""

import base64
import json
import re
import struct

import pytest

from tests.paths import ROOT
from tests.program import ask, run

HOT_PHONE = "12099990000"
RELEASED = ROOT / "tests/formats/snapshot-1.json"


@pytest.mark.parametrize(
    ("scenario", "verdict", "reading"),
    [
        ("even", "Load is even", "spread"),
        ("hot-phone", "x the mean of the others", "hot-key"),
        ("time-first", "Region 9 takes 100% of writes", "time-first"),
        ("hot-server", "Server rs1 takes", "hot-server"),
    ],
)
def test_scenarios(scenario, verdict, reading):
    assert verdict in run("top", "-c", f"demo:{scenario}").err
    assert set(ask("probe", "-c", f"demo:{scenario}").column("reading")) == {reading}


def test_idle_and_bad_input():
    assert "Idle" in run("top", "-c", "demo").err
    assert "nothing to probe" in run("probe", "-c", "demo", code=1).err
    assert "from 0 to 299" in run("probe", "-c", "demo", "300", code=2).err
    assert "demo:hot-phone" in run("top", "-c", "demo:warm", code=2).err
    assert "--delay takes" in run("top", "-c", "demo", "-d", "nan", code=2).err
    assert (
        "Inconclusive" in run("probe", "-c", "demo", "--reads", "--budget", "0.2", "5", code=1).err
    )


def test_csv_has_one_header_for_all_samples():
    lines = run("top", "-c", "demo", "-n", "2", "--limit", "1", "-f", "csv").out.splitlines()
    assert [line.split(",")[0] for line in lines] == ["sample", "1", "2"]


@pytest.mark.parametrize("mask", [[], ["--mask"]])
def test_a_snapshot_opens_as_it_was_saved(tmp_path, mask):
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    saved = ask("snapshot", "-c", "demo:hot-phone", "-n", "3", "--probe", first, *mask)
    assert saved.rows == [
        {"file": saved.rows[0]["file"], "regions": 300, "samples": 3, "probes": 1}
    ]
    assert first.stat().st_mode & 0o777 == 0o600
    assert (HOT_PHONE in first.read_text()) == (not mask)
    assert saved.err.splitlines()[-1] in run("top", "-c", f"file:{first}").err
    then, now = (ask("regions", "-c", target).rows for target in (f"file:{first}", "demo"))
    sizes = {"size": 0, "memstore": 0}
    assert [row | sizes for row in then] == [row | sizes for row in now]
    leader = ask("probe", "-c", f"file:{first}").rows[0]
    assert leader["fields"]["phone"] == ("********000" if mask else HOT_PHONE)
    assert "holds no rows" in run("lookup", "-c", f"file:{first}", HOT_PHONE, "2019", code=2).err
    run("snapshot", "-c", f"file:{first}", second, *mask)
    assert json.loads(second.read_text()) == json.loads(first.read_text())


def test_version_1_opens():
    top = ask("top", "-c", f"file:{RELEASED}")
    stored = struct.unpack(
        "<600f", base64.b64decode(json.loads(RELEASED.read_text())["now"]["rates"])
    )
    assert {row["region"]: row["writes"] for row in top.rows} == pytest.approx(
        dict(enumerate(stored[1::2])), abs=0.06
    )
    assert ask("probe", "-c", f"file:{RELEASED}").rows[0]["who"] == HOT_PHONE


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda text: text[: len(text) // 2], "is cut off"),
        (lambda text: text.replace('"version":1', '"version":2'), "format version 2"),
        (lambda text: text.replace('"layout":0', '"layout":7'), "is damaged"),
        (lambda text: text.replace('["ok",0', '["ok",9'), "is damaged"),
        (lambda text: text.replace('"rates":"', '"rates":"AAAA'), "is damaged"),
        (lambda text: "", "is not a rowscope snapshot"),
        (lambda text: "[]", "is not a rowscope snapshot"),
    ],
)
def test_a_bad_snapshot_is_refused_by_name(tmp_path, damage, reason):
    path = tmp_path / "bad.json"
    path.write_text(damage(RELEASED.read_text()))
    result = run("top", "-c", f"file:{path}", code=2)
    assert reason in result.err
    assert "bad.json" in result.err


def test_text_in_a_snapshot_stays_text(tmp_path):
    path = tmp_path / "odd.json"
    path.write_text(
        RELEASED.read_text().replace("rs1", "\\u001b[2J").replace("One phone", "\\u001b]0;")
    )
    for command in ("top", "probe", "regions"):
        result = run(command, "-c", f"file:{path}")
        assert "\x1b" not in result.out + result.err
        assert "\\x1B" in result.out + result.err


def test_a_snapshot_replaces_no_other_file(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("mine")
    assert "was not replaced" in run("snapshot", "-c", "demo", path, code=2).err
    assert path.read_text() == "mine"
    assert "cannot write" in run("snapshot", "-c", "demo", tmp_path / "no/such", code=2).err


@pytest.mark.parametrize("form", ["table", "csv", "jsonl"])
@pytest.mark.parametrize(
    "words",
    [
        ["lookup", "13112341234", "2019-02"],
        ["lookup", "13112341234", "2011-02"],
        ["plan", "13112341234", "2019-02"],
        ["scan", "--prefix", "176_"],
        ["decode", "175_13112341234_2019-02-13 12:12:12"],
    ],
)
def test_mask(form, words):
    result = run(*words, "-c", "demo", "-f", form, "--mask", code=None)
    assert "********234" in result.out + result.err
    assert not re.search(r"\d{7}", result.out + result.err)
