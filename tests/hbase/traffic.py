"""Kinds of load for the real cluster, written through the independent client."""

import contextlib
import functools
import itertools
import multiprocessing
import random
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from multiprocessing.synchronize import Event

from tests.hbase import calls
from tests.hbase.client import Cells, Client, idl
from tests.program import wait_until

HOT_PHONE = "12099990000"
HOT_ROW = calls.key(calls.PHONE, "2018-12-12 12:12:21")
CELLS = {b"f:dur": b"60", b"f:flag": b"1", b"f:peer": b"12088887777"}
TIME_SPLITS = [b"%d" % year for year in range(2015, 2024)]
TICK = 0.05
LARGE_ROW = b"doc-0027"
LARGE_CELL = 6_000_000
LARGE_GETS = 4  # a second

Keys = Iterator[bytes]


def now() -> datetime:
    return datetime.now(timezone(timedelta(hours=8))).replace(microsecond=0, tzinfo=None)


# A writer's process imports this anew, so hot_phone is handed the test's own HOT_FROM: a run
# across a month's end keeps its hot region.
HOT_FROM = now().replace(day=1, hour=0, minute=0, second=0)
HOT_MONTH = f"{HOT_FROM:%Y-%m}"
HOT_REGION = calls.salt(HOT_PHONE, HOT_MONTH)


def any_phone() -> str:
    return f"120{random.randrange(10**8):08d}"


def even(_client: Client, _table: str) -> Keys:
    while True:
        yield calls.key(any_phone(), str(now()))


def hot_phone(first: datetime, _client: Client, _table: str) -> Keys:
    """A key holds only seconds, so the phone replays the month's seconds one after another."""
    for second in itertools.cycle(range(28 * 86400)):
        yield calls.key(HOT_PHONE, str(first + timedelta(seconds=second)))


def time_first(_client: Client, _table: str) -> Keys:
    while True:
        yield f"{now():%Y%m%d%H%M%S}_{any_phone()}".encode()


def in_salts(salts: list[int]) -> Keys:
    """Many phones, which replay the month's seconds at random."""
    candidates = (any_phone() for _ in itertools.count())
    salted = (phone for phone in candidates if calls.salt(phone, HOT_MONTH) in salts)
    phones = list(itertools.islice(salted, 400))
    while True:
        moment = HOT_FROM + timedelta(seconds=random.randrange(28 * 86400))
        yield calls.key(random.choice(phones), str(moment))


def hot_server(client: Client, table: str) -> Keys:
    """The first six regions that one server has."""
    places = client.call("getAllRegionLocations", table.encode())
    ports = [place.serverName.port for place in places]
    return in_salts([region for region, port in enumerate(ports) if port == ports[0]][:6])


def one_salt(_client: Client, _table: str) -> Keys:
    return in_salts([42])


def one_row(_client: Client, _table: str) -> Keys:
    return itertools.repeat(HOT_ROW)


Writer = tuple[Callable[[Client, str], Keys], int]  # with its rows a second
BACKGROUND: Writer = (even, 600)
KINDS: dict[str, list[Writer]] = {
    "even": [BACKGROUND],
    "hot-phone": [BACKGROUND, (functools.partial(hot_phone, HOT_FROM), 1000)],
    "time-first": [(time_first, 1000)],
    "hot-server": [BACKGROUND, (hot_server, 1800)],
    "hot-read": [BACKGROUND],
    "large-gets": [],
    "hot-range": [BACKGROUND, (one_salt, 1000)],
    "overwrite": [BACKGROUND, (one_row, 1000)],
}


def write(client: Client, table: str, writer: Writer, started: Event) -> None:
    keys, rate = writer[0](client, table), writer[1]
    client.put(table, [(key, CELLS) for key in itertools.islice(keys, rate)])  # the slow first call
    started.set()
    began, written = time.monotonic(), 0
    while True:
        due = int((time.monotonic() - began) * rate) - written
        rows: list[tuple[bytes, Cells]] = [(key, CELLS) for key in itertools.islice(keys, due)]
        client.put(table, rows)
        written += due
        time.sleep(TICK)


def read(client: Client, table: str, started: Event) -> None:
    with client.connect() as connection:
        while True:
            connection.get(table.encode(), idl().TGet(row=HOT_ROW))
            started.set()


def get_large(client: Client, table: str, started: Event) -> None:
    """Writes the large row, unless the table has it."""
    if not client.call("exists", table.encode(), idl().TGet(row=LARGE_ROW)):
        client.put(table, [(LARGE_ROW, {b"f:data": random.randbytes(LARGE_CELL)})])
    began = time.monotonic()
    with client.connect() as connection:
        for count in itertools.count(1):
            connection.get(table.encode(), idl().TGet(row=LARGE_ROW))
            started.set()
            time.sleep(max(began + count / LARGE_GETS - time.monotonic(), 0))


@contextlib.contextmanager
def running(client: Client, table: str, kind: str) -> Iterator[None]:
    """Keeps one of KINDS going, each writer and reader in a process of its own. All are at work
    when the block begins."""
    works = [functools.partial(write, client, table, writer) for writer in KINDS[kind]]
    if kind == "hot-read":
        works.append(functools.partial(read, client, table))
    if kind == "large-gets":
        works.append(functools.partial(get_large, client, table))
    spawn = multiprocessing.get_context("spawn")
    starts = [spawn.Event() for _ in works]
    processes = [
        spawn.Process(target=work, args=(started,))
        for work, started in zip(works, starts, strict=True)
    ]
    try:
        for process in processes:
            process.start()
        wait_until(lambda: all(started.is_set() for started in starts))
        yield
        assert all(process.is_alive() for process in processes), "the traffic stopped early"
    finally:
        for process in processes:
            process.kill()
            process.join()


@contextlib.contextmanager
def repeating(*actions: Callable[[], object]) -> Iterator[None]:
    """Runs each action again and again, on a thread of its own. Each has run once when the block
    begins, or a quick command could end before there is any traffic."""
    for action in actions:
        action()
    stop = threading.Event()

    def repeat(action: Callable[[], object]) -> None:
        while not stop.wait(TICK):
            action()

    with ThreadPoolExecutor() as pool:
        repeats = [pool.submit(repeat, action) for action in actions]
        try:
            yield
        finally:
            stop.set()
    for finished in repeats:
        finished.result()
