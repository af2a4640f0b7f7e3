"""Local times that happen twice, or never, when the clocks change."""

import struct

import pytest

from tests.program import ask, printed, run

KINDS = ["thrift1", "thrift2", "rpc"]
ZONE = "America/New_York"
MINUTE = 60_000
BACK = 1762063200000  # 2025-11-02 06:00 UTC, when 02:00 became 01:00
MINUTES = range(-90, 91, 15)
FIELDS = f"zone {ZONE}\nfield host text\nfield time time\nfield n int\ncolumn f:n {{dec(n)}}\n"
PERIODS = {
    "2025-11-02 01:30-04:00": [-30],
    "2025-11-02T01:30-05:00": [30],
    "2025-11-02 01:45-04:00..2025-11-02 01:15-05:00": [-15, 0, 15],
    "2025-11-02 00:45..2025-11-02 02:00": list(range(-75, 61, 15)),
}


def key_of(minute):
    return b"a_" + struct.pack(">q", BACK + minute * MINUTE)


@pytest.fixture(scope="module")
def table(client, make_table):
    name = make_table({})
    for minute in MINUTES:
        client.put(name, [(key_of(minute), {b"f:n": b"%d" % minute})], BACK + minute * MINUTE)
    return name


@pytest.fixture
def instants(tmp_path):
    path = tmp_path / "instants.scheme"
    path.write_text(FIELDS + "key {host}_{be(time,8)}\n")
    return path


@pytest.mark.parametrize("kind", KINDS)
def test_a_period_with_a_change_in_it_is_exact(gateway, table, instants, kind):
    place = ["-c", gateway(kind), "-t", table]
    for period, minutes in PERIODS.items():
        keys = [printed(key_of(minute)) for minute in minutes]
        assert ask("lookup", *place, "-s", instants, "a", period).column("key") == keys
        written = ask("scan", *place, "--prefix", "a", "--written", period, "--zone", ZONE)
        assert written.column("key") == keys
    before = ask("lookup", *place, "-s", instants, "a", "time<2025-11-02 02:00").column("key")
    assert before == [printed(key_of(minute)) for minute in MINUTES if minute < 60]


@pytest.mark.parametrize(
    ("time", "first", "second"),
    [("2025-11-02 01:30", "-04:00", "-05:00"), ("2025-03-09 02:30", "-05:00", "-04:00")],
)
def test_its_offset_is_asked_for(gateway, table, instants, time, first, second):
    place = ["-c", gateway(), "-t", table]
    stamp = time.replace(" ", "T")
    for words in [
        ["scan", *place, "--prefix", "a", "--written", time, "--zone", ZONE],
        ["lookup", *place, "-s", instants, "a", time],
        ["lookup", *place, "-s", instants, time, "--full-scan"],
        ["count", *place, "-s", instants, "a", f"time>{time}"],
    ]:
        assert f"{stamp}{first} or {stamp}{second}" in run(*words, code=2).err


def test_key_takes_the_offset(instants):
    assert "happens twice" in run("key", "-s", instants, "a", "2025-11-02 01:30:00", code=2).err
    for offset, minute in [("-04:00", -30), ("-05:00", 30)]:
        made = ask("key", "-s", instants, "a", f"2025-11-02 01:30:00{offset}")
        assert made.column("key") == [printed(key_of(minute))]


def test_a_key_that_holds_the_local_time_needs_no_offset(tmp_path):
    path = tmp_path / "local.scheme"
    path.write_text(FIELDS + 'key {host}_{fmt(time,"yyyyMMddHHmmss")}\n')
    assert ask("key", "-s", path, "a", "2025-11-02 01:30:00").column("key") == ["a_20251102013000"]
    refused = run("plan", "-s", path, "a", "2025-11-02 01:45-04:00..03:00", code=2)
    assert "the hour that repeats" in refused.err


def test_an_export_of_the_repeated_hour_loads_back(gateway, table, instants, make_table, tmp_path):
    export, copy = tmp_path / "rows.csv", make_table({})
    words = ["-c", gateway(), "-s", instants]
    run("lookup", *words, "-t", table, "a", "2025-11-02", "-o", export)
    run("load", *words, "-t", copy, export, "--write")
    keys = ask("scan", "-c", gateway(), "-t", copy, "--prefix", "a").column("key")
    assert keys == [printed(key_of(minute)) for minute in MINUTES]
