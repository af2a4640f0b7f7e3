"""Conditions on columns, and the filters that a query sends."""

import random
import re
import struct
import time
import uuid
import zlib

import pytest

from tests.follower import followers
from tests.hbase import calls
from tests.hbase.cells import put_cells
from tests.hbase.direct import operator
from tests.hbase.relay import Relay, Socks
from tests.program import ask, printed, run

KINDS = ["thrift1", "thrift2", "rpc"]
DAY = 86_400_000


class Meter:
    """A Tamper that adds up the replies."""

    def __init__(self):
        self.sizes = []

    def __call__(self, _request, reply):
        self.sizes.append(len(reply))
        return reply


def measured(gateway, kind, command, *words, **variables):
    """The answer, and the bytes that came from the cluster."""
    meter = Meter()
    with Socks(meter) if kind == "rpc" else Relay(gateway(kind), meter) as relay:
        proxy = ["-c", gateway(kind), "--proxy", f"socks5h://{relay.address}"]
        where = proxy if kind == "rpc" else ["-c", relay.address]
        return ask(command, *where, *words, **variables), sum(meter.sizes)


EVENTS = """field user digits(6)
field device text without "_"
field seq int
let salt = crc32(user) % {buckets}
key {{dec(salt,2)}}_{{user}}_{{device}}_{{dec(seq)}}
value f:price long
table t_*
"""
PADDING = b"p" * 1000


def event_key(number, buckets=8):
    user = b"%06d" % (number * 7)
    return b"%02d_%s_dev%d_%d" % (zlib.crc32(user) % buckets, user, number % 1000, number)


def event_cells(number):
    return {b"f:price": struct.pack(">q", number), b"f:padding": PADDING}


@pytest.fixture(scope="module")
def events(make_table, tmp_path_factory):
    """5 MB."""
    scheme = tmp_path_factory.mktemp("events") / "events.scheme"
    scheme.write_text(EVENTS.format(buckets=8))
    rows = {event_key(number): event_cells(number) for number in range(5000)}
    return ["-t", make_table(rows, [b"04"]), "-s", scheme]


def event_keys(numbers):
    return sorted(event_key(number).decode() for number in numbers)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        (["device=dev17"], range(17, 5000, 1000)),
        (["seq>4994"], range(4995, 5000)),
        (["f:price<5"], range(5)),
        (
            ["device=dev17", "--filter", "SingleColumnValueFilter('f','x',=,'binary:')"],
            range(17, 5000, 1000),
        ),
        (["f:price<5", "--filter", "RowFilter(=,'substring:dev3')"], [3]),
    ],
)
def test_the_servers_drop_what_does_not_match(gateway, events, kind, words, numbers):
    result, size = measured(gateway, kind, "lookup", *events, "--full-scan", *words)
    assert result.column("key") == event_keys(numbers)
    assert size < 50_000


def test_copy_and_diff_take_conditions(gateway, client, events, new_name):
    words = [*events, "--to-table", new_name, "--full-scan", "device=dev17"]
    result, size = measured(gateway, "thrift2", "copy", *words, "f:price>2000", "--write")
    assert sorted(map(printed, client.scan(new_name))) == event_keys([2017, 3017, 4017])
    assert result.column("written") == [3]
    assert size < 50_000
    assert ask("diff", "-c", gateway(), *words, "f:price>2000").rows == []
    missing = ask("diff", "-c", gateway(), *words, "f:price>1000", code=1)
    assert missing.column("key") == event_keys([1017])


def test_a_phone_and_a_month_need_no_filter(gateway):
    with Relay(gateway()) as relay:
        where = ["-c", relay.address, "-t", "calls", calls.PHONE, "2019-02"]
        rows = ask("lookup", *where).rows
        assert relay.count(b"regexstring") == 0
        long = ask("lookup", *where, "f:dur>300").rows
        assert relay.count(b"SingleColumnValueFilter") == 1
    assert rows != long == [row for row in rows if row["fields"]["dur"] > 300] != []


@pytest.mark.parametrize("command", ["lookup", "count"])
def test_odd_rows_are_still_reported(gateway, make_table, events, command):
    rows = {event_key(number): event_cells(number) for number in range(300)}
    wrong = b"%02d" % (int(event_key(1017)[:2]) ^ 1) + event_key(1017)[2:]
    rows |= {wrong: event_cells(1), b"03_no layout": event_cells(1)}
    rows |= {event_key(2017): {b"f:price": b"n/a"}, event_key(2018): {b"f:price": b"n/a"}}
    where = ["-c", gateway(), "-t", make_table(rows), *events[2:], "--full-scan"]
    result = ask(command, *where, "device=dev17", "f:price<100", code=4)
    assert len(result.rows) == 2 if command == "lookup" else result.column("rows") == [2]
    assert re.search(f"1 row under the wrong salt.* at '{printed(wrong)}'", result.err)
    assert "unreadable by the scheme, at '03_no layout'" in result.err
    misfit = f"1 row left out because f:price is not of type long, at '{printed(event_key(2017))}'"
    assert misfit in result.err


@pytest.mark.parametrize("kind", KINDS)
def test_two_schemes_read_the_table_once(gateway, make_table, tmp_path, kind):
    for buckets in (8, 16):
        (tmp_path / f"{buckets}.scheme").write_text(EVENTS.format(buckets=buckets))
    rows = {event_key(number, 8 + number % 2 * 8): event_cells(number) for number in range(2000)}
    where = ["-t", make_table(rows, [b"04"]), "--full-scan"]
    every, size = measured(
        gateway, kind, "lookup", *where, "seq>=0", ROWSCOPE_SCHEMES=str(tmp_path)
    )
    assert "using the remembered schemes" in every.err
    assert every.column("key") == sorted(map(printed, rows))
    assert 2_000_000 < size < 2_700_000
    few, size = measured(gateway, kind, "lookup", *where, "seq<6", ROWSCOPE_SCHEMES=str(tmp_path))
    assert sorted(row["fields"]["seq"] for row in few.rows) == [*range(6)]
    assert size < 50_000


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_value_in_a_mob_file(cluster, client, gateway, kind):
    table = f"t_{uuid.uuid4().hex[:8]}"
    values = {b"k%d" % size: b"m" * size for size in (1, 99, 101, 300)}
    with operator(cluster) as operate:
        operate(f"create-mob {table}")
        try:
            client.put(table, [(key, {b"f:v": value}) for key, value in values.items()])
            operate(f"flush {table}")
            where = ["-c", gateway(kind), "-t", table, "--full-scan", "--as", "f:v=text"]
            assert ask("lookup", *where, "f:v=" + "m" * 300).column("key") == ["k300"]
            assert ask("lookup", *where, "f:v>" + "m" * 99).column("key") == ["k101", "k300"]
        finally:
            client.drop(table)


def test_a_row_that_holds_many_records(gateway, make_table, tmp_path):
    """A condition on a column is one on the row, and so on each of its records."""
    (tmp_path / "wide").write_text(
        "field site digits(1)\nfield host digits(1)\nfield item digits(4)\nfield n int\n"
        "key {site}_{host}\ncolumn f:i{item} {dec(n)}\n"
    )
    items = {b"f:i%04d" % item: b"%d" % item for item in range(2500)}
    rows = {b"%d_%d" % (n // 3, n % 3): items | {b"f:zone": b"%d" % n} for n in range(6)}
    where = ["-c", gateway(), "-t", make_table(rows), "-s", tmp_path / "wide", "--full-scan"]
    found = ask("lookup", *where, "host=1", "n>2497")
    assert found.column("key") == ["0_1", "0_1", "1_1", "1_1"]
    found = ask("lookup", *where, "item=2400..2401", "f:zone>4", "--as", "f:zone=text-number")
    assert [row["fields"]["n"] for row in found.rows] == [2400, 2401]
    assert found.column("key") == ["1_2", "1_2"]


def test_a_search_that_is_slower_than_the_time_out(gateway, make_table):
    """The relay stands for a server that takes 4 ms for each row that the filter reads."""
    rows = {b"k%03d" % n: {b"f:v": b"rare" if n % 333 == 0 else b"usual"} for n in range(700)}

    def delay(request, reply):
        if b"binary:rare" in request:
            bounds = [int(number) for number in re.findall(rb"k(\d\d\d)", request)] or [0]
            time.sleep(0.004 * (max(bounds) - min(bounds)))
        return reply

    with Relay(gateway(), delay) as relay:
        where = ["-c", relay.address, "-t", make_table(rows), "--timeout", "2"]
        found = ask("lookup", *where, "key>=k000", "key<k701", "f:v=rare")
    assert found.column("key") == ["k000", "k333", "k666"]


@pytest.fixture(scope="module")
def shop(make_table):
    chance = random.Random(1)
    rows = {
        b"order-%03d" % n: {
            b"f:price": struct.pack(">d", n * 2.5),
            b"f:paid": b"\xff" if n % 3 else b"\0",
            b"f:count": b"%d" % (n * 10),
            b"f:zip": b"%05d" % n,
            b"f:cost": b"%d.50" % n,
            b"f:size": b"%d" % n if n % 2 else b"large",
            b"f:hash": chance.randbytes(8),
            b"f:share": struct.pack(">f", chance.random()),
            b"f:at": struct.pack(">q", 1_550_016_000_000 + n * 3_600_000),
        }
        | ({b"f:note": b"a gift"} if n < 7 else {})
        for n in range(200)
    }
    return make_table(rows)


@pytest.mark.parametrize(
    ("words", "count", "guess"),
    [
        (["f:price>400"], 39, "f:price as double"),
        (["f:price", ">", "400", "and", "f:paid=true"], 26, "f:price as double, f:paid as bool"),
        (["f:count>=400", "f:count<1000"], 60, "f:count as text-number"),
        (["f:cost=7.5"], 1, "f:cost as text-number"),
        (["f:zip=00116"], 1, "f:zip as text"),
        (["f:size=large"], 100, "f:size as text"),
        (["f:at<2019-02-13", "05:00"], 5, "f:at as millis"),
        (["f:at=2019-02-14"], 24, "f:at as millis"),
        (["f:note=a gift", "--prefix", "order-00"], 7, "f:note as text"),
        (["f:note="], 193, None),
        (["f:count>980", "--as", "f:count=text"], 1, None),
    ],
)
def test_a_table_with_no_scheme(gateway, shop, words, count, guess):
    whole_table = [] if "--prefix" in words else ["--full-scan"]
    result = ask("count", "-c", gateway(), "-t", shop, *whole_table, *words)
    assert result.column("rows") == [count]
    assert re.findall(r"uses a guessed type: (.*)\. --as", result.err) == ([guess] if guess else [])


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("f:hash>5", "no type fits its sampled cells. Name it with --as f:hash=TYPE"),
        ("f:size>5", "some sampled cells are numbers in text, and some are not"),
        ("f:share>1000000000", "--as f:share=float, or =int"),
        ("f:pirce>5", "no sampled row has a value there"),
        ("g:price>5", "has no family 'g'"),
        ("f:price>cheap", "f:price is guessed to be of type double: 'cheap' is not a number"),
        ("f:count>2019-02", "guessed to be of type text-number: '2019-02' is not a number"),
        ("f:paid>true", "it takes only =true or =false"),
        ("id=1 f:price>5", "no built-in scheme fits"),
        ("f:p*=1", "a condition tests one column"),
        ("f:price!=1", "a query cannot use !="),
    ],
)
def test_what_is_not_clear_is_refused(gateway, shop, word, message):
    result = run("lookup", "-c", gateway(), "-t", shop, "--full-scan", *word.split(), code=None)
    assert message in result.err
    assert (result.code, result.out) == (5 if "scheme" in message else 2, "")


def test_a_guessed_column_is_shown_as_it_was_compared(gateway, shop):
    where = ["-c", gateway("thrift1"), "-t", shop]
    assert "add --full-scan" in run("lookup", *where, "f:price=5", code=2).err
    (row,) = ask("lookup", *where, "--full-scan", "f:price=5").rows
    assert (row["key"], row["values"]["f:price"]) == ("order-002", 5.0)


def test_a_period_of_writes_tests_the_row_as_it_was_then(gateway, client, make_versioned):
    table = make_versioned({})
    cells = {(b"f:n", DAY): b"1", (b"f:n", 3 * DAY): b"9", (b"g:x", 2 * DAY): b"x"}
    put_cells(client, table, {b"row": cells})
    words = ["-c", gateway(), "-t", table, "--full-scan", "--as", "f:n=text-number"]
    words += ["--written", "1970-01-03", "--zone", "UTC"]
    assert ask("lookup", *words, "f:n=1").column("cells") == [{"g:x": "x"}]
    assert ask("lookup", *words, "f:n=9", code=1).rows == []


def test_a_column_of_another_type_is_no_empty_answer(gateway, shop):
    words = ["-c", gateway(), "-t", shop, "--full-scan", "f:size>5", "--as", "f:size=long"]
    result = ask("lookup", *words, code=4)
    assert "200 rows left out because f:size is not of type long" in result.err
    assert "no rows" not in result.err


def test_following_a_condition(gateway, client, make_table):
    table = make_table({b"a": {b"f:n": b"500"}, b"b": {b"f:n": b"5"}})
    with followers() as follow:
        follower = follow(
            "lookup", "-c", gateway(), "-t", table, "-fjsonl", "--full-scan", "f:n>40"
        )
        follower.hear()
        client.put(table, [(b"b", {b"f:x": b"1"}), (b"c", {b"f:n": b"7"})])
        client.put(table, [(b"a", {b"f:x": b"later"})])
        follower.see("later")
        follower.stop()
    assert [row["key"] for row in follower.rows] == ["a", "a"]
