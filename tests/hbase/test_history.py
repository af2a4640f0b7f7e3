"""`history` and `probe --at`, which read the past from the cells' timestamps."""

import re
import shlex
import time
from collections import Counter
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.hbase import calls
from tests.program import ask, run
from tests.screen.terminal import ENTER

KINDS = ["thrift1", "thrift2", "rpc"]
MINUTE = 60_000
THREE = 1550026800000  # 2019-02-13 03:00:00 UTC
THAT_HOUR = ["2019-02-13 03", "--zone", "UTC"]
CELL = {b"f:a": b"x"}


@pytest.fixture(scope="module")
def table(client, make_table):
    name = make_table({}, [b"g", b"p"], families="f g", maxVersions=3)
    for key, timestamp in [
        (b"before", THREE - 1),
        (b"first", THREE),
        (b"last", THREE + 60 * MINUTE - 1),
        (b"later", THREE + 60 * MINUTE),
        (b"twice", THREE + 20 * MINUTE),
        (b"twice", THREE + 30 * MINUTE),
        (b"two-cells", THREE - MINUTE),
    ]:
        client.put(name, [(key, CELL)], timestamp)
    client.put(name, [(b"two-cells", {b"g:b": b"y", b"g:c": b"z"})], THREE + 20 * MINUTE)
    client.put(name, [(b"hooli:%04d" % n, CELL) for n in range(300)], THREE + 12 * MINUTE)
    client.put(name, [(b"initech:%04d" % n, CELL) for n in range(100)], THREE + 13 * MINUTE)
    client.put(name, [(b"globex:%04d" % n, CELL) for n in range(900)], THREE - 12 * MINUTE)
    return name


@pytest.fixture
def where(gateway, table):
    return lambda kind="thrift2": ["-c", gateway(kind), "-t", table]


@pytest.mark.parametrize("kind", KINDS)
def test_counts(where, kind):
    words = [*THAT_HOUR, "--step", "10m", "--full-scan", "--verbose"]
    result = ask("history", *where(kind), *words, code=4 if kind == "thrift1" else 0)
    found = [((row["time"] - THREE) / MINUTE, row["region"], row["rows"]) for row in result.rows]
    older_version = kind != "thrift1"
    assert found == [(0, 0, 1), (10, 1, 400), (20, 2, 1 + older_version), (30, 2, 1), (50, 1, 1)]
    assert "only the cells that are still stored" in result.err
    assert "its own timestamps" in result.err
    assert ("Thrift1 gives one version" in result.err) == (kind == "thrift1")


def test_a_probe_on_thrift1_names_no_cause_if_it_misses_versions(where):
    result = ask("probe", *where("thrift1"), "2", "--at", *THAT_HOUR, code=4)
    assert set(result.column("reading")) == {"inconclusive"}
    assert "through Thrift2" in result.err


CHANGES = [
    ("America/New_York", "2025-10-31..2025-11-04"),
    ("America/New_York", "2025-03-07..2025-03-11"),
    ("America/Sao_Paulo", "2018-11-04..2018-11-06"),  # the first day has no midnight
]


@pytest.mark.parametrize(("zone", "period"), CHANGES)
def test_days_and_half_days_follow_the_clock(client, gateway, make_table, zone, period):
    local = ZoneInfo(zone)
    first, last = (datetime.fromisoformat(day).replace(tzinfo=local) for day in period.split(".."))
    seconds = range(int(first.timestamp()), int(last.timestamp()), 1800)
    name = make_table({})
    for second in seconds:
        client.put(name, [(b"%d" % second, CELL)], second * 1000)
    for kind, hours in [("thrift1", 24), ("rpc", 12), ("thrift2", 4)]:
        times = (datetime.fromtimestamp(second, local) for second in seconds)
        starts = (t.replace(hour=t.hour // hours * hours, minute=0, fold=0) for t in times)
        words = [period, "--zone", zone, "--step", f"{hours}h", "--region", "0"]
        rows = ask("history", "-c", gateway(kind), "-t", name, *words).rows
        expected = Counter(start.timestamp() * 1000 for start in starts)
        assert {row["time"]: row["rows"] for row in rows} == expected


def test_an_hour_that_happens_twice_leads_to_its_own_writer(client, gateway, make_table):
    name, summer = make_table({}), 1762060200000  # 2025-11-02 01:10 in New York, the first time
    client.put(name, [(b"summer", CELL)], summer)
    client.put(name, [(b"winter:%d" % n, CELL) for n in range(30)], summer + 60 * MINUTE)
    where = ["-c", gateway(), "-t", name]
    words = ["2025-11-02", "--zone", "America/New_York", "--step", "1h", "--region", "0"]
    result = ask("history", *where, *words)
    assert result.column("rows") == [1, 30]
    probe = ask(*shlex.split(re.search(r"probe 0 --at .*", result.err)[0]), *where)
    assert sum(probe.column("rows")) == 30


def test_the_map_leads_to_the_writer(where):
    result = run(
        "history", *where(), *THAT_HOUR, "--step", "10m", "--region", "1", LC_ALL="C.UTF-8"
    )
    assert result.out.split()[:8] == ["REGION", "PEAK", "03:00", "1", "400", "·█···░", "Rows", "in"]
    probe = ask(*shlex.split(re.search(r"probe 1 --at .*", result.err)[0]), *where())
    assert [(row["key"][:6], row["rows"]) for row in probe.rows] == [
        ("hooli:", 300),
        ("initec", 100),
    ]
    assert (probe.rows[0]["share"], probe.rows[0]["client"]) == (0.75, None)
    assert "by the cells' timestamps" in probe.err


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_phone_is_named_after_it_has_stopped(client, gateway, make_table, kind):
    name = make_table(calls.generate(300, 20), calls.SPLITS[99::100])
    keys = [calls.key("12099990000", f"2019-02-13 11:{n // 60:02}:{n % 60:02}") for n in range(90)]
    for n, key in enumerate(keys):
        cells = {b"f:dur": b"60", b"f:flag": b"1", b"f:peer": b"12088887777"}
        client.put(name, [(key, cells)], THREE + n * 1000)
    region = str(calls.salt("12099990000", "2019-02") // 100)
    (row,) = ask("probe", "-c", gateway(kind), "-t", name, region, "--at", *THAT_HOUR).rows
    assert (row["fields"]["phone"], row["rows"], row["reading"]) == ("12099990000", 90, "hot-key")


def test_the_last_hours_have_round_steps(client, gateway, make_table):
    name, written = make_table({}), int(time.time() * 1000) - 30 * MINUTE
    client.put(name, [(b"k", CELL)], written)
    words = ["-c", gateway(), "-t", name, "2h", "--region", "0", "--step", "5m", "--zone", "UTC"]
    assert ask("history", *words).rows == [
        {"time": written - written % (5 * MINUTE), "region": 0, "rows": 1}
    ]


def test_nothing_written_is_an_empty_answer(where):
    assert "no cell has" in ask("history", *where(), "2018", "--full-scan", code=1).err
    assert "No cell of the region" in ask("probe", *where(), "1", "--at", "2018", code=1).err


def test_a_scan_cut_short_names_no_cause(where):
    words = ["1", "--at", "2019", "--rate", "200", "--budget", "0.5"]
    result = ask("probe", *where(), *words, code=1)
    assert "only the start of the region" in result.err
    assert set(result.column("reading")) <= {"inconclusive"}


@pytest.mark.slow
def test_a_writer_after_the_first_100000_keys_is_found(client, gateway, make_table):
    name = make_table({})
    client.put(name, ((b"a%06d" % n, CELL) for n in range(110_000)), THREE)
    client.put(name, ((b"zeta:%06d" % n, CELL) for n in range(140_000)), THREE)
    result = ask("probe", "-c", gateway(), "-t", name, "0", "--at", "2019", "--budget", "300")
    assert (result.rows[0]["key"][:5], result.rows[0]["rows"]) == ("zeta:", 140_000)
    assert "estimated from an even sample" in result.err


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("history 2019-02", "Give --region N, or add --full-scan"),
        ("history 2019-02 --region 300", "from 0 to 299"),
        ("history 2019-02 --region 1 --step 0s", "--step takes"),
        ("history 2019 --region 1 --step 1s", "give a longer --step"),
        ("history 2019-02 --full-scan --step 1m", "give a longer --step"),
        ("history 2090-01.. --region 1", "has not begun"),
        ("history 2h --region 1 -c demo:night", "holds none"),
        ("probe --at 2h", "needs a region"),
        ("probe 1 --at 2h --reads", "reads leave no timestamps"),
    ],
)
def test_refusals(line, complaint):
    command, *words = line.split()
    assert complaint in run(command, *words, code=2, ROWSCOPE_CONNECT="demo").err


def test_a_recording_gives_the_probe_of_that_time():
    result = ask("probe", "-c", "demo:night", "--at", "00:42", "--reads")
    assert result.rows[0]["who"] == "12055501234"
    assert ", as recorded at " in result.err


def test_in_the_interface(where, start):
    ui = start(*where()).see("3 regions")
    ui.send(f":history '2019-02-13 03' --zone UTC --full-scan{ENTER}").see("03:12", "300", "█")
