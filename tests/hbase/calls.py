"""The `calls` table, with its keys worked out in Python rather than by rowscope."""

import random
from datetime import datetime, timedelta

import xxhash

from tests.hbase.client import Client, Rows
from tests.hbase.cluster import Cluster

PHONE = "13112341234"
SPLITS = [b"%03d|" % region for region in range(299)]


def salt(phone: str, month: str, buckets: int = 300) -> int:
    return xxhash.xxh32_intdigest((phone + month.replace("-", "")).encode()) % buckets


def key(phone: str, time: str, buckets: int = 300) -> bytes:
    return f"{salt(phone, time[:7], buckets):03d}_{phone}_{time}".encode()


def call(caller: str, callee: str, time: str, seconds: int, buckets: int = 300) -> Rows:
    """The caller's row and the callee's."""
    return {
        key(phone, time, buckets): {
            b"f:dur": b"%d" % seconds,
            b"f:flag": flag,
            b"f:peer": peer.encode(),
        }
        for phone, peer, flag in ((caller, callee, b"1"), (callee, caller, b"0"))
    }


def generate(calls: int, phone_count: int, buckets: int = 300) -> Rows:
    """Seeded calls from December 2018 to January 2020, a twentieth of them made by PHONE."""
    chance = random.Random(1)
    phones = [f"120{number:08d}" for number in chance.sample(range(10**8), phone_count)]
    rows: Rows = {}
    for number in range(calls):
        pair = chance.sample(phones, 2)
        if number % 20 == 0 and number < 6000:
            pair[chance.randrange(2)] = PHONE
        time = datetime(2018, 12, 1) + timedelta(seconds=chance.randrange(427 * 86400))
        rows |= call(pair[0], pair[1], str(time), chance.randrange(1800), buckets)
    return rows


def standard_rows() -> Rows:
    """What `calls` holds: generated calls, and rows on either side of February's bounds."""
    rows = generate(6000, 200)
    rows |= call(PHONE, "18998769876", "2018-12-12 12:12:21", 568)
    for time in ("01-31 23:59:59", "02-01 00:00:00", "02-28 23:59:59", "03-01 00:00:00"):
        rows |= call(PHONE, "18998769876", f"2019-{time}", 60)
    return rows


def fill(cluster: Cluster) -> Client:
    client = Client(cluster.gateway("thrift2"))
    # HBase 1's Thrift2 cannot create tables, so there the split keys are HBase's own.
    if not cluster.version.startswith("1.") and not client.exists("calls"):
        client.create("calls", SPLITS)
    elif not client.call("getAllRegionLocations", b"calls"):
        cluster.tool("util.RegionSplitter", "calls", "HexStringSplit", "-c", "32", "-f", "f")
    client.put("calls", standard_rows().items())
    return client
