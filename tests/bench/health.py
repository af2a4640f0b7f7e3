"""`health` beside HBase's own hbck, and its sample of large and of awkward tables."""

import time
from functools import partial

from tests.bench.explore import TABLE, fill
from tests.bench.measure import medians, report, report_ratio, wall_time
from tests.hbase.client import Client
from tests.hbase.cluster import Cluster
from tests.hbase.direct import direct_targets, operator
from tests.hbase.troubles import spread_rows
from tests.paths import RELEASE

REGIONS = 1000
MARKERS = 2_000_000


def hbck(cluster: Cluster) -> float:
    began = time.perf_counter()
    cluster.tool("util.HBaseFsck")
    return time.perf_counter() - began


def count_regions(client: Client) -> int:
    return sum(len(client.call("getAllRegionLocations", t.encode())) for t in client.tables())


def measure(cluster: Cluster, client: Client) -> None:
    targets = {
        "no gateway": direct_targets(cluster)["rpc"],
        "Thrift2": f"127.0.0.1:{cluster.gateway('thrift2')}",
        "Thrift1": f"127.0.0.1:{cluster.gateway('thrift1')}",
    }

    def trials(*words: str) -> list[partial[float]]:
        # A `fail` is an answer too.
        start = ["sh", "-c", '"$@"; [ $? -le 1 ]', "sh", str(RELEASE), "health", "-c"]
        return [partial(wall_time, [*start, target, *words]) for target in targets.values()]

    *ours, theirs = medians(6, *trials(), partial(hbck, cluster))
    for name, seconds in zip(targets, ours, strict=True):
        report_ratio(f"health, {count_regions(client):,} regions, {name}", seconds, "hbck", theirs)
    shapes = {
        TABLE: "a million rows",
        "bench_regions": "many regions",
        "bench_queue": "two million markers",
        "bench_large": "values of 1 MB",
    }
    for table, shape in shapes.items():
        times = medians(6, *trials("-t", table))
        figures = ", ".join(f"{name} {s:.2f} s" for name, s in zip(targets, times, strict=True))
        report(f"health -t, {shape}", figures)


def run(cluster: Cluster) -> None:
    fill(cluster)
    client = Client(cluster.gateway("thrift2"))
    try:
        client.create("bench_queue")
        client.put("bench_queue", spread_rows(1000, first=b"e").items())
        client.create("bench_large")
        for i in range(300):
            client.put("bench_large", [(b"%03d" % i, {b"f:v": bytes(1 << 20)})])
        more = max(REGIONS - count_regions(client), 2)
        client.create("bench_regions", [b"a%04x" % (i * 65536 // more) for i in range(1, more)])
        client.put("bench_regions", spread_rows(100_000, first=b"a").items())
        with operator(cluster) as operate:
            operate(f"mark bench_queue {MARKERS}")
            for table in ("bench_queue", "bench_large", "bench_regions"):
                operate(f"flush {table}")
        measure(cluster, client)
    finally:
        client.drop(*client.tables("bench_(queue|large|regions)"))
