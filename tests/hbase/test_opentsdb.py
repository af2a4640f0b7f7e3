"""Tables that the real OpenTSDB wrote, against the points that it was given."""

import datetime
import random
import struct
import threading
import uuid
from collections import Counter

import pytest

from tests.hbase.opentsdb import samples
from tests.hbase.opentsdb.importer import Point, Tsdb, salted
from tests.hbase.opentsdb.samples import START
from tests.hbase.relay import Relay
from tests.program import ask, printed, run
from tests.screen.terminal import ENTER

HOUR = 3_600_000
BUCKETS = 20
METRICS = ["sys.cpu.user", "net/bytes-in", "température"]
HOSTS = [f"web{n}" for n in range(150)]  # enough for ids with bytes above 0x7F
CPU = METRICS[0]
APPENDS = {"tsd.storage.enable_appends": "true"}


def random_value(chance):
    bits = chance.choice([7, 15, 31, 63, None])
    return chance.randrange(-(2**bits), 2**bits) if bits else chance.randrange(-9999, 9999) / 100


def random_points(seed, hosts=HOSTS, hours=range(3), each=3):
    chance = random.Random(seed)
    points = []
    for metric in METRICS:
        for number, host in enumerate(hosts if metric == CPU else hosts[:12]):
            tags = {"host": host} | ({"dc": f"dc{number % 4}"} if number % 3 else {})
            for hour in hours:
                for second in sorted(chance.sample([0, 3599, *range(60, 3500, 300)], each)):
                    time = START + hour * HOUR + second * 1000 + chance.choice([0, 0, 1, 999])
                    points.append(Point(metric, time, random_value(chance), tags))
    return points


def milliseconds(text):
    time = datetime.datetime.fromisoformat(text).replace(tzinfo=datetime.UTC)
    return round(time.timestamp() * 1000)


def comparable(points):
    return sorted((p.time, p.metric, sorted(p.tags.items()), repr(p.value)) for p in points)


def points_in(result):
    return [
        Point(fields["metric"], milliseconds(fields["time"]), fields["value"], row["tags"])
        for row in result.rows
        for fields in [row["fields"]]
    ]


def check_lookup(where, words, expected):
    result = ask("lookup", *where, *words)
    found = points_in(result)
    assert comparable(found) == comparable(expected)
    assert [point.time for point in found] == sorted(point.time for point in found)
    return result


def of_cpu(points, **tags):
    return [p for p in points if p.metric == CPU and tags.items() <= p.tags.items()]


@pytest.fixture(scope="module")
def new_tsdb(cluster, client, gateway):
    """Makes both tables, and gives the options that open them."""
    made = []

    def make(splits=()):
        name = f"tsdb_{uuid.uuid4().hex[:8]}"
        made.append(Tsdb(cluster, name, f"{name}-uid"))
        made[-1].create(client, splits)
        return made[-1], ["-c", gateway(), "-t", name]

    yield make
    for tsdb in made:
        client.drop(tsdb.table)
        client.drop(tsdb.uid_table)


@pytest.fixture(scope="module")
def mixed(new_tsdb, client):
    """Salted but never split. Its first hour is compacted, and its last is appended."""
    tsdb, where = new_tsdb()
    hours = [random_points(hour, hours=[hour]) for hour in range(3)]
    tsdb.write(hours[0], salted(BUCKETS))
    tsdb.compact(METRICS[:2], salted(BUCKETS))
    tsdb.write(hours[1], salted(BUCKETS))
    tsdb.write(hours[2], salted(BUCKETS) | APPENDS)
    columns = [column for cells in client.scan(tsdb.table).values() for column in cells]
    assert b"t:\5\0\0" in columns
    assert any(len(column) > len("t:") + 4 for column in columns)
    return tsdb, where, [point for hour in hours for point in hour]


def test_lookup_gives_the_imported_points(mixed, gateway):
    tsdb, where, points = mixed
    result = check_lookup(where, [f"metric={CPU}", "2019-02-01"], of_cpu(points))
    assert "warning" not in result.err
    assert list(result.rows[0]["fields"]) == ["metric", "time", "value"]
    check_lookup(where, [METRICS[2]], [p for p in points if p.metric == METRICS[2]])
    for kind, host in (("thrift1", "web1"), ("thrift2", "web140"), ("rpc", "web149")):
        check_lookup(
            ["-c", gateway(kind), "-t", tsdb.table],
            [CPU, f"tag.host={host}"],
            of_cpu(points, host=host),
        )
    first, last = START + HOUR - 1000, START + 2 * HOUR + 60_999
    check_lookup(
        where,
        [CPU, "tag.dc=dc1", "time=2019-02-01 00:59:59..2019-02-01 02:01:00", "value>=-1.5"],
        [p for p in of_cpu(points, dc="dc1") if first <= p.time <= last and p.value >= -1.5],
    )


@pytest.mark.slow
def test_random_queries(mixed):
    _, where, points = mixed
    chance = random.Random(5)
    for point in chance.sample(points, 25):
        tags = dict(chance.sample(sorted(point.tags.items()), chance.randint(0, len(point.tags))))
        sign = chance.choice(["=", "<=", ">="])
        holds = {"=": {0}, "<=": {-1, 0}, ">=": {0, 1}}[sign]
        check_lookup(
            where,
            [point.metric, f"value{sign}{point.value}", *(f"tag.{k}={v}" for k, v in tags.items())],
            [
                p
                for p in points
                if p.metric == point.metric
                and tags.items() <= p.tags.items()
                and (p.value > point.value) - (p.value < point.value) in holds
            ],
        )


def test_servers_filter_by_tag_and_ids_come_in_batches(mixed, gateway):
    tsdb, _, _ = mixed
    sizes = []

    def measure(request, reply):
        sizes.append(len(reply) if b"RowFilter" in request else 0)
        return reply

    with Relay(gateway(), measure) as relay:
        run("lookup", "-c", relay.address, "-t", tsdb.table, CPU, "tag.host=web7")
        assert 0 < sum(sizes) < 5000  # the metric's rows take more than 50 kB
    with Relay(gateway()) as relay:
        run("lookup", "-c", relay.address, "-t", tsdb.table, CPU)
        # A call for each bucket. The widths take a few more, since batches start small.
        assert relay.count(tsdb.uid_table.encode()) <= BUCKETS + 8 < len(HOSTS)


def test_other_commands_use_the_names(mixed, client, tmp_path):
    tsdb, where, points = mixed
    assert ask("describe", *where).rows[0]["writer"] == "opentsdb"
    rows = {(p.metric, p.time // HOUR, str(p.tags)) for p in points}
    counted = ask("count", *where, "--by", "metric", "--full-scan")
    assert {r["group"]: r["rows"] for r in counted.rows} == Counter(row[0] for row in rows)
    by_dc = ask("count", *where, CPU, "2019-02-01 00", "--by", "tag.dc").rows
    assert {r["group"]: r["rows"] for r in by_dc} == Counter(
        f"dc{n % 4}" if n % 3 else None for n in range(len(HOSTS))
    )
    assert ask("count", *where, CPU, "tag.host=web1", "2019-02-01 02").rows[0]["rows"] == 1
    assert comparable(points_in(ask("scan", *where, "--decode", "--full-scan"))) == comparable(
        points
    )
    assert len(ask("plan", *where, CPU, "2019-02-01").rows) == BUCKETS
    assert "host=web1,dc=dc1" in run("lookup", *where, CPU, "tag.host=web1").out

    key = ask("lookup", *where, CPU, "tag.host=web0", "--limit", "1").rows[0]["key"]
    [online] = ask("decode", *where, key).rows
    assert (online["fields"]["metric"], online["tags"]) == (CPU, {"host": "web0"})
    scheme = tmp_path / "tsdb.scheme"
    scheme.write_text(run("detect", *where).out)
    assert f"buckets = {BUCKETS}\n" in scheme.read_text()
    [offline] = ask("decode", "-s", scheme, key).rows
    metric = "0x" + client.scan(tsdb.uid_table)[CPU.encode()][b"id:metrics"].hex()
    assert (offline["fields"]["metric"], offline["salt_ok"]) == (metric, True)
    assert len(ask("plan", "-s", scheme, metric, "2019-02").rows) == BUCKETS
    assert "give the id" in run("plan", "-s", scheme, CPU, code=2).err


def test_it_is_copied_but_gets_no_new_key(mixed, client, new_name):
    tsdb, where, _ = mixed
    words = [*where, "--to-table", new_name, "--full-scan", "--write"]
    assert "is managed by OpenTSDB" in run("copy", *words, "--to-scheme", "calls", code=2).err
    assert not client.exists(new_name)
    run("copy", *words)
    assert client.scan(new_name) == client.scan(tsdb.table)


def test_a_probe_of_the_past_uses_the_names(mixed):
    _, where, _ = mixed
    result = ask("probe", *where, "0", "--at", "2019-01-01..")
    assert result.rows[0]["who"] == CPU
    assert {row["fields"]["metric"] for row in result.rows} == set(METRICS)


def test_unknown_names_and_tables_are_named(mixed):
    tsdb, where, _ = mixed
    for word, message in [
        ("metric=sys.cpu", f"no metric named 'sys.cpu' in {tsdb.uid_table}"),
        ("tag.rack=web1", "no tag named 'rack'"),
        ("tag.host=host", "no tag value named 'host'"),
        ("host=web1", "tag.NAME=VALUE"),
    ]:
        assert message in run("lookup", *where, "2019-02", word, code=2).err
    result = ask("describe", *where, "--uid-table", "no_such_table")
    assert result.rows[0]["writer"] is None
    assert "--uid-table" in result.err


def test_another_installation_gives_no_names_in_silence(mixed, client, gateway, new_name):
    tsdb, where, points = mixed
    client.create("tsdb-uid", families="id name")
    try:
        other = {
            key: {column: b"other." + name for column, name in cells.items()}
            for key, cells in client.scan(tsdb.uid_table).items()
            if min(cells).startswith(b"name:")
        }
        client.put("tsdb-uid", other.items())
        result = check_lookup(where, [CPU, "tag.host=web1"], of_cpu(points, host="web1"))
        assert "warning" not in result.err

        client.create(new_name, families="t")
        client.put(new_name, client.scan(tsdb.table).items())
        result = ask("scan", "--decode", "-c", gateway(), "-t", new_name, "--limit", "1")
        assert result.rows[0]["fields"]["metric"].startswith("other.")
        assert f"no table {new_name}-uid, so the names are taken from tsdb-uid" in result.err
    finally:
        client.drop("tsdb-uid")


@pytest.mark.parametrize("kind", ["thrift1", "rpc"])
def test_a_name_with_two_ids(mixed, client, gateway, new_name, kind):
    """As after a race, the id of web2 has the name web1 too, and so for the second metric."""
    tsdb, _, points = mixed
    ids = client.scan(tsdb.uid_table)
    host, metric = ids[b"web2"][b"id:tagv"], ids[METRICS[1].encode()][b"id:metrics"]
    ids[host][b"name:tagv"] = b"web1"
    client.create(new_name, families="id name")
    client.put(new_name, ids.items())
    where = ["-c", gateway(kind), "-t", tsdb.table, "--uid-table", new_name]
    for command in ("lookup", "count"):
        result = ask(command, *where, CPU, "tag.host=web1", code=4)
        assert f"put 0x{host.hex()} in place of the name" in result.err
    rest = ask("lookup", *where, CPU, f"tag.host=0x{host.hex()}")
    assert len(rest.rows) == len(of_cpu(points, host="web2"))
    check_lookup(where, [CPU, "tag.host=web3"], of_cpu(points, host="web3"))
    client.put(new_name, [(metric, {b"name:metrics": CPU.encode()})])
    assert f"put 0x{metric.hex()}" in ask("lookup", *where, CPU, "tag.host=web3", code=4).err


def test_why_blames_no_zone(mixed):
    result = ask("why", *mixed[1], CPU, "2019-01-31", code=None)
    assert ("other-zone", "warn") not in [(row["check"], row["level"]) for row in result.rows]
    assert "epoch times, which have no zone" in result.out


def test_review_finds_a_table_that_was_never_split(mixed):
    findings = ask("review", *mixed[1], code=None).rows
    [splits] = [row for row in findings if row.get("check") == "table-splits"]
    assert splits["level"] == "warn"
    [scans] = [row for row in findings if row.get("check") == "scans"]
    assert f"a day takes {BUCKETS} scans, a month takes {BUCKETS} scans" in scans["text"]


def test_explore_fetches_names(mixed, start):
    _, where, points = mixed
    ui = start(*where, size=(120, 40)).see("scheme opentsdb")
    ui.send(f"{CPU} tag.host=web").see("no tag value named 'web'")
    ui.send("1 2019-02-01" + ENTER)
    ui.see(f"{len(of_cpu(points, host='web1'))} rows, complete", "host=web1,dc=dc1")


@pytest.mark.slow
def test_cells_that_the_importer_does_not_write(new_tsdb, client):
    tsdb, where = new_tsdb()
    tsdb.write([Point(CPU, START, 1, {"host": "a"})], {})
    [key] = client.scan(tsdb.table)
    cells = {
        b"t:\x00\x1f": struct.pack(">d", 1e300),
        b"t:\x00\x2b": bytes(4) + struct.pack(">f", 0.1),  # as versions before 1.1 wrote a float
        b"t:\x00\x37": struct.pack(">q", 2**63 - 1),
        b"t:\x05\0\0": b"\x00\x50\x01\x00\x40\x02\x00\x50\x03",  # the second 5 is appended twice
        b"t:\x01\0\0": b'{"description":"deployed"}',
    }
    client.put(tsdb.table, [(key, cells), (bytes(3) + key[3:7], {b"t:\x01\0\0": b"{}"})])
    client.put(tsdb.table, [(key, {b"t:\x00\x01": b"\x01\x00"})], timestamp=2**62)
    client.put(tsdb.table, [(key, {b"t:\x00\x11": b"\x01\x00"})], timestamp=1)
    values = [256, 1e300, 0.1, 2**63 - 1, 2, 3]
    expected = [Point(CPU, START + 1000 * i, v, {"host": "a"}) for i, v in enumerate(values)]
    result = check_lookup(where, [CPU], expected)
    assert "1 annotation is left out" in result.err
    assert "warning" not in result.err
    client.put(tsdb.table, [(key, {b"t:\x00\x63\x00\x73": b"\x01"})])
    assert "1 cell that cannot be read" in run("lookup", *where, CPU, code=4).err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("salt", "widths", "hosts"),
    [
        ({}, (3, 3, 3), 20),
        (salted(7), (4, 2, 5), 20),
        (salted(300, 2), (2, 1, 4), 20),
        (salted(20), (3, 3, 3), 1),
    ],
)
def test_other_widths(new_tsdb, salt, widths, hosts):
    tsdb, where = new_tsdb()
    kinds = [f"tsd.storage.uid.width.{kind}" for kind in ("metric", "tagk", "tagv")]
    points = random_points(1, HOSTS[:hosts])
    tsdb.write(points, salt | dict(zip(kinds, map(str, widths), strict=True)))
    assert "warning" not in check_lookup(where, [CPU], of_cpu(points)).err
    check_lookup(where, [CPU, "tag.host=web0"], of_cpu(points, host="web0"))


@pytest.mark.parametrize(
    ("before", "after", "names"),
    [
        ({}, salted(20), ["no salt", "20 buckets"]),
        pytest.param(salted(20), salted(8), ["20 buckets", "8 buckets"], marks=pytest.mark.slow),
        pytest.param(salted(10), salted(20), ["10 buckets", "20 buckets"], marks=pytest.mark.slow),
        pytest.param(salted(4), {}, ["4 buckets", "no salt"], marks=pytest.mark.slow),
    ],
)
def test_a_change_of_salt_loses_no_rows(new_tsdb, before, after, names):
    tsdb, where = new_tsdb()
    old, new = random_points(1, HOSTS[:30], [0, 1]), random_points(2, HOSTS[:30], [2])
    tsdb.write(old, before)
    tsdb.write(new, after)
    assert "several settings" in check_lookup(where, [CPU], of_cpu(old + new)).err
    findings = ask("why", *where, CPU, "2019-02-01").rows
    [text] = [f["text"] for f in findings if (f["check"], f["level"]) == ("other-settings", "warn")]
    assert all(f"{name}: " in text for name in names)
    assert "uses only its current" in text


@pytest.mark.slow
def test_the_probe_names_the_series(new_tsdb, client):
    """Rows with OpenTSDB's own keys are written again, since its importer soon ends."""
    tsdb, where = new_tsdb()
    hot = [Point(CPU, START, 1, {"host": "web1", "cpu": str(n)}) for n in range(46)]
    tsdb.write(hot + [Point(CPU, START, 1, {"host": h, "cpu": "0"}) for h in HOSTS[2:6]], salted(4))
    rows = client.scan(tsdb.table)
    done = threading.Event()

    def write():
        while not done.wait(0.1):
            client.put(tsdb.table, rows.items())

    writer = threading.Thread(target=write)
    writer.start()
    try:
        result = ask("probe", *where, "--budget", "90", "0")
    finally:
        done.set()
        writer.join()
    top = result.rows[0]
    assert (top["who"], top["share"]) == (f"{CPU} on host=web1", 0.92)
    assert (top["fields"]["metric"], top["tags"]) == (CPU, {"host": "web1"})
    assert f"{CPU} on host=web1" in result.err


@pytest.mark.slow
def test_the_sample_table(cluster, client, gateway, new_name):
    tsdb = Tsdb(cluster, new_name, f"{new_name}_uid")
    samples.fill(cluster, tsdb)
    where = ["-c", gateway(), "-t", tsdb.table, "--uid-table", tsdb.uid_table]
    assert len(ask("lookup", *where, *samples.QUERY.split()).rows) == 24 * 6
    assert ask("splits", *where).column("key") == [printed(bytes([n])) for n in range(1, 8)]
