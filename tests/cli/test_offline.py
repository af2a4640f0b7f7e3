"""Commands that need no cluster, and mistakes in calling any of them."""

import pytest

from tests.paths import ROOT
from tests.program import ask, run

PHONE = "13112341234"
KEY = f"176_{PHONE}_2019-02-13 12:12:12"


def test_plan_of_a_month():
    start = f"176_{PHONE}_2019-02"
    result = ask("plan", PHONE, "2019-02")
    assert result.rows == [
        {
            "salt": 176,
            "prefix": "176_",
            "start": start,
            "stop": start + "|",
            "regions": None,
            "shell": f"scan 'calls', {{STARTROW => '{start}', STOPROW => '{start}|'}}",
        }
    ]
    assert "using the scheme calls; -s names another" in result.err


@pytest.mark.parametrize(
    ("words", "start", "stop"),
    [
        ([PHONE, "2019-02-10..2019-02-13"], f"176_{PHONE}_2019-02-10", f"176_{PHONE}_2019-02-13|"),
        (["131", "1234", "1234", "Feb", "2019"], f"176_{PHONE}_2019-02", f"176_{PHONE}_2019-02|"),
        (
            ["--set", "buckets=299", PHONE, "201902"],
            f"272_{PHONE}_2019-02",
            f"272_{PHONE}_2019-02|",
        ),
        (["-s", "timeline", "p7", "2019-02"], "p7_9223370485485175808", "p7_9223370487904375807|"),
        (["-s", "daily-top", "time=2019-02-13"], "20190213_", "20190213_|"),
    ],
)
def test_bounds(words, start, stop):
    assert [(row["start"], row["stop"]) for row in ask("plan", *words).rows] == [(start, stop)]


def test_scans_for_a_year():
    counts = {
        name: len(ask("plan", "-s", name, PHONE, "2019").rows)
        for name in ("calls-phone", "calls-year", "calls", "calls-day")
    }
    assert counts["calls-phone"] == counts["calls-year"] == 1
    assert counts["calls"] == 12
    assert 190 < counts["calls-day"] < 230


def test_the_machines_zone_does_not_matter():
    assert ask("key", PHONE, "2019-02-01 00:00:00", TZ="America/Denver").column("salt") == [176]


def test_decode():
    fields = {"phone": PHONE, "time": KEY[-19:], "peer": None, "dur": None, "flag": None}
    assert ask("decode", KEY).rows == [{"key": KEY, "fields": fields, "salt": 176, "salt_ok": True}]
    wrong = ask("decode", "177" + KEY[3:], code=1)
    assert wrong.column("salt_ok") == [False]
    assert "should be 176" in wrong.err
    assert "not a key of the scheme" in ask("decode", "hello", code=1).err
    assert ask("decode", f"176_{PHONE}_2019-02").rows[0]["fields"]["phone"] == PHONE


def test_splits_are_a_file_for_the_shell():
    assert run("splits").out == "".join(f"{i:03d}|\n" for i in range(299))


def test_each_built_in_scheme_prints_as_a_usable_file(tmp_path):
    names = ask("schemes").column("name")
    assert names[0] == "calls"
    assert sorted(names) == sorted(path.stem for path in ROOT.glob("keys/schemes/*.scheme"))
    for name in names:
        copy = tmp_path / f"{name}.scheme"
        copy.write_text(run("schemes", name).out)
        assert (
            run("plan", "-s", copy, PHONE, "2019").out == run("plan", "-s", name, PHONE, "2019").out
        )


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip(),
        lambda text: "\n\n" + text.replace("\n", " \t\n\n  "),
    ],
)
def test_scheme_files_as_editors_save_them(tmp_path, save):
    path = tmp_path / "mine.scheme"
    path.write_bytes(save(run("schemes", "calls").out).encode())
    assert ask("key", "-s", path, PHONE, KEY[-19:]).column("key") == [KEY]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["plan", "131x", "2019-02"], "phone"),
        (["plan", PHONE, "2019-13"], "month must be from 1 to 12"),
        (["plan"], "needs QUERY"),
        (["plan", "-s", "nothing", PHONE], "neither a file nor a built-in"),
        (["plan", "-s", "/dev/zero", PHONE], "over 64 kB"),
        (["plan", "--set", "bucket=1", PHONE], "no `let` of that name"),
        (["plan", "--set", "buckets=0", PHONE, "2019-02"], "zero"),
        (["plan", "--colour", PHONE], "unknown option '--colour'"),
        (["plan", "--form", "csv", PHONE], "unknown option"),
        (["plan", "-f", "xml", PHONE], "table|csv|jsonl"),
        (["key", PHONE, "2019-02"], "cannot make a whole key"),
        (["decode", "a\\b"], "backslash"),
        (["lokup", PHONE, "2019-02"], "did you mean lookup?"),
        (["tables"], "say where to connect"),
        (["tables", "-c", "host:port"], "HOST:PORT"),
        (["tables", "-c", "demo", "--timeout", "0"], "--timeout takes seconds"),
        (["regions", "-c", "demo", "-t", "a b"], "not a table name"),
        (["lookup", "-c", "demo", "--limit", "0", PHONE], "whole number from 1"),
        (["scan", "-c", "demo", "--start", "b", "--stop", "a"], "sorts after"),
        (["demo"], "needs a terminal"),
    ],
)
def test_mistakes(words, reason):
    result = run(*words, code=2)
    assert reason in result.err
    assert result.out == ""


def test_a_mistake_cannot_control_the_terminal():
    assert "\x1b" not in run("plan", "\x1b[2J", "2019-02", code=2).err


def test_version():
    version = (ROOT / "CHANGELOG.md").read_text().partition("\n## ")[2].split()[0]
    assert run("--version").out == f"rowscope {version}\n"
    assert (ROOT / "debian/changelog").read_text().startswith(f"rowscope ({version})")
    assert f"rowscope-{version}-linux" in (ROOT / "README.md").read_text()
