"""examples/hadoop, under Hadoop's local runner, checked by the independent client."""

import json
import os
import shlex
import subprocess
import uuid

import pytest

from tests.hbase import events
from tests.hbase.cells import put_cells, random_rows, stored
from tests.hbase.cluster import jars
from tests.hbase.relay import HangUp, Relay
from tests.paths import CHECKED, ROOT
from tests.program import Result, environment, printed

EXAMPLE = ROOT / "examples/hadoop"
SPLITS = [b"\t a\n", b" \"'$(touch hit)`touch hit` ", b'-\\x41\\",', b"\xfe\0"]
EDGES = {key: {(b"f:a", 1): b""} for split in SPLITS for key in (split[:-1], split, split + b"\0")}
ROWS = random_rows("hadoop", 300) | EDGES
EVENTS = events.generate(200)
OLD, NEW = events.both_tables(EVENTS)
MIDDLE = [events.by_time(EVENTS[100])]


def write_script(path, text):
    path.write_text(f"#!/bin/bash\n{text}\n")
    path.chmod(0o700)


class Hadoop:
    """A folder with `hadoop` and `rowscope`. Like the real one, the first only starts Java."""

    def __init__(self, cluster, folder):
        self.folder = folder
        settings = {"hadoop.tmp.dir": f"{folder}/hadoop-tmp"}
        java = cluster.command("hadoop", [jars("server"), jars("mapreduce")], settings)
        (folder / "bin").mkdir()
        write_script(
            folder / "bin/hadoop",
            "case $1 in jar) main=util.RunJar ;; fs) main=fs.FsShell ;; esac\n"
            f'exec {shlex.join(java)} "org.apache.hadoop.$main" "${{@:2}}"',
        )
        self.before_rowscope("")

    def before_rowscope(self, lines):
        write_script(self.folder / "bin/rowscope", f'real={CHECKED}\n{lines}\nexec $real "$@"')

    def run(self, command, code, stdin="", **variables):
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            text=True,
            cwd=self.folder,
            env=environment(
                PATH=f"{self.folder}/bin:{os.environ['PATH']}",
                STREAMING_JAR=str(next(jars("mapreduce").glob("hadoop-streaming-*.jar"))),
                **variables,
            ),
            timeout=300,
            check=False,
        )
        assert done.returncode == code, done.stderr[-6000:]
        return Result(code, done.stdout, done.stderr)

    def job(self, command, *words, code=0):
        output = self.folder / uuid.uuid4().hex
        quick = ["-D", "mapreduce.client.completion.pollinterval=100"]
        quick += ["-D", "mapreduce.client.progressmonitor.pollinterval=100"]
        quick += ["-D", f"mapreduce.jobtracker.staging.root.dir={self.folder}/staging"]
        return self.run([EXAMPLE / "job.sh", command, output, *words, *quick], code)

    def task(self, kind, *words, code=0, **variables):
        """One task on the whole table, with no Hadoop."""
        (self.folder / "rowscope-options").write_text(f"options=({shlex.join(map(str, words))})")
        return self.run([EXAMPLE / "task.sh"], code, f"{kind}\t--start=\t--stop=\n", **variables)


@pytest.fixture
def hadoop(cluster, tmp_path):
    return Hadoop(cluster, tmp_path)


@pytest.fixture(scope="module")
def with_bad_key(make_versioned):
    return make_versioned(OLD | {b"0 is no event": {(b"f:a", 1): b""}}, MIDDLE)


def test_a_task_fails_once(client, gateway, make_versioned, new_name, hadoop):
    """The local runner tries a task only once, so there the whole job is run again."""
    table = make_versioned(ROWS, SPLITS)
    words = ["-c", gateway(), "-t", table, "--to-table", new_name]
    hadoop.before_rowscope(
        f'if [[ $* == *"--start=-"* ]] && mkdir {hadoop.folder}/failed; then\n'
        '    exec timeout --signal KILL 2 $real "$@" --rate 20\nfi'
    )
    failed = hadoop.job("copy", *words, "--write", code=3)
    assert "subprocess failed with code 137" in failed.err
    assert "the job failed, so the copy is not complete" in failed.err
    assert set(EDGES) & stored(client, new_name).keys()
    assert stored(client, new_name).keys() < ROWS.keys()

    # Ranges that overlapped would read a row twice.
    again = hadoop.job("copy", *words, "--write")
    assert f"{len(ROWS)} rows read: {len(ROWS)} written, 0 unchanged and 0 rejected" in again.err
    assert "number of splits:5" in again.err
    assert stored(client, new_name) == ROWS
    assert not (hadoop.folder / "hit").exists()


def test_a_new_key(client, gateway, with_bad_key, new_name, hadoop, tmp_path):
    schemes = tmp_path / "a, b #c"
    schemes.mkdir()
    words = ["-c", gateway("rpc"), "-t", with_bad_key, "--to-table", new_name]
    words += events.to_salted(schemes)
    copied = hadoop.job("copy", *words, "--write", code=4)
    assert copied.out == "0\\x20is\\x20no\\x20event\n"
    assert "201 rows read: 200 written, 0 unchanged and 1 rejected" in copied.err
    assert stored(client, new_name) == NEW

    # Both tables now have as many rows.
    put_cells(client, new_name, {b"\2extra": {(b"f:a", 1): b""}})
    put_cells(client, new_name, {events.salted(EVENTS[150]): {(b"g:new", 1): b""}})
    compared = hadoop.job("diff", *words, code=1)
    assert sorted((row["kind"], row["key"]) for row in compared.rows) == [
        ("changed", events.by_time(EVENTS[150]).decode()),
        ("missing", "0 is no event"),
    ]
    assert "1 missing, 1 changed and 1 extra" in compared.err


@pytest.mark.slow
def test_one_extra_row_is_enough(client, gateway, make_versioned, hadoop, tmp_path):
    old, new = make_versioned(OLD, MIDDLE), make_versioned(NEW, [b"\2", b"\xff"])
    words = ["-c", gateway(), "-t", old, "--to-table", new, *events.to_salted(tmp_path)]
    assert "0 missing, 0 changed and 0 extra" in hadoop.job("diff", *words).err
    put_cells(client, new, {events.salted(EVENTS[0], off=1): NEW[events.salted(EVENTS[0])]})
    assert "0 missing, 0 changed and 1 extra" in hadoop.job("diff", *words, code=1).err


@pytest.mark.slow
def test_diff_under_the_same_keys(client, gateway, make_versioned, hadoop):
    one, other = make_versioned(ROWS, SPLITS), make_versioned(ROWS)
    words = ["-c", gateway(), "-t", one, "--to", gateway("rpc"), "--to-table", other]
    assert hadoop.job("diff", *words).out == ""
    client.delete(other, SPLITS[1])
    put_cells(client, other, {SPLITS[0]: {(b"g:", 9): b""}, b"\xff" * 20: {(b"g:", 9): b""}})
    lines = hadoop.job("diff", *words, code=1).out.splitlines()
    assert sorted((row["kind"], row["to_key"]) for row in map(json.loads, lines)) == [
        ("changed", printed(SPLITS[0])),
        ("extra", printed(b"\xff" * 20)),
        ("missing", printed(SPLITS[1])),
    ]


def test_a_copy_that_rejects_a_row_and_then_stops_is_a_failure(
    client, gateway, with_bad_key, new_name, hadoop, tmp_path
):
    """It has the exit code of a copy that only rejects, and no row has failed."""

    def hang_up_at_the_end(request, reply):
        is_written = b"putMultiple" in b"".join(relay.requests) and stored(client, new_name) == NEW
        if is_written and b"putMultiple" not in request:
            raise HangUp
        return reply

    with Relay(gateway(), hang_up_at_the_end) as relay:
        words = ["-c", relay.address, "-t", with_bad_key, "--to-table", new_name, "--write"]
        hadoop.before_rowscope(f"exec > >(tee {tmp_path}/report)")
        stopped = hadoop.task("copy", *words, *events.to_salted(tmp_path), code=4)
    report = json.loads((tmp_path / "report").read_text())
    assert (report["rejected"], report["failed"]) == (1, 0)
    assert stopped.out == ""


def test_a_long_task_reports_its_status(gateway, with_bad_key, hadoop):
    words = ["-c", gateway(), "-t", with_bad_key, "--to-table", "none", "--dry-run", "--rate", "80"]
    done = hadoop.task("copy", *words, mapreduce_task_timeout="4000")
    assert done.err.count("reporter:status:") >= 2
    assert done.out.endswith("done\t1\n")


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("copy --to-table other", 2, "add --write"),
        ("copy --to-table other --write --start a", 2, "'--start' is not one of the options"),
        ("copy --to-scheme calls-day --write", 2, "give -s too"),
        ("diff --to-table none", 3, "none"),
        (
            "diff --to-table b -s calls --to-scheme calls-day --written 2h",
            2,
            "cannot take --written",
        ),
    ],
)
def test_mistakes_are_found_before_the_job(gateway, with_bad_key, hadoop, words, code, message):
    command, *options = words.split()
    refused = hadoop.job(command, "-c", gateway(), "-t", with_bad_key, *options, code=code)
    assert message in refused.err
    assert not list(hadoop.folder.glob("*.tasks"))
