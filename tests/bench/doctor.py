"""`detect`, `why` and `review`. They have no peer, so their times stand alone."""

import random
import subprocess
import tempfile
import time

from tests.bench.explore import TABLE, fill
from tests.bench.measure import Command, medians, report
from tests.cli.formulas import Formula, any_call
from tests.hbase.cluster import Cluster
from tests.paths import RELEASE


def measure(work: str, words: Command, code: int, rounds: int = 6) -> None:
    def once() -> float:
        began = time.perf_counter()
        assert subprocess.run([RELEASE, *words], capture_output=True).returncode == code
        return time.perf_counter() - began

    report(work, f"{medians(rounds, once)[0] * 1000:.0f} ms")


def run(cluster: Cluster) -> None:
    chance = random.Random(1)
    formula = Formula("joined", "phone", "%Y%m", "xxh32", "floor", 300, "03d", "text")
    with tempfile.NamedTemporaryFile() as keys:
        for _ in range(2000):
            keys.write(formula.write(chance.randrange(300), *any_call(chance)) + b"\n")
        keys.flush()
        measure("detect, 2,000 keys, the whole search", ["detect", "--keys", keys.name], 1)
    fill(cluster)
    table = ["-c", f"127.0.0.1:{cluster.gateway('thrift2')}", "-t", TABLE]
    measure("why, over 300 salts", ["why", *table, "13100000009", "2019-02"], 1, 15)
    measure("review of a million keys", ["review", "-s", "calls", "--phones", "1000000"], 0)
