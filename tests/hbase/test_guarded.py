"""What HBase allows must work: for a user who is not an administrator, under quotas, and on tables
that only an administrator can set up."""

import random
import re

import pytest

from tests.hbase import calls, test_contract, traffic
from tests.hbase.calls import PHONE
from tests.hbase.direct import operator
from tests.hbase.guarded import USER, guarded_cluster
from tests.hbase.relay import Relay
from tests.program import ask, run
from tests.screen.terminal import ENTER

KINDS = ["thrift1", "thrift2", "rpc"]
SIZE_QUOTA = "READ_SIZE 524288"
REQUEST_QUOTA = "REQUEST_NUMBER 100"
GUARDS = {
    "read": ("R", ""),
    "read-write": ("RW", ""),
    "size-quota": ("R", SIZE_QUOTA),
    "request-quota": ("R", REQUEST_QUOTA),
}

# The contract runs here too, with this file's `target`.
globals().update({name: test for name, test in vars(test_contract).items() if "test_" in name[:5]})


@pytest.fixture(scope="module")
def cluster():
    with guarded_cluster() as guarded:
        yield guarded


@pytest.fixture(scope="module")
def client(cluster):
    """The administrator's."""
    return calls.fill(cluster)


@pytest.fixture(scope="module")
def operate(cluster, client):
    with operator(cluster) as function:
        yield function


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def address(cluster, operate, kind, monkeypatch):
    """Where the user connects."""
    target = cluster.target(kind)
    monkeypatch.setenv("HADOOP_USER_NAME", USER)
    return target


@pytest.fixture(scope="module", params=GUARDS)
def _guard(request, operate):
    rights, quota = GUARDS[request.param]
    operate(f"grant calls {USER} {rights}")
    if quota:
        operate(f"throttle calls {quota}")
    yield
    if quota:
        operate("unthrottle calls")


@pytest.fixture
def target(_guard, address):
    return address


@pytest.fixture(scope="module")
def make_guarded(make_table, operate):
    def make(rows, rights="R", quota="", **options):
        table = make_table(rows, **options)
        operate(f"grant {table} {USER} {rights}")
        if quota:
            operate(f"throttle {table} {quota}")
        return table

    return make


@pytest.fixture(scope="module")
def readable(make_guarded):
    return make_guarded(calls.generate(200, 20), splits=[b"100|", b"200|"])


def test_a_reader_can_use_every_command_that_reads(cluster, address, readable, tmp_path):
    where = ["-c", address, "-t", readable]
    mine = sorted(key.decode() for key in calls.generate(200, 20) if PHONE.encode() in key)
    assert sorted(ask("lookup", *where, PHONE, "2018..2020").column("key")) == mine
    assert ask("count", *where, "--full-scan").column("rows") == [400]
    assert "settings are unknown" in run("describe", *where).err
    checks = {row["check"]: row for row in ask("why", *where, "13100000000", "2019", code=1).rows}
    assert checks["ttl"]["level"] == "note"
    assert "the TTL is unknown" in checks["ttl"]["text"]
    assert "denied" not in run("review", *where, code=None).err
    where += ["--metrics", cluster.metrics]
    for words in (
        ["bill", PHONE, "2019"],
        ["plan", PHONE, "2019-02"],
        ["detect"],
        ["doctor"],
        ["history", "2h", "--full-scan"],
        ["probe", "0", "--at", "2h"],
        ["top"],
        ["record", "--for", "0.1s", tmp_path / "load.db"],
    ):
        run(*words, *where)


@pytest.mark.slow
def test_a_reader_can_name_a_hot_phone(cluster, client, address, make_guarded, tmp_path):
    table = make_guarded(calls.generate(200, 20), splits=calls.SPLITS[9::10])
    where = ["-c", address, "-t", table, "--metrics", cluster.metrics, "--timeout", "60"]
    with traffic.running(client, table, "hot-phone"):
        probe = ask("probe", *where, "--budget", "150")
        run("report", *where, tmp_path / "ticket.md")
    assert probe.rows[0]["who"] == traffic.HOT_PHONE
    assert f"| {traffic.HOT_PHONE} |" in (tmp_path / "ticket.md").read_text()


def test_a_reader_can_use_the_interface(address, readable, start):
    ui = start(address, readable).see("3 regions")
    ui.send(f"{PHONE} 2019{ENTER}").see("rows, complete")


def test_a_reader_sees_every_version(address, client, make_guarded):
    table = make_guarded({}, maxVersions=5)
    for second in (1, 2, 3):
        client.put(table, [(b"k", {b"f:v": b"%d" % second})], second * 1000)
    assert ask("get", "-c", address, "-t", table, "k").column("value") == ["3", "2", "1"]


@pytest.mark.parametrize("kind", ["thrift2", "rpc"])
def test_a_reader_can_copy_to_a_table_of_their_own(address, client, make_guarded, readable):
    target = make_guarded({}, "RW")
    words = ["-c", address, "-t", readable, "--to-table", target, "--full-scan"]
    assert "will not have the cell ACLs" in run("copy", *words, "--write").err
    assert client.scan(target) == client.scan(readable)
    assert ask("diff", *words).rows == []
    forbidden = ["-c", address, "-t", target, "--to-table", readable, "--full-scan", "--write"]
    assert ask("copy", *forbidden, code=None).column("written") == [0]


def call_log(path, count):
    """Writes a file to load, and returns the rows that it stands for."""
    chance = random.Random(count)
    lines, rows = ["caller,callee,time,duration"], {}
    for number in range(count):
        phones = [f"1{chance.randrange(10**10):010d}" for _ in range(2)]
        time = f"2019-02-13 12:{number // 60:02d}:{number % 60:02d}"
        lines.append(f"{phones[0]},{phones[1]},{time},{number}")
        rows |= calls.call(*phones, time, number)
    path.write_text("\n".join(lines) + "\n")
    return rows


def test_what_is_not_granted_is_named(address, readable, make_table, tmp_path):
    call_log(tmp_path / "calls.csv", 3)
    load = ["load", tmp_path / "calls.csv", "--write", "-c", address]
    assert "HBase denied access" in run(*load, "-t", readable, code=3).err
    hidden = make_table({b"k": {b"f:v": b"1"}})
    assert "HBase denied access" in run("get", "-c", address, "-t", hidden, "k", code=3).err


def test_a_writer_is_told_of_a_missing_family(address, make_guarded, tmp_path):
    call_log(tmp_path / "calls.csv", 3)
    where = ["-c", address, "-t", make_guarded({}, "RW", families="g"), "-s", "calls"]
    refused = run("load", tmp_path / "calls.csv", "--dry-run", *where, code=5)
    assert "has no family f" in refused.err


def test_writing_under_a_quota_of_requests(address, client, operate, make_guarded, tmp_path):
    rows = call_log(tmp_path / "calls.csv", 70)
    table = make_guarded({}, "RW", REQUEST_QUOTA, maxVersions=5)
    derived = [f"{table}_by_peer", f"{table}_top"]
    for name in derived:
        client.create(name, families="a i")
        operate(f"grant {name} {USER} RW")
        operate(f"throttle {name} {REQUEST_QUOTA}")
    where = ["-c", address, "-t", table, "-s", "calls", "--write"]
    assert ask("load", *where, tmp_path / "calls.csv", "--index", "peer").column("rows") == [140]
    assert client.scan(table) == rows
    assert {len(row.columnValues) for row in client.results(table, maxVersions=5)} == {3}
    run("index", *where, "peer", "--full-scan")
    run("rank", *where, "2019-02-13", "-n", "140", "--full-scan")
    assert [len(client.scan(name)) for name in derived] == [140, 140]
    client.drop(*derived)


@pytest.fixture(scope="module")
def limited_in_size(make_guarded):
    rows = {b"r%04d" % n: {b"f:v": b"%04d" % n * 250} for n in range(1500)}
    return make_guarded(rows, quota=SIZE_QUOTA)


def test_a_scan_that_is_larger_than_a_quota(address, limited_in_size):
    got = ask("scan", "-c", address, "-t", limited_in_size, "--full-scan")
    assert got.rows == [
        {"key": f"r{n:04d}", "cells": {"f:v": f"{n:04d}" * 250}} for n in range(1500)
    ]


@pytest.fixture(scope="module")
def mostly_deleted(operate, make_guarded):
    table = make_guarded({b"last": {b"f:v": b"1"}})
    operate(f"mark {table} 800000")
    return table


def first_row_in_least_time(*words):
    """With the shortest time-out in which this machine answers, which is too short for one call to
    pass all the markers."""
    for doublings in range(10):
        got = ask("scan", *words, "--limit", "1", "--timeout", str(0.05 * 2**doublings), code=None)
        if got.code == 0:
            break
    assert got.column("key") == ["last"]
    return got


@pytest.mark.parametrize("kind", ["rpc"])
def test_heartbeats_are_answers(address, mostly_deleted):
    got = first_row_in_least_time("-c", address, "-t", mostly_deleted, "--stats")
    assert int(re.search(r"(\d+) calls?", got.err)[1]) > 2


@pytest.mark.parametrize("kind", ["thrift1", "thrift2"])
def test_a_gateway_passes_delete_markers_in_parts(address, mostly_deleted):
    with Relay(address) as relay:
        first_row_in_least_time("-c", relay.address, "-t", mostly_deleted)
    assert relay.count(b"_raw_") > 2


@pytest.fixture(scope="module")
def with_a_gap(client, operate, make_guarded):
    table = make_guarded(calls.generate(200, 20), splits=[b"100|", b"200|"])
    operate(f"unassign {table} 150")
    yield table
    operate(f"assign {table} 150")


def test_an_unassigned_region_is_named(address, with_a_gap):
    where = ["-c", address, "-t", with_a_gap]
    name = ask("regions", *where, code=None).rows[1]["name"]
    sentence = f"the region {name} of {with_a_gap}, from '100|' to '200|', is not open"
    keys = sorted(key.decode() for key in calls.generate(200, 20))
    for words in (["count", "--full-scan"], ["lookup", "-s", "calls", PHONE, "2019-02"]):
        failed = run(*words, *where, code=None)
        assert failed.code in (3, 4)
        assert sentence in failed.err
        assert "trying again" not in failed.err
    cut = ask("scan", *where, "--full-scan", "--reverse", code=4)
    assert sentence in cut.err
    assert cut.column("key") == [key for key in keys if key > "200|"][::-1]
    assert ask("scan", *where, "--limit", "3").column("key") == keys[:3]


# The lengths of a reference to a MOB file are among them.
MOB_ROWS = {
    b"big": {b"f:v": b"x" * 500_000, b"f:w": b"y" * 109, b"g:kind": b"1"},
    b"plain": {b"f:v": b"a" * 76, b"g:kind": b"2", b"g:v": b"b" * 109},
    b"small": {b"f:v": b"x" * 101, b"g:kind": b"1"},
}


@pytest.fixture(scope="module")
def mob(client, operate):
    operate("create-mob mob")
    client.put("mob", MOB_ROWS.items())
    operate("flush mob")
    operate(f"grant mob {USER} R")
    yield "mob"
    client.drop("mob")


@pytest.fixture(params=["user", "administrator"])
def mob_address(request, cluster, kind):
    """Only an administrator can see that the family is a MOB one, and not through Thrift1."""
    if request.param == "user" or kind == "thrift1":
        return request.getfixturevalue("address")
    return cluster.target(kind) if kind == "rpc" else f"127.0.0.1:{cluster.gateway(kind)}"


def test_the_sizes_of_mob_values(mob, mob_address):
    def size(key, cells):
        return sum(20 + len(key) + len(column) - 1 + len(value) for column, value in cells.items())

    got = ask("count", "-c", mob_address, "-t", mob, "--full-scan", "--by", "row")
    assert {row["group"]: row["bytes"] for row in got.rows} == {
        key.decode(): size(key, cells) for key, cells in MOB_ROWS.items()
    }


def test_a_filter_is_not_compared_with_a_mob_reference(mob, mob_address):
    scan = ["scan", "-c", mob_address, "-t", mob, "--keys-only", "--full-scan", "--filter"]
    for text in (
        "ValueFilter(=,'binaryprefix:x')",
        "SingleColumnValueFilter('f','v',!=,'binaryprefix:x') AND PageFilter(5)",
    ):
        assert "f:v of 'big', because it is in a MOB file" in run(*scan, text, code=3).err
    by_kind = ask(*scan, "SingleColumnValueFilter('g','kind',=,'binary:1')")
    assert by_kind.column("key") == ["big", "small"]


def test_health_needs_only_the_right_to_read(cluster, client, operate, address, kind):
    table = f"inherited_{kind}"
    client.create(table, [b"m"])
    operate(f"grant {table} {USER} R")
    client.put(table, [(b"photo", {b"f:v": bytes(2 << 20)})])
    where = ["-c", address, "--metrics", cluster.metrics]
    try:
        rows = ask("health", *where, "-t", table, "--budget", "60").rows
        assert rows[0]["check"] == "large-cells"
        assert {row["check"] for row in rows[1:]} == {"not-checked"}
        assert any("CREATE or ADMIN" in row["text"] for row in rows)
        operate(f"unassign {table} z")
        [row] = [row for row in ask("health", *where, code=1).rows if row["table"] == table]
        assert (row["check"], row["region"]) == ("offline-region", 1)
        client.disable(table)
        listed = {row["table"]: row["state"] for row in ask("tables", "--long", *where).rows}
        assert listed[table] == "disabled"
    finally:
        client.drop(table)
