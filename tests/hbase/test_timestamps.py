"""What `get`, `describe` and `why` say of timestamps that are not the time of writing."""

import time

import pytest

from tests.hbase import calls
from tests.program import ask

MAY = "2021-05-09 10:00:00"
HOUR = 3600_000
UNCHANGED = "Puts and deletes at the server's time have no effect on such a cell until then"
# A phone; its row's timestamp, from the present in milliseconds; and what must be said of it.
ODD = {
    "13100000001": (lambda now: now + 8 * HOUR, ["in the future", "8 h ahead", UNCHANGED]),
    "13100000002": (lambda now: now // 1000, ["in 1970", "looks like seconds"]),
    "13100000003": (lambda now: now * 1000, ["looks like microseconds", UNCHANGED]),
    "13100000004": (lambda now: now * 1000_000, ["looks like nanoseconds", UNCHANGED]),
    "13100000005": (lambda now: 2**63 - now, ["in the future", UNCHANGED]),
}
USUAL = {"13100000006": None, "13100000007": 3, "13100000008": 1546344000000}


@pytest.fixture(scope="module")
def table(make_table, client):
    name = make_table({})
    now = int(time.time() * 1000)
    for phone, stamp in (USUAL | {phone: odd[0](now) for phone, odd in ODD.items()}).items():
        client.put(name, [(calls.key(phone, MAY), {b"f:dur": b"60"})], stamp)
    key = calls.key("13100000001", MAY)
    client.put(name, [(key, {b"f:dur": b"61"})])
    client.delete(name, key)
    assert client.scan(name)[key] == {b"f:dur": b"60"}
    return name


@pytest.mark.parametrize("kind", ["thrift1", "thrift2", "rpc"])
def test_get(gateway, table, kind):
    def warnings(phone):
        return ask("get", "-c", gateway(kind), "-t", table, calls.key(phone, MAY).decode()).err

    for phone, (_, texts) in ODD.items():
        said = warnings(phone)
        assert [text for text in texts if text not in said] == []
    assert [phone for phone in USUAL if "timestamp in" in warnings(phone)] == []


@pytest.mark.parametrize("kind", ["thrift1", "thrift2", "rpc"])
def test_why(gateway, table, kind):
    for phone, (_, texts) in ODD.items():
        rows = ask("why", "-c", gateway(kind), "-t", table, "-s", "calls", phone, "2021-05").rows
        (said,) = (row["text"] for row in rows if row["check"] == "odd-timestamp")
        assert [text for text in texts if text not in said] == []
        assert not any("been deleted" in row["text"] for row in rows)


def test_describe(gateway, table):
    said = ask("describe", "-c", gateway(), "-t", table).err
    assert "2 cells have a timestamp in the future" in said
    assert UNCHANGED in said
    for unit in ("seconds", "microseconds", "nanoseconds"):
        assert f"looks like {unit}" in said
