"""Timing and sizing whole processes, and printing the results."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.screen.terminal import Terminal

Command = Sequence[str | Path]


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float
    lines: int


def run_once(command: Command) -> Usage:
    """Under GNU time, since a child of Python starts with Python's own peak memory."""
    with tempfile.TemporaryFile() as out, tempfile.NamedTemporaryFile("r") as report:
        began = time.perf_counter()
        timed = ["/usr/bin/time", "-o", report.name, "-f", "%U %S %M", *command]
        subprocess.run(timed, stdout=out, stderr=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - began
        user, system, kilobytes = map(float, report.read().split())
        out.seek(0)
        return Usage(seconds, user + system, kilobytes / 1024, sum(1 for _ in out))


def wall_time(command: Command) -> float:
    began = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def medians(rounds: int, *trials: Callable[[], float]) -> list[float]:
    """Takes the trials in turn, so that each meets the same machine. The first third warms up."""
    times = [[trial() for trial in trials] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times[rounds // 3 :], strict=True)]


def time_until(terminal: Terminal, began: float, text: str) -> float:
    """Until the bytes that put `text` on the screen arrived; emulating them is not counted."""
    terminal.see(text)
    return terminal.seen_at - began


def report(work: str, figure: str, beside: str = "") -> None:
    print(f"{work:<46} {figure:<22} {beside}".rstrip(), flush=True)


def report_ratio(work: str, ours: float, peer: str, theirs: float) -> None:
    beside = f"{peer} {theirs * 1000:.0f} ms: {theirs / ours:.1f} times as long"
    report(work, f"{ours * 1000:.1f} ms", beside)
