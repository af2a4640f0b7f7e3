"""A real gateway that refuses, or whose connection fails part of the way."""

import pytest

from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.hbase.relay import HangUp, Relay, Socks
from tests.program import ask, run


@pytest.fixture(scope="module")
def disabled(client, make_table):
    table = make_table(calls.generate(10, 5))
    client.disable(table)
    return table


@pytest.mark.parametrize("kind", ["thrift1", "thrift2", "rpc"])
@pytest.mark.parametrize("words", [["regions"], ["lookup", PHONE, "2019-02"], ["get", "k"]])
def test_disabled_table(gateway, disabled, kind, words):
    result = run(*words, "-c", gateway(kind), "-t", disabled, code=3)
    assert f"the table '{disabled}' is disabled" in result.err


def test_several_tables_need_a_choice(gateway, disabled):
    assert "choose one with -t" in run("regions", "-c", gateway(), code=2).err


@pytest.mark.parametrize(
    ("role", "reason"),
    [
        ("master.info", "master's web UI"),
        ("regionserver.info", "region server's web UI"),
    ],
)
def test_other_ports_of_the_cluster(cluster, role, reason):
    where = ["-c", f"127.0.0.1:{cluster.ports[role]}"]
    doctor = ask("doctor", *where, code=1)
    assert doctor.column("level") == ["ok", "ok", "fail"]
    assert reason in doctor.rows[-1]["text"]
    assert run("tables", *where, code=3).err == f"rowscope: {doctor.rows[-1]['text']}\n"


def test_pinned_modes(gateway):
    framed = ["tables", "-c", gateway("thrift2-framed-compact")]
    run(*framed, "--thrift", "2", "--transport", "framed", "--protocol", "compact")
    assert "serves Thrift2" in run(*framed, "--thrift", "1", code=3).err
    assert "try without" in run(*framed, "--transport", "plain", code=3).err


def die_at(marker):
    def tamper(_, reply):
        if marker in reply:
            raise HangUp(reply[: reply.index(marker)])
        return reply

    return tamper


def hang_at(marker):
    return lambda _, reply: b"" if marker in reply else reply


@pytest.mark.parametrize("kind", ["thrift1", "thrift2"])
@pytest.mark.parametrize(
    ("fault", "reason"), [(die_at, "closed the connection"), (hang_at, "within 3 s")]
)
def test_failure_in_mid_answer(gateway, kind, fault, reason):
    with Relay(gateway(kind), fault(f"{PHONE}_2019-07".encode())) as relay:
        words = [
            "-c",
            relay.address,
            "-t",
            "calls",
            "-s",
            "calls",
            "--timeout",
            "3",
            "--retry",
            "0",
            PHONE,
        ]
        first = ask("lookup", *words, "2019-07", code=3)
        later = ask("lookup", *words, "2019", code=4)
        assert ask("bill", *words, "2019", code=3).out == ""
    assert reason in first.err
    assert reason in later.err
    assert "incomplete" in later.err
    before = ask("lookup", "-c", gateway(), "-t", "calls", PHONE, "2019-01..2019-06")
    assert later.rows == before.rows


def test_scans_spare_the_block_cache(gateway):
    with Relay(gateway()) as relay:
        run("lookup", "-c", relay.address, "-t", "calls", PHONE, "2019")
    scans = [request for request in relay.requests if b"getScannerResults" in request]
    assert len(scans) > 12
    # In the binary protocol: an i32 field 4 (caching), and a bool field 12 (cacheBlocks) of false.
    assert all(b"\x08\x00\x04" in scan and b"\x02\x00\x0c\x00" in scan for scan in scans)


@pytest.mark.parametrize("kind", ["thrift1", "thrift2"])
def test_regions_without_meta(gateway, kind):
    """A service that keeps hbase:meta to itself is stood in for by renaming it on the way."""
    with Relay(gateway(kind)) as relay:
        relay.rewrite = lambda request: request.replace(b"hbase:meta", b"hbase:none")
        hidden = ask("regions", "-c", relay.address, "-t", "calls")
    plain = ask("regions", "-c", gateway(kind), "-t", "calls")
    for column in ("start", "end", "server"):
        assert hidden.column(column) == plain.column(column)
    assert hidden.column("name") == (plain.column("name") if kind == "thrift1" else [None] * 300)


def internal_error(request):
    """The binary protocol's answer to a call that failed inside the gateway."""
    name_and_number = request[4 : 12 + int.from_bytes(request[4:8], "big")]
    text = b"Internal error processing getScannerResults"
    fields = b"\x0b\0\1" + len(text).to_bytes(4, "big") + text + b"\x08\0\2\0\0\0\6\0"
    return b"\x80\1\0\3" + name_and_number + fields


@pytest.mark.parametrize(
    "words",
    [
        ["rank", "2019-02-13", "--full-scan"],
        ["scan", "--prefix", "0", "--filter", "RowFilter(=,'regexstring:1')"],
    ],
)
def test_a_fault_of_the_gateway_is_not_blamed_on_the_filter(gateway, words):
    """The relay stands for a gateway that runs out of memory when it filters the table's rows."""

    def fail(request, reply):
        if b"RowFilter" in request and b"calls" in request:
            raise HangUp(internal_error(request))
        return reply

    with Relay(gateway("thrift2"), fail) as relay:
        failed = run(*words, "-c", relay.address, "-t", "calls", code=3)
    assert "its log has the cause: Internal error" in failed.err


def test_a_server_with_no_memory_left_is_not_blamed_on_the_filter(gateway):
    """The proxy turns a real failure to read a filter into one for lack of memory."""
    words = ["scan", "-c", gateway("rpc"), "-t", "calls", "--prefix", "0"]
    words += ["--filter", "RowFilter(=,'regexstring:\\p{Nothing}')"]
    assert "could not parse --filter" in run(*words, code=2).err
    causes = (b"java.util.regex.PatternSyntaxException", b"java.lang.OutOfMemoryError: Java heap ")
    with Socks(lambda _, reply: reply.replace(*causes)) as proxy:
        failed = run(*words, "--proxy", f"socks5h://{proxy.address}", code=3)
    assert "OutOfMemoryError" in failed.err
