"""--follow against an independent writer."""

import collections
import contextlib
import itertools
import subprocess
import threading
import time

import pytest

from tests.follower import NOTE, followers
from tests.hbase.client import Client, as_bytes, idl, table_name
from tests.hbase.cluster import HERE, jars, own_cluster
from tests.hbase.direct import direct_targets, operator
from tests.hbase.relay import HangUp, Relay
from tests.program import ask, wait_until, wrong_clock

KINDS = ("thrift1", "thrift2", "rpc")
SCHEME = """\
field  id    text
field  time  time
field  state text
field  total int
let    salt = xxh32(cat(id, fmt(time, "yyyyMM"))) % 10
key    {dec(salt,1)}_{id}_{fmt(time, "yyyy-MM-dd")}
column f:state {state}
column f:total {dec(total)}
zone   +00:00
"""


@pytest.fixture
def follow():
    with followers() as start:
        yield start


def now():
    return int(time.time() * 1000)


def put(client, table, key, timestamp=None, **cells):
    """Each put gets a millisecond of its own."""
    row = {f"f:{name}".encode(): value.encode() for name, value in cells.items()}
    client.put(table, [(key.encode(), row)], timestamp)
    time.sleep(0.002)


def scan_words(target, table, *more):
    return ("scan", "-c", target, "-t", table, "-f", "jsonl", "--start", "a", "--stop", "x", *more)


def shown(follower):
    return [(row["key"], row.get("cells")) for row in follower.rows]


def finish(client, table, *started, key="w-end", **cells):
    """Ends them once they have shown one more write, and takes that from their lines."""
    put(client, table, key, **cells or {"a": "end"})
    for follower in started:
        follower.see(key)
        follower.stop()
        assert key in follower.lines.pop()


def test_each_write_comes_once_even_if_it_is_late_or_the_clock_is_wrong(
    client, gateway, make_table, follow
):
    """faketime sets the wrong clocks."""
    table = make_table({}, [b"m"], maxVersions=5)
    put(client, table, "old", a="1", b="1")
    put(client, table, "old", a="2")
    started = [follow(*scan_words(gateway(kind), table)) for kind in KINDS]
    started += [
        follow(*scan_words(gateway(), table), **wrong_clock(FAKETIME=by)) for by in ("+3h", "-3h")
    ]
    for follower in started:
        follower.hear()
    put(client, table, "new", a="3", b="3")
    put(client, table, "old", b="4")
    put(client, table, "z-outside", a="5")
    put(client, table, "behind", now() - 40_000, a="6")
    for follower in started:
        follower.see("behind")
    finish(client, table, *started)
    for follower in started:
        writes = shown(follower)
        writes.remove(("behind", {"f:a": "6"}))
        assert writes == [
            ("old", {"f:a": "2", "f:b": "1"}),
            ("new", {"f:a": "3", "f:b": "3"}),
            ("old", {"f:b": "4"}),
        ]
        assert len(follower.notes) == 2
        assert ("Thrift1 reads the whole range" in follower.notes[0]) == (follower is started[0])


def test_writes_to_one_row_between_two_rounds(client, gateway, make_table, follow):
    table = make_table({}, maxVersions=100)
    started = {kind: follow(*scan_words(gateway(kind), table)) for kind in KINDS}
    keys = follow(*scan_words(gateway(), table, "--keys-only"))
    raw = follow(*scan_words(gateway("rpc"), table, "--raw"))
    for follower in (*started.values(), keys, raw):
        follower.hear()
    for number in range(20):
        put(client, table, "hot", a=str(number), b=str(number))
    finish(client, table, *started.values(), keys)
    writes = [("hot", {"f:a": str(number), "f:b": str(number)}) for number in range(20)]
    assert shown(started["thrift2"]) == shown(started["rpc"]) == writes
    newest = shown(started["thrift1"])
    assert newest == [write for write in writes if write in newest]
    assert newest[-1] == writes[-1]
    assert shown(keys) == [("hot", {})] * 20
    client.delete(table, b"hot")
    raw.see("delete-family")
    raw.stop()
    assert len(raw.lines) == 22


@pytest.mark.slow
def test_a_write_of_many_cells_is_one_line(client, gateway, make_table, follow):
    table = make_table({b"wide": {b"f:%05d" % i: b"old" for i in range(2500)}}, maxVersions=2)
    started = [follow(*scan_words(gateway(kind), table)) for kind in KINDS]
    for follower in started:
        follower.hear()
    put(client, table, "wide", **{f"{i:05}": "new" for i in range(1000, 4500)})
    finish(client, table, *started)
    for follower in started:
        counts = [collections.Counter(cells.values()) for _, cells in shown(follower)]
        assert counts == [{"old": 2500}, {"new": 3500}]


@pytest.mark.slow
def test_filters_and_columns_choose_among_the_writes(client, gateway, make_table, follow):
    table = make_table({}, maxVersions=5)
    put(client, table, "closed", a="ajar")
    put(client, table, "closed", a="shut")
    put(client, table, "open", a="open")
    put(client, table, "open", a="open")
    by_row = "SingleColumnValueFilter('f','a',=,'binary:open',true,true)"
    opened, later = ("open", {"f:a": "open"}), ("later", {"f:a": "open"})
    noted, early = ("open", {"f:b": "note"}), ("later", {"f:b": "early"})
    cases = [
        (("--filter", by_row), [opened, noted, later]),
        (("--filter", by_row, "--columns", "f:b"), [noted]),
        (("--filter", "ValueFilter(=,'binary:open')"), [opened, later]),
        (("--columns", "f:b"), [noted, ("closed", {"f:b": "note"}), early]),
    ]
    started = [
        (follow(*scan_words(gateway(kind), table, *words)), expected)
        for kind in KINDS
        for words, expected in cases
    ]
    for follower, _ in started:
        follower.hear()
    put(client, table, "open", b="note")
    put(client, table, "closed", b="note")
    put(client, table, "later", b="early")
    put(client, table, "later", a="open")
    finish(client, table, *(follower for follower, _ in started), a="open", b="end")
    for follower, expected in started:
        assert shown(follower) == expected, follower.process.args


def test_a_query_gets_whole_rows_in_every_salt_period(
    client, gateway, make_table, follow, tmp_path
):
    scheme = tmp_path / "orders.scheme"
    scheme.write_text(SCHEME)
    today = time.strftime("%Y-%m-%d", time.gmtime())
    coming = [f"{time.gmtime().tm_year + 1}-{month:02}-01" for month in (3, 4, 5)]

    def key(day, name="ann"):
        return ask("key", "-s", scheme, name, day).rows[0]["key"]

    keys = {day: key(day) for day in (today, *coming)}
    other = key(today, "bob")
    table = make_table({}, [b"5"], maxVersions=5)
    put(client, table, keys[today], state="new", total="900")
    put(client, table, keys[today], total="1")
    query = ("-s", scheme, "-t", table, "-f", "jsonl", "ann", f"{today}..", "total>400")
    started = {kind: follow("lookup", "-c", gateway(kind), *query) for kind in KINDS}
    for follower in started.values():
        follower.hear()
    put(client, table, other, state="new", total="500")
    put(client, table, keys[today], total="500")
    put(client, table, keys[today], state="paid")
    for day, total in zip(coming, ("600", "2", "700"), strict=True):
        put(client, table, keys[day], state="new", total=total)
    for follower in started.values():
        follower.see("600")
        follower.see("700")
        follower.stop()
        found = [(r["key"], r["fields"]["state"], r["fields"]["total"]) for r in follower.rows]
        assert sorted(found) == sorted(
            [
                (keys[today], "new", 500),
                (keys[today], "paid", 500),
                (keys[coming[0]], "new", 600),
                (keys[coming[2]], "new", 700),
            ]
        )


def test_a_wide_row_gives_the_records_that_were_written(
    client, gateway, make_table, follow, tmp_path
):
    scheme = tmp_path / "hosts.scheme"
    scheme.write_text(
        "field host text\nfield n int\nfield load int\nfield owner text\nkey {host}|\n"
        "column f:n{dec(n,3)} {dec(load)}\ncolumn f:owner {owner}\n"
    )
    table = make_table({b"h1|": {b"f:owner": b"ann", b"f:n001": b"5", b"f:n002": b"6"}})
    put(client, table, "h1|", rack="r7")
    query = ("-t", table, "-s", scheme, "h1", "f:rack=r7")
    started = [follow("lookup", "-c", gateway(kind), *query) for kind in KINDS]
    for follower in started:
        follower.hear()
    put(client, table, "h1|", n003="7")
    put(client, table, "h1|", n001="8", n004="99")
    for follower in started:
        follower.see("99")
        follower.stop()
        assert [" ".join(line.split()[2:5]) for line in follower.lines] == [
            "N LOAD OWNER",
            *(f"{record} ann" for record in ("1 5", "2 6", "3 7", "1 8", "4 99")),
        ]


@pytest.mark.slow
def test_a_query_follows_two_schemes_and_a_condition_on_any_column(
    client, gateway, make_table, follow, tmp_path
):
    schemes = [tmp_path / "old.scheme", tmp_path / "new.scheme"]
    schemes[0].write_text(SCHEME)
    schemes[1].write_text(SCHEME.replace("% 10", "% 10 + 10").replace("salt,1", "salt,2"))
    keys = [
        [ask("key", "-s", scheme, name, "2019-02-13").rows[0]["key"] for scheme in schemes]
        for name in ("ann", "bob")
    ]
    cells = {b"f:state": b"new", b"f:total": b"1", b"f:shop": b"north"}
    table = make_table({key.encode(): cells for key in keys[0] + keys[1]})
    remembered = tmp_path / "config/rowscope/schemes"
    remembered.mkdir(parents=True)
    for scheme in schemes:
        (remembered / scheme.name).write_text(f"{scheme.read_text()}table {table}\n")
    named = ("-t", table, "-f", "jsonl")
    queries = [("ann", "2019-02", "f:shop=north"), ("--full-scan", "id=ann", "f:shop=north")]
    started = [follow("lookup", "-c", gateway(), *named, *query) for query in queries]
    for follower in started:
        follower.hear()
    put(client, table, keys[1][0], total="2")
    put(client, table, keys[0][0], total="3")
    put(client, table, keys[0][1], total="4")
    for follower in started:
        follower.see('"total":4')
    put(client, table, keys[0][0], total="5", shop="south")
    put(client, table, keys[0][1], state="paid")
    for follower in started:
        follower.see("paid")
        follower.stop()
        assert [row["fields"]["total"] for row in follower.rows] == [1, 1, 3, 4, 4]


def test_a_row_that_cannot_be_read_is_reported_at_once(client, gateway, make_table, follow):
    table = make_table({b"176_13112341234_2019-02-13 12:12:12": {b"f:dur": b"1"}})
    follower = follow("lookup", "-c", gateway(), "-t", table, "-s", "calls", "13112341234 2019-02")
    follower.hear()
    put(client, table, "176_13112341234_2019-02-odd", dur="2")
    follower.hear("left out as unreadable by the scheme")


@pytest.mark.slow
def test_a_short_outage_loses_nothing_and_a_long_one_ends_it(client, gateway, make_table, follow):
    table = make_table({})
    is_down = threading.Event()

    def tamper(_, reply):
        if is_down.is_set():
            raise HangUp
        return reply

    with Relay(gateway(), tamper) as relay:
        patient = follow(*scan_words(relay.address, table))
        hasty = follow(*scan_words(relay.address, table, "--retry", "1"))
        patient.hear()
        hasty.hear()
        is_down.set()
        put(client, table, "during", a="1")
        patient.hear("trying again in 2 s")
        assert hasty.exit_code() == 3
        is_down.clear()
        finish(client, table, patient)
    assert shown(patient) == [("during", {"f:a": "1"})]


@pytest.mark.parametrize("kind", ["thrift1", "thrift2"])
@pytest.mark.slow
def test_rounds_do_not_move_the_old_values(client, gateway, make_table, follow, kind):
    table = make_table({})
    old = [(b"k%d" % i, {b"f:a": b"v" * 10_000}) for i in range(100)]
    client.put(table, old, now() - 2 * 86_400_000)
    sizes = []

    def measure(_, reply):
        sizes.append(len(reply))
        return reply

    with Relay(gateway(kind), measure) as relay:
        follower = follow(*scan_words(relay.address, table))
        follower.hear(NOTE)
        sizes.clear()
        finish(client, table, follower)
    assert sum(sizes) < (50_000 if kind == "thrift1" else 1000)


@contextlib.contextmanager
def steady_writer(client, table):
    """Gives the list of the keys that have been written so far."""
    written = []
    stop = threading.Event()

    def write():
        for number in itertools.count():
            keys = [f"{letter}{number}" for letter in "bhpv"]
            client.put(table, [(key.encode(), {b"f:a": b"1"}) for key in keys])
            written.extend(keys)
            if stop.wait(0.05):
                return

    thread = threading.Thread(target=write)
    thread.start()
    try:
        yield written
    finally:
        stop.set()
        thread.join()


def create_with_slow_commits(client, table, folder):
    compile_it = ["javac", "-proc:none", "--release", "17", "-cp", f"{jars('server')}/*"]
    subprocess.run([*compile_it, "-d", folder, HERE / "SlowCommit.java"], check=True)
    subprocess.run(["jar", "cf", "slow.jar", "SlowCommit.class"], cwd=folder, check=True)
    descriptor = idl().TTableDescriptor(
        tableName=table_name(table),
        columns=[idl().TColumnFamilyDescriptor(name=b"f")],
        attributes={b"coprocessor$1": f"file://{folder}/slow.jar|SlowCommit|1001|".encode()},
    )
    client.call("createTable", descriptor, None)


@pytest.mark.slow
@pytest.mark.hbase
def test_late_commits_a_split_and_a_move(follow, tmp_path):
    table = "followed"
    with own_cluster() as cluster, operator(cluster) as operate:
        client = Client(cluster.gateway("thrift2"))
        create_with_slow_commits(client, table, tmp_path)
        targets = [f"127.0.0.1:{cluster.gateway(kind)}" for kind in KINDS[:2]]
        targets.append(direct_targets(cluster)["rpc"])
        started = [follow(*scan_words(target, table, "--timestamps")) for target in targets]
        for follower in started:
            follower.hear()

        def places():
            regions = client.call("getAllRegionLocations", table.encode())
            return {as_bytes(r.regionInfo.startKey): r.serverName.port for r in regions}

        with steady_writer(client, table) as written:
            put(client, table, "late-15", a="1")
            operate(f"flush {table}")
            operate(f"split {table} m")
            wait_until(lambda: len(client.call("getAllRegionLocations", table.encode())) == 2)
            before = places()
            operate(f"move {table}")
            wait_until(lambda: places() != before)
            # The gateway would send a put again that takes over a minute.
            put(client, table, "late-50", a="1")
        for follower in started:
            follower.see("late-50")
        finish(client, table, *started)
        assert set(client.scan(table)) == {
            k.encode() for k in (*written, "late-15", "late-50", "w-end")
        }
    for follower in started:
        assert sorted(row["key"] for row in follower.rows) == sorted(
            [*written, "late-15", "late-50"]
        )
        newest = 0
        for row in follower.rows:
            newest = max(newest, row["timestamps"]["f:a"])
            if row["key"].startswith("late-"):
                assert newest - row["timestamps"]["f:a"] > 1000 * int(row["key"][5:]) - 5000
