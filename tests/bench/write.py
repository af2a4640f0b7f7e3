"""`load` beside a happybase script, and its memory at ten million rows."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.bench.measure import Command, Usage, medians, report, report_ratio, run_once
from tests.hbase import calls
from tests.hbase.client import Client
from tests.hbase.cluster import Cluster
from tests.paths import RELEASE

TABLE = "bench_write"


def into_new_table(client: Client, command: Command) -> Usage:
    client.create(TABLE, calls.SPLITS[9::10])
    try:
        return run_once(command)
    finally:
        client.drop(TABLE)


def run(cluster: Cluster) -> None:
    client = Client(cluster.gateway("thrift2"))
    port = cluster.gateway("thrift1")
    with tempfile.TemporaryDirectory() as folder:
        log = f"{folder}/calls.csv"
        generate = [str(RELEASE), "generate", "--phones", "100000", "-o", log, "--calls"]
        ours = [str(RELEASE), "load", log, "-c", f"127.0.0.1:{port}", "-t", TABLE, "-s", "calls"]
        peer = [
            sys.executable,
            str(Path(__file__).with_name("happybase_load.py")),
            str(port),
            TABLE,
            log,
        ]
        subprocess.run([*generate, "150000"], check=True, capture_output=True)
        trials = [lambda c=c: into_new_table(client, c).seconds for c in ([*ours, "--write"], peer)]
        mine, theirs = medians(4, *trials)
        report_ratio("load of 300,000 rows, thrift1", mine, "happybase", theirs)
        subprocess.run([*generate, "5000000"], check=True, capture_output=True)
        large = into_new_table(client, [*ours, "--write", "--timeout", "120"])
        report("load of 10,000,000 rows", f"{large.megabytes:.0f} MB, {large.seconds:.0f} s")
