"""What only a connection with no gateway can do."""

import csv
import io
import itertools
import re
import threading

import pytest

from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.hbase.client import idl
from tests.hbase.cluster import free_port
from tests.hbase.relay import Relay
from tests.program import ask, run

NOON = 1_700_000_000_000  # 2023-11-14 22:13:20 UTC


def delete(client, table, key, column=None, kind="DELETE_COLUMNS", timestamp=NOON):
    names = column and [idl().TColumn(*column.split(b":") if b":" in column else [column, None])]
    for name in names or []:
        name.timestamp = timestamp
    marker = idl().TDelete(key, names, timestamp, getattr(idl().TDeleteType, kind))
    client.call("deleteSingle", table.encode(), marker)


@pytest.fixture(scope="module")
def marked(client, make_table):
    table = make_table({}, maxVersions=3)
    for time in (1, 2):
        rows = {key: {b"f:a": b"%d" % time, b"f:b": b"b"} for key in (b"1", b"2", b"3", b"4", b"5")}
        client.put(table, rows.items(), time)
    delete(client, table, b"2", b"f:a", "DELETE_COLUMN", 2)
    delete(client, table, b"3", b"f:a", "DELETE_COLUMNS", 5)
    delete(client, table, b"4", timestamp=6)
    delete(client, table, b"5", b"f", "DELETE_FAMILY_VERSION", 1)
    return table


def test_raw(gateway, marked):
    words = ["scan", "-c", gateway("rpc"), "-t", marked, "--full-scan", "--raw"]

    def entries(*more):
        return {
            row["key"]: [
                (column, v["type"], v["timestamp"], v["value"])
                for column, versions in row["versions"].items()
                for v in versions
            ]
            for row in ask(*words, *more).rows
        }

    puts = [("f:a", "put", 2, "2"), ("f:a", "put", 1, "1")]
    assert entries("--columns", "f:a") == {
        "1": puts,
        "2": [("f:a", "delete", 2, ""), *puts],
        "3": [("f:a", "delete-column", 5, ""), *puts],
        "4": [("f:", "delete-family", 6, ""), *puts],
        "5": [("f:", "delete-family-version", 1, ""), *puts],
    }
    assert entries("--versions", "1")["1"] == [puts[0], ("f:b", "put", 2, "b")]
    assert len(entries("--as", "f:a=number")["3"]) == 5
    header, *lines = csv.reader(io.StringIO(run(*words, "-f", "csv").out))
    assert header == ["key", "column", "value", "timestamp", "type"]
    assert [line[:2] for line in lines if line[4] == "delete-family"] == [["4", "f:"]]
    assert ask(*words[:-1]).column("key") == ["1", "2", "3", "5"]


@pytest.mark.parametrize("option", ["--raw", "--stats"])
def test_others_say_what_is_needed(gateway, option):
    for target in [gateway()] if option == "--raw" else ["demo", gateway()]:
        refused = run("scan", "-c", target, "-t", "calls", "--prefix", "176_", option, code=2)
        assert "hbase+rpc://" in refused.err


def test_why_shows_a_deletion(gateway, client, make_table):
    times = [f"2019-0{month}-01 12:00:00" for month in (1, 2, 3)]
    table = make_table({})
    for time in times:
        client.put(table, calls.call(PHONE, "18998769876", time, 60).items(), NOON - 1)
    delete(client, table, calls.key(PHONE, times[1]))

    def deletes(month):
        words = ["-c", gateway("rpc"), "-t", table, "-s", "calls", PHONE, month]
        found = ask("why", *words, TZ="UTC", code=None).rows
        return [(row["level"], row["text"]) for row in found if row["check"] == "deletes"]

    ((level, text),) = deletes("2019-02")
    assert level == "warn"
    assert "1 row in this query's key range has been deleted" in text
    assert calls.key(PHONE, times[1]).decode() in text
    assert "2023-11-14 22:13:20" in text
    assert [level for level, _ in deletes("2019-01")] == ["ok"]


def test_stats(gateway, make_table):
    def stats(result):
        line = re.search(
            r"(\S+) calls?; .* read (\S+) rows?, filtered (\S+), .* (\S+) bytes", result.err
        )
        return [int(number.replace(",", "")) for number in line.groups()]

    table = make_table({b"k%02d" % n: {b"f:v": b"%d" % (n % 4)} for n in range(40)}, [b"k20"])
    words = ["-c", gateway("rpc"), "-t", table, "--full-scan", "--stats"]
    found = ask("scan", *words, "--filter", "SingleColumnValueFilter('f','v',=,'binary:1')")
    assert len(found.rows) == 10
    *counts, size = stats(found)
    assert counts == [4, 40, 30]  # each region takes two pages, as the first is small
    assert 10 * 30 < size < 2000

    found = ask("lookup", "-c", gateway("rpc"), "-t", "calls", "--stats", PHONE, "2019-02")
    assert stats(found)[:3] == [1, len(found.rows), 0]


def test_load_figures_need_no_web_port(gateway, client, make_table):
    """The tests run with $ROWSCOPE_METRICS off."""
    table = make_table({}, [b"m"])
    stop = threading.Event()

    def write():
        keys = (b"x-hot-%07d" % n for n in itertools.count())
        while not stop.wait(0.05):
            client.put(table, [(key, {b"f:v": b"1"}) for key in itertools.islice(keys, 50)])

    writer = threading.Thread(target=write)
    writer.start()
    try:
        where = ["-c", gateway("rpc"), "-t", table]
        rates = {row["region"]: row["writes"] for row in ask("top", *where, "-n", "1").rows}
        probed = run("probe", *where, "1", code=None)
    finally:
        stop.set()
        writer.join()
    assert rates[1] > 0
    assert not rates.get(0)
    assert "x-hot-" in probed.out, probed.err


@pytest.mark.parametrize("kind", ["rpc", "zookeeper", "site", "master"])
def test_doctor(cluster, gateway, kind):
    target = f"localhost:{cluster.ports[kind]}" if kind == "master" else gateway(kind)
    found = ask("doctor", "-c", target, "-t", "calls")
    assert set(found.column("level")) == {"ok"}
    texts = {row["check"]: row["text"] for row in found.rows}
    assert texts["servers"] == "2 region servers answer"
    assert "over RPC" in texts["metrics"]
    assert texts["command"].startswith(f"rowscope {gateway('rpc' if kind == 'master' else kind)} ")


def test_doctor_stops_at_the_cause():
    (found,) = ask("doctor", "-c", f"hbase+zk://127.0.0.1:{free_port()}", code=1).rows
    assert (found["check"], found["level"]) == ("connection", "fail")
    assert "is ZooKeeper running?" in found["text"]


def test_servers_with_names_that_do_not_resolve(cluster, client):
    """The name is not a legal one, so no name server is asked."""
    master = f"127.0.0.1:{cluster.ports['master']}"
    with Relay(master, lambda _, reply: reply.replace(b"localhost", b"no..where")) as relay:
        where = ["-c", f"hbase+rpc://{relay.address}", "-t", "calls"]
        last = ask("doctor", *where, code=1).rows[-1]
        failed = run("lookup", *where, PHONE, "2019-02", code=3)
    assert (last["check"], last["level"]) == ("server-names", "fail")
    for text in (last["text"], failed.err):
        assert "no..where" in text
        assert "/etc/hosts" in text
