"""The whole table as CSV, and how time and memory grow with rows and regions."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.bench.bare import discard_table
from tests.bench.explore import TABLE, fill
from tests.bench.measure import Command, Usage, medians, report, run_once, wall_time
from tests.hbase import calls
from tests.hbase.client import Client
from tests.hbase.cluster import Cluster
from tests.paths import RELEASE

COLUMNS = "f:peer,f:dur,f:flag"
ROUNDS = 6


def middle(runs: list[Usage]) -> Usage:
    """The median of each figure, after the runs that warm up."""
    warm = [vars(run).values() for run in runs[len(runs) // 3 :]]
    return Usage(*map(statistics.median, zip(*warm, strict=True)))


def discard(port: int, columns: str) -> Usage:
    began, cpu = time.perf_counter(), time.process_time()
    assert discard_table(port, TABLE, calls.SPLITS, columns, 4) > 100e6, "the replies are too short"
    return Usage(time.perf_counter() - began, time.process_time() - cpu, 0, 0)


def describe(usage: Usage) -> str:
    return f"{usage.seconds:.2f} s, {usage.cpu_seconds:.2f} s CPU"


def regions(cluster: Cluster, client: Client) -> None:
    small = f"{TABLE}_30"
    if not client.exists(small):
        client.create(small, calls.SPLITS[9::10])
    listing = [str(RELEASE), "regions", "-c", f"127.0.0.1:{cluster.gateway('thrift2')}", "-t"]
    few, many = medians(45, *(lambda t=t: wall_time([*listing, t]) for t in (small, TABLE)))
    report("regions, 300 over 30", f"{many / few:.1f} times as long", f"{many * 1000:.0f} ms")


def run(cluster: Cluster) -> None:
    port = cluster.gateway("thrift2")
    fill(cluster)
    scan: Command = [RELEASE, "scan", "-c", f"127.0.0.1:{port}", "-t", TABLE, "--full-scan"]
    scan = [*scan, "-f", "csv"]
    ours: Command = [*scan, "--columns", COLUMNS]
    script = Path(__file__).with_name("happybase_export.py")
    peer: Command = [sys.executable, script, str(cluster.gateway("thrift1")), TABLE, COLUMNS]
    outputs = [subprocess.run(c, capture_output=True, check=True).stdout for c in (ours, peer)]
    assert outputs[0] == outputs[1], "the two exports differ"

    commands: list[Command] = [ours, scan, [*ours, "--stop", "029|"], peer]
    runs = [[*map(run_once, commands), discard(port, COLUMNS)] for _ in range(ROUNDS)]
    mine, by_cell, tenth, theirs, bare = (middle(list(c)) for c in zip(*runs, strict=True))
    report(
        f"Export of {mine.lines - 1:,.0f} rows as CSV", describe(mine), f"{mine.megabytes:.0f} MB"
    )
    report("  with a line for each cell", describe(by_cell), f"{by_cell.megabytes:.0f} MB")
    times, cpu = theirs.seconds / mine.seconds, theirs.cpu_seconds / mine.cpu_seconds
    report("  happybase", describe(theirs), f"{times:.1f} times as long, {cpu:.1f} times the CPU")
    over = mine.seconds / bare.seconds
    report("  discarding the replies", describe(bare), f"rowscope takes {over:.2f} times as long")
    growth = f"{tenth.megabytes:.0f} MB; all take {mine.seconds / tenth.seconds:.1f} times as long"
    report("  a tenth of the rows", describe(tenth), growth)
    regions(cluster, Client(port))
