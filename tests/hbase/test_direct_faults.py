"""With no gateway, no row is lost or repeated while the cluster changes. A proxy holds one reply
back while the fault is made, so that it always strikes a scanner in the middle of a page. The tests
share a cluster, and each of the last three kills a part of it."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.hbase import calls
from tests.hbase.client import Client, as_bytes
from tests.hbase.direct import LEASE_SECONDS, direct_targets, fragile_cluster, operator
from tests.hbase.relay import HangUp, Socks
from tests.program import ask, run

pytestmark = [pytest.mark.slow, pytest.mark.hbase]
ROWS = {b"k%04d" % n: {b"f:%d" % c: b"%d." % n * 30 for c in range(3)} for n in range(3000)}
EXPECTED = [
    {"key": key.decode(), "cells": {c.decode(): v.decode() for c, v in cells.items()}}
    for key, cells in ROWS.items()
]
MOVED = (b"NotServingRegionException", b"RegionMovedException")
NAMES = (f"t{n}" for n in itertools.count())


@pytest.fixture(scope="module")
def fragile():
    with fragile_cluster() as cluster:
        yield cluster


@pytest.fixture(scope="module")
def operate(fragile):
    with operator(fragile) as function:
        yield function


@pytest.fixture(scope="module")
def plain(fragile):
    return Client(fragile.gateway("thrift2"))


@pytest.fixture
def table(plain, operate):
    name = next(NAMES)
    plain.create(name, [b"k1000", b"k2000"])
    plain.put(name, ROWS.items())
    operate(f"flush {name}")
    return name


def masters(cluster):
    return f"{direct_targets(cluster)['rpc']},localhost:{cluster.ports['backup master']}"


def export_during(fault, table, *targets, words=()):
    """Exports from each target, and makes the fault once all have stopped in the middle of the
    second region. Returns all that the servers sent to each."""
    barrier = threading.Barrier(len(targets), action=fault)

    def export(target):
        replies = []
        first = threading.Lock()

        def hold(_, reply):
            replies.append(reply)
            if b"k1500" in reply and b"1500." in reply and first.acquire(blocking=False):
                barrier.wait()
            return reply

        with Socks(hold) as proxy:
            where = ["-c", target, "--proxy", f"socks5h://{proxy.address}", "-t", table]
            rows = ask("scan", *where, "--full-scan", "--timeout", "150", *words).rows
        assert first.locked()
        assert rows == (EXPECTED[::-1] if "--reverse" in words else EXPECTED)
        return b"".join(replies)

    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(export, targets))
    assert not barrier.broken
    return answers


def both_ways(cluster):
    return masters(cluster), direct_targets(cluster)["zookeeper"]


@pytest.mark.parametrize("words", [[], ["--reverse"]], ids=["forwards", "backwards"])
@pytest.mark.parametrize(
    ("operation", "regions"), [("split {} k1600", 4), ("merge {}", 1), ("move {}", 3)]
)
def test_regions_change(fragile, operate, table, operation, regions, words):
    target = masters(fragile)
    (sent,) = export_during(lambda: operate(operation.format(table)), table, target, words=words)
    assert any(name in sent for name in MOVED)
    assert len(ask("regions", "-c", target, "-t", table).rows) == regions


@pytest.mark.parametrize("words", [["--full-scan"], ["--prefix", "k"], ["--limit", "2500"]])
def test_a_reversed_scan_gives_the_rows_above_a_closed_region(fragile, operate, table, words):
    operate(f"unassign {table} k1500")
    cut = ask("scan", "-c", masters(fragile), "-t", table, "--reverse", *words, code=4)
    operate(f"assign {table} k1500")
    assert cut.rows == EXPECTED[2000:][::-1]
    assert "from 'k1000' to 'k2000', is not open" in cut.err
    assert "--stop 'k2000'" in cut.err


def test_meta_moves(fragile, operate, table):
    def fault():
        operate("move hbase:meta")
        operate(f"move {table}")

    for sent in export_during(fault, table, *both_ways(fragile)):
        assert b"hbase:meta,,1 is not online" in sent or sent.count(b"Region moved to") > 1


def test_a_lease_runs_out(fragile, table):
    (sent,) = export_during(lambda: time.sleep(LEASE_SECONDS + 4), table, masters(fragile))
    assert b"UnknownScannerException" in sent


def test_a_reply_is_cut(fragile, table):
    cuts = [b"k0100", b"k1500", b"k2999"]

    def cut(_, reply):
        for key in cuts:
            if key in reply:
                cuts.remove(key)
                raise HangUp(reply[: reply.index(key)])
        return reply

    with Socks(cut) as proxy:
        where = ["-c", masters(fragile), "--proxy", f"socks5h://{proxy.address}", "-t", table]
        assert ask("scan", *where, "--full-scan", "--timeout", "60").rows == EXPECTED
    assert cuts == []


def test_a_load_writes_each_cell_once_while_regions_move(fragile, operate, plain):
    log = run("generate", "--records", "20000").out.encode()
    name = next(NAMES)
    plain.create(name, [b"000|", b"001|"], maxVersions=5)
    first = threading.Lock()
    replies = []

    def move(request):
        if b"Multi" in request[:200] and first.acquire(blocking=False):
            operate(f"move {name}")
        return request

    with Socks(lambda _, reply: replies.append(reply) or reply) as proxy:
        proxy.rewrite = move
        where = ["-c", masters(fragile), "--proxy", f"socks5h://{proxy.address}", "-t", name]
        scheme = ["-s", "calls", "--set", "regions=3", "--timeout", "150", "-f", "jsonl"]
        (report,) = run("load", "-", *where, *scheme, "--write", stdin=log).rows
    assert any(name in b"".join(replies) for name in MOVED)
    stored = {as_bytes(r.row): len(r.columnValues) for r in plain.results(name, maxVersions=5)}
    assert len(stored) == report["rows"] > 20000
    assert set(stored.values()) == {3}


def test_the_server_of_the_table_and_of_meta_is_killed(fragile, operate, table):
    port = fragile.ports["doomed regionserver"]
    for name in (table, "hbase:meta"):
        operate(f"move {name} {port}")
    where = ["-c", masters(fragile), "-t", table]
    assert set(ask("regions", *where).column("server")) == {f"localhost:{port}"}
    export_during(lambda: fragile.kill("doomed"), table, *both_ways(fragile))


def test_the_master_fails_over(fragile, operate, table):
    def fault():
        fragile.kill("master")
        operate("move hbase:meta")
        operate(f"move {table}")

    export_during(fault, table, *both_ways(fragile))
    scheme = ["-s", "calls", "--set", "regions=2", "--write"]
    for target in both_ways(fragile):
        run("create", "-c", target, "-t", next(NAMES), *scheme)


def test_reads_need_no_master(fragile, plain, table):
    plain.create("calls", calls.SPLITS[99::100])
    rows = calls.call(calls.PHONE, "18998769876", "2019-02-01 12:00:00", 60)
    plain.put("calls", rows.items())
    target = direct_targets(fragile)["zookeeper"]
    names = ask("tables", "-c", target).column("table")
    export_during(lambda: (fragile.kill("master"), fragile.kill("backup")), table, target)

    where = ["-c", target, "-t", table]
    assert ask("tables", "-c", target).column("table") == names
    assert ask("scan", *where, "--full-scan", "--columns", "f").rows == EXPECTED
    assert len(ask("get", *where, "k0007").rows) == 3
    assert len(ask("lookup", "-c", target, "-t", "calls", calls.PHONE, "2019-02").rows) == 1
    run("create", "-c", target, "-t", "late", "--write", "--timeout", "2", code=3)
