"""Watching load: beside hbtop on the real cluster, and with 30,000 regions from a snapshot."""

import base64
import functools
import json
import os
import random
import re
import struct
import tempfile
import time
from pathlib import Path

from tests.bench.measure import medians, report, report_ratio
from tests.hbase import calls, traffic
from tests.hbase.client import Client
from tests.hbase.cluster import Cluster, jars
from tests.paths import RELEASE, ROOT
from tests.screen.terminal import BACKSPACE, DOWN, ENTER, TAB, Terminal

TABLE = "bench_load"
WATCH_SECONDS = 30


def peak_megabytes(terminal: Terminal) -> float:
    status = Path(f"/proc/{terminal.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024


def cpu_seconds(terminal: Terminal) -> float:
    fields = Path(f"/proc/{terminal.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def watch(command: list[str], keys: str, rate: str, seconds: int) -> tuple[float, float, float]:
    """The seconds until the hot region's rate shows, then peak memory and the share of a core."""
    began = time.perf_counter()
    terminal = Terminal(*command[1:], program=command[0], size=(200, 40))
    terminal.send(keys).find(rate)
    first, used = terminal.seen_at - began, cpu_seconds(terminal)
    for _ in range(seconds):
        until = time.monotonic() + 1
        while time.monotonic() < until:
            terminal.read(0.1)
    result = first, peak_megabytes(terminal), (cpu_seconds(terminal) - used) / max(seconds, 1)
    terminal.close()
    return result


def first_rates(command: list[str], keys: str, rate: str) -> float:
    return watch(command, keys, rate, 0)[0]


def beside_hbtop(cluster: Cluster) -> None:
    client = Client(cluster.gateway("thrift2"))
    if not client.exists(TABLE):
        client.create(TABLE, calls.SPLITS)
    ours = [str(RELEASE), f"127.0.0.1:{client.port}", TABLE, "--metrics", cluster.metrics]
    hbtop = cluster.command("hbtop", [jars("server"), jars("hbtop")])
    hbtop.append("org.apache.hadoop.hbase.hbtop.HBTop")
    programs = [(ours, TAB, r"\d/s\), "), (hbtop, "", rf"{TABLE} +\w{{32}} +\S+ +\d{{3,}} ")]
    with traffic.running(client, TABLE, "hot-phone"):
        trials = [functools.partial(first_rates, *program) for program in programs]
        mine, theirs = medians(9, *trials)
        report_ratio("First rates on the screen", mine, "hbtop", theirs)
        (_, memory, share), (_, its_memory, its_share) = (
            watch(*p, WATCH_SECONDS) for p in programs
        )
    report(
        "Memory while watching",
        f"{memory:.0f} MB",
        f"hbtop {its_memory:.0f} MB: {its_memory / memory:.1f} times as much",
    )
    report("Share of a core while watching", f"{share:.1%}", f"hbtop {its_share:.1%}")


def many_regions(count: int) -> str:
    """A snapshot, since a test cluster cannot hold that many."""
    saved = json.loads((ROOT / "tests/formats/snapshot-1.json").read_text())
    keys = ["", *(f"{n:05d}|" for n in range(count - 1)), ""]
    regions = [
        [keys[n], keys[n + 1], f"rs{n % 4 + 1}", f"{random.getrandbits(128):032x}"]
        for n in range(count)
    ]
    rates = [random.uniform(0, 9) for _ in range(2 * count)]
    saved["layouts"] = [[{"table": "calls", "regions": regions}]]
    saved["states"] = [["ok", n % 4, 1 << 30, 1 << 20, 3, 1.0] for n in range(count)]
    saved["now"]["rates"] = base64.b64encode(struct.pack(f"<{2 * count}f", *rates)).decode()
    saved["history"] = [
        saved["now"] | {"time": saved["now"]["time"] + n * 3000} for n in range(130)
    ]
    return json.dumps(saved)


def redraw(terminal: Terminal, key: str) -> float:
    began = time.perf_counter()
    terminal.send(key).read(5)
    while terminal.read(0.06):
        continue
    return terminal.last_arrival - began


def keystrokes() -> None:
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(many_regions(30_000))
        file.flush()
        terminal = Terminal(f"file:{file.name}", program=RELEASE, size=(120, 40))
        terminal.see("30000 regions").send(TAB).see("HISTORY")
    steps = {
        "move": ("", [DOWN]),
        "sort": ("", ["S"]),
        "reads or writes": ("", ["x"]),
        "group": ("", ["g"]),
        "filter": ("/writes>1 rs", ["1", BACKSPACE]),
        "move in Heat": (ENTER + TAB, ["j", "k"]),
        "reads or writes in Heat": ("", ["x"]),
    }
    for name, (first, keys) in steps.items():
        if first:
            redraw(terminal, first)
        times = medians(18, *(lambda key=key: redraw(terminal, key) for key in keys))
        report(f"A key with 30,000 regions: {name}", f"{max(times) * 1000:.1f} ms")
    terminal.close()


def run(cluster: Cluster) -> None:
    keystrokes()
    beside_hbtop(cluster)
