"""`detect` and `review` on tables that an independent client wrote."""

import random
from datetime import datetime

import pytest

from tests.cli.formulas import ZONE, Formula, any_call
from tests.designs import ordinary, public
from tests.designs.parts import MAX, Chance, array_hash, be, md5, millis
from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.program import ask, printed, run

CELLS = {b"f:dur": b"60", b"f:flag": b"1", b"f:peer": b"18998769876"}
FOREIGN = Formula("separated", "reversed", "%Y%m", "murmur32", "abs last", 48, "02d", "compact")


def rows_of(formula, count, seed):
    chance = random.Random(seed)
    return {formula.key(*any_call(chance)): CELLS for _ in range(count)}


@pytest.mark.parametrize("kind", ["thrift1", "thrift2"])
def test_from_an_unknown_table_to_a_lookup(gateway, make_table, tmp_path, kind):
    wanted = FOREIGN.key(PHONE, datetime(2019, 2, 13, tzinfo=ZONE))
    table = ["-c", gateway(kind), "-t", make_table(rows_of(FOREIGN, 5000, 1) | {wanted: CELLS})]
    assert "detect" in run("lookup", *table, PHONE, "2019-02", code=5).err
    (tmp_path / "found").write_text(run("detect", *table).out)
    (row,) = ask("lookup", *table, "-s", tmp_path / "found", PHONE, "2019-02").rows
    assert (row["key"], row["fields"]["dur"]) == (wanted.decode(), 60)


def test_two_schemes_with_their_dates(gateway, make_table, client):
    newer = Formula("joined", "phone", "%Y%m", "crc32", "floor", 48, "02d", "compact")
    name = make_table({})
    older = list(rows_of(FOREIGN, 600, 1).items())
    client.put(name, older[::2], 1546344000000)
    client.put(name, older[1::2], 1546430400000)
    client.put(name, rows_of(newer, 1400, 2).items(), 1591012800000)
    first, second = run("detect", "-c", gateway(), "-t", name, TZ="UTC").err.split("\n")[:2]
    assert "written on 2020-06-01" in first
    assert "crc32" in first
    assert "written from 2019-01-01 to 2019-01-02" in second
    assert "murmur32" in second


@pytest.mark.parametrize(
    "name", ["phoenix", "opentsdb_salted", "nutch", "salted_uuid", "digest_bytes", "reversed_id"]
)
def test_a_lookup_finds_rows_with_a_detected_scheme(gateway, make_table, tmp_path, name):
    (design,) = [design for design in public.DESIGNS + ordinary.DESIGNS if design.name == name]
    chance = Chance(1)
    rows = dict(design.write(chance) for _ in range(1500))
    table = ["-c", gateway(), "-t", make_table(dict.fromkeys(rows, CELLS))]
    (tmp_path / "found").write_text(run("detect", *table).out)
    first = next(iter(rows.values()))[0]
    result = ask("lookup", *table, "-s", tmp_path / "found", str(first))
    assert sorted(result.column("key")) == sorted(
        printed(key) for key, fields in rows.items() if fields[0] == first
    )


@pytest.mark.parametrize(
    "place",
    [
        lambda host, ms: (host, be(MAX - ms)),
        lambda host, ms: (host + be(ms - ms % 3600000), be(ms % 3600000, 4)),
        lambda host, ms: (host + b"_%d" % (ms // 86400000 * 86400), b"%05d" % (ms // 1000 % 86400)),
    ],
)
def test_times_in_the_names_of_cells(gateway, make_table, tmp_path, place):
    chance = Chance(1)
    points = [(chance.name(60), chance.time(1000, days=9)) for _ in range(1500)]
    rows = {}
    for host, time in points:
        key, name = place(host.encode(), millis(time))
        rows.setdefault(key, {})[b"f:" + name] = b"up"
    table = ["-c", gateway(), "-t", make_table(rows)]
    (tmp_path / "found").write_text(run("detect", *table).out)
    host, time = points[0]
    result = ask("lookup", *table, "-s", tmp_path / "found", host, f"{time:%Y-%m-%d %H:%M:%S}")
    assert result.column("fields") == [
        {"id": host, "time": f"{time:%Y-%m-%d %H:%M:%S}", "value": "up"}
    ]


def test_a_change_of_buckets_is_seen_among_keys_in_time_order(gateway, make_table):
    """The new rows are at the end of each bucket, behind long runs of zero bytes."""
    orders = range(10**6, 10**6 + 12000)
    keys = [
        be(abs(array_hash(be(n))) % (16 if n < orders[8000] else 32), 1) + be(n) for n in orders
    ]
    table = ["-c", gateway(), "-t", make_table(dict.fromkeys(keys, {b"f:n": b"1"}))]
    old, new = (ask("detect", *table, "--pick", pick).rows[0] for pick in "12")
    assert {old["salt"], new["salt"]} == {f"abs32(bhash(be(id,8))) % {n}" for n in (16, 32)}


def test_describe_and_detect_give_a_signed_salt(gateway, make_table):
    (design,) = [design for design in public.DESIGNS if design.name == "signed_period_salt"]
    chance = Chance(1)
    rows = {design.write(chance)[0]: {b"f:n": b"1"} for _ in range(1500)}
    table = make_table(rows)
    for command in ("describe", "detect"):
        result = run(command, "-c", gateway(), "-t", table)
        assert "the salt is sbe(sub(md5(be(n1,8)), 0, 2)) % 1000" in result.out


def found(result):
    return {row["check"]: row["text"] for row in result.rows if row["level"] == "warn"}


def test_review_uses_the_real_split_keys(gateway, make_table):
    assert "table-splits" not in found(ask("review", "-c", gateway(), "-t", "calls"))
    name = make_table(calls.generate(100, 40), [b"1", b"2", b"a"], families="f g h")
    result = ask("review", "-c", gateway(), "-t", name, "--phones", "9000", code=1)
    assert "region 3 of 4 can never" in result.rows[0]["text"]
    assert {"table-splits", "many-families"} < set(found(result))


def test_review_names_a_common_prefix(gateway, make_table):
    prefix = b"c0ffee" * 7
    rows = {prefix + md5(str(n)).hex().encode(): {b"f:n": b"1"} for n in range(1000)}
    table = make_table(rows, [b"%x0000000" % n for n in range(2, 16, 2)])
    result = ask("review", "-c", gateway(), "-t", table, code=1)
    assert f"share a prefix of 42 bytes, '{prefix.decode()}'" in result.rows[0]["text"]
    assert "`splits" not in result.out
