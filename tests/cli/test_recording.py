"""Recording the demo's load, and asking a recording about the past."""

import contextlib
import json
import os
import random
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest

from tests.paths import CHECKED, ROOT
from tests.program import ask, environment, run, wait_until, wrong_clock
from tests.recorder import query, recording

RELEASED = ROOT / "tests/formats/recording-1.db"
PHONE = "12099990000"
HOT = ("-c", "demo:hot-phone")
EVEN = ("-c", "demo:even")
DAY = 86_400_000
NIGHT = ("-c", "demo:night")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "load.db"


def script(folder, body):
    program = folder / "on hot; $x"
    program.write_text(f"#!/bin/sh\n{body}\n")
    program.chmod(0o700)
    return program


def changed(path, sql):
    shutil.copy(RELEASED, path)
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript(sql)
    return f"file:{path}"


def shifted(offset):
    """An offset for faketime, such as +365d, from the clock that `./dev test --date` has set."""
    seconds = int(offset[:-1]) * {"h": 3600, "d": 86400}[offset[-1]]
    return f"{int(os.environ.get('FAKETIME', 0)) + seconds:+}"


def record_briefly(path, *words, clock="+0d"):
    words = ["record", *HOT, "--no-probe", "--for", "0.1s", *words, path]
    return run(*words, **wrong_clock(FAKETIME=shifted(clock)))


def kept(path):
    return {*query(path, "SELECT began FROM samples UNION ALL SELECT -began FROM incidents")}


def end_of(path):
    return query(path, "SELECT max(ended) FROM samples")[0][0] / 1000


def test_an_incident_is_printed_stored_and_passed_on(path, tmp_path):
    got, go = tmp_path / "got", tmp_path / "go"
    waits = f"for i in $(seq 600); do [ -e {go} ] && break; sleep 0.1; done"
    hook = script(tmp_path, f"cat >{got}.new; mv {got}.new {got}; {waits}; echo oops; exit 7")
    with recording(path, *HOT, "--on-hot", hook) as recorder:
        printed = recorder.next_incident()
        wait_until(got.exists)
        recorder.await_samples(2)  # while the program has not ended
        go.touch()
        recorder.hear("failed with exit code 7")
        assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("load.db*")} == {0o600}
        assert "another recorder" in run("record", *HOT, path, code=2).err
        (stored,) = ask("incidents", "-c", f"file:{path}").rows
        assert recorder.stop()[0] == ""
    assert [file.name for file in tmp_path.glob("load.db*")] == ["load.db"]
    assert json.loads(got.read_text()) == printed
    assert (printed["who"], printed["fields"]["phone"], printed["to"]) == (PHONE, PHONE, None)
    assert (stored["reading"], stored["measure"], stored["table"]) == ("hot-key", "writes", "calls")
    for name in ("from", "region", "server", "who", "fields"):
        assert stored[name] == printed[name]
    assert query(path, "SELECT count(*) FROM probes") == [(1,)]
    (top,) = ask("top", "-c", f"file:{path}", "--at", str(stored["peak_time"]), "--limit", "1").rows
    assert (top["region"], top["hot"]) == (stored["region"], True)
    assert top["writes"] == pytest.approx(stored["peak"], abs=1)


def test_a_killed_recorder_goes_on_after_a_gap(path):
    with recording(path, *HOT, "--no-probe") as first:
        first.await_samples(1)
        before = first.count_samples()
    assert ask("incidents", "-c", f"file:{path}").column("reading") == [None]
    # As if it had stayed down for 20 seconds.
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript("""
            UPDATE samples SET began = began - 20000, ended = ended - 20000;
            UPDATE incidents SET began = began - 20000, ended = ended - 20000;
            UPDATE regions SET since = since - 20000; UPDATE placements SET since = since - 20000
        """)
    with recording(path, *HOT, "--no-probe") as second:
        second.stop(signal.SIGINT)
    assert second.count_samples() > before
    assert query(path, "SELECT count(*) FROM regions") == [(300,)]
    ((began, ended, reason),) = query(path, "SELECT * FROM gaps")
    assert reason == "the recorder was not running"
    incidents = ask("incidents", "-c", f"file:{path}")
    assert len(incidents.rows) == (1 if ended - began < 60000 else 2)
    assert reason in incidents.err
    gap = ask("top", "-c", f"file:{path}", "--at", str(began + 1000), code=4)
    assert {(row["writes"], row["state"]) for row in gap.rows} == {(None, "gap")}


def record_within(limit, path, *words):
    """As on a disk that is full once a file has `limit` bytes."""
    return subprocess.run(
        [CHECKED, "record", *EVEN, *words, path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
        env=environment(),
        timeout=120,
        check=False,
    )


def test_a_file_that_cannot_grow_stays_readable(path):
    record_briefly(path)
    done = record_within(path.stat().st_size, path)
    assert done.returncode == 3
    assert f"cannot write the recording {path}: File too large" in done.stderr
    assert query(path, "PRAGMA integrity_check") == [("ok",)]
    assert len(ask("top", "-c", f"file:{path}").rows) == 300


@pytest.mark.parametrize("limit", [0, 1000, 4096, 30000, 90000])
def test_a_start_on_a_full_disk_leaves_nothing(path, limit):
    assert "cannot write the recording" in record_within(limit, path).stderr
    assert not list(path.parent.glob("load.db*")) or kept(path)
    record_briefly(path)


def test_a_database_with_no_tables_becomes_a_recording(path):
    """The first release left one after a start on a full disk."""
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA auto_vacuum = FULL")
    assert path.stat().st_size
    record_briefly(path)
    assert kept(path)


def test_the_file_remembers_how_long_it_keeps(path):
    record_briefly(path, "--keep", "90d", clock="-30d")
    old = kept(path)
    record_briefly(path)
    assert query(path, "SELECT keep FROM recording") == [(90 * DAY,)]
    assert old < kept(path)
    record_briefly(path, "--keep", "14d")
    assert query(path, "SELECT keep FROM recording") == [(14 * DAY,)]
    assert not old & kept(path)


def test_a_stored_keep_is_read(path):
    shutil.copy(ROOT / "tests/formats/recording-1-keep.db", path)
    old = kept(path)
    assert "keeps them all" not in record_briefly(path).err
    assert query(path, "SELECT keep FROM recording") == [(90 * DAY,)]
    assert old < kept(path)


def test_a_file_that_does_not_say_keeps_everything(path):
    changed(path, "UPDATE samples SET began = began - 30 * 86400000 WHERE rowid = 1")
    old = kept(path)
    later = f"{(end_of(path) - time.time()) / 86400 + 100:+.0f}d"
    for _ in range(2):
        assert "keeps them all" in record_briefly(path, clock=later).err
    assert old < kept(path)
    assert PHONE in ask("incidents", "-c", f"file:{path}").column("who")


@pytest.mark.parametrize("clock", ["+365d", "-365d"])
def test_a_start_with_a_wrong_clock_loses_nothing(path, clock):
    record_briefly(path, "--keep", "14d")
    old = kept(path)
    assert query(path, "SELECT keep FROM recording") == [(14 * DAY,)]
    record_briefly(path, "--keep", "14d", clock=clock)
    both = len(kept(path))
    assert old < kept(path)
    record_briefly(path, clock="+1h")
    assert old < kept(path)
    assert len(kept(path)) > both
    assert end_of(path) == pytest.approx(time.time() + 3600, abs=120)


def test_the_clock_jumps_a_year_ahead_and_back(path, tmp_path):
    setting = tmp_path / "clock"

    def set_clock(offset):
        (tmp_path / "next").write_text(shifted(offset))
        (tmp_path / "next").replace(setting)

    set_clock("+0d")
    variables = wrong_clock(FAKETIME_TIMESTAMP_FILE=str(setting), FAKETIME_NO_CACHE="1")
    with recording(path, *HOT, "--no-probe", **variables) as recorder:
        old = kept(path)
        set_clock("+365d")
        recorder.hear("ahead of the recording")
        set_clock("+0d")
        recorder.await_samples(2)
        recorder.stop()
    assert old < kept(path)
    assert end_of(path) == pytest.approx(time.time(), abs=120)
    assert query(path, "SELECT * FROM gaps") == []


@pytest.mark.parametrize("endings", [[""], ["", "-wal"]])
def test_a_copy_opens_in_a_read_only_folder(path, tmp_path, endings):
    folder = tmp_path / "a ?copy%41"
    folder.mkdir()
    with recording(path, *HOT, "--no-probe") as recorder:
        recorder.await_samples(1)
    for ending in endings:
        shutil.copy(f"{path}{ending}", folder)
    folder.chmod(0o500)
    # Root could write there all the same.
    drop = ["--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    where = ["-c", f"file:{folder}/load.db", "-f", "jsonl"]
    copied = run(*drop, CHECKED, "top", *where, program=Path("setpriv"))
    assert len(list(folder.iterdir())) == len(endings)
    assert len(copied.rows) == 300
    assert copied.rows[0]["hot"]


def test_a_masked_recording_holds_no_phone(path, tmp_path):
    hook = script(tmp_path, f"cat >{tmp_path}/got")
    result = ask("record", *HOT, "--mask", "--for", "1s", "--on-hot", hook, path)
    assert result.column("who") == ["********000"]
    wait_until(lambda: (tmp_path / "got").exists() and (tmp_path / "got").read_text())
    assert json.loads((tmp_path / "got").read_text()) == result.rows[0]
    assert not re.search(rb"120\d{8}_", path.read_bytes())
    assert PHONE.encode() not in path.read_bytes()
    assert "was recorded with --mask" in run("record", *HOT, path, code=2).err


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--for", "10"], "--for takes a number"),
        (["--keep", "0d"], "--keep takes a number"),
        (["--on-hot", "echo hello"], "no such program"),
        (["--zone", "Mars"], "unknown zone"),
        (["-s", "nothing"], "neither a file nor"),
        (["-c", f"file:{RELEASED}"], "needs a live cluster"),
    ],
)
def test_bad_options_leave_no_file(path, words, reason):
    assert reason in run("record", *words, path, code=2, ROWSCOPE_CONNECT="demo").err
    assert not list(path.parent.glob("load.db*"))


def test_other_files_are_left_alone(path, tmp_path):
    other = tmp_path / "other.db"
    with contextlib.closing(sqlite3.connect(other)) as database:
        database.execute("CREATE TABLE mine (x)")
    for contents in (b"x", b"notes\n" * 100, other.read_bytes()):
        path.write_bytes(contents)
        assert "is not a recording" in run("record", "-c", "demo", path, code=2).err
        assert path.read_bytes() == contents
    assert "not a rowscope recording" in run("top", "-c", f"file:{other}", code=2).err
    os.mkfifo(tmp_path / "pipe")
    assert "is not a recording" in run("record", "-c", "demo", tmp_path / "pipe", code=2).err
    assert "No such file" in run("record", "-c", "demo", tmp_path / "no/x", code=2).err
    newer = changed(path, "PRAGMA user_version = 2")
    assert "format version 2" in run("incidents", "-c", newer, code=2).err
    assert "format version 2" in run("record", "-c", "demo", path, code=2).err


def test_the_night():
    rows = ask("incidents", *NIGHT).rows
    assert [(row["kind"], row["measure"], row["who"]) for row in rows] == [
        ("hot-region", "reads", "12055501234"),
        ("hot-region", "writes", PHONE),
        ("stalled", None, None),
        ("hot-region", "writes", "12077705678"),
    ]
    assert rows[3]["to"] - rows[3]["from"] == 6000
    assert ask("incidents", *NIGHT, "03:10..03:12").rows == [rows[1]]
    top = ask("top", *NIGHT, "--at", "03:25", "--versus", "02:30", "--limit", "1")
    assert "mean rates from" in top.err
    assert (top.rows[0]["region"], top.rows[0]["hot"]) == (rows[1]["region"], True)
    assert top.rows[0]["writes"] > 1000 > 5 > top.rows[0]["writes_before"]
    assert "stalled" in run("top", *NIGHT, "--at", "03:15").err
    assert "master did not answer" in run("top", *NIGHT, "--at", "01:58", code=4).err
    assert "a gap from" in run("incidents", *NIGHT, "01:50..02:10", code=4).err


@pytest.mark.parametrize("day", ["2027-03-14", "2027-11-07"])
def test_the_night_when_the_clocks_change(day):
    then = wrong_clock(FAKETIME=f"@{day} 12:00:00", TZ="America/New_York")
    assert ask("incidents", *NIGHT, "03:10..03:12", **then).column("who") == [PHONE]
    assert ask("incidents", *NIGHT, "00:42", **then).column("measure") == ["reads"]
    assert "has a gap" in run("top", *NIGHT, "--at", "01:58", code=4, **then).err


def test_the_released_format_is_read():
    where = ("-c", f"file:{RELEASED}")
    (incident,) = ask("incidents", *where).rows
    assert (incident["who"], incident["fields"]["phone"]) == (PHONE, PHONE)
    at = ("--at", str(incident["peak_time"]))
    top = ask("top", *where, *at).rows
    stored = query(
        RELEASED,
        f"SELECT region, region_name, server, reads, writes FROM rates WHERE step = 0"
        f" AND ended = {incident['peak_time'] + 1}",
    )
    assert len(stored) == len(top) > 1
    names = ("region", "name", "server", "reads", "writes")
    for row, expected in zip(sorted(top, key=lambda r: r["region"]), sorted(stored), strict=True):
        assert tuple(row[name] for name in names) == pytest.approx(expected, abs=0.06)
    regions = ask("regions", *where, *at).rows
    assert {row["name"]: row["size"] for row in regions} == {r["name"]: r["size"] for r in top}
    assert PHONE not in run("incidents", *where, "--mask", "-f", "jsonl").out
    assert "runs from" in run("top", *where, "--at", "2019-02", code=2).err
    assert "nothing was recorded" in run("incidents", *where, "2019-02", code=1).err
    assert "holds no rows" in run("scan", *where, "--limit", "1", code=2).err
    assert "no table" in run("top", *where, "-t", "absent", code=3).err


def test_times_are_read_and_shown_in_a_zone():
    where = ("-c", f"file:{RELEASED}")
    shown = [
        re.findall(r"^(\S+ (\d\d):\S+)", run("incidents", *where, "--zone", zone).out, re.M)[0]
        for zone in ("UTC", "+08:00")
    ]
    assert (int(shown[0][1]) + 8) % 24 == int(shown[1][1])
    assert ask("incidents", *where, "--zone", "+08:00", shown[1][0][:-3]).rows
    assert ask("incidents", *where, shown[1][0][:-3], code=1, TZ="UTC").rows == []


def test_the_manuals_queries_run():
    manual = (ROOT / "docs/file-formats.md").read_text()
    queries = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    assert len(queries) >= 2
    for sql in queries:
        assert query(RELEASED, sql)
    for (table,) in query(RELEASED, "SELECT name FROM sqlite_master WHERE type != 'index'"):
        columns = [row[1] for row in query(RELEASED, f"PRAGMA table_info({table})")]
        if table != "sqlite_sequence":
            assert [name for name in [table, *columns] if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("words", [["incidents"], ["top", "--at", "2h"], ["top", "--versus", "1d"]])
def test_the_past_needs_a_recording(words):
    snapshot = f"file:{ROOT}/tests/formats/snapshot-1.json"
    assert "needs a recording" in run(*words, "-c", snapshot, code=2).err


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE samples SET writes = '[1,'",
        "UPDATE incidents SET kind = 'other'",
        "UPDATE probe_keys SET keys = -1",
        "DROP TABLE gaps",
    ],
)
def test_damage_is_named(path, sql):
    assert f"the recording {path}" in run("top", "-c", changed(path, sql), code=2).err


@pytest.mark.slow
def test_odd_contents_are_safe(path):
    where = changed(
        path,
        """UPDATE regions SET slot = slot * 99999999 - 5, start_key = char(27, 92), name = char(27);
        UPDATE servers SET name = char(27) || id; UPDATE probe_keys SET who = char(27);
        UPDATE incidents SET server = char(27), began = -1, ended = 9e18, peak = 1e300;
        UPDATE schemes SET text = 'key {'""",
    )
    for command in ("top", "incidents", "regions"):
        result = run(command, "-c", where)
        assert "\x1b" not in result.out + result.err
    seeded, whole = random.Random(1), RELEASED.read_bytes()
    for _ in range(8):
        damaged = bytearray(whole[: seeded.choice([len(whole), len(whole) // 2])])
        for _ in range(40):
            damaged[seeded.randrange(100, len(damaged))] = seeded.randrange(256)
        path.write_bytes(damaged)
        run("top", "-c", where, code=None)


def test_an_interrupted_snapshot_saves_what_it_has(path):
    command = [CHECKED, "snapshot", *HOT, "-n", "1000", "--verbose", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment()) as process:
        assert "using the scheme" in process.stderr.readline()  # it has its first sample
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode == 130
    assert ask("top", "-c", f"file:{path}", "--limit", "1").column("hot") == [True]
