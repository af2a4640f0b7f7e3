"""The main job: a lookup, the first screen, a keystroke, and a scan of the whole table."""

import sys
import time
from pathlib import Path

from tests.bench.measure import medians, report, report_ratio, run_once, time_until, wall_time
from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.hbase.client import Client
from tests.hbase.cluster import Cluster
from tests.paths import RELEASE
from tests.screen.terminal import BACKSPACE, Terminal

TABLE = "bench_calls"


def fill(client: Client) -> None:
    if not client.exists(TABLE):
        print("Writing a million rows.", flush=True)
        client.create(TABLE, calls.SPLITS)
        client.put(TABLE, calls.generate(500_100, 20_000).items())


def lookups(cluster: Cluster) -> None:
    script = Path(__file__).with_name("happybase_lookup.py")
    peer = [sys.executable, str(script), str(cluster.gateway("thrift1")), TABLE, PHONE, "2019-02"]
    for kind, scheme in (("thrift1", "calls"), ("thrift2", "calls"), ("thrift2", None)):
        ours = [str(RELEASE), "lookup", "-c", f"127.0.0.1:{cluster.gateway(kind)}", "-t", TABLE]
        ours += [*(["-s", scheme] if scheme else []), PHONE, "2019-02"]
        assert run_once(ours).lines == run_once(peer).lines + 1 > 1, "the two answers differ"
        trials = [lambda command=command: wall_time(command) for command in (ours, peer)]
        for _ in range(300):
            wall_time(ours)
        mine, theirs = medians(30, *trials)
        how = "-s calls" if scheme else "choosing the scheme"
        report_ratio(f"One month, {kind}, {how}", mine, "happybase", theirs)


def first_screen() -> float:
    began = time.perf_counter()
    terminal = Terminal("demo", program=RELEASE)
    seconds = time_until(terminal, began, "300 regions")
    terminal.close()
    return seconds


def keystroke(terminal: Terminal) -> float:
    terminal.send(BACKSPACE).gone("176_")
    while terminal.read(0.05):
        continue
    began = time.perf_counter()
    return time_until(terminal.send("2"), began, f"176_{PHONE}_2019-02|")


def run(cluster: Cluster) -> None:
    fill(Client(cluster.gateway("thrift2")))
    address = f"127.0.0.1:{cluster.gateway('thrift2')}"
    scan = run_once([RELEASE, "scan", "-c", address, "-t", TABLE, "--full-scan", "-f", "jsonl"])
    report(f"scan of {scan.lines:,} rows", f"{scan.megabytes:.0f} MB, {scan.seconds:.1f} s")
    lookups(cluster)
    report("The demo's first full screen", f"{medians(15, first_screen)[0] * 1000:.1f} ms")
    terminal = Terminal(address, TABLE, program=RELEASE).see("300 regions")
    terminal.send(f"{PHONE} 2019-02").see("complete")
    report("Keystroke to bounds", f"{medians(45, lambda: keystroke(terminal))[0] * 1000:.1f} ms")
    terminal.close()
