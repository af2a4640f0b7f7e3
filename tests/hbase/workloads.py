"""Tables that `design` is tried on, written with no code of rowscope's."""

import bisect
import hashlib
import random
import struct
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone

from tests.hbase.client import Client, as_bytes, idl

YEAR_2019 = 1_546_300_800_000
DAY = 86_400_000
HEAVY_PHONE = "13752341234"  # among the others, where a sample of a few places misses it
CHINA = timezone(timedelta(hours=8))

# Gives the key of a row from its number, its time and a source of chance.
KeyMaker = Callable[[int, int, random.Random], bytes]


@dataclass(frozen=True)
class Workload:
    key: KeyMaker
    options: str  # for `design`
    scheme: str = ""  # the table's; empty if it must be guessed
    days: int = 90
    rows: int = 12_000


def clock(time: int, pattern: str = "%Y%m%d%H%M%S", zone: timezone = UTC) -> str:
    return datetime.fromtimestamp(time // 1000, zone).strftime(pattern)


def phone(chance: random.Random, heavy: float) -> str:
    number = chance.randrange(4000) * 61_803_399 % 10**8
    return HEAVY_PHONE if chance.random() < heavy else f"13{5 + number % 5}{number:08d}"


def device(chance: random.Random, count: int, heavy: float = 0) -> int:
    return 7 if chance.random() < heavy else chance.randrange(count)


def zipf(chance: random.Random, count: int) -> int:
    return int(count ** chance.random())


def call(heavy: float) -> KeyMaker:
    return lambda _, time, chance: f"{phone(chance, heavy)}_{clock(time, zone=CHINA)}".encode()


def time_first(count: int, heavy: float = 0) -> KeyMaker:
    return lambda _, time, chance: f"{time}_dev{device(chance, count, heavy):05d}".encode()


def device_first(count: int, heavy: float = 0) -> KeyMaker:
    return lambda _, time, chance: f"dev{device(chance, count, heavy):05d}_{time}".encode()


def burst(_: int, time: int, chance: random.Random) -> bytes:
    """For five days, one device writes half of the rows."""
    heavy = 0.5 if 40 <= (time - YEAR_2019) // DAY < 45 else 0
    return f"{time}_dev{device(chance, 3000, heavy):05d}".encode()


def tenant(_: int, time: int, chance: random.Random) -> bytes:
    return f"{clock(time)}|t{zipf(chance, 300)}|user{chance.randrange(10**6)}".encode()


def hashed(row: int, time: int, chance: random.Random) -> bytes:
    body = device_first(300, 0.2)(row, time, chance)
    return hashlib.md5(body).hexdigest()[:8].encode() + b"_" + body


def round_robin(row: int, time: int, chance: random.Random) -> bytes:
    return b"%d_" % (row % 8) + device_first(300, 0.2)(row, time, chance)


CALLS = (
    "zone +08:00\nfield phone phone(86)\nfield time time\n"
    'key {phone}_{fmt(time,"yyyyMMddHHmmss")}\n'
)
DEVICES = "field device text\nfield time time\nkey {device}_{dec(time)}\n"
TENANTS = (
    "field tenant text\nfield user text\nfield time time\n"
    'key {fmt(time,"yyyyMMddHHmmss")}|{tenant}|{user}\n'
)

WORKLOADS = {
    "heavy-caller": Workload(call(0.1), "--read phone:month --regions 16", CALLS, days=364),
    "time-first": Workload(time_first(2000), "--read id:day --regions 8"),
    "binary": Workload(
        lambda _, time, chance: struct.pack(">qi", time, device(chance, 900, 0.05)),
        "--read id:day --regions 12",
    ),
    "counter": Workload(lambda row, *_: f"{10**6 + row}".encode(), "--regions 8"),
    "even-calls": Workload(call(0), "--read phone:month --regions 32", CALLS, days=364),
    "by-hour": Workload(time_first(50), "--read :hour --regions 8"),
    "few-devices": Workload(device_first(5), "--read device:day --regions 16", DEVICES),
    "dozens-of-devices": Workload(device_first(48), "--read device --regions 16", DEVICES),
    "one-big-device": Workload(device_first(500, 0.6), "--read device --regions 16", DEVICES),
    "burst": Workload(burst, "--read id:day --regions 16 --scans 4"),
    "tenants": Workload(tenant, "--read tenant:day --read tenant,user --regions 16", TENANTS),
    "uuid": Workload(
        lambda *made: uuid.UUID(int=made[2].getrandbits(128), version=4).bytes, "--regions 8"
    ),
}
# These have more rows than a sample reads.
LARGE = {
    "heavy-caller": Workload(call(0.1), "--read phone:month --regions 32", CALLS, 364, 200_000),
    "time-first": Workload(time_first(5000, 0.1), "--read id:day --regions 32", rows=200_000),
    "many-devices": Workload(
        device_first(3000), "--read device --regions 32", DEVICES, 90, 200_000
    ),
    "big-devices": Workload(
        device_first(100), "--read device:day --regions 32", DEVICES, 90, 200_000
    ),
    "hashed": Workload(hashed, "--read id:month --regions 16", rows=200_000),
    "round-robin": Workload(round_robin, "--read id:month --regions 16", rows=200_000),
    "counter": Workload(WORKLOADS["counter"].key, "--regions 16", rows=200_000),
    "tenants": Workload(tenant, "--read tenant:day --regions 16", TENANTS, rows=200_000),
}


def write(client: Client, table: str, workload: Workload) -> int:
    """Each cell's timestamp is the time of its row. Returns how many rows there are."""
    chance = random.Random(1)
    step = workload.days * DAY // workload.rows
    times = {}
    for row in range(workload.rows):
        time = YEAR_2019 + row * step + chance.randrange(step)
        times[workload.key(row, time, chance)] = time
    puts = [
        idl().TPut(row=key, columnValues=[idl().TColumnValue(b"f", b"v", b"x", time)])
        for key, time in times.items()
    ]
    for first in range(0, len(puts), 5000):
        client.call("putMultiple", table.encode(), puts[first : first + 5000])
    return len(puts)


@dataclass
class Figures:
    rows: int
    regions: int
    fullest: float
    hottest: float


def measure(client: Client, table: str) -> Figures:
    """What the table's regions got, in all and in each stretch of its timestamps."""
    regions = client.call("getAllRegionLocations", table.encode())
    starts = sorted(as_bytes(region.regionInfo.startKey) for region in regions)
    written = []
    for number, (start, stop) in enumerate(zip(starts, [*starts[1:], b""], strict=True)):
        for result in client.results(table, startRow=start, stopRow=stop):
            assert bisect.bisect(starts, as_bytes(result.row)) == number + 1
            written.append((result.columnValues[0].timestamp, number))
    order = [number for _, number in sorted(written)]
    count = min(max(len(order) // 200, 10), 50)
    stretches = [
        order[i * len(order) // count : (i + 1) * len(order) // count] for i in range(count)
    ]
    return Figures(
        len(order),
        len(starts),
        max(Counter(order).values()) * len(starts) / len(order),
        max(max(Counter(stretch).values()) / len(stretch) for stretch in stretches),
    )
