"""Runs the built program as a user would."""

import json
import os
import re
import shlex
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.paths import CHECKED

SANITIZER_EXIT = 99


def environment(**more: str) -> dict[str, str]:
    """Without the user's own settings, and with every sanitizer finding fatal."""
    left_out = ["ROWSCOPE_", "KRB5", "LC_", "NO_COLOR", "LINES", "COLUMNS"]
    if "LD_PRELOAD" in more:  # the test sets a clock of its own
        left_out.append("FAKETIME")
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(tuple(left_out))
    }
    return kept | {
        "LANG": "C.UTF-8",
        "INPUTRC": "/dev/null",
        "ROWSCOPE_METRICS": "off",  # or it would try the usual ports, whoever has them
        "HBASE_CONF_DIR": "/nonexistent",  # or it would use a cluster that is set up here
        "G_DEBUG": "fatal-warnings",
        "G_SLICE": "always-malloc",
        "ASAN_OPTIONS": f"exitcode={SANITIZER_EXIT}:max_allocation_size_mb=600"
        # The leak checker crashes on the thread-local data of GnuTLS, which is loaded late.
        ":intercept_tls_get_addr=0"
        ":verify_asan_link_order=0",  # faketime is loaded first
        "UBSAN_OPTIONS": f"halt_on_error=1:exitcode={SANITIZER_EXIT}:print_stacktrace=1",
        "TSAN_OPTIONS": "halt_on_error=1:ignore_noninstrumented_modules=1",
        **more,
    }


def wrong_clock(**setting: str) -> dict[str, str]:
    """Variables for faketime's library. The monotonic clock stays true."""
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    return {"LD_PRELOAD": str(library), "FAKETIME_DONT_FAKE_MONOTONIC": "1", **setting}


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.out.split("\n") if line]

    def column(self, name: str) -> list[Any]:
        return [row[name] for row in self.rows]


def run(
    *words: str | Path,
    code: int | None = 0,
    stdin: bytes = b"",
    program: Path = CHECKED,
    **variables: str,
) -> Result:
    """Fails the test unless the program exits with `code`; None allows any of its own."""
    done = subprocess.run(
        [program, *words],
        input=stdin,
        capture_output=True,
        env=environment(**variables),
        timeout=180,
        check=False,
    )
    result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert result.code in (range(6) if code is None else [code]), result.err + result.out[:2000]
    return result


def ask(*words: str | Path, code: int | None = 0, **variables: str) -> Result:
    """The same, for an answer in JSON Lines."""
    return run(
        words[0], "-f", "jsonl", *words[1:], code=code, stdin=b"", program=CHECKED, **variables
    )


def wait_until(is_done: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not is_done():
        assert time.monotonic() < deadline, "it did not happen in two minutes"
        time.sleep(0.05)


def printed(key: bytes) -> str:
    """A key as HBase prints it."""
    return "".join(chr(b) if 32 <= b < 127 and b != 92 else f"\\x{b:02X}" for b in key)


def commands(program: Path = CHECKED) -> list[str]:
    listed = run("--help", program=program).out.split("\nOptions:\n")[0]
    return re.findall(r"^  (?!rowscope)([a-z]+)", listed, re.MULTILINE)


def shared_help(program: Path = CHECKED) -> str:
    """The main help and its topics. They list the options that are no command's own."""
    main = run("--help", program=program).out
    topics = re.findall(r"^  rowscope help ([a-z]+)", main, re.MULTILINE)
    return main + "".join(run("help", topic, program=program).out for topic in topics)


def option_entries(*command: str) -> list[str]:
    """What a command's help says of each option. With no command, what the shared help says."""
    text = run(*command, "--help").out if command else shared_help()
    return re.findall(r"^  (?:-\w, |    )--.*(?:\n {8}.*)*", text, re.MULTILINE)


def examples(command: str) -> list[list[list[str]]]:
    """Each example in the command's help, as the words of each of its lines."""
    blocks = re.findall(r"^  # .+\n((?:  rowscope .+\n)+)", run("help", command).out, re.MULTILINE)
    return [[shlex.split(line)[1:] for line in block.splitlines()] for block in blocks]
