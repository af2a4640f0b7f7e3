"""Every command on every shape of table, through each connection, at two sizes ten times apart."""

import itertools
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from tests.bench.load import cpu_seconds
from tests.bench.measure import Usage, run_and_keep
from tests.bench.shaped_tables import SHAPES, YEAR, Table, both_sizes, create_empty
from tests.bench.shaped_work import WORKS, Work
from tests.hbase.client import Client
from tests.hbase.cluster import Cluster
from tests.hbase.direct import direct_targets, operator
from tests.paths import RELEASE
from tests.program import environment
from tests.screen.terminal import Terminal

ROUTES = ("direct", "thrift2", "thrift1")
FLAT_MEGABYTES = 64  # pages and batches may fill up to this
MEMORY_GROWTH = 1.5
REPEAT_SECONDS = 2  # a shorter run that misses a goal is repeated, and the best one counts
WORST_GAPS = 30


class WrongAnswer(Exception):
    pass


@dataclass
class Result:
    shape: str
    work: str
    route: str
    small: Usage
    large: Usage
    baseline: Usage | None

    @property
    def ratio(self) -> float | None:
        return self.large.seconds / self.baseline.seconds if self.baseline else None

    @property
    def growth(self) -> float:
        return self.large.seconds / self.small.seconds

    def gaps(self) -> list[tuple[float, str]]:
        """Each goal that it misses: by what factor, and in words."""
        work, gaps = WORKS[self.work], []
        if self.large.seconds > work.goal.quick:
            if self.ratio and work.goal.ratio:
                gaps += [(self.ratio / work.goal.ratio, f"{self.ratio:.1f} times {work.baseline}")]
            gaps += [(self.growth / work.goal.growth, f"time grows {self.growth:.1f} times")]
        flat = max(FLAT_MEGABYTES, MEMORY_GROWTH * self.small.megabytes)
        memory = f"memory grows from {self.small.megabytes:.0f} to {self.large.megabytes:.0f} MB"
        return [gap for gap in [*gaps, (self.large.megabytes / flat, memory)] if gap[0] > 1]

    def line(self) -> str:
        ratio = f"{self.ratio:.1f} x {WORKS[self.work].baseline}" if self.ratio else ""
        small, large = self.small, self.large
        return (
            f"{self.work:<16}{self.route:<8}{small.seconds:7.3f}{large.seconds:7.3f}"
            f"{self.growth:7.1f}{large.cpu_seconds:6.2f}{small.megabytes:6.0f}{large.megabytes:6.0f}"
            f"  {ratio:<21}{'gap' if self.gaps() else ''}"
        ).rstrip()


HEADER = f"{'':<24}small s large s growth CPU s  MB, both  ratio"


def on_screen(target: str, table: Table, keys: str, shows: str, **variables: str) -> Usage:
    """From the start, or from the keys that are typed on the first screen."""
    began = time.perf_counter()
    terminal = Terminal(target, table.name, size=(120, 30), program=RELEASE, **variables)
    try:
        if keys:
            terminal.until(lambda: re.search(r"\d regions?\b", terminal.text), "the first screen")
            began = time.perf_counter()
            terminal.send(keys)
        terminal.find(shows)
        status = Path(f"/proc/{terminal.process.pid}/status").read_text()
        kilobytes = int(status.partition("VmHWM:")[2].split()[0])
        cpu = cpu_seconds(terminal)
        return Usage(terminal.seen_at - began, cpu, kilobytes / 1024, 0)
    except AssertionError as error:
        raise WrongAnswer(f"no {shows!r} in: {' '.join(terminal.text.split())[:600]}") from error
    finally:
        terminal.close()


@dataclass
class Matrix:
    cluster: Cluster
    routes: list[str]
    results: dict[tuple[str, str, str], Result] = field(default_factory=dict)
    wrong: list[str] = field(default_factory=list)

    def target(self, route: str) -> str:
        if route == "direct":
            return direct_targets(self.cluster)["rpc"]
        return f"127.0.0.1:{self.cluster.gateway(route)}"

    def once(self, work: Work, table: Table, route: str) -> Usage:
        """Raises WrongAnswer unless the exit code and the answer are the expected ones."""
        names = {"t": table, "route": route, "to": self.target(route.replace("1", "2"))}
        if "{file}" in work.words:
            names["file"] = table.new_records(YEAR + 1 + ROUTES.index(route))
        shows = work.shows.format(**names)
        variables = {
            "ROWSCOPE_SCHEMES": str(table.folder),
            "ROWSCOPE_METRICS": self.cluster.metrics,
            "XDG_CONFIG_HOME": str(table.folder),
            "XDG_STATE_HOME": tempfile.mkdtemp(dir=table.folder),
            "G_SLICE": "",
            "TZ": "UTC",
        }
        if work.on_screen:
            keys = work.words.format(**names)
            return on_screen(self.target(route), table, keys, shows, **variables)
        words = [word.format(**names) for word in work.words.split()]
        command = [str(RELEASE), *words, "-c", self.target(route), "-t", table.name]
        usage, done = run_and_keep(command, environment(**variables))
        out, notes = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        lines = usage.lines - ("jsonl" not in words)
        if done.returncode not in work.codes:
            raise WrongAnswer(f"exit code {done.returncode}: {notes[-600:]}")
        if work.lines and lines != int(work.lines.format(**names)):
            raise WrongAnswer(f"{lines} lines, and not {work.lines.format(**names)}")
        if not re.search(shows, out + notes):
            raise WrongAnswer(f"no {shows!r} in: {out[:300]} {notes[-300:]}")
        return usage

    def measure(self, shape: str, name: str, route: str, tables: list[Table]) -> Result:
        work = WORKS[name]
        baseline = self.results.get((shape, work.baseline, route))
        with ThreadPoolExecutor(len(tables)) as pool:
            each = pool.map if work.waits else map
            small, large = each(lambda table: self.once(work, table, route), tables)
        result = Result(shape, name, route, small, large, baseline.large if baseline else None)
        # The first scan also warms the servers up.
        if name == "scan" or (not work.writes and result.gaps() and large.seconds < REPEAT_SECONDS):
            result.small, result.large = (
                min(first, self.once(work, table, route), key=lambda usage: usage.seconds)
                for first, table in zip((small, large), tables, strict=True)
            )
        return result

    def run_work(self, shape: str, name: str, tables: list[Table]) -> None:
        def line(route: str) -> str:
            if route == "thrift1" and WORKS[name].needs_versions and SHAPES[shape].versions > 1:
                return f"{name:<16}{route:<8}not possible, since it gives only one version"
            try:
                result = self.results[shape, name, route] = self.measure(shape, name, route, tables)
            except WrongAnswer as wrong:
                self.wrong.append(f"{name}, {SHAPES[shape].title}, {route}: {wrong}")
                return f"{name:<16}{route:<8}a wrong answer"
            return result.line()

        with ThreadPoolExecutor(len(self.routes)) as pool:
            for text in (pool.map if WORKS[name].waits else map)(line, self.routes):
                print(text, flush=True)

    def run_shape(self, shape: str, names: list[str], tables: list[Table]) -> None:
        client = Client(self.cluster.gateway("thrift2"))
        sizes = " and ".join(f"{table.rows:,}" for table in tables)
        print(f"\n{SHAPES[shape].title}: {sizes} rows\n{HEADER}", flush=True)
        for makes, group in itertools.groupby(names, lambda name: WORKS[name].makes):
            made = {makes.format(t=t, route=route) for t in tables for route in self.routes} - {""}
            create_empty(client, sorted(made), SHAPES[shape].versions)
            for name in group:
                self.run_work(shape, name, tables)
            client.drop(*made)


def with_what_they_need(names: set[str]) -> list[str]:
    needed = {other for name in names for other in (WORKS[name].baseline, WORKS[name].after)}
    if needed - {""} <= names:
        return [name for name in WORKS if name in names]
    return with_what_they_need(names | needed - {""})


def worst_gaps(results: list[Result]) -> Iterator[str]:
    """For each command and shape, the connection on which it is worst."""
    missed = sorted((r for r in results if r.gaps()), key=lambda r: max(r.gaps()), reverse=True)
    worst: dict[tuple[str, str], Result] = {}
    for result in missed:
        worst.setdefault((result.work, result.shape), result)
    yield f"\n{len(missed)} of {len(results)} runs miss a goal. The worst, and by what factor:"
    for result in list(worst.values())[:WORST_GAPS]:
        gaps = sorted(result.gaps(), reverse=True)
        where = f"{result.work}, {SHAPES[result.shape].title}, {result.route}"
        words = "; ".join(text for _, text in gaps)
        yield f"{gaps[0][0]:5.1f}  {where}: {result.large.seconds:.2f} s; {words}"


def summary(results: list[Result]) -> Iterator[str]:
    """A table in Markdown, with a line for each command."""
    yield "\n| Command | Compared with | Median ratio | Worst ratio | Longest time | Most memory |"
    yield "|---|---|---|---|---|---|"
    for name, work in WORKS.items():
        if runs := [result for result in results if result.work == name]:
            ratios = sorted((r.ratio, SHAPES[r.shape].title) for r in runs if r.ratio)
            median = f"{statistics.median(ratio for ratio, _ in ratios):.1f}" if ratios else ""
            worst = f"{ratios[-1][0]:.1f} ({ratios[-1][1]})" if ratios else ""
            longest = max(runs, key=lambda result: result.large.seconds)
            seconds = f"{longest.large.seconds:.2f} s ({SHAPES[longest.shape].title})"
            memory = f"{max(result.large.megabytes for result in runs):.0f} MB"
            yield f"| {name} | {work.baseline} | {median} | {worst} | {seconds} | {memory} |"


def run(cluster: Cluster, only: Sequence[str] = ()) -> None:
    """`only` names shapes, commands and connections. Of a kind that it does not name, all run."""
    kinds = {"shapes": [*SHAPES], "commands": [*WORKS], "connections": [*ROUTES]}
    if unknown := set(only).difference(*kinds.values()):
        known = "".join(f"\n{kind}: {', '.join(names)}" for kind, names in kinds.items())
        sys.exit(f"Not known: {', '.join(sorted(unknown))}. There are these names:{known}")
    shapes, works, routes = ([n for n in names if n in only] or names for names in kinds.values())

    began = time.perf_counter()
    matrix = Matrix(cluster, routes)
    client = Client(cluster.gateway("thrift2"))
    with operator(cluster) as operate:
        for shape in shapes:
            with (
                tempfile.TemporaryDirectory() as folder,
                both_sizes(client, operate, shape, Path(folder)) as tables,
            ):
                matrix.run_shape(shape, with_what_they_need(set(works)), tables)
    results = list(matrix.results.values())
    print(*worst_gaps(results), *summary(results), sep="\n")
    print(f"\nThe shapes took {time.perf_counter() - began:.0f} s.", flush=True)
    if matrix.wrong:
        sys.exit("\n".join(["These answers were wrong:", *matrix.wrong]))
