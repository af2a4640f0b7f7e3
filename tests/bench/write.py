"""`load` beside a happybase script and the gateway's own limit, and its memory at length."""

import contextlib
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.bench.bare import discard
from tests.bench.measure import Command, Usage, medians, report, report_ratio, run_once
from tests.hbase import calls
from tests.hbase.client import Client
from tests.hbase.cluster import Cluster
from tests.hbase.relay import Relay
from tests.paths import RELEASE

TABLE = "bench_write"
CALLS = 150_000


def count_rows(port: int) -> int:
    scan = ["scan", "-c", f"127.0.0.1:{port}", "-t", TABLE, "--full-scan", "--keys-only"]
    return subprocess.run([RELEASE, *scan, "-f", "jsonl"], capture_output=True).stdout.count(b"\n")


@contextlib.contextmanager
def new_table(client: Client, port: int) -> Iterator[None]:
    """The gateway remembers the last table of this name, and a first scan makes it look again."""
    client.create(TABLE, calls.SPLITS[9::10])
    try:
        assert count_rows(port) == 0
        yield
    finally:
        client.drop(TABLE)


def load(address: str, log: str) -> Command:
    options = ["-t", TABLE, "-s", "calls", "--write", "--timeout", "120"]
    return [RELEASE, "load", log, "-c", address, *options]


def record(client: Client, port: int, log: str) -> list[list[bytes]]:
    """What rowscope sends on each connection."""
    streams = defaultdict(list)

    def keep(request: bytes) -> bytes:
        streams[threading.get_ident()].append(request)
        return request

    with Relay(f"127.0.0.1:{port}") as relay, new_table(client, port):
        relay.rewrite = keep
        run_once(load(relay.address, log))
    return list(streams.values())


def replay(client: Client, port: int, streams: list[list[bytes]]) -> float:
    """The same requests, made beforehand and sent without a pause."""
    with new_table(client, port), ThreadPoolExecutor(len(streams)) as pool:
        began = time.perf_counter()
        list(pool.map(lambda stream: discard(port, stream), streams))
        seconds = time.perf_counter() - began
        assert count_rows(port) == 2 * CALLS
        return seconds


def into_new_table(client: Client, port: int, command: Command) -> Usage:
    with new_table(client, port):
        return run_once(command)


def generate(log: str, count: int) -> None:
    run_once([RELEASE, "generate", "--phones", "100000", "--calls", str(count), "-o", log])


def run(cluster: Cluster) -> None:
    client = Client(cluster.gateway("thrift2"))
    port = cluster.gateway("thrift1")
    script = Path(__file__).with_name("happybase_load.py")
    with tempfile.TemporaryDirectory() as folder:
        log = f"{folder}/calls.csv"
        generate(log, CALLS)
        streams = record(client, port, log)
        mine, theirs, limit = medians(
            4,
            lambda: into_new_table(client, port, load(f"127.0.0.1:{port}", log)).seconds,
            lambda: (
                into_new_table(
                    client, port, [sys.executable, script, str(port), TABLE, log]
                ).seconds
            ),
            lambda: replay(client, port, streams),
        )
    report_ratio(f"load of {2 * CALLS:,} rows, thrift1", mine, "happybase", theirs)
    report(
        "  its requests, replayed",
        f"{limit * 1000:.0f} ms",
        f"rowscope takes {mine / limit:.2f} times as long",
    )


def run_long(cluster: Cluster) -> None:
    client = Client(cluster.gateway("thrift2"))
    port = cluster.gateway("thrift1")
    with tempfile.TemporaryDirectory() as folder:
        generate(f"{folder}/calls.csv", 5_000_000)
        command = load(f"127.0.0.1:{port}", f"{folder}/calls.csv")
        usage = into_new_table(client, port, command)
    report("load of 10,000,000 rows", f"{usage.megabytes:.0f} MB, {usage.seconds:.0f} s")
