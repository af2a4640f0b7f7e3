"""`get` of many keys, beside a Java program that batches its gets."""

import random
import tempfile
from pathlib import Path

from tests.bench.direct import java_client, output_of
from tests.bench.explore import TABLE, fill
from tests.bench.export import describe, middle
from tests.bench.measure import Command, report, run_once
from tests.hbase.cluster import Cluster
from tests.hbase.direct import direct_targets
from tests.paths import RELEASE

KEYS = 10_000
ROUNDS = 9


def compare(cluster: Cluster, table: str, folder: Path) -> None:
    targets = {"no gateway": direct_targets(cluster)["rpc"]}
    targets |= {k.title(): f"127.0.0.1:{cluster.gateway(k)}" for k in ("thrift2", "thrift1")}
    scan: Command = [RELEASE, "scan", "-c", targets["no gateway"], "-t", table, "--full-scan"]
    keys = output_of([*scan, "--keys-only", "-f", "csv"]).splitlines(keepends=True)[1:]
    random.Random(1).shuffle(keys)
    few, many = folder / "few", folder / "many"
    few.write_bytes(b"".join(keys[:KEYS]))
    many.write_bytes(b"".join(keys[: 10 * KEYS]))

    java: Command = [*java_client(cluster), "gets", table, few]
    get: Command = [RELEASE, "get", "-t", table, "-f", "csv"]
    ours: list[Command] = [[*get, "-c", target, "--keys", few] for target in targets.values()]
    cells = output_of(java)
    assert cells.count(b"\n") == 3 * KEYS, "Java did not find every row"
    for command in ours:
        assert output_of(command).partition(b"\n")[2] == cells, "Java's cells differ"

    runs = [[run_once(command) for command in (java, *ours)] for _ in range(ROUNDS)]
    theirs, *mine = (middle(list(column)) for column in zip(*runs, strict=True))
    report(f"Gets of {KEYS:,} keys: Java, four threads", describe(theirs))
    for (name, target), usage in zip(targets.items(), mine, strict=True):
        longer = run_once([*get, "-c", target, "--keys", many])
        beside = f"Java takes {theirs.seconds / usage.seconds:.1f} times as long"
        memory = f"{usage.megabytes:.0f} MB; ten times the keys, {longer.megabytes:.0f} MB"
        report(f"  get, {name}", describe(usage), f"{beside}; {memory}")


def run(cluster: Cluster) -> None:
    fill(cluster)
    with tempfile.TemporaryDirectory() as folder:
        compare(cluster, TABLE, Path(folder))
