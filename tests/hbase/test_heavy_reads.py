"""Load that is not rows: bytes, read times, and the rows and delete markers behind them."""

import contextlib
import json
import random
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.hbase import traffic
from tests.hbase.client import Client, idl
from tests.hbase.cluster import own_cluster
from tests.hbase.direct import direct_targets, operator
from tests.program import ask, run, wait_until

KINDS = ["thrift1", "thrift2", "rpc"]
SPLITS = [b"doc-0010", b"doc-0020", b"doc-0030"]
SMALL = {b"doc-%04d" % n: {b"f:data": b"x" * 100} for n in range(40)}
LARGE = SMALL | {traffic.LARGE_ROW: {b"f:data": random.randbytes(traffic.LARGE_CELL)}}
LOG_IS_ON = {
    "hbase.regionserver.slowlog.buffer.enabled": "true",
    "hbase.ipc.warn.response.size": "1000000",
}


def at(cluster, kind, table=None):
    target = (
        direct_targets(cluster)[kind] if kind == "rpc" else f"localhost:{cluster.gateway(kind)}"
    )
    metrics = [] if kind == "rpc" else ["--metrics", cluster.metrics]
    return ["-c", target, *metrics, *(["-t", table] if table else [])]


def together(*commands):
    """Each waits ten seconds for the servers' second reading, so they run side by side."""
    with ThreadPoolExecutor(len(commands)) as pool:
        return list(pool.map(lambda words: ask(*words, ROWSCOPE_METRICS=""), commands))


def count_gets(cluster, table):
    bean = f"Hadoop:service=HBase,name=RegionServer,sub=TableRequests_*_{table}"
    total = 0
    for server in ("regionserver.info", "second regionserver.info"):
        with urllib.request.urlopen(
            f"http://127.0.0.1:{cluster.ports[server]}/jmx?qry={bean}"
        ) as page:
            total += sum(found["GetTime_num_ops"] for found in json.load(page)["beans"])
    return total


def get(client, table, key):
    return lambda: client.call("get", table.encode(), idl().TGet(row=key))


@pytest.fixture(scope="module")
def operate(cluster):
    with operator(cluster) as function:
        yield function


def test_large_gets_are_named_and_found(cluster, client, make_table, operate):
    heavy, exported = make_table(LARGE, SPLITS), make_table(LARGE, SPLITS)
    operate(f"flush {heavy}")
    operate(f"flush {exported}")
    small = get(client, exported, b"doc-0001")
    with (
        traffic.running(client, heavy, "large-gets"),
        traffic.repeating(small, lambda: client.results(exported)),
    ):
        # A server repeats its figures for ten seconds, and those may be from before the gets.
        wait_until(lambda: count_gets(cluster, heavy) > 0)
        *tops, regions, export, probe = together(
            ["top", "--by", "table", *at(cluster, "thrift1", heavy)],
            ["top", "--by", "server", *at(cluster, "thrift2", heavy)],
            ["top", *at(cluster, "rpc", heavy)],
            ["top", "--by", "table", *at(cluster, "rpc", exported)],
            ["probe", "--reads", "--verbose", *at(cluster, "rpc", heavy)],
        )
    for top in tops:
        first, *others = top.rows
        rate = traffic.LARGE_GETS * traffic.LARGE_CELL
        assert first["bytes"] == pytest.approx(rate, rel=0.25)
        assert 0 <= first["read_ms"] < 10_000
        assert all(row["bytes"] < rate / 10 for row in others)
    for answer in (*tops, regions):
        assert f"Table {heavy} is heavy: " in answer.err
        assert "5.7M each" in answer.err
    assert regions.column("files") == [1] * 4
    assert export.rows[0]["bytes"] > traffic.LARGE_CELL / 2
    assert "heavy" not in export.err
    assert "slow" not in export.err
    assert [(row["key"], row["region"], row["reading"]) for row in probe.rows] == [
        ("doc-0027", 2, "large-row")
    ]
    assert "reads in flight" in probe.err or "the sizes of 10 rows (complete)" in probe.err
    assert "which has 5.7M" in probe.err


def test_regions_gives_files_memstore_and_locality(cluster, client, make_table, operate):
    name = make_table({b"a": {b"f:a": b"1"}}, [b"m"])
    operate(f"flush {name}")
    client.put(name, [(b"b", {b"f:a": b"1"})])
    operate(f"flush {name}")
    client.put(name, [(b"z", {b"f:a": b"x" * 3_000_000})])
    flushed, written = ask("regions", *at(cluster, "rpc", name), "--metrics", "off").rows
    assert (flushed["files"], flushed["memstore"], flushed["locality"]) == (2, 0, 1)
    assert (written["files"], written["memstore"], written["locality"]) == (0, 3 << 20, None)


def test_delete_markers_are_named(cluster, client, make_table, operate):
    name = make_table({b"e": {b"f:a": b"1"}}, [b"c", b"m"])
    operate(f"mark {name} 20000")
    region = ask("regions", *at(cluster, "rpc", name)).rows[1]["name"]
    with traffic.repeating(lambda: client.results(name)):
        probes = together(*(["probe", "--reads", *at(cluster, kind, name)] for kind in KINDS))
    for probe in probes:
        assert [(row["region"], row["reading"]) for row in probe.rows] == [(1, "delete-markers")]
        assert "markers, and 0 live cells" in probe.err
        assert f"flush '{region}'; major_compact '{region}'" in probe.err


def test_a_closed_region_is_not_idle(cluster, make_table, operate):
    """The master's last report still has the region when the commands begin."""
    name = make_table({}, [b"m"])
    operate(f"unassign {name} m")
    commands = [
        [*words, *at(cluster, kind, name)] for kind in KINDS for words in (["top"], ["probe"])
    ]
    with ThreadPoolExecutor(len(commands)) as pool:
        for answer in pool.map(lambda words: run(*words, code=4), commands):
            assert "Region 1 is on no server" in answer.err
            assert "idle" not in answer.err.lower()


@contextlib.contextmanager
def cluster_with(version, settings):
    with own_cluster(version, servers=1, more_settings=settings) as own, operator(own) as operate:
        own.gateway("thrift1")
        yield own, Client(own.gateway("thrift2")), operate


@pytest.mark.slow
@pytest.mark.hbase
def test_the_large_log_and_gets_that_read_no_store_file():
    with cluster_with("2.6.1", LOG_IS_ON) as (own, client, operate):
        client.create("fresh", SPLITS)
        operate("create-mob mob")
        client.put("mob", LARGE.items())
        operate("flush mob")
        for table, region in (("fresh", 2), ("mob", 0)):
            with traffic.running(client, table, "large-gets"):
                # What a server has sent may be known ten seconds late.
                [top] = together(["top", "--by", "table", "-n", "6", *at(own, "rpc")])
                probes = together(
                    *(["probe", "--reads", "--verbose", *at(own, kind)] for kind in KINDS)
                )
            assert f"Table {table} is heavy" in top.err.splitlines()[-1]
            for probe in probes:
                assert f"region {region} of {table}: " in probe.err
                assert "the probe looked at the large log of localhost" in probe.err
                assert probe.column("key") == ["doc-0027"]
                assert probe.column("client") == ["127.0.0.1"]
