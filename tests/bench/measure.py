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

KEPT_BYTES = 1 << 20


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float
    lines: int


def run_and_keep(
    command: Command, variables: dict[str, str] | None = None
) -> tuple[Usage, subprocess.CompletedProcess[bytes]]:
    """Under GNU time, since a child of Python starts with Python's own peak memory.
    Only the start of the output is kept."""
    with tempfile.TemporaryFile() as out, tempfile.NamedTemporaryFile("r") as report:
        began = time.perf_counter()
        timed = ["/usr/bin/time", "-q", "-o", report.name, "-f", "%U %S %M", *command]
        done = subprocess.run(timed, stdout=out, stderr=subprocess.PIPE, env=variables)
        seconds = time.perf_counter() - began
        user, system, kilobytes = map(float, report.read().split())
        out.seek(0)
        done.stdout = out.read(KEPT_BYTES)
        out.seek(0)
        lines = sum(block.count(b"\n") for block in iter(lambda: out.read(KEPT_BYTES), b""))
        return Usage(seconds, user + system, kilobytes / 1024, lines), done


def run_once(command: Command) -> Usage:
    usage, done = run_and_keep(command)
    done.check_returncode()
    return usage


def wall_time(command: Command, variables: dict[str, str] | None = None) -> float:
    began = time.perf_counter()
    subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=variables, check=True
    )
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
