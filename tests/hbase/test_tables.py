"""Tables that rowscope creates, loads, indexes and ranks, read back by the independent client."""

import collections
import csv
import io
import itertools
import re
from datetime import datetime, timedelta, timezone

import pytest

from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.hbase.client import as_bytes, idl
from tests.hbase.relay import HangUp, Relay
from tests.paths import ROOT
from tests.program import ask, printed, run

SAMPLES = ROOT / "tests/samples"
KINDS = ["thrift1", "thrift2", "rpc", "thrift2-framed-compact"]
SMALL = ["-s", "calls", "--set", "regions=4"]
HEADER = "caller,callee,time,duration\n"


def rows_of(log):
    rows = {}
    for caller, callee, time, seconds in list(csv.reader(io.StringIO(log)))[1:]:
        rows |= calls.call(caller, callee, time, int(seconds), buckets=4)
    return rows


@pytest.fixture
def table(gateway, new_name):
    assert ask("create", "-c", gateway(), "-t", new_name, *SMALL, "--write").column("state") == [
        "created"
    ]
    return new_name


@pytest.fixture
def where(gateway, table):
    return ["-c", gateway(), "-t", table, *SMALL]


def load(where, log, *words, code=0):
    return run("load", "-", *where, "--write", "-f", "jsonl", *words, stdin=log.encode(), code=code)


def stamps(client, table):
    results = client.call("getScannerResults", table.encode(), idl().TScan(), 10**5)
    return [cell.timestamp for result in results for cell in result.columnValues]


def test_create(gateway, client, new_name):
    words = ["create", "-c", gateway(), "-t", new_name, "-s", "last4-xor-6"]
    assert "add --write" in run(*words, code=2).err
    assert ask(*words, "--dry-run").column("state") == ["would be created"]
    assert not client.exists(new_name)
    run(*words, "--write")
    places = client.call("getAllRegionLocations", new_name.encode())
    assert [as_bytes(place.regionInfo.startKey) for place in places] == [
        b"",
        *(b"%02d|" % n for n in range(6)),
    ]
    run("load", *words[1:], "--write", SAMPLES / "calls.csv")
    before = client.scan(new_name)
    assert {column for cells in before.values() for column in cells} == {b"f1:dur", b"f2:dur"}
    assert ask(*words, "--write").column("state") == ["exists"]
    assert "does not fit" in run(*words[:-1], "calls", "--write", code=5).err
    assert (
        "does not fit"
        in run("load", *words[1:-1], "calls", "--write", SAMPLES / "calls.csv", code=5).err
    )
    assert client.scan(new_name) == before


def test_a_gateway_that_cannot_split_gives_the_shell_command(
    cluster, gateway, client, new_name, tmp_path
):
    scheme = tmp_path / "odd.scheme"
    scheme.write_text("field a text\nkey {a}\nsplits {be(i * 53 + 39, 1)}\\x00 for i in 0..3\n")
    for kind in ("thrift1", "thrift2-framed-compact"):
        refused = ask(
            "create", "-c", gateway(kind), "-t", new_name, "-s", scheme, "--write", code=1
        )
        assert not client.exists(new_name)
    cluster.shell(refused.rows[0]["shell"])
    ends = ask("regions", "-c", gateway(), "-t", new_name).column("end")
    assert ends == [*(printed(bytes([n * 53 + 39, 0])) for n in range(4)), ""]


@pytest.mark.parametrize(
    "name", [p.name for p in sorted(SAMPLES.glob("*.*")) if "bad-" not in p.name]
)
def test_samples(where, client, table, name):
    report = ask("load", SAMPLES / name, *where, "--write").rows[0]
    assert (report["read"], report["written"], report["rejected"], report["rows"]) == (6, 6, 0, 12)
    assert client.scan(table) == rows_of((SAMPLES / "calls.csv").read_text())


@pytest.mark.parametrize("kind", KINDS)
def test_generate_load_and_load_again(gateway, where, client, table, kind):
    log = run(
        "generate", "--calls", "9000", "--phones", "40", "--period", "2019-02-13", "--heavy", PHONE
    ).out
    where = ["-c", gateway(kind), *where[2:]]
    assert load(where, log, "--dry-run").rows[0]["written"] == 9000
    assert client.scan(table) == {}
    assert load(where, log).rows[0]["rows"] == 18000
    assert client.scan(table) == rows_of(log)
    before = stamps(client, table)
    again = load(where, log).rows[0]
    assert (again["written"], again["unchanged"], again["rows"]) == (9000, 9000, 0)
    assert stamps(client, table) == before


def test_records_that_share_a_key(where, client, table, tmp_path):
    first, second = (
        f"{PHONE},10086,2019-02-13 12:12:12,5\n",
        f"10010,{PHONE},2019-02-13 12:12:12,9\n",
    )
    result = load(where, HEADER + first + first + second, "--rejects", tmp_path / "rejects", code=4)
    assert "line 4: line 2 is another record with the same key" in result.err
    assert (tmp_path / "rejects").read_text() == HEADER + second
    assert "the table has another record" in load(where, HEADER + second, code=2).err
    assert client.scan(table) == rows_of(HEADER + first)
    load(where, HEADER + second, "--overwrite")
    assert client.scan(table) == rows_of(HEADER + first + second)


def test_a_load_that_the_gateway_cuts_short(gateway, where, client, table):
    log = run("generate", "--calls", "20000").out

    def die(_, reply):
        if sum(map(len, relay.requests)) > 4_500_000:  # about two thirds of the load
            raise HangUp
        return reply

    with Relay(gateway(), die) as relay:
        cut = load(["-c", relay.address, *where[2:]], log, code=4)
    report = cut.rows[0]
    assert report["read"] == report["written"] + report["failed"]
    assert 0 < report["written"] < 20000
    done = int(re.search(r"the lines up to (\d+) are done", cut.err)[1])
    assert (
        rows_of("".join(log.splitlines(keepends=True)[:done])).items() <= client.scan(table).items()
    )
    load(where, log)
    assert client.scan(table) == rows_of(log)


def test_timeline(gateway, client, new_name):
    where = ["-c", gateway("thrift1"), "-t", new_name, "-s", "timeline"]
    times = [
        "01-31 23:59:59.999",
        "02-01 00:00:00",
        "02-15 08:00:00.500",
        "02-28 23:59:59.999",
        "03-01 00:00:00",
    ]
    events = [
        (person, source, f"2019-{time}")
        for person in ("p7", "p77", "p7_1")
        for source in (3, 33)
        for time in times
    ]
    run("create", *where, "--write")
    load(
        where,
        "Person;Source;Time;Event\n"
        + "".join(f'{p};{s};{t};"in; ""{p}"""\n' for p, s, t in events),
    )
    found = ask("lookup", *where, "person=p7", "2019-02", "source=3").column("fields")
    assert found == [
        {"person": "p7", "time": f"2019-{time}", "source": 3, "event": 'in; "p7"'}
        for time in times[3:0:-1]
    ]

    def key(person, source, time):
        instant = datetime.fromisoformat(time).replace(tzinfo=timezone(timedelta(hours=8)))
        return f"{person}_{2**63 - 1 - round(instant.timestamp() * 1000)}_{source}".encode()

    assert client.scan(new_name) == {
        key(*event): {b"e:t": f'in; "{event[0]}"'.encode()} for event in events
    }
    # The servers sift keys whose time is a descending number too.
    ranked = ask("rank", *where, "2019-02-28", "source=3", "--full-scan")
    assert [(row["value"], row["count"]) for row in ranked.rows] == [
        ("p7", 1),
        ("p77", 1),
        ("p7_1", 1),
    ]


def index_of(rows, prefix=b"peer_", family=b"i:"):
    index = collections.defaultdict(dict)
    for key, cells in rows.items():
        index[prefix + cells[b"f:peer"]][family + key] = b"dur=%s;flag=%s" % (
            cells[b"f:dur"],
            cells[b"f:flag"],
        )
    return index


@pytest.mark.parametrize("kind", KINDS)
def test_index(gateway, where, client, table, kind):
    log = run("generate", "--calls", "5000", "--heavy", PHONE, "--heavy-share", "60").out
    load(where, log)
    where = ["-c", gateway(kind), *where[2:]]
    query = ["lookup", *where, f"peer={PHONE}"]
    assert "add --full-scan" in run(*query, code=2).err
    assert "builds one" in run(*query, "--index", code=2).err
    assert "add --full-scan" in run("index", "peer", *where, "--write", code=2).err
    assert ask("index", "peer", *where, "--full-scan", "--write").column("entries") == [10000]
    assert client.scan(f"{table}_by_peer") == index_of(rows_of(log))
    assert "add --index, or --full-scan" in run(*query, code=2).err

    scanned = sorted(ask(*query, "--full-scan").rows, key=lambda row: row["fields"]["time"])
    assert len(scanned) > 2500
    assert ask(*query, "--index").rows == scanned
    assert ask(*query, "--index-only").column("fields") == [row["fields"] for row in scanned]
    narrow = [
        row for row in scanned if row["fields"]["time"][:7] == "2019-02" and row["fields"]["flag"]
    ]
    assert ask(*query, "2019-02", "flag=1", "--index").rows == narrow

    client.delete(table, scanned[0]["key"].encode())
    client.put(table, [(scanned[1]["key"].encode(), {b"f:peer": b"10086"})])
    result = ask(*query, "--index")
    assert result.rows == scanned[2:]
    assert f"1 entry whose main row is gone, such as '{scanned[0]['key']}'" in result.err
    assert "1 entry whose main row now has another value" in result.err


def test_load_keeps_a_declared_index_current(where, client, table, tmp_path):
    scheme = tmp_path / "indexed.scheme"
    scheme.write_text(run("schemes", "calls").out + f"index peer in {table}_peers family x bare\n")
    logs = [run("generate", "--calls", "300", "--period", year).out for year in ("2019", "2020")]
    for log in logs:
        load([*where[:4], "-s", scheme, *SMALL[2:]], log)
    assert client.scan(f"{table}_peers") == index_of(
        rows_of(logs[0]) | rows_of(logs[1]), b"", b"x:"
    )
    peer = logs[1].splitlines()[1].split(",")[1]
    assert ask("lookup", *where[:4], "-s", scheme, *SMALL[2:], f"peer={peer}", "--index").rows

    assert "first run `index dur" in load(where, logs[0], "--index", "dur", code=2).err
    run("index", "dur", *where, "--full-scan", "--write")
    assert f"{table}_by_dur will not get these rows" in load(where, logs[0]).err
    later = run("generate", "--calls", "3", "--period", "2021").out
    assert "misses the new rows until" in load(where, later, code=4).err
    scheme.write_text(scheme.read_text() + "index flag in calls\n")
    assert (
        "calls is not an index"
        in run(
            "index", "flag", *where[:4], "-s", scheme, *SMALL[2:], "--full-scan", "--write", code=5
        ).err
    )


@pytest.mark.parametrize("kind", KINDS[:3])
def test_rank(gateway, where, client, table, kind):
    log = run(
        "generate", "--calls", "3000", "--phones", "200", "--period", "2019-02-12..2019-02-14"
    ).out
    load(where, log)
    day = {key: cells for key, cells in rows_of(log).items() if b"_2019-02-13 " in key}

    def ranking(keys):
        counts = collections.Counter(key.split(b"_")[1].decode() for key in keys)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    def stored(places):
        return {
            f"20190213_{2**63 - 1 - n}_{phone}".encode(): {b"a:n": b"%d" % n}
            for phone, n in ranking(day)[:places]
        }

    replies = []
    with Relay(
        gateway(kind), lambda asked, reply: (replies.append((asked, reply)), reply)[1]
    ) as relay:
        ranked = ask("rank", "20190213", "-c", relay.address, *where[2:], "--full-scan")
    assert [(row["value"], row["count"]) for row in ranked.rows] == ranking(day)[:100]
    assert ranked.column("rank") == list(range(1, 101))
    # After the sample that shows the scheme's fit, no key comes from another day.
    ranking_calls = itertools.dropwhile(lambda call: b"RowFilter" not in call[0], replies)
    days = set(re.findall(rb"_2019-02-(1.) ", b"".join(reply for _, reply in ranking_calls)))
    assert days == (set() if kind == "rpc" else {b"13"})  # the relay is only before the master

    words = ["rank", "2019-02-13", "-c", gateway(kind), *where[2:], "--full-scan"]
    callers = ranking(key for key, cells in day.items() if cells[b"f:flag"] == b"1")
    assert [
        (row["value"], row["count"]) for row in ask(*words, "flag=1", "-n", "5").rows
    ] == callers[:5]
    run(*words, "--dry-run")
    assert not client.exists(f"{table}_top")
    for places in (10, 100, 10):
        run(*words, "-n", str(places), "--write")
    assert "deleteall" in run(*words, "flag=1", "--write", code=1).err
    assert client.scan(f"{table}_top") == stored(100)
    top = ask("lookup", "-c", gateway(), "-t", f"{table}_top", "2019-02-13").column("fields")
    assert [(fields["person"], fields["count"]) for fields in top] == ranking(day)[:100]


def test_anatomy_is_that_of_a_keyvalue(cluster, gateway, client, make_table):
    key = b"k\x00\xff'"
    table = make_table({}, families="f long", maxVersions=3)
    for stamp, value in ((5, b"old"), (1550031132000, (568).to_bytes(8, "big"))):
        client.put(
            table, [(key, {b"long:qualifier": value, b"f:": b"", b"f:quota": b"\xff\xfe"})], stamp
        )
    script = f"""
        get = org.apache.hadoop.hbase.client.Get.new("k\\x00\\xFF'".to_java_bytes).readAllVersions
        cells = get_table('{table}').table.get(get).rawCells
        cells.each {{ |c| puts 'KV ' + org.apache.hadoop.hbase.util.Bytes.toHex(org.apache.hadoop.hbase.KeyValue.new(c).getBuffer) }}
    """  # noqa: E501
    theirs = re.findall(r"^KV (\w+)$", cluster.shell(script), re.MULTILINE)
    assert len(theirs) == 6
    for kind in KINDS[:2]:
        get = ["get", "-c", gateway(kind), "-t", table, printed(key)]
        parts = ask(*get, "--anatomy").rows
        assert [
            "".join(part["hex"] for part in parts[n : n + 10]) for n in range(0, 60, 10)
        ] == theirs
        assert all(part["bytes"] * 2 == len(part["hex"]) for part in parts)
        assert ask(*get).column("bytes") == [len(cell) // 2 for cell in theirs]
        assert "would save 30 bytes" in run(*get, "--anatomy").err
        assert ask(*get, "--column-prefix", "qu", "--as", "number").column("value") == [
            "-2",
            "-2",
            "568",
            "7302244",
        ]
        assert ask(*get, "--column-prefix", "quo", "--as", "hex").column("value") == ["fffe"] * 2
