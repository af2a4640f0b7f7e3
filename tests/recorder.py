"""Runs `record` in the background, and reads its file as people do with sqlite3."""

import contextlib
import json
import signal
import sqlite3
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tests.paths import CHECKED
from tests.program import environment, wait_until


def query(path: Path, sql: str) -> list[Any]:
    with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        return database.execute(sql).fetchall()


class Recorder:
    def __init__(self, path: Path, *words: str | Path, **variables: str) -> None:
        self.path = path
        self.process = subprocess.Popen(
            [CHECKED, "record", path, "-f", "jsonl", *words],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=environment(**variables),
        )

    def hear(self, text: str) -> None:
        """Waits for a message."""
        assert self.process.stderr
        lines = []
        for line in self.process.stderr:
            lines.append(line)
            if text in line:
                return
        raise AssertionError("".join(lines))

    def next_incident(self) -> Any:
        assert self.process.stdout
        return json.loads(self.process.stdout.readline())

    def count_samples(self) -> int:
        return int(query(self.path, "SELECT count(*) FROM samples WHERE step = 0")[0][0])

    def await_samples(self, more: int) -> None:
        wanted = self.count_samples() + more
        wait_until(lambda: self.count_samples() >= wanted)

    def stop(self, number: signal.Signals = signal.SIGTERM) -> tuple[str, str]:
        """What else it printed. It must end cleanly."""
        self.process.send_signal(number)
        out, err = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, err
        return out, err


@contextlib.contextmanager
def recording(path: Path, *words: str | Path, **variables: str) -> Iterator[Recorder]:
    """Once its first sample is stored. At the end it is killed, if it still runs."""
    recorder = Recorder(path, *words, **variables)
    with recorder.process:
        try:
            recorder.hear("rowscope: recording ")
            yield recorder
        finally:
            recorder.process.kill()
