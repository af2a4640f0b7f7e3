"""What every source on the network must do when a reply is lost. Each command runs once for each
of its calls, and loses the reply to that call. It must give the whole answer, or fail."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.hbase.client import as_bytes
from tests.hbase.cluster import GATEWAYS
from tests.hbase.relay import LoseReply, Relay, Socks
from tests.program import run

# A new back end needs only a line here. The modes are given, so that no time goes on probing.
TARGETS = {
    "thrift1": "localhost:{} --thrift 1 --transport plain --protocol binary",
    "thrift2": "localhost:{} --thrift 2 --transport plain --protocol binary",
    "thrift1-framed": "localhost:{} --thrift 1 --transport framed --protocol binary",
    "thrift2-framed-compact": "localhost:{} --thrift 2 --transport framed --protocol compact",
    "thrift1-http": "http://localhost:{} --thrift 1",
    "thrift2-https": "https://localhost:{} --thrift 2",
    "thrift1-privacy": "localhost:{} --thrift 1 --transport sasl --protocol binary",
    "thrift2-authentication": "localhost:{} --thrift 2 --transport sasl --protocol binary",
    "thrift1-https-spnego": "https://localhost:{} --thrift 1",
    "thrift2-spnego": "http://localhost:{} --thrift 2",
    # These have several servers, so a proxy stands in front of them all.
    "rpc": "{target} --proxy socks5h://localhost:{}",
    "zookeeper": "{target} --proxy socks5h://localhost:{}",
}
# Without these, each service still runs on a socket and over HTTP, and each transport runs once.
SLOW = {"thrift1-framed", "thrift1-privacy", "thrift1-https-spnego", "thrift2", "thrift2-spnego"}
AT_ONCE = 4
SCHEME = ["-s", "calls", "--set", "regions=2"]
PEER = "18998769876"
WIDE_ROW = {b"f:%04d" % n: b"v" for n in range(1100)}


def rows_of(times):
    rows = {}
    for time in times:
        rows |= calls.call(PHONE, PEER, time, 60, buckets=2)
    return rows


TIMES = [f"2019-{month:02d}-{day:02d} 12:00:00" for month in (1, 2) for day in range(1, 11)]
ROWS = rows_of(TIMES)


@pytest.fixture(scope="module")
def tables(make_table):
    return {
        "calls": make_table(ROWS),
        "wide": make_table({b"k": WIDE_ROW}),
        "empty": make_table({}, maxVersions=3),
    }


@pytest.fixture(params=[pytest.param(k, marks=[pytest.mark.slow] * (k in SLOW)) for k in TARGETS])
def kind(request):
    return request.param


@pytest.fixture
def at_every_step(kind, cluster, gateway, tmp_path):
    """Gives the results of losing reply 1, 2 and so on. In the last run, none is lost."""
    realm = cluster.realm() if kind in GATEWAYS and GATEWAYS[kind].security else None
    if realm:
        realm.kinit("reader")
    address = gateway(kind)

    def lose(step, words, stdin):
        fault = LoseReply(step)
        variables = {f"XDG_{name}_HOME": f"{tmp_path}/{step}" for name in ("STATE", "CACHE")}
        with Relay(address, fault) if kind in GATEWAYS else Socks(fault) as relay:
            target = TARGETS[kind].format(relay.address.partition(":")[2], target=address).split()
            if realm:
                target += ["--cacert", realm.certificate]
                variables |= realm.variables
            options = ["-f", "jsonl", "--timeout", "60", "-c", *target]
            return fault, run(*words, *options, code=None, stdin=stdin(step), **variables)

    def run_all(*words, stdin=lambda _: b""):
        results = []
        with ThreadPoolExecutor(AT_ONCE) as pool:
            for first in itertools.count(1, AT_ONCE):
                steps = range(first, first + AT_ONCE)
                for fault, result in pool.map(lambda step: lose(step, words, stdin), steps):
                    results.append(result)
                    if not fault.happened:
                        assert len(results) > 3
                        assert result.code == 0, result.err
                        return results

    return run_all


def assert_whole_or_failed(results, column, expected):
    for step, result in enumerate(results, 1):
        got = result.column(column)
        if result.code == 0:
            assert got == expected, step
        else:
            assert result.code in (3, 4), (step, result.err)
            assert got == expected[: len(got)], step


def test_scan(at_every_step, tables):
    results = at_every_step("scan", "-t", tables["calls"], "--prefix", "00")
    assert_whole_or_failed(results, "key", sorted(key.decode() for key in ROWS))


def test_lookup(at_every_step, tables):
    results = at_every_step("lookup", "-t", tables["calls"], *SCHEME, PHONE, "2019-01..2019-02")
    assert_whole_or_failed(results, "key", [calls.key(PHONE, t, 2).decode() for t in TIMES])


def test_bill(at_every_step, tables):
    results = at_every_step("bill", "-t", tables["calls"], *SCHEME, PHONE, "2019-01..2019-02")
    assert_whole_or_failed(results, "seconds", [600, 600])


def test_get(at_every_step, tables):
    results = at_every_step("get", "-t", tables["wide"], "k")
    assert_whole_or_failed(results, "column", [column.decode() for column in WIDE_ROW])


def test_get_of_many_keys(at_every_step, tables):
    keys = [key.decode() for key in ROWS][:20]
    results = at_every_step("get", "-t", tables["calls"], *keys, "--column-prefix", "dur")
    assert_whole_or_failed(results, "key", keys)


def test_load(at_every_step, tables, client, kind):
    def times(step):
        return [
            f"{2000 + step}-01-{list(TARGETS).index(kind) + 1:02d} 12:00:0{n}" for n in range(3)
        ]

    def log(step):
        lines = (f"{PHONE},{PEER},{time},60\n" for time in times(step))
        return ("caller,callee,time,duration\n" + "".join(lines)).encode()

    table = tables["empty"]
    results = at_every_step("load", "-", "-t", table, *SCHEME, "--write", stdin=log)
    stored = client.scan(table)
    for step, result in enumerate(results, 1):
        assert result.code in (0, 3, 4), (step, result.err)
        if result.code == 0 or any(result.column("written")):
            assert rows_of(times(step)).items() <= stored.items(), step
    versions = {as_bytes(r.row): len(r.columnValues) for r in client.results(table, maxVersions=3)}
    assert versions == dict.fromkeys(stored, 3), "a cell was written twice"
