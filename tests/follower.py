"""Runs a command with --follow, and collects its lines as they come."""

import contextlib
import json
import signal
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from subprocess import PIPE
from typing import IO, Any

from tests.paths import CHECKED
from tests.program import environment, wait_until

NOTE = "cannot see a writer that sets its own timestamps"


class Follower:
    def __init__(self, *words: str | Path, **variables: str) -> None:
        self.process = subprocess.Popen(
            [CHECKED, words[0], "--follow", *words[1:]],
            stdout=PIPE,
            stderr=PIPE,
            text=True,
            env=environment(**variables),
        )
        self.lines: list[str] = []
        self.notes: list[str] = []
        self.readers = [
            threading.Thread(target=self._collect, args=pair)
            for pair in ((self.process.stdout, self.lines), (self.process.stderr, self.notes))
        ]
        for reader in self.readers:
            reader.start()

    @staticmethod
    def _collect(stream: IO[str], lines: list[str]) -> None:
        with stream:
            for line in stream:
                lines.append(line.removesuffix("\n"))  # noqa: PERF401

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.lines]

    def _await(self, lines: list[str], text: str) -> None:
        def has_come() -> bool:
            has_ended = not any(reader.is_alive() for reader in self.readers)
            found = any(text in line for line in lines)
            assert found or not has_ended, self.notes
            return found

        wait_until(has_come)

    def hear(self, text: str = NOTE) -> None:
        self._await(self.notes, text)

    def see(self, text: str) -> None:
        self._await(self.lines, text)

    def exit_code(self) -> int:
        code = self.process.wait(120)
        for reader in self.readers:
            reader.join()
        return code

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        assert self.exit_code() == 130, self.notes
        assert self.notes[-1] == "rowscope: interrupted"


@contextlib.contextmanager
def followers() -> Iterator[Any]:
    """A function that starts one. None is left running."""
    started = []

    def follow(*words: str | Path, **variables: str) -> Follower:
        started.append(Follower(*words, **variables))
        return started[-1]

    try:
        yield follow
    finally:
        for follower in started:
            follower.process.kill()
            follower.exit_code()
