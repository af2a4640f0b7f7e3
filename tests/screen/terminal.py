"""The program in a pseudo-terminal, seen through a terminal emulator."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyte

from tests.paths import CHECKED
from tests.program import environment

ENTER, ESCAPE, TAB, BACKSPACE = "\r", "\x1b", "\t", "\x7f"
UP, DOWN, HOME, END, PAGE_DOWN = "\x1bOA", "\x1bOB", "\x1bOH", "\x1bOF", "\x1b[6~"
PATIENCE = 25


def control(letter: str) -> str:
    return chr(ord(letter) & 0x1F)


def paste(text: str) -> str:
    return f"\x1b[200~{text}\x1b[201~"


class Screen(pyte.Screen):
    """Adds the xterm commands that curses uses and pyte lacks."""

    last = " "

    def draw(self, data: str) -> None:
        self.last = data[-1:]
        super().draw(data)

    def select_graphic_rendition(self, *codes: int, **options: Any) -> None:
        """pyte has no faint text, so that is kept as italics, which rowscope does not use."""
        super().select_graphic_rendition(*(3 if code == 2 else code for code in codes), **options)

    def repeat(self, count: int = 1) -> None:
        super().draw(self.last * count)

    def scroll(self, count: int, edge: int, step: Callable[[], None]) -> None:
        row = self.cursor.y
        self.cursor.y = (self.margins or (0, self.lines - 1))[edge]
        for _ in range(count or 1):
            step()
        self.cursor.y = row

    def scroll_up(self, count: int = 1) -> None:
        self.scroll(count, 1, self.index)

    def scroll_down(self, count: int = 1) -> None:
        self.scroll(count, 0, self.reverse_index)


class Stream(pyte.ByteStream):
    csi = pyte.ByteStream.csi | {"b": "repeat", "S": "scroll_up", "T": "scroll_down"}
    events = pyte.ByteStream.events | {"repeat", "scroll_up", "scroll_down"}


def take_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Terminal:
    def __init__(
        self,
        *words: str | Path,
        size: tuple[int, int] = (80, 24),
        program: str | Path = CHECKED,
        **variables: str,
    ) -> None:
        self.screen = Screen(*size)
        self.stream = Stream(self.screen)
        self.raw = b""
        self.last_text: str | None = None  # pyte is slow to make it, so it is kept
        self.last_arrival = 0.0
        self.seen_at = 0.0  # the arrival of what was last waited for
        self.master, self.slave = pty.openpty()
        self.resize(*size)
        self.first_modes = self.modes()
        self.process = subprocess.Popen(
            [program, *words],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=environment(**{"TERM": "xterm-256color", **variables}),
            start_new_session=True,
            preexec_fn=take_terminal,
        )

    @property
    def text(self) -> str:
        if self.last_text is None:
            self.last_text = "\n".join(line.rstrip() for line in self.screen.display)
        return self.last_text

    def modes(self) -> list[Any]:
        return termios.tcgetattr(self.slave)

    def resize(self, columns: int, lines: int) -> None:
        self.screen.resize(lines, columns)
        self.last_text = None
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def send(self, keys: str) -> "Terminal":
        os.write(self.master, keys.encode())
        # Linux hands keys over a little later, and until then the program looks idle. Polling the
        # program's end of the terminal waits for that.
        select.select([self.slave], [], [], 0)
        return self

    def read(self, seconds: float) -> bool:
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        data = os.read(self.master, 1 << 16)
        self.last_arrival = time.perf_counter()
        self.raw += data
        self.stream.feed(data)
        self.last_text = None
        return True

    def is_running(self) -> bool:
        """Whether a thread is at work, and not waiting for a key, a tick or a server."""
        try:
            # Twice, since a thread may wake an earlier one of the list and then fall asleep.
            threads = 2 * list(Path(f"/proc/{self.process.pid}/task").iterdir())
            stats = [(thread / "stat").read_text() for thread in threads]
        except OSError:
            return self.process.poll() is None
        return any(stat.rpartition(")")[2].split()[0] in "RD" for stat in stats)

    def finish_frame(self) -> None:
        """A frame arrives in pieces, and a test must not read the screen between them. Nor may it
        send Esc before a job has ended, which would cancel the job and not go back."""
        deadline = time.monotonic() + 2
        while time.monotonic() < deadline:
            running = self.is_running()
            if not self.read(0.002 if running else 0) and not running:
                return

    def until(self, condition: Callable[[], object], what: str) -> "Terminal":
        deadline = time.monotonic() + PATIENCE
        while not condition():
            ended = self.process.poll() is not None
            if not self.read(0.05) and ended or time.monotonic() > deadline:
                assert condition(), f"never saw {what} in:\n{self.text}\n{self.raw[-1500:]!r}"
        self.seen_at = self.last_arrival
        self.finish_frame()
        return self

    def see(self, *texts: str) -> "Terminal":
        """Waits until all the texts are on the screen together. A run of spaces matches any."""
        patterns = [" +".join(map(re.escape, text.split(" "))) for text in texts]
        return self.until(lambda: all(re.search(p, self.text) for p in patterns), repr(texts))

    def find(self, pattern: str) -> "re.Match[str]":
        matches: list[re.Match[str] | None] = []

        def look() -> object:
            matches.append(re.search(pattern, self.text))
            return matches[-1]

        self.until(look, pattern)
        match = re.search(pattern, self.text) or matches[-1]
        assert match
        return match

    def gone(self, text: str) -> "Terminal":
        return self.until(lambda: text not in self.text, f"the end of {text!r}")

    def exit_code(self) -> int:
        self.until(lambda: self.process.poll() is not None, "the program end")
        while self.read(0):
            continue
        return self.process.returncode

    def close(self) -> None:
        try:
            if self.process.poll() is None:
                self.process.send_signal(signal.SIGTERM)
                code = self.exit_code()
                assert code == 128 + signal.SIGTERM, self.raw[-4000:].decode(errors="replace")
        finally:
            self.process.kill()
            self.process.wait()
            os.close(self.master)
            os.close(self.slave)
