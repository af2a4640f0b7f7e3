"""`why` on tables that an independent client wrote. It names only causes that it has seen."""

import time

import pytest

from tests.designs.parts import be
from tests.hbase import calls
from tests.program import ask, run

CELLS = {b"f:dur": b"60", b"f:flag": b"1", b"f:peer": b"18998769876"}
KINDS = ["thrift1", "thrift2", "rpc"]
MAY = "2021-05-09 10:00:00"
MAY_BEGINS = 1619798400000  # in +08:00
HOUR = 3600_000


@pytest.fixture(scope="module")
def planted(make_table):
    """Each phone from 13100000001 on has May 2021 missing in another way."""
    rows = calls.generate(400, 40)
    rows[calls.key("13100000001", MAY, 299)] = CELLS
    rows[f"-17_13100000002_{MAY}".encode()] = CELLS
    rows[calls.key("8613100000003", MAY)] = CELLS
    rows[calls.key("13100000004", "2021-04-30 18:00:00")] = CELLS
    rows[calls.key("13100000005", "2021-06-20 18:00:00")] = CELLS
    rows |= calls.call("13100000006", "18998769876", "2021-03-20 18:00:00", 5)
    rows[calls.key("18998769876", MAY)] = CELLS | {b"f:peer": b"13100000006"}
    return make_table(rows, calls.SPLITS[49::50])


def found(result):
    return {row["check"]: row["text"] for row in result.rows if row["level"] == "warn"}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("phone", "check", "text"),
    [
        (1, "other-salt", "try -s calls-299"),
        (2, "other-salt", "'-17_13100000002_"),
        (3, "other-spelling", "_8613100000003_"),
        (4, "other-zone", "2021-04-30 18:00:00"),
        (5, "other-month", "2021-06-20"),
        (6, "missing-mirror", "_18998769876_2021-05"),
    ],
)
def test_why(gateway, planted, kind, phone, check, text):
    words = ["-c", gateway(kind), "-t", planted, f"1310000000{phone}", "2021-05"]
    assert "why" in run("lookup", *words, code=1).err
    findings = found(ask("why", *words))
    assert list(findings) == [check]
    assert text in findings[check]


def test_why_finds_nothing(gateway, planted):
    result = ask("why", "-c", gateway(), "-t", planted, "13100000009", "2021-05", code=1)
    assert found(result) == {}
    assert {"other-salt", "other-spelling", "ttl", "deletes"} < set(result.column("check"))


def test_a_phone_of_another_length(gateway, planted):
    findings = found(ask("why", "-c", gateway(), "-t", planted, "1310000000", "2021-05"))
    assert list(findings) == ["other-length"]
    assert "this phone has 10 digits, but those in the table have 11" in findings["other-length"]


def test_a_disabled_table(gateway, make_table, client):
    name = make_table({})
    client.disable(name)
    assert list(found(ask("why", "-c", gateway(), "-t", name, "131"))) == ["disabled-table"]


@pytest.fixture(scope="module")
def short_lived(make_table, client):
    """Each phone from 13100000001 on has a row in May 2021 that scans do not show."""
    name = make_table(calls.generate(100, 40), timeToLive=86400 * 30)
    now = int(time.time() * 1000)
    for phone, stamp in ((1, MAY_BEGINS), (2, now // 1000), (3, None)):
        client.put(name, [(calls.key(f"1310000000{phone}", MAY), CELLS)], stamp)
    client.delete(name, calls.key("13100000003", MAY))
    assert [key for key in client.scan(name) if b"_1310000000" in key] == []
    return name


@pytest.mark.parametrize("kind", KINDS)
def test_rows_that_hbase_hides(gateway, short_lived, kind):
    def why(phone, code=0):
        words = ["-c", gateway(kind), "-t", short_lived, f"1310000000{phone}", "2021-05"]
        return ask("why", *words, code=code, TZ="UTC")

    old, in_seconds, deleted = (found(why(phone)) for phone in (1, 2, 3))
    assert list(old) == ["ttl"]
    assert "1 row in this query's key range has expired" in old["ttl"]
    assert "2021-04-30 16:00:00" in old["ttl"]
    assert list(in_seconds) == ["ttl", "odd-timestamp"]
    assert "in 1970" in in_seconds["odd-timestamp"]
    assert "looks like seconds" in in_seconds["odd-timestamp"]
    assert list(deleted) == ["deletes"]
    assert "has been deleted" in deleted["deletes"]
    assert found(why(9, code=1)) == {}


@pytest.mark.parametrize(
    ("written", "check", "text"),
    [
        (2 * HOUR, "other-zone", "1 was written in the period, 8 h after"),
        (-6 * HOUR, "other-month", "has rows at other times, for example at 2021-04-30 18:00:00"),
        (9000 * HOUR, "other-zone", "the timestamps do not show the writer's zone"),
    ],
)
def test_timestamps_show_the_zone(gateway, planted, client, written, check, text):
    phone = f"132{abs(written) // HOUR:08d}"
    client.put(planted, [(calls.key(phone, "2021-04-30 18:00:00"), CELLS)], MAY_BEGINS + written)
    findings = found(ask("why", "-c", gateway(), "-t", planted, phone, "2021-05"))
    assert list(findings) == [check]
    assert text in findings[check]


@pytest.fixture(scope="module")
def readings(make_table, tmp_path_factory):
    """A table with epoch times: 700 rows in the hour before May 2021, of which the last is high."""
    scheme = tmp_path_factory.mktemp("readings") / "scheme"
    scheme.write_text(
        "zone +08:00\nfield host text\nfield time time\nfield level int\n"
        "key {host}|{be(time,8)}\ncolumn f:l {dec(level)}\n"
    )
    rows = {b"web|" + be(MAY_BEGINS - HOUR + n): {b"f:l": b"%d" % n} for n in range(700)}
    return ["-t", make_table(rows), "-s", scheme]


def test_a_check_that_was_cut_short_is_not_ok(gateway, readings, client):
    client.put(readings[1], ((b"db|" + be(MAY_BEGINS + n), {b"f:l": b"1"}) for n in range(20100)))
    result = ask("why", "-c", gateway(), *readings, "db", "2021-05", "level=2")
    (own,) = (row for row in result.rows if row["check"] == "rows")
    assert (own["level"], own["text"].endswith("but only a part was read")) == ("note", True)
    assert "not-checked" in result.column("check")


def test_epoch_times_have_no_zone(gateway, readings):
    result = ask("why", "-c", gateway(), *readings, "web", "2021-05")
    assert list(found(result)) == ["other-month"]
    assert "epoch times, which have no zone" in result.out


def test_a_match_after_many_other_rows_is_seen(gateway, readings):
    findings = found(ask("why", "-c", gateway(), *readings, "web", "2021-04", "level=699"))
    assert list(findings) == ["rows"]
