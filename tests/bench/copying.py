"""`copy` and `diff` with no gateway: beside HBase's MapReduce tools, and the servers' own limit."""

import contextlib
import shutil
import socket
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from tests.bench import write
from tests.bench.bare_rpc import discard_shares, shares_of
from tests.bench.explore import TABLE, fill
from tests.bench.export import COLUMNS, describe, middle
from tests.bench.measure import Command, Usage, report, run_once
from tests.hbase import calls
from tests.hbase.client import Client, idl, table_name
from tests.hbase.cluster import Cluster, jars
from tests.hbase.direct import direct_targets, operator
from tests.hbase.relay import Socks
from tests.paths import RELEASE

SAME, OTHER = "bench_same_keys", "bench_other_keys"
ROUNDS = 3
FAIR_SETTINGS = [
    "-Dmapreduce.local.map.tasks.maximum=4",
    "-Dhbase.client.scanner.caching=5000",
    "-Dmapreduce.client.completion.pollinterval=100",
]
Calls = dict[int, list[bytes]]  # for each server's port: a greeting, and then its puts


@contextlib.contextmanager
def targets(client: Client) -> Iterator[None]:
    """They are not compacted, which would take a core from whichever tool runs next."""
    settings = {b"COMPACTION_ENABLED": b"false", b"hbase.hstore.blockingStoreFiles": b"1000"}
    try:
        for table in (SAME, OTHER):
            family = idl().TColumnFamilyDescriptor(name=b"f")
            descriptor = idl().TTableDescriptor(table_name(table), [family], settings)
            client.call("createTable", descriptor, calls.SPLITS)
        yield
    finally:
        client.drop(*filter(client.exists, (SAME, OTHER)))


def ours(cluster: Cluster, command: str, source: str, target: str) -> Command:
    words = [command, "-c", direct_targets(cluster)["rpc"], "-t", source, "--to-table", target]
    if target == OTHER:
        words += ["-s", "calls", "--to-scheme", "calls-day"]
    return [RELEASE, *words, "--full-scan", "--write", "--timeout", "120"]


def map_reduce(cluster: Cluster, tool: str, *words: str) -> Command:
    java = cluster.command("mapreduce", [jars("server"), jars("mapreduce")])
    scratch = f"-Dhadoop.tmp.dir={cluster.home}/mapreduce/tmp"
    return [*java, f"org.apache.hadoop.hbase.mapreduce.{tool}", *FAIR_SETTINGS, scratch, *words]


class Recorder(Socks):
    """Keeps what is sent on each connection."""

    def __init__(self) -> None:
        super().__init__()
        self.ports: dict[int, int] = {}
        self.streams: dict[socket.socket, bytearray] = defaultdict(bytearray)

    def _relay(self, peer: socket.socket) -> None:
        def answer() -> None:
            with contextlib.suppress(OSError):
                while data := server.recv(1 << 20):
                    peer.sendall(data)

        with self._connect(peer) as server:
            self.ports[id(peer)] = server.getpeername()[1]
            threading.Thread(target=answer, daemon=True).start()
            while data := peer.recv(1 << 20):
                self.streams[peer] += data
                server.sendall(data)


def record_puts(copy: Command) -> Calls:
    with Recorder() as recorder:
        run_once([*copy, "--proxy", f"socks5h://{recorder.address}"])
    found: Calls = {}
    for peer, stream in recorder.streams.items():
        frames, start = [], len(b"HBas\0P")
        while start < len(stream):
            end = start + 4 + int.from_bytes(stream[start : start + 4], "big")
            frames.append(bytes(stream[start:end]))
            start = end
        if puts := [frame for frame in frames if b"\5Multi" in frame[:32]]:
            greeting = bytes(stream[:6]) + frames[0]
            found.setdefault(recorder.ports[id(peer)], [greeting]).extend(puts)
    assert sum(len(put) for puts in found.values() for put in puts) > 150e6, "puts are missing"
    return found


def send(port: int, greeting: bytes, puts: list[bytes]) -> None:
    with socket.create_connection(("127.0.0.1", port)) as link:
        link.sendall(greeting)
        for put in puts:
            link.sendall(put)
            length = int.from_bytes(link.recv(4, socket.MSG_WAITALL), "big")
            assert b"Exception" not in link.recv(length, socket.MSG_WAITALL)


def replay(recorded: Calls, meanwhile: Callable[[], object] = lambda: None) -> Usage:
    """On two connections to each server, without a pause."""
    shares = [(port, sent[0], sent[n::2]) for port, sent in recorded.items() for n in (1, 2)]
    began = time.perf_counter()
    with ThreadPoolExecutor(len(shares)) as pool:
        sending = pool.map(lambda share: send(*share), shares)
        meanwhile()
        list(sending)
    return Usage(time.perf_counter() - began, 0, 0, 0)


def hash_and_sync(cluster: Cluster) -> Usage:
    folder = f"{cluster.home}/mapreduce/hashes"
    shutil.rmtree(folder, ignore_errors=True)
    steps = [("HashTable", TABLE, folder), ("SyncTable", "--dryrun=true", folder, TABLE, SAME)]
    return Usage(sum(run_once(map_reduce(cluster, *step)).seconds for step in steps), 0, 0, 0)


def in_turn(*trials: Callable[[], Usage]) -> list[Usage]:
    runs = [[trial() for trial in trials] for _ in range(ROUNDS)]
    return [middle(list(column)) for column in zip(*runs, strict=True)]


def report_ours(work: str, usage: Usage, beside: str = "") -> None:
    report(work, describe(usage), f"{usage.megabytes:.0f} MB{beside}")


def report_limit(work: str, limit: Usage, usage: Usage) -> None:
    over = usage.seconds / limit.seconds
    report(f"  {work}", f"{limit.seconds:.2f} s", f"rowscope takes {over:.2f} times as long")


def report_design(cluster: Cluster, table: str, rows: str) -> None:
    design: Command = [RELEASE, "design", "-c", direct_targets(cluster)["rpc"], "-t", table]
    [usage] = in_turn(lambda: run_once([*design, "--read", "phone:month"]))
    report_ours(f"design on {rows} rows", usage)


def run(cluster: Cluster) -> None:
    fill(cluster)
    report_design(cluster, TABLE, "a million")
    client = Client(cluster.gateway("thrift2"))
    scans = shares_of(client, TABLE)
    with targets(client), operator(cluster) as operate:

        def flushed(table: str, trial: Callable[[], Usage]) -> Usage:
            usage = trial()
            operate(f"flush {table}")
            return usage

        def writes(target: str) -> list[Callable[[], Usage]]:
            """The copy; its puts alone; and those while the source is read."""
            command = ours(cluster, "copy", TABLE, target)
            puts = record_puts(command)
            operate(f"flush {target}")
            return [
                lambda: flushed(target, lambda: run_once(command)),
                lambda: flushed(target, lambda: replay(puts)),
                lambda: flushed(
                    target, lambda: replay(puts, lambda: discard_shares(scans, COLUMNS))
                ),
            ]

        trials = writes(SAME) + writes(OTHER)
        same, other, sync = in_turn(
            lambda: run_once(ours(cluster, "diff", TABLE, SAME)),
            lambda: run_once(ours(cluster, "diff", TABLE, OTHER)),
            lambda: hash_and_sync(cluster),
        )
        copy_table = map_reduce(cluster, "CopyTable", f"--new.name={SAME}", TABLE)
        plain, puts, both, rekeyed, other_puts, other_both, theirs = in_turn(
            *trials, lambda: flushed(SAME, lambda: run_once(copy_table))
        )
    report_ours("copy of a million rows", plain)
    times = theirs.seconds / plain.seconds
    report("  CopyTable", f"{theirs.seconds:.2f} s", f"{times:.1f} times as long")
    report_limit("its puts, replayed", puts, plain)
    report_limit("its puts, and discarding the cells", both, plain)
    over = rekeyed.seconds / plain.seconds
    report_ours("copy --to-scheme", rekeyed, f"; {over:.2f} times as long as copy")
    report_limit("its puts, replayed", other_puts, rekeyed)
    report_limit("its puts, and discarding the cells", other_both, rekeyed)
    report("HashTable and SyncTable", f"{sync.seconds:.2f} s")
    for work, usage in (("diff", same), ("diff --to-scheme", other)):
        report_ours(work, usage, f"; those take {sync.seconds / usage.seconds:.1f} times as long")


def run_long(cluster: Cluster) -> None:
    """Memory at ten times the rows."""
    client = Client(cluster.gateway("thrift2"))
    with tempfile.TemporaryDirectory() as folder, write.new_table(client, client.port):
        write.generate(f"{folder}/calls.csv", 5_000_000)
        run_once(write.load(direct_targets(cluster)["rpc"], f"{folder}/calls.csv"))
        report_design(cluster, write.TABLE, "ten million")
        with targets(client):
            for target, option in ((SAME, ""), (OTHER, " --to-scheme")):
                for command in ("copy", "diff"):
                    usage = run_once(ours(cluster, command, write.TABLE, target))
                    report_ours(f"{command}{option} of ten million rows", usage)
