"""`copy` under the same keys, checked cell by cell by the independent client."""

import pytest

from tests.hbase import calls
from tests.hbase.cells import FAMILIES, TIMES, count_cells, put_cells, random_rows, stored
from tests.hbase.client import as_bytes, idl, table_name
from tests.hbase.relay import Relay
from tests.paths import ROOT
from tests.program import ask, printed, run

ROWS = random_rows("copy", 1500)
SPLITS = [b"\0\0", b"a'", b"\xc0"]
ALL = ["--full-scan", "--write"]


def report(read, cells, **others):
    counts = {"unchanged": 0, "rejected": 0, "failed": 0} | others
    return [{"read": read, "written": read - sum(counts.values()), **counts, "cells": cells}]


@pytest.fixture(scope="module")
def original(client, make_versioned):
    table = make_versioned(ROWS, SPLITS)
    assert stored(client, table) == ROWS
    return table


@pytest.fixture
def profiles(tmp_path):
    path = tmp_path / "config/rowscope/profiles"
    path.parent.mkdir(parents=True)
    return path


@pytest.mark.parametrize(
    ("source", "target"), [("rpc", "rpc"), ("thrift2", "thrift2"), ("zookeeper", "thrift2")]
)
def test_every_cell_arrives(client, gateway, original, new_name, source, target):
    words = ["-c", gateway(source), "-t", original, "--to", gateway(target), "--to-table", new_name]
    for _ in range(2):
        assert ask("copy", *words, *ALL).rows == report(len(ROWS), count_cells(ROWS))
        assert stored(client, new_name) == ROWS
    regions = client.call("getAllRegionLocations", new_name.encode())
    assert sorted(as_bytes(region.regionInfo.startKey) for region in regions) == [b"", *SPLITS]


def test_a_new_table_has_the_settings_of_the_families(client, gateway, make_table, new_name):
    table = make_table(
        {b"a": {b"f:a": b"1"}},
        families="f g",
        maxVersions=7,
        minVersions=2,
        timeToLive=86400,
        blockSize=12345,
        compressionType=idl().TCompressionAlgorithm.GZ,
        dataBlockEncoding=idl().TDataBlockEncoding.FAST_DIFF,
        keepDeletedCells=idl().TKeepDeletedCells.TRUE,
        attributes={b"OWN": b"\xff"},
        configuration={"hbase.hstore.blockingStoreFiles": "33"},
    )
    for kind in ("rpc", "thrift2"):
        copied = run("copy", "-c", gateway(kind), "-t", table, "--to-table", new_name + kind, *ALL)
        assert "the family f keeps deleted cells" in copied.err
        made, wanted = (
            client.call("getTableDescriptor", table_name(name)).columns
            for name in (new_name + kind, table)
        )
        assert made == wanted
        assert made[0].configuration == {"hbase.hstore.blockingStoreFiles": "33"}


def test_rows_that_come_in_parts(client, gateway, make_versioned, new_name):
    """Pages end between columns, between the versions of one, and between families."""
    rows = {
        b"a": {(b"f:a", 5): b"narrow"},
        b"columns": {(b"f:%05d" % n, t): b"%d" % t for n in range(9000) for t in (3, 2, 1)}
        | {(b"g:", 0): b""},
        b"exactly": {(b"f1:%04d" % n, 1): b"" for n in range(4000)},
        b"large": {(b"f:%d" % n, t): b"%d" % t * 900_000 for n in range(3) for t in (1, 2, 3)},
        b"versions": {(b"f:", t): b"%d" % t * 100 for t in range(20_000)} | {(b"f:z", 1): b"z"},
        b"z": {(b"g:z", 5): b"narrow"},
    }
    table = make_versioned({}, maxVersions=20_000)
    for key, cells in rows.items():
        put_cells(client, table, {key: cells})
    framed = ["-c", gateway("thrift2-framed-compact"), "-t", table, "--to-table", new_name, *ALL]
    assert "corrupts a new family's settings" in run("copy", *framed, code=2).err
    client.create(new_name + "rpc", families=FAMILIES, maxVersions=20_000)
    for source, target in (("rpc", "thrift2-framed-compact"), ("thrift2", "rpc")):
        words = ["-c", gateway(source), "-t", table, "--to", gateway(target), "--full-scan"]
        words += ["--to-table", new_name + source]
        assert ask("copy", *words, "--write").rows == report(len(rows), count_cells(rows))
        assert stored(client, new_name + source) == rows
        assert ask("diff", *words).rows == []


def test_versions_past_the_limit_stay_hidden(client, gateway, make_table, make_versioned):
    """Until a flush, a scan of older timestamps would find them."""
    table = make_table({}, families="f g", maxVersions=2)
    client.call("modifyColumnFamily", table_name(table), family(b"g", maxVersions=9))
    cells = {(b"f:%05d" % n, t): b"x" for n in range(8000) for t in range(1, 5)}
    put_cells(client, table, {b"odd": cells | {(b"f:", 1): b""}, b"even": cells})
    target = make_versioned({}, maxVersions=9)
    run("copy", "-c", gateway("rpc"), "-t", table, "--to-table", target, *ALL)
    assert stored(client, target) == stored(client, table)
    assert len(stored(client, target)[b"even"]) == 16_000


def family(name, **settings):
    return idl().TColumnFamilyDescriptor(name=name, **settings)


def test_bounds_and_times(client, gateway, original, make_versioned):
    target = make_versioned({})
    words = ["-c", gateway(), "-t", original, "--to-table", target, "--write"]
    run("copy", *words, "--start", "@", "--stop", printed(b"\xd0"), "--written", "2019-02")
    wanted = {
        key: kept
        for key, cells in ROWS.items()
        if (kept := {cell: value for cell, value in cells.items() if cell[1] in TIMES[2:4]})
        and b"@" <= key < b"\xd0"
    }
    assert len(wanted) > 500
    assert stored(client, target) == wanted


@pytest.mark.parametrize("kind", ["thrift1", "rpc"])
def test_a_query(client, gateway, make_table, kind):
    target = make_table({})
    words = ["-c", gateway(kind), "-t", "calls", "--to", gateway(), "--to-table", target]
    words += [calls.PHONE, "2019-02", "flag=1"]
    run("copy", *words, "--write")
    wanted = {
        key: cells
        for key, cells in stored(client, "calls").items()
        if f"_{calls.PHONE}_2019-02".encode() in key
        and any(cell[0] == b"f:flag" and value == b"1" for cell, value in cells.items())
    }
    assert len(wanted) > 5
    assert stored(client, target) == wanted
    assert ask("diff", *words).rows == []


def test_nothing_is_written_unasked(client, gateway, original, new_name):
    words = ["-c", gateway("rpc"), "-t", original, "--to-table", new_name]
    assert "add --write" in run("copy", *words, "--full-scan", code=2).err
    cost = run("copy", *words, "--write", code=2).err
    assert "every row in the 4 regions" in cost
    assert "about 1,500 rows" in cost
    dry = ask("copy", *words, "--full-scan", "--dry-run")
    assert dry.rows == report(len(ROWS), count_cells(ROWS))
    assert not client.exists(new_name)


def test_what_cannot_be_carried_is_refused(client, gateway, original, make_table, new_name):
    targets = {
        "keeps 3 versions in": make_table({}, families=FAMILIES, maxVersions=2),
        "has no family f1": make_table({}, families="f g", maxVersions=3),
        "has a shorter TTL": make_table({}, families=FAMILIES, maxVersions=3, timeToLive=60),
    }
    for cause, target in targets.items():
        words = ["-c", gateway(), "-t", original, "--to-table", target, *ALL]
        assert cause in run("copy", *words, code=2).err
        assert stored(client, target) == {}
    snapshot = f"file:{ROOT}/tests/formats/snapshot-1.json"
    for source, target, cause in (
        (gateway("thrift1"), gateway(), "Thrift1 gives only the newest"),
        (gateway(), gateway("thrift1"), "Thrift1 cannot write a timestamp"),
        (gateway(), gateway("thrift2-framed-compact"), "corrupts split keys"),
        (gateway(), snapshot, "cannot be written to"),
        (snapshot, gateway(), "a snapshot holds no rows"),
    ):
        words = ["-c", source, "-t", original, "--to", target, "--to-table", new_name, *ALL]
        assert cause in run("copy", *words, code=2).err
    assert not client.exists(new_name)


@pytest.mark.parametrize("command", ["copy", "diff"])
def test_one_table_under_two_addresses(gateway, original, command):
    words = ["-c", gateway(), "-t", original, "--to", gateway("zookeeper"), *ALL]
    assert "both sides are the table" in run(command, *words, code=2).err


def test_each_connection_has_its_own_credentials(
    cluster, client, make_versioned, original, profiles
):
    table = make_versioned({})
    port = cluster.gateway("thrift2-http")
    with Relay(f":{port}") as one, Relay(f":{port}") as other, Relay(f":{port}") as plain:
        profiles.write_text(
            f"[one]\nconnect = http://{one.address}\nheader = Token=env:ONE\n"
            f"[other]\nconnect = http://{other.address}\nheader = Token=env:OTHER\n"
        )
        secrets = {"ONE": "first-secret", "OTHER": "second-secret"}
        words = ["copy", "-c", "@one", "-t", original, "--to-table", table, *ALL]
        run(*words, "--to", "@other", **secrets)
        assert stored(client, table) == ROWS
        run(*words, "--to", f"http://{plain.address}", **secrets)
    cluster.kill("thrift2-http")
    assert [
        [secret for secret in secrets.values() if relay.count(secret.encode())]
        for relay in (one, other, plain)
    ] == [["first-secret"], ["second-secret"], []]
    assert plain.requests


def test_the_other_profile_can_forbid_writing(client, gateway, new_name, original, profiles):
    profiles.write_text(f"[guarded]\nconnect = {gateway()}\nread-only = true\n")
    words = ["-c", gateway(), "-t", original, "--to", "@guarded", "--to-table", new_name, *ALL]
    assert "--write is forbidden" in run("copy", *words, code=2).err
    assert not client.exists(new_name)
