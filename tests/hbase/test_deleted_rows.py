"""How much the servers read for a sample of a table in which most rows are deleted."""

import re

import pytest

from tests.hbase import calls
from tests.hbase.client import idl
from tests.hbase.relay import Socks
from tests.program import ask

KINDS = ["thrift1", "thrift2", "rpc"]
MARKERS = 20_000  # at each end of a table
ROWS = calls.generate(400, 20)
YEAR = sorted(key.decode() for key in ROWS if f"_{calls.PHONE}_2019-".encode() in key)


@pytest.fixture(scope="module")
def table(client, make_table):
    table = make_table(ROWS, [b"%03d" % salt for salt in range(0, 301, 50)])
    deletes = [idl().TDelete(row=b"%c%d" % (end, i)) for end in b"+z" for i in range(MARKERS)]
    client.call("deleteMultiple", table.encode(), deletes)
    return table


def with_rows_read(gateway, *words):
    """The answer with no gateway, and how many rows the servers say that they read for it."""
    replies = []

    def keep(_, reply):
        replies.append(reply)
        return reply

    with Socks(keep) as proxy:
        result = ask(*words, "-c", gateway("rpc"), "--proxy", f"socks5h://{proxy.address}")
    varints = re.findall(rb"ROWS_SCANNED\x10([\x80-\xff]*[\x00-\x7f])", b"".join(replies))
    return result, sum((byte & 127) << 7 * i for each in varints for i, byte in enumerate(each))


@pytest.mark.parametrize("scheme", [[], ["-s", "calls"]])
def test_a_lookup_does_not_pass_the_deleted_rows(gateway, table, scheme):
    result, read = with_rows_read(gateway, "lookup", "-t", table, *scheme, calls.PHONE, "2019")
    assert sorted(result.column("key")) == YEAR
    assert len(YEAR) < read < MARKERS / 4


@pytest.mark.parametrize("kind", KINDS)
def test_deleted_keys_do_not_choose_the_scheme(gateway, table, kind):
    result = ask("lookup", "-c", gateway(kind), "-t", table, calls.PHONE, "2019")
    assert sorted(result.column("key")) == YEAR
    assert "may miss" not in result.err


def test_describe_passes_them_about_once(gateway, table):
    result, read = with_rows_read(gateway, "describe", "-t", table)
    assert result.rows[0]["sampled"] == len(ROWS)
    assert 2 * MARKERS < read < 3 * MARKERS


@pytest.mark.parametrize("kind", KINDS)
def test_a_few_rows_between_the_deleted_ones_are_found(client, gateway, make_table, kind):
    rows = {key: cells for key, cells in ROWS.items() if key.decode() in YEAR}
    deleted = [b"%03d_%d" % (salt, i) for salt in range(300) for i in range(20)]
    table = make_table(rows)
    client.call("deleteMultiple", table.encode(), [idl().TDelete(row=key) for key in deleted])
    result = ask("lookup", "-c", gateway(kind), "-t", table, calls.PHONE, "2019")
    assert sorted(result.column("key")) == YEAR
