"""Checks that includes and calls point down the layers, and that they form no circle.

Run it as `python -m tests.layers` after a build. Calls are read from the compiled objects, because
two modules that share a header can call each other with no include to show it.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from tests.paths import CHECKED, ROOT

# The parts of a folder, from the top down. A part is a folder, or a module: a .c with its .h.
# Parts on one level do not use each other. A part that is not named must only be in no circle, and
# a folder's own modules stand above its subfolders or below them, never both.
LEVELS = {
    "": ["cli", "tui", "jobs", "net offline lessons", "cluster", "keys", "base"],
    "tui": ["app", "views", "state", "widgets"],
    "jobs": [
        "command_line",
        "commands",
        "copying following",
        "probe reading monitoring",
        "writing schemes",
        "output input",
        "core",
        "sample",
        "known_writers",
    ],
    "net": ["thrift rpc", "web shared", "transport"],
    "offline": ["night", "demo saved", "snapshot recording"],
    "cluster": ["backend", "load", "rows"],
    "keys": ["design code", "detect review schemes", "calls", "query parse", "language", "values"],
}
LAYERS = " ".join(LEVELS[""]).split()

# A library, the layers that may not use it, and the headers and symbols that belong to it.
BELOW_TUI = "jobs net offline lessons cluster keys base"
WITHOUT_NETWORK = "offline lessons cluster keys base"
FORBIDDEN = [
    ("curses", BELOW_TUI, r"(ncursesw?/.*|n?curses\.h|term\.h|initscr|newterm|stdscr|tputs)"),
    ("readline", BELOW_TUI, r"(readline(/.*)?|rl_\w+|add_history)"),
    ("Thrift", WITHOUT_NETWORK, r"thrift[/_].*"),
    (
        "sockets",
        WITHOUT_NETWORK,
        r"(sys/socket\.h|netdb\.h|netinet/.*|curl/.*|gio/g(socket|networking).*"
        r"|socket|connect|getaddrinfo|g_(socket|resolver|network)_\w+)",
    ),
]


@dataclass(frozen=True)
class Use:
    """`file` includes or calls `name`, which is in `target`, or in a library if that is empty."""

    file: str
    verb: str
    name: str
    target: str

    def __str__(self) -> str:
        place = f" of {self.target}" if self.target not in ("", self.name) else ""
        return f"{self.file} {self.verb} {self.name}{place}"


# For each part, the parts beside it that it uses, and how.
Graph = dict[str, dict[str, list[Use]]]


def includes(root: Path) -> Iterator[Use]:
    for path in sorted(path for layer in LAYERS for path in (root / layer).rglob("*.[ch]")):
        for name in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', path.read_text(), re.MULTILINE):
            found = [place.resolve() for place in (path.parent / name, root / name)]
            ours = [str(place.relative_to(root)) for place in found if place.is_file()]
            yield Use(str(path.relative_to(root)), "includes", name, ours[0] if ours else "")


def calls(root: Path, build: Path) -> Iterator[Use]:
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = (build / entry["file"]).resolve()
        if any(source.is_relative_to(root / layer) for layer in LAYERS):
            sources[entry["output"]] = str(source.relative_to(root))
    command = ["nm", "--portability", "--print-file-name", "--extern-only", *sources]
    listed = subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
    if listed.returncode:
        sys.exit(f"Calls cannot be checked until all of {build} is built.")
    symbols = re.findall(r"^(.+): (\S+) (\w)", listed.stdout, re.MULTILINE)
    homes = {name: sources[output] for output, name, kind in symbols if kind != "U"}
    for output, name, kind in symbols:
        if kind == "U":
            yield Use(sources[output], "uses", name, homes.get(name, ""))


def parts(use: Use) -> tuple[str, str] | None:
    """The two parts of one folder that `use` joins; None if it stays within a module."""
    ours, theirs = (Path(file).with_suffix("") for file in (use.file, use.target))
    for depth, (one, other) in enumerate(zip(ours.parts, theirs.parts, strict=False), 1):
        if one != other:
            return "/".join(ours.parts[:depth]), "/".join(theirs.parts[:depth])
    return None


def level(part: str) -> int | None:
    folder, _, name = part.rpartition("/")
    levels = enumerate(LEVELS.get(folder, []))
    return next((number for number, names in levels if name in names.split()), None)


def wrong_direction(user: str, used: str) -> str | None:
    ours, theirs = level(user), level(used)
    if ours is None or theirs is None or ours < theirs:
        return None
    return f"{user} may not use {used}, which is {'beside' if ours == theirs else 'above'} it"


def shortest_circle(graph: Graph, start: str) -> list[str]:
    """From `start` back to it; empty if there is no way back."""
    paths, seen = deque([[start]]), set()
    while paths:
        path = paths.popleft()
        for part in graph.get(path[-1], {}):
            if part == start:
                return [*path, part]
            if part not in seen:
                seen.add(part)
                paths.append([*path, part])
    return []


def circles(graph: Graph) -> Iterator[str]:
    """Takes out the least used step of each circle that it reports, until none is left."""
    while found := [circle for part in sorted(graph) if (circle := shortest_circle(graph, part))]:
        circle = min(found, key=len)
        steps = list(pairwise(circle))
        examples = "; ".join(str(graph[user][used][0]) for user, used in steps)
        yield f"circle {' -> '.join(circle)}: {examples}"
        user, used = min(steps, key=lambda step: len(graph[step[0]][step[1]]))
        del graph[user][used]


def above_and_below(root: Path, graph: Graph) -> Iterator[str]:
    """The folders whose own modules both use their subfolders and are used by them."""
    down: dict[str, Use] = {}
    up: dict[str, Use] = {}
    for user in sorted(graph):
        for used, uses in sorted(graph[user].items()):
            if (root / user).is_dir() != (root / used).is_dir():
                (up if (root / user).is_dir() else down).setdefault(str(Path(user).parent), uses[0])
    for folder in sorted(down.keys() & up.keys()):
        yield f"{folder} is above and below its subfolders: {down[folder]}; {up[folder]}"


def problems(root: Path, build: Path) -> list[str]:
    found: dict[tuple[str, str], str] = {}  # one line for each file and what it may not use
    graph: Graph = defaultdict(lambda: defaultdict(list))
    for use in [*includes(root), *calls(root, build)]:
        layer = use.file.split("/")[0]
        if not use.target:
            for library, layers, names in FORBIDDEN:
                if layer in layers.split() and re.fullmatch(names, use.name):
                    found.setdefault((use.file, library), f"{use}: {layer} may not use {library}")
        elif joined := parts(use):
            if reason := wrong_direction(*joined):
                found.setdefault((use.file, use.target[:-2]), f"{use}: {reason}")
            else:
                graph[joined[0]][joined[1]].append(use)
    return [*sorted(found.values()), *above_and_below(root, graph), *circles(graph)]


if __name__ == "__main__":
    sys.exit("\n".join(problems(ROOT, CHECKED.parent)) or 0)
