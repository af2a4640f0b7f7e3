"""A copy ends whole or with an error, whatever happens to it or to the tables meanwhile."""

import itertools
import json
import random
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tests.hbase import events
from tests.hbase.cells import FAMILIES, count_cells, put_cells, random_rows, stored
from tests.hbase.client import Client, idl, table_name
from tests.hbase.cluster import own_cluster
from tests.hbase.direct import direct_targets, fragile_cluster, operator
from tests.hbase.events import START, by_time, salted
from tests.hbase.relay import LoseReply, Relay, Socks
from tests.paths import CHECKED, ROOT
from tests.program import ask, environment, run, wait_until

ALL = ["--full-scan", "--write"]
EVENTS = events.generate(2000)
OLD, NEW = events.both_tables(EVENTS)


@pytest.mark.parametrize("kind", ["thrift2", "rpc"])
def test_each_reply_is_lost_in_turn(client, gateway, make_versioned, kind):
    """Each round copies other rows, so that an earlier one cannot hide a loss."""
    rounds = [random_rows(number, 30) for number in range(60)]
    rows = {
        b"%02d" % n + key: cells for n, some in enumerate(rounds) for key, cells in some.items()
    }
    rows |= {b"%02dwide" % n: {(b"f:%d" % c, 1): b"" for c in range(1200)} for n in range(60)}
    source, target = make_versioned(rows), make_versioned({})
    whole = []
    for number in itertools.count(1):
        lose = LoseReply(number)
        with Relay(gateway(), lose) if kind == "thrift2" else Socks(lose) as relay:
            way = ["-c", relay.address]
            if kind == "rpc":
                way = ["-c", gateway(kind), "--proxy", f"socks5h://{relay.address}"]
            words = [*way, "-t", source, "--to-table", target, "--prefix", f"{number:02d}"]
            copied = ask("copy", *words, "--write", code=None)
        if copied.code == 0:
            whole.append(b"%02d" % number)
        else:
            assert copied.code in (3, 4), copied.err
        if not lose.happened:
            break
    assert len(whole) > 8
    found = stored(client, target)
    assert {k: c for k, c in found.items() if k[:2] in whole} == {
        k: c for k, c in rows.items() if k[:2] in whole
    }


def saved_points(tmp_path):
    return [json.loads(path.read_text()) for path in tmp_path.glob("state/rowscope/copy-*.json")]


def interrupt(words, tmp_path, past, how):
    """Once the copy has saved a point past so many rows."""
    command = [CHECKED, "copy", *words, "--rate", "400"]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: any(point["read"] > past for point in saved_points(tmp_path)))
        process.send_signal(how)
    assert process.returncode == (-how if how == signal.SIGKILL else 130)
    return saved_points(tmp_path)[0]["read"]


def test_killed_and_resumed(client, gateway, make_versioned, tmp_path):
    bad = {by_time(event)[:5] + b"x" + by_time(event): {(b"f:", 1): b""} for event in EVENTS[:3]}
    bad |= {by_time(event)[:13]: {(b"f:", 1): b""} for event in EVENTS[50::100]}
    source, target = make_versioned(OLD | bad), make_versioned({})
    rejects = tmp_path / "rejects"
    words = ["-c", gateway("rpc"), "-t", source, "--to-table", target, *ALL, "--rejects", rejects]
    words += [*events.to_salted(tmp_path), "--resume"]
    done = interrupt(words, tmp_path, 100, signal.SIGKILL)
    done = interrupt(words, tmp_path, done, signal.SIGINT)
    assert done < len(OLD)

    # What was done is not read again.
    put_cells(client, source, {by_time(EVENTS[0]): {(b"f:late", 1): b""}})
    counts = {"written": len(OLD), "unchanged": 0, "rejected": len(bad), "failed": 0}
    assert ask("copy", *words, code=4).rows == [
        {"read": len(OLD | bad), **counts, "cells": count_cells(OLD)}
    ]
    assert stored(client, target) == NEW
    assert rejects.read_bytes().split() == sorted(bad)
    assert saved_points(tmp_path) == []


def test_a_truncated_target_is_not_resumed(client, gateway, make_versioned, tmp_path):
    source, target = make_versioned(OLD), make_versioned({})
    words = ["-c", gateway(), "-t", source, "--to-table", target, *ALL, "--resume"]
    interrupt(words, tmp_path, 100, signal.SIGKILL)
    client.disable(target)
    client.call("truncateTable", table_name(target), False)
    assert "may have been created again" in run("copy", *words).err
    assert stored(client, target) == OLD


def test_a_saved_point_of_version_1(client, gateway, make_versioned, tmp_path):
    source, target = make_versioned(OLD), make_versioned({})
    words = ["-c", gateway(), "-t", source, "--to-table", target, *ALL, "--resume"]
    interrupt(words, tmp_path, 0, signal.SIGKILL)
    [path] = tmp_path.glob("state/rowscope/copy-*.json")
    # The sample's tables are gone, so it gets the region ids of these.
    ids = {side: saved_points(tmp_path)[0][side] for side in ("source", "target")}
    sample = json.loads((ROOT / "tests/formats/copy-resume-1.json").read_text()) | ids
    for change, cause in [({"version": 2}, "a newer rowscope"), ({"read": "x"}, "is damaged")]:
        path.write_text(json.dumps(sample | change))
        assert cause in run("copy", *words, code=2).err
    path.write_text(json.dumps(sample))
    [report] = ask("copy", *words).rows
    rest = {key: OLD[key] for key in sorted(OLD)[1000:]}
    assert (report["written"], report["cells"]) == (len(OLD), 4000 + count_cells(rest))
    assert rest.items() <= stored(client, target).items()
    assert sorted(OLD)[999] not in stored(client, target)


def test_the_cost_comes_first_and_then_the_progress(gateway, make_versioned, new_name, start):
    words = ["-c", gateway("rpc"), "-t", make_versioned(OLD), "--to-table", new_name, *ALL]
    screen = start("copy", *words, "--rate", "600", size=(160, 24))
    screen.find(r"(?s)this reads every row.*\d+%.* rows read, [\d,]+/s, \d+ s left")
    assert screen.exit_code() == 0
    screen.see("2000 2000 0 0 0").gone("left")


class Writer(threading.Thread):
    """An application that adds, changes and deletes events, and remembers what it has done."""

    def __init__(self, client, table, key_of, values):
        super().__init__()
        self.client, self.table, self.key_of, self.values = client, table, key_of, values
        self.stopped = threading.Event()
        self.steps = 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self.join()

    def run(self):
        chance = random.Random(self.table)
        while not self.stopped.wait(0.002):
            self.steps += 1
            event = chance.choice(list(self.values))
            if self.steps % 3 == 0:
                self.client.delete(self.table, self.key_of(event))
                del self.values[event]
                continue
            if self.steps % 3 == 1:
                event = (f"new{self.steps}", START + chance.randrange(2_000_000))
            self.values[event] = b"%d" % self.steps
            self.client.put(self.table, [(self.key_of(event), {b"f:v": self.values[event]})])

    def wait_for_steps(self):
        wanted = self.steps + 30
        wait_until(lambda: self.steps > wanted)


def now():
    time.sleep(0.005)
    moment = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    time.sleep(0.005)
    return moment


def test_a_table_that_is_being_written(cluster, client, gateway, make_table, new_name, tmp_path):
    """The steps of docs/change-a-key.md."""
    values = dict.fromkeys(EVENTS, b"0")
    source = make_table({by_time(event): {b"f:v": value} for event, value in values.items()})
    words = ["-c", gateway("rpc"), "-t", source, "--to-table", new_name, "--full-scan"]
    words += events.to_salted(tmp_path)
    with Writer(client, source, by_time, values) as old:
        first = now()
        run("copy", *words, "--write", "--rate", "1500")
        old.wait_for_steps()
        second = now()
        caught_up = ask("copy", *words, "--write", "--written", f"{first}..")
        assert 10 < caught_up.column("written")[0] < len(EVENTS) / 2
        old.wait_for_steps()
    run("copy", *words, "--write", "--written", f"{second}..")
    switched = now()

    deleted_before = {salted(event) for event in EVENTS if event not in values}
    at_switch = set(values)
    with Writer(client, new_name, salted, values) as new:
        new.wait_for_steps()
    script = tmp_path / "deleted.rb"
    result = ask("diff", *words, "--written", f"..{switched}", "--deletes", script, code=1)
    assert set(result.column("kind")) == {"extra", "missing"}
    # The only rows that are missing are those that the application has deleted since.
    missing = {row["key"].encode() for row in result.rows if row["kind"] == "missing"}
    assert missing == {by_time(event) for event in at_switch - set(values)}
    assert deleted_before & set(client.scan(new_name))
    cluster.shell(script.read_text())
    assert client.scan(new_name) == {salted(e): {b"f:v": value} for e, value in values.items()}


@pytest.fixture(scope="module")
def fragile():
    with fragile_cluster() as cluster:
        yield cluster


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["split", "move", "kill"])
def test_another_cluster_changes_in_mid_copy(
    client, gateway, make_versioned, fragile, tmp_path, fault
):
    far = Client(fragile.gateway("thrift2"))
    table = make_versioned(OLD)
    far.create(table, [b"\1", b"\2", b"\3"], FAMILIES, maxVersions=3)
    words = ["-c", gateway("rpc"), "-t", table, "--to", direct_targets(fragile)["rpc"]]
    words += ["--full-scan", *events.to_salted(tmp_path)]
    with operator(fragile) as operate, ThreadPoolExecutor() as pool:
        operate(f"move {table} {fragile.ports['doomed regionserver']}")
        copying = pool.submit(ask, "copy", *words, "--write", "--rate", "80", code=None)
        wait_until(lambda: any(point["written"] for point in saved_points(tmp_path)))
        if fault == "kill":
            fragile.kill("doomed")
        else:
            operate(f"split {table} \1d2" if fault == "split" else f"move {table}")
        assert not copying.done()
        assert copying.result().code == 0, copying.result().err
    assert stored(far, table) == NEW
    assert ask("diff", *words).rows == []
    assert stored(client, table) == OLD


@pytest.mark.slow
@pytest.mark.hbase
def test_labels_are_named_before_the_copy():
    controller = "org.apache.hadoop.hbase.security.visibility.VisibilityController"
    settings = {f"hbase.coprocessor.{role}.classes": controller for role in ("master", "region")}
    with own_cluster(servers=1, more_settings=settings) as labelled:
        client = Client(labelled.gateway("thrift2"))
        client.create("t")
        client.call("put", b"t", idl().TPut(b"a", [idl().TColumnValue(b"f", b"a", b"1")]))
        for target in (direct_targets(labelled)["rpc"], f"127.0.0.1:{client.port}"):
            said = run(
                "copy", "-c", target, "-t", "t", "--to-table", "u", "--full-scan", "--dry-run"
            )
            assert "this cluster uses visibility labels" in said.err
            assert "cell ACLs" not in said.err
