"""Tables that Phoenix wrote. Most tests put its recorded rows into the shared cluster; the slow
ones start Phoenix itself, as test_phoenix_select.py does."""

import ctypes
import functools
import itertools
import random
import struct

import pytest

from tests.hbase import traffic
from tests.hbase.client import Client
from tests.hbase.phoenix import vectors
from tests.hbase.phoenix.client import NAMESPACES, own_phoenix
from tests.hbase.phoenix.compare import check_lookups
from tests.hbase.phoenix.tables import SHOWN, Table, make_table
from tests.program import ask, run

RECORDED = vectors.load()
QUICK = {0, 1, 2, 11, 14, 15, 19, 23, 24, 31, 42}
CATALOG = vectors.from_hex(RECORDED["rows"][vectors.CATALOG])


def put(client, name, rows):
    families = {column.split(b":")[0].decode() for cells in rows.values() for column in cells}
    # As Phoenix splits a salted table.
    splits = [bytes([salt]) + bytes(13) for salt in range(1, 8) if name == "TRIPS"]
    client.create(name, splits, families=" ".join(families))
    client.put(name, rows.items(), 1_550_000_000_000)


@pytest.fixture(scope="module")
def recorded(client):
    """Puts a recorded table into the cluster, under its own name or another."""
    made = []

    def place(name, rows=None):
        if name not in made:
            made.append(name)
            put(client, name, rows or vectors.from_hex(RECORDED["rows"][name]))
        return name

    place(vectors.CATALOG)
    yield place
    for name in made:
        client.drop(name)


def led_by(table):
    return f"{table['name']}-{table['columns'][0][1]}"


@pytest.mark.parametrize(
    "table",
    [
        pytest.param(table, id=led_by(table), marks=[pytest.mark.slow] * (i not in QUICK))
        for i, table in enumerate(RECORDED["tables"])
    ],
)
def test_lookups_agree_with_select(gateway, recorded, table):
    target = ["-c", gateway(), "-t", recorded(table["name"])]
    check_lookups(target, Table(**table), RECORDED["selected"][table["name"]])


@pytest.mark.parametrize("kind", ["thrift1", "thrift2"])
def test_a_rider_and_a_month(gateway, recorded, tmp_path, kind):
    target = ["-c", gateway(kind), "-t", recorded("TRIPS")]
    found = ask("lookup", *target, "rider=r1", "2019-02").column("fields")
    selected = [
        row for row in RECORDED["selected"]["TRIPS"] if row[0] == "r1" and "2019-02" in row[1]
    ]
    assert len(found) == len(selected) == 2
    assert [row["STARTED"] for row in found] == sorted(
        (SHOWN["date"](row[1]) for row in selected), reverse=True
    )
    assert ask("describe", *target).rows[0]["writer"] == "phoenix"

    (tmp_path / "trips").write_text(run("detect", *target).out)
    scans = ask("plan", "-s", tmp_path / "trips", "r1", "2019-02").rows
    assert [scan["salt"] for scan in scans] == list(range(8))
    assert scans[0]["sql"] == (
        """SELECT * FROM "TRIPS" WHERE "RIDER" = 'r1'"""
        """ AND "STARTED" >= TO_TIMESTAMP('2019-02-01 00:00:00.000')"""
        """ AND "STARTED" < TO_TIMESTAMP('2019-03-01 00:00:00.000')"""
    )
    key = ask("lookup", *target, "r1", "2019-02").rows[0]["key"]
    assert ask("key", "-s", tmp_path / "trips", "r1", found[0]["STARTED"]).column("key") == [key]
    assert ask("decode", "-s", tmp_path / "trips", key).column("salt_ok") == [True]
    riders = ask("count", *target, "--by", "RIDER", "--full-scan").rows
    assert (len(riders), {rider["rows"] for rider in riders}) == (40, {6})


def test_explore_takes_the_names_of_sql(gateway, recorded, start):
    started = [row[1] for row in RECORDED["selected"]["TRIPS"] if row[0] == "r1"]
    shown = [time[:19].replace("T", " ") for time in started if "2019-02" in time]
    ui = start(gateway(), recorded("TRIPS"), size=(140, 40)).see("8 regions")
    ui.send("RIDER=r1 2019-02\r").see("2 rows, complete", *shown)


def test_guessed_types_repeat_no_column(gateway, recorded):
    words = ["lookup", "-c", gateway(), "-t", recorded("TRIPS"), "r1", "2019-02", "-f", "csv"]
    assert run(*words, "--as", "auto").out == run(*words).out


def test_review_passes_a_table_that_phoenix_split(gateway, recorded):
    levels = ask("review", "-c", gateway(), "-t", recorded("TRIPS")).column("level")
    assert set(levels) == {"ok", "note"}


def test_the_probe_names_the_rider(gateway, recorded, client):
    client.put(
        vectors.CATALOG,
        ((key.replace(b"\0TRIPS", b"\0BUSY"), cells) for key, cells in CATALOG.items()),
    )
    name = recorded("BUSY", vectors.from_hex(RECORDED["rows"]["TRIPS"]))
    times = itertools.count(2**63 + 1_600_000_000_000)

    def trip(rider):
        rest = rider + b"\0" + (2**96 - 1 - (next(times) << 32)).to_bytes(12)
        code = functools.reduce(
            lambda total, byte: total * 31 + byte, struct.unpack("15b", rest), 1
        )
        return bytes([abs(ctypes.c_int32(code).value) % 8]) + rest, {b"0:\0\0\0\0": b"x"}

    with traffic.repeating(lambda: client.put(name, map(trip, [b"r1"] * 92 + [b"r2"] * 8))):
        result = ask("probe", "-c", gateway(), "-t", name, "0", "--budget", "90")
    assert result.rows[0]["fields"]["RIDER"] == "r1"
    assert "One RIDER, r1, causes 9" in result.err, result.err


def test_an_index(gateway, recorded):
    target = ["-c", gateway(), "-t", recorded("TRIPS_BY_CITY")]
    for city in ["Lima", None]:
        found = ask("lookup", *target, f"CITY={city or ''}").column("fields")
        assert sorted((row["RIDER"], row["FARE"]) for row in found) == sorted(
            (row[0], SHOWN["decimal"](row[2]))
            for row in RECORDED["selected"]["TRIPS"]
            if row[3] == city
        )
    assert (
        """"TRIPS_BY_CITY" WHERE "0:CITY" = 'Lima'""" in ask("plan", *target, "Lima").rows[0]["sql"]
    )


def test_odd_names_and_what_is_not_decoded(gateway, recorded):
    result = ask("lookup", "-c", gateway(), "-t", recorded("SHOP.order-lines"), "order_id=-7")
    (fields,) = result.column("fields")
    assert fields.pop("TAGS").startswith("p\\x00")
    assert fields == {
        "order_id": -7,
        "MAX": 3,
        "A.NOTE": "a",
        "B.NOTE": "b",
        "salt_2": "x",
        "名字": "张",
        "STATE": 1,
    }
    assert "VARCHAR ARRAY is not decoded" in result.err

    result = ask("lookup", "-c", gateway(), "-t", recorded("PACKED"), "ID=1")
    assert (result.column("fields"), len(result.rows[0]["cells"])) == ([{"ID": 1}], 2)
    assert "SINGLE_CELL_ARRAY_WITH_OFFSETS" in result.err
    assert "0:1" in run("lookup", "-c", gateway(), "-t", "PACKED", "ID=1", "-f", "csv").out

    result = ask("lookup", "-c", gateway(), "-t", recorded("MANY"), "ID=1")
    assert (result.rows[0]["fields"]["C30"], list(result.rows[0]["values"].values())[-1]) == (
        30,
        39,
    )
    assert "first 32 of 41 columns" in result.err


def test_a_key_column_of_a_newer_type_is_named_as_not_decoded(gateway, recorded, client):
    """Phoenix 5.3 ends a VARBINARY_ENCODED, whose number is 9000, with 00 01."""
    entry = {key.replace(b"\0TRIPS", b"\0NEWER"): dict(cells) for key, cells in CATALOG.items()}
    entry[b"\0\0NEWER\0RIDER"][b"0:DATA_TYPE"] = (2**31 + 9000).to_bytes(4)
    del entry[b"\0\0NEWER"][b"0:SALT_BUCKETS"]
    client.put(vectors.CATALOG, entry.items())
    key = b"r\0\xff1\0\1" + bytes(12)
    target = ["-c", gateway(), "-t", recorded("NEWER", {key: {b"0:\0\0\0\0": b"x"}})]
    result = ask("scan", "--decode", *target, "--full-scan")
    assert list(result.rows[0]["fields"]) == ["REST_OF_KEY", "FARE", "CITY", "PAID"]
    assert "RIDER and any key columns after it" in result.err
    assert "VARBINARY_ENCODED is not decoded" in result.err
    assert "has no field" in run("lookup", *target, "STARTED=2019", code=2).err


def test_rows_of_transactions_may_not_be_committed(gateway, recorded, client):
    renamed = {key.replace(b"\0FLAGS", b"\0PENDING"): cells for key, cells in CATALOG.items()}
    client.put(vectors.CATALOG, renamed.items())
    rows = vectors.from_hex(RECORDED["rows"]["FLAGS"])
    client.put(recorded("PENDING", rows), rows.items(), 1_550_000_000_000 * 10**6)
    result = run("scan", "--decode", "-c", gateway(), "-t", "PENDING", "--full-scan", code=4)
    assert "never committed" in result.err


def test_a_descending_boolean_is_what_was_written(gateway, recorded):
    found = ask("lookup", "-c", gateway(), "-t", recorded("FLAGS"), "FLAG>=false", "--full-scan")
    assert found.column("fields") == [{"FLAG": True, "SAID": "yes"}, {"FLAG": False, "SAID": "no"}]


def test_a_catalog_that_disagrees_or_cannot_be_read(gateway, recorded, client):
    renamed = {key.replace(b"\0TRIPS", b"\0WRONG"): cells for key, cells in CATALOG.items()}
    client.put(vectors.CATALOG, renamed.items())
    target = [
        "-c",
        gateway(),
        "-t",
        recorded("WRONG", {b"k%d" % i: {b"f:q": b"v"} for i in range(9)}),
    ]
    result = ask("describe", *target)
    assert "SYSTEM.CATALOG does not fit the table WRONG" in result.err
    assert "column" in result.column("kind")
    assert "does not fit" in run("lookup", *target, "r1", code=5).err

    client.delete(vectors.CATALOG, b"\0\0WRONG\0RIDER")
    assert "cannot be read" in ask("describe", *target).err
    assert len(ask("scan", *target, "--limit", "20").rows) == 9


def test_rowscope_does_not_write_to_it(gateway, recorded, tmp_path):
    (tmp_path / "trips.csv").write_text("RIDER,STARTED\nr1,2019-02-01 00:00:00\n")
    result = run(
        "load", "-c", gateway(), "-t", recorded("TRIPS"), "--write", tmp_path / "trips.csv", code=2
    )
    assert "phoenix" in result.err


def test_it_gets_no_new_key(gateway, recorded, client, new_name):
    words = ["-c", gateway(), "-t", recorded("TRIPS"), "--to-table", new_name, "--full-scan"]
    for scheme in ([], ["-s", "calls"]):
        refused = run("copy", *words, *scheme, "--to-scheme", "calls", "--write", code=2)
        assert "is managed by Phoenix" in refused.err
    assert not client.exists(new_name)


@pytest.mark.slow
@pytest.mark.hbase
def test_against_phoenix_itself():
    with own_phoenix() as (phoenix, cluster):
        port = cluster.gateway("thrift2")
        fresh = vectors.write_and_read(phoenix, Client(port))
        assert fresh["selected"] == RECORDED["selected"]
        for name in fresh["selected"]:
            assert fresh["rows"][name] == RECORDED["rows"][name]
        agreed = []
        for table in fresh["tables"]:
            target = ["-c", f"127.0.0.1:{port}", "-t", table["name"]]
            agreed += check_lookups(
                target, Table(**table), fresh["selected"][table["name"]], phoenix
            )
        # Phoenix's WHERE is itself wrong about a few ranges, such as a descending float below 0.
        assert sum(agreed) > 0.9 * len(agreed)


@pytest.mark.slow
@pytest.mark.hbase
def test_schemas_that_are_namespaces():
    with own_phoenix(NAMESPACES) as (phoenix, cluster):
        phoenix.run("CREATE SCHEMA S")
        address = f"127.0.0.1:{cluster.gateway('thrift2')}"
        for schema in ("S.", ""):
            table = make_table(phoenix, 1, random.Random(1), schema)
            target = ["-c", address, "-t", table.name.replace(".", ":")]
            check_lookups(target, table, phoenix.run(f"SELECT * FROM {table.name}"), phoenix)
