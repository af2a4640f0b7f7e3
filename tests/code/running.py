"""Compiles and calls the code that `rowscope code` writes, in both languages."""

import base64
import json
import runpy
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.hbase.cluster import jars
from tests.program import printed, run

# What a call gives in place of a result.
REFUSED = "refused"
ABSENT = "absent"
CHECK_FAILED = "check failed"

OUTCOMES = {
    "IllegalArgumentException": REFUSED,
    "NumberFormatException": REFUSED,
    "ArithmeticException": REFUSED,
    "AttributeError": ABSENT,
    "AssertionError": CHECK_FAILED,
}
JAVA_NAMES = {"split_keys": "splitKeys", "_main": "main", "key_with": "keyWith"}

Argument = str | int | None


def write(folder: Path, name: str, *scheme: str | Path) -> None:
    """Writes NAME.java and NAME.py. `scheme` are the options that choose one."""
    (folder / f"{name}.java").write_text(run("code", *scheme, "--class", name).out)
    (folder / f"{name}.py").write_text(run("code", *scheme, "--language", "python").out)


def class_path(folder: Path) -> str:
    """Only the two libraries that a file may name."""
    found = [*jars("key_code").glob("commons-codec-*"), *jars("key_code").glob("zero-*")]
    return ":".join(map(str, [folder, *found]))


def compile_java(folder: Path) -> None:
    options = ["--release", "8", "-Xlint:all", "-Werror", "-encoding", "US-ASCII"]
    sources = [Path(__file__).with_name("Caller.java"), *folder.glob("*.java")]
    command = ["javac", *options, "-cp", class_path(folder), "-d", folder, *sources]
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:8000]


def shown(value: Any) -> Any:
    """With each key as rowscope prints it."""
    if isinstance(value, bytes):
        return printed(value)
    return value if value is None else [shown(item) for item in value]


def decoded(value: Any) -> Any:
    if isinstance(value, str):
        return base64.b64decode(value)
    return value if value is None else [decoded(item) for item in value]


class Code:
    """The files in a folder."""

    def __init__(self, folder: Path, java: subprocess.Popen[str]) -> None:
        self.folder = folder
        self.java = java
        self.modules: dict[str, dict[str, Any]] = {}

    def in_java(self, name: str, function: str, *arguments: Argument) -> Any:
        assert self.java.stdin
        assert self.java.stdout
        words = [
            f"'{base64.b64encode(a.encode()).decode()}" if isinstance(a, str) else json.dumps(a)
            for a in arguments
        ]
        method = JAVA_NAMES.get(function, function)
        print(name, method, *words, sep="\t", file=self.java.stdin, flush=True)
        answer = json.loads(self.java.stdout.readline())
        return OUTCOMES[answer["raised"]] if isinstance(answer, dict) else shown(decoded(answer))

    def in_python(self, name: str, function: str, *arguments: Argument) -> Any:
        if name not in self.modules:
            self.modules[name] = runpy.run_path(str(self.folder / f"{name}.py"))
        if function not in self.modules[name]:
            return ABSENT
        try:
            return shown(self.modules[name][function](*arguments))
        except (ValueError, ZeroDivisionError):
            return REFUSED
        except AssertionError:
            return CHECK_FAILED

    def call(self, name: str, function: str, *arguments: Argument) -> Any:
        """The result, which must be the same in both languages."""
        java = self.in_java(name, function, *arguments)
        python = self.in_python(name, function, *arguments)
        assert java == python, f"{name}.{function}{arguments}: Java {java}, Python {python}"
        return java


@contextmanager
def started(folder: Path, java: str = "java") -> Iterator[Code]:
    """Under a default zone and locale that would change any key that depended on them."""
    compile_java(folder)
    settings = ["-Duser.timezone=Pacific/Chatham", "-Duser.language=ar", "-Duser.country=EG"]
    command = [java, *settings, "-Dfile.encoding=US-ASCII", "-cp", class_path(folder), "Caller"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        yield Code(folder, process)
