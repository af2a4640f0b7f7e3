"""--resume carries on in the table that the export began in, and in no other."""

import json
import signal

import pytest

from tests.hbase.client import table_name
from tests.hbase.direct import operator
from tests.hbase.test_exports import spawn
from tests.program import ask, run, wait_until

KINDS = ["thrift1", "thrift2", "rpc"]
ROWS = {b"%04d" % i: {b"f:v": b"x"} for i in range(3000)}
FIRST_RELEASE = ["version", "request", "bytes", "rows", "last_key", "columns"]


def interrupt(path, *words):
    with spawn(*words, "-o", path, "--rate", "100") as export:
        wait_until(path.with_name(f"{path.name}.resume").exists)
        export.kill()


@pytest.fixture
def begin(gateway, tmp_path):
    """Leaves an export unfinished for each way to connect, and one as the first releases did."""

    def begin_exports(table):
        words = ["scan", "-t", table, "--full-scan", "-f", "jsonl"]
        exports = {tmp_path / kind: [*words, "-c", gateway(kind)] for kind in KINDS}
        exports[tmp_path / "released"] = [*words, "-c", gateway()]
        for path, command in exports.items():
            interrupt(path, *command)
        released = tmp_path / "released.resume"
        saved = json.loads(released.read_text())
        released.write_text(json.dumps({name: saved[name] for name in FIRST_RELEASE}))
        return exports

    return begin_exports


def test_a_table_that_was_made_again_is_refused(begin, make_table, client, tmp_path):
    table = make_table(ROWS, splits=[b"1500"])
    exports = begin(table)
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}

    def check(commands):
        for path, words in commands.items():
            assert "truncated or made again" in run(*words, "-o", path, "--resume", code=2).err
            assert not path.exists()
        assert all(before[path].startswith(path.read_bytes()) for path in before)

    client.disable(table)
    client.call("truncateTable", table_name(table), True)
    check(exports)
    client.put(table, ROWS.items(), timestamp=1000)
    check({path: words for path, words in exports.items() if path.name != "released"})
    client.drop(table)
    client.create(table, [b"1000", b"1500", b"2000"])
    client.put(table, ROWS.items())
    check(exports)


def test_a_table_that_is_truncated_during_the_export(make_table, client, gateway, tmp_path):
    table = make_table(ROWS)
    words = ["scan", "-c", gateway(), "-t", table, "--full-scan", "--rate", "100"]
    with spawn(*words, "-o", tmp_path / "x.csv") as export:
        wait_until((tmp_path / "x.csv.resume").exists)
        export.send_signal(signal.SIGSTOP)
        try:
            client.disable(table)
            client.call("truncateTable", table_name(table), False)
        finally:
            export.send_signal(signal.SIGCONT)
        assert "truncated or made again" in export.communicate()[1]
    assert export.returncode == 2
    assert not (tmp_path / "x.csv").exists()


def test_a_split_a_merge_and_a_move_change_nothing(begin, make_table, cluster, gateway):
    split, merged = make_table(ROWS), make_table(ROWS, splits=[b"1500"])
    exports = begin(split)
    path = next(iter(exports)).with_name("merged")
    exports[path] = ["scan", "-t", merged, "--full-scan", "-f", "jsonl", "-c", gateway()]
    interrupt(path, *exports[path])
    with operator(cluster) as operate:
        for operation in (f"split {split} 1500", f"merge {merged}", f"move {merged}"):
            operate(operation)
    assert len(ask("regions", "-c", gateway(), "-t", split).rows) == 2
    for path, words in exports.items():
        run(*words, "-o", path, "--resume")
        assert [json.loads(line)["key"].encode() for line in path.read_text().split()] == list(ROWS)


def test_what_the_first_part_lacked_is_remembered(make_table, gateway, tmp_path):
    table = make_table(ROWS | {b"0000": {b"f:v": b"=1", b"f:more": b"y"}})
    scheme = tmp_path / "v.scheme"
    scheme.write_text("field k text\nfield v text\nkey {k}\ncolumn f:v {v}\n")
    words = ["scan", "-c", gateway(), "-t", table, "-s", scheme, "--decode", "--full-scan"]
    interrupt(tmp_path / "x.csv", *words)
    words += ["-o", tmp_path / "x.csv", "--resume"]
    text = scheme.read_text()
    scheme.write_text(text + "field w text\ncolumn f:more {w}\n")
    assert "its scheme has changed" in run(*words, code=2).err
    scheme.write_text(text)
    message = run(*words, code=4).err
    assert "some cells were not shown" in message
    assert "1 value begins with" in message
