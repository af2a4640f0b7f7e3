"""A job with two connections, whose puts keep their timestamps. It is copy_cells.c."""

import pytest

from tests.hbase.client import as_bytes
from tests.hbase.relay import Relay
from tests.paths import CHECKED, ROOT
from tests.program import run

TIMES = [0, 1, 1_550_031_132_000, 2**62]
KEYS = [b"a", b"z"]


def copy(*words, code=0, **variables):
    return run(*words, code=code, program=CHECKED.parent / "copy_cells", **variables)


def cells(client, table):
    return [
        (as_bytes(result.row), as_bytes(cell.qualifier), cell.timestamp, as_bytes(cell.value))
        for result in client.results(table, maxVersions=10)
        for cell in result.columnValues
    ]


@pytest.fixture(scope="module")
def original(client, make_table):
    table = make_table({}, maxVersions=10)
    for time in TIMES:
        client.put(table, [(key, {b"f:a": b"%d" % time, b"f:b": b""}) for key in KEYS], time)
    assert len(cells(client, table)) == 2 * len(KEYS) * len(TIMES)
    return table


@pytest.fixture
def profiles(tmp_path):
    path = tmp_path / "config/rowscope/profiles"
    path.parent.mkdir(parents=True)
    return path


@pytest.mark.parametrize(
    ("source", "target"),
    [("thrift2", "rpc"), ("rpc", "thrift2"), ("zookeeper", "thrift2-framed-compact")],
)
def test_every_version_keeps_its_timestamp(client, gateway, make_table, original, source, target):
    table = make_table({}, [b"m"], maxVersions=10)
    for _ in range(2):
        copy(gateway(source), original, gateway(target), table)
        assert cells(client, table) == cells(client, original)


def test_the_demo_keeps_the_newest(gateway, original):
    lines = copy(gateway(), original, "demo", "copied").out.splitlines()
    assert lines == [f"{key} f:{column} {TIMES[-1]}" for key in "az" for column in "ab"]


def test_thrift1_refuses_timestamps(client, gateway, make_table, original):
    table = make_table({})
    refusal = copy(gateway(), original, gateway("thrift1"), table, code=2).err
    assert "Thrift1 cannot write a timestamp" in refusal
    assert cells(client, table) == []


def test_a_missing_interface_is_refused(gateway, original):
    snapshot = f"file:{next((ROOT / 'tests/formats').glob('snapshot-1*'))}"
    assert "cannot be written to" in copy(gateway(), original, snapshot, "calls", code=2).err
    assert "a snapshot holds no rows" in copy(snapshot, "calls", "demo", "copied", code=2).err


def test_each_connection_has_its_own_credentials(cluster, client, make_table, original, profiles):
    table = make_table({}, maxVersions=10)
    port = cluster.gateway("thrift2-http")
    with Relay(f":{port}") as one, Relay(f":{port}") as other, Relay(f":{port}") as plain:
        profiles.write_text(
            f"[one]\nconnect = http://{one.address}\nheader = Token=env:ONE\n"
            f"[other]\nconnect = http://{other.address}\nheader = Token=env:OTHER\n"
        )
        secrets = {"ONE": "first-secret", "OTHER": "second-secret"}
        copy("@one", original, "@other", table, **secrets)
        assert cells(client, table) == cells(client, original)
        copy("@one", original, f"http://{plain.address}", table, **secrets)
    cluster.kill("thrift2-http")
    assert [
        [secret for secret in secrets.values() if relay.count(secret.encode())]
        for relay in (one, other, plain)
    ] == [["first-secret"], ["second-secret"], []]
    assert plain.requests


def test_the_other_profile_can_forbid_writing(client, gateway, make_table, original, profiles):
    table = make_table({})
    profiles.write_text(f"[guarded]\nconnect = {gateway()}\nread-only = true\n")
    assert "--write is forbidden" in copy(gateway(), original, "@guarded", table, code=2).err
    assert cells(client, table) == []
