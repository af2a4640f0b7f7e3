"""The main job on a real HBase, against the rows that an independent client wrote."""

import re

import pytest

from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.paths import ROOT
from tests.program import ask, printed, run

KINDS = ["thrift1", "thrift2", "thrift2-framed-compact", "thrift1-framed", "thrift1-compact"]
KINDS += ["rpc", "site"]
WRITTEN = calls.standard_rows()


def written(period, rows=WRITTEN):
    """PHONE's rows in a year or month, oldest first."""
    keys = sorted(
        (key for key in rows if f"_{PHONE}_{period}".encode() in key), key=lambda k: k[4:]
    )
    assert keys
    return [(key.decode(), {c.decode(): v.decode() for c, v in rows[key].items()}) for key in keys]


def found(result):
    return [(row["key"], row["cells"]) for row in result.rows]


@pytest.mark.parametrize("kind", KINDS)
def test_a_month(gateway, kind):
    where = ["-c", gateway(kind), "-t", "calls"]
    assert len(ask("regions", *where).rows) == 300
    [plan] = ask("plan", *where, PHONE, "2019-02").rows
    assert (plan["prefix"], plan["regions"]) == ("176_", [176])
    assert (plan["start"], plan["stop"]) == (f"176_{PHONE}_2019-02", f"176_{PHONE}_2019-02|")
    result = ask("lookup", *where, PHONE, "2019-02")
    assert found(result) == written("2019-02")
    assert "using the scheme calls, which assumes that times are in the zone +08:00" in result.err


@pytest.mark.parametrize("kind", KINDS[:3])
def test_a_year_and_its_bill(gateway, kind):
    words = ["-c", gateway(kind), "-t", "calls", "-s", "calls", PHONE, "2019"]
    assert found(ask("lookup", *words)) == written("2019")
    bill = ask("bill", *words).rows
    assert len(bill) == 12
    for line in bill:
        cells = [cells for _, cells in written(line["month"])]
        by_flag = [sum(int(c["f:dur"]) for c in cells if c["f:flag"] == flag) for flag in "10"]
        assert (line["calls"], line["seconds"]) == (len(cells), sum(by_flag))
        assert [line["seconds_calling"], line["seconds_called"]] == by_flag


def test_a_field_outside_the_key(gateway):
    result = ask("lookup", "-c", gateway(), "-t", "calls", PHONE, "2019-02", "flag=0")
    assert found(result) == [row for row in written("2019-02") if row[1]["f:flag"] == "0"]


def test_the_shell_command_gives_the_same_rows(cluster, gateway, make_table):
    binary = ROOT / "examples/phoenix.scheme"
    times = [
        "2019-01-31 23:59:59",
        "2019-02-01 00:00:00",
        "2019-02-13 12:12:12",
        "2019-03-01 00:00:00",
    ]
    keys = [ask("key", "-s", binary, PHONE, time).rows[0]["key"] for time in times]
    raw = [re.sub(rb"\\x(..)", lambda m: bytes([int(m[1], 16)]), key.encode()) for key in keys]
    table = make_table({key: {b"f:q": b"1"} for key in raw})
    commands = ask("plan", "-c", gateway(), "-t", "calls", PHONE, "2019-02").column("shell")
    commands += ask("plan", "-t", table, "-s", binary, PHONE, "2019-02").column("shell")
    output = cluster.shell("\n".join(commands) + "\n")
    shown = set(re.findall(r"^ (\S.*?) +column=", output, re.MULTILINE))
    assert shown == {key for key, _ in written("2019-02")} | set(keys[1:3])


def test_nothing_found_is_said_with_the_ttl(gateway):
    result = ask("lookup", "-c", gateway(), "-t", "calls", PHONE, "2015-02", code=1)
    assert result.rows == []
    assert "no rows for phone 13112341234, month 2015-02 (family f has no TTL)" in result.err


def test_the_scheme_is_chosen_and_a_wrong_one_is_refused(gateway, make_table):
    rows = calls.generate(1500, 60, buckets=299)
    words = ["-c", gateway(), "-t", make_table(rows, [b"100|", b"200|"]), PHONE, "2019-02"]
    chosen = ask("lookup", *words)
    assert "using the scheme calls-299," in chosen.err
    assert found(chosen) == written("2019-02", rows)
    for command in ("lookup", "bill", "plan"):
        wrong = ask(command, "-s", "calls", *words, code=5)
        assert "-s calls-299 fits" in wrong.err
        assert wrong.out == ""


def test_no_scheme_fits(gateway, make_table):
    table = make_table({b"user%d" % i: {b"f:q": b"1"} for i in range(100)})
    result = run("lookup", "-c", gateway(), "-t", table, PHONE, "2019-02", code=5)
    assert "no built-in scheme fits" in result.err


def test_an_empty_table(gateway, make_table):
    result = run("lookup", "-c", gateway(), "-t", make_table({}), PHONE, "2019-02", code=1)
    assert "is empty" in result.err


def test_a_bill_never_counts_a_bad_cell_as_zero(gateway, make_table):
    rows = calls.call(PHONE, "10086", "2019-02-01 10:00:00", 40)
    for time, seconds in (("02-02", b"\x00\x00\x00\x3c"), ("03-02", b"n/a")):
        rows[calls.key(PHONE, f"2019-{time} 10:00:00")] = {b"f:dur": seconds, b"f:flag": b"1"}
    result = ask("bill", "-c", gateway(), "-t", make_table(rows), PHONE, "2019-02..2019-03", code=4)
    assert [(r["calls"], r["seconds"], r["undecoded"]) for r in result.rows] == [
        (2, 40, 1),
        (1, None, 1),
    ]
    assert "2 of 3 calls" in result.err


def test_a_foreign_row_within_the_bounds_is_reported(gateway, make_table):
    stray = f"176_{PHONE}_2019-02-xx".encode()
    table = make_table(calls.generate(400, 20) | {stray: {b"f:dur": b"1"}})
    result = ask("lookup", "-c", gateway(), "-t", table, "-s", "calls", PHONE, "2019-02", code=4)
    assert printed(stray) in result.err


@pytest.mark.parametrize(
    "words",
    [
        ["plan", "-s", ROOT / "examples/phoenix.scheme", PHONE, "2019-02"],
        ["plan", PHONE, "2019-02"],
        ["key", PHONE, "2019-02-13 12:12:12"],
        ["decode", f"176_{PHONE}_2019-02-13 12:12:12"],
        ["splits"],
        ["review", "-s", "calls", "--records", "9000"],
        ["review", "--log", "-"],
    ],
)
def test_a_default_cluster_and_no_table_is_offline(gateway, second_table, words):
    log = run("generate", "--phones", "20", "--records", "3000").out.encode()
    offline = run(*words, stdin=log, code=None)
    assert offline.out
    assert run(*words, stdin=log, code=None, ROWSCOPE_CONNECT=gateway()) == offline
    assert (
        "choose one with -t" in run("lookup", PHONE, "2019", code=2, ROWSCOPE_CONNECT=gateway()).err
    )


@pytest.fixture(scope="module")
def second_table(make_table):
    return make_table({})
