"""count and rank, on many values and on values that are not plain text."""

import random
from collections import Counter

import pytest

from tests.program import ask, run

DAY = b"20190213"
# All of one size, and in the order of their printed text, which is not that of their bytes.
VALUES = {
    b"AA": "AA",
    b"A\x01": r"A\x01",
    b"\\n": r"\x5Cn",
    b"\xffa": r"\xFFa",
    b"aa": "aa",
    "é".encode(): "é",
}


@pytest.fixture
def table_of(make_table, gateway, client, tmp_path):
    """Makes a table with a row for each value. Returns its name, and the options that read it."""
    made = []

    def make(values, kind):
        rows = {b"%s_%d" % (DAY, i): {b"f:v": value} for i, value in enumerate(values)}
        made.append(make_table(rows))
        scheme = tmp_path / "t.scheme"
        scheme.write_text(
            f"field time time\nfield n int\nfield v {kind}\n"
            'key {fmt(time,"yyyyMMdd")}_{dec(n)}\ncolumn f:v {v}\n'
        )
        return made[-1], ["-c", gateway(), "-t", made[-1], "-s", scheme, "--by", "v", "2019-02-13"]

    yield make
    client.drop(*filter(client.exists, (f"{name}_top" for name in made)))


def stored_values(client, table):
    return {key.split(b"_", 2)[2] for key in client.scan(f"{table}_top")}


@pytest.mark.parametrize("kind", ["text", "as text", "as bytes"])
def test_equal_groups_are_in_printed_order_and_stored_as_bytes(client, table_of, kind):
    table, words = table_of(VALUES, kind)
    assert ask("count", *words).column("group") == list(VALUES.values())
    assert ask("rank", *words, "--write").column("value") == list(VALUES.values())
    assert stored_values(client, table) == set(VALUES)


def test_rank_stores_json_that_has_a_backslash(client, table_of):
    value = rb'{"a":"b\"c"}'
    table, words = table_of([value], "as json")
    run("rank", *words, "--write")
    assert stored_values(client, table) == {value}


def test_mask_hides_a_value_that_may_be_a_phone_in_hex(table_of):
    _, words = table_of([(13112341234).to_bytes(8, "big")], "as hex")
    for command in ("count", "rank"):
        assert "d8e7" in run(command, *words).out
        for form in ("table", "csv", "jsonl"):
            assert "d8e7" not in run(command, *words, "--mask", "-f", form).out


@pytest.fixture
def by_time(make_table, gateway, tmp_path):
    """The options that group a new table with these keys by its time."""

    def make(time_part, times):
        rows = {time + b"_%d" % i: {b"f:v": b"1"} for i, time in enumerate(times)}
        scheme = tmp_path / "t.scheme"
        scheme.write_text(
            f"zone Europe/Berlin\nfield time time\nfield n int\nkey {time_part}_{{dec(n)}}\n"
        )
        return [
            "-c",
            gateway(),
            "-t",
            make_table(rows),
            "-s",
            scheme,
            "--by",
            "time",
            "--full-scan",
        ]

    return make


def test_equal_times_are_in_order_when_the_clocks_go_back(by_time):
    change = 1572138000000
    times = [(change + 60000, 0), (change - 60000, 5), (change - 60000, 0), (change - 59999, 0)]
    parts = [ms.to_bytes(8, "big") + nanos.to_bytes(4, "big") for ms, nanos in times]
    words = by_time("{be(time,8)}{nanos(time)}", parts)
    expected = [
        "2019-10-27 02:59:00+02:00",
        "2019-10-27 02:59:00.000000005+02:00",
        "2019-10-27 02:59:00.001+02:00",
        "2019-10-27 02:01:00+01:00",
    ]
    assert ask("count", *words).column("group") == expected
    assert ask("rank", *words, "2019-10").column("value") == expected


def test_a_written_time_that_may_be_either_of_two_has_no_offset(by_time):
    times = ["2019-10-27 01:30:00", "2019-10-27 02:30:00", "2019-10-27 03:30:00"]
    words = by_time('{fmt(time,"yyyy-MM-dd HH:mm:ss")}', [time.encode() for time in times * 2])
    result = ask("count", *words)
    assert (result.column("group"), result.column("rows")) == (times, [2, 2, 2])


def test_the_largest_of_many_groups(make_table, gateway, tmp_path):
    """They are more than are sorted at once, and a group's rows lie apart."""
    chance = random.Random(24)
    values = [f"v{chance.randrange(5000):04}" for _ in range(9000)]
    rows = {b"%04d" % i: {b"f:v": value.encode()} for i, value in enumerate(values)}
    scheme = tmp_path / "t.scheme"
    scheme.write_text("field n int\nfield v text\nkey {dec(n,4)}\ncolumn f:v {v}\n")
    words = ["-c", gateway(), "-t", make_table(rows), "-s", scheme, "--by", "v", "--full-scan"]
    expected = sorted(Counter(values).items(), key=lambda group: (-group[1], group[0]))
    for limit in (1, 300, len(expected)):
        listed = ask("count", *words, "--limit", str(limit)).rows
        assert [(row["group"], row["rows"]) for row in listed] == expected[:limit]
