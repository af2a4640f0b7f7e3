"""Fixtures for all tests. Those that ask for the cluster get the `hbase` mark."""

import os
import uuid

import pytest

from tests.hbase import calls
from tests.hbase.cells import FAMILIES, put_cells
from tests.hbase.client import as_bytes
from tests.hbase.cluster import shared_cluster
from tests.hbase.direct import direct_targets
from tests.paths import KEPT_CLUSTER
from tests.screen.terminal import Terminal

# The tests' Java processes live for minutes, too short for the optimising compiler to pay off.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -Djruby.compile.mode=OFF")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "cluster" in item.fixturenames:
            item.add_marker(pytest.mark.hbase)
    items.sort(key=lambda item: item.get_closest_marker("hbase") is not None)


@pytest.fixture(autouse=True)
def _private_folders(tmp_path, monkeypatch):
    for kind in ("STATE", "CONFIG"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", os.fspath(tmp_path / kind.lower()))


@pytest.fixture(scope="session")
def cluster():
    with shared_cluster() as running:
        yield running


@pytest.fixture(scope="session")
def filled(cluster):
    return calls.fill(cluster)


def state_of(cluster, client):
    regions = client.call("getAllRegionLocations", b"calls")
    return {
        "running": cluster.running(),
        "tables": client.tables(),
        "regions of calls": {as_bytes(r.regionInfo.startKey): r.serverName for r in regions},
        "rows of calls": len(client.results("calls", filterString=b"FirstKeyOnlyFilter()")),
    }


@pytest.fixture(scope="module")
def client(cluster, filled):
    """Each file of tests must leave the cluster as it found it. That cannot be checked on the
    cluster of `./dev hbase`, where a person may be at work too."""
    if cluster.home == os.fspath(KEPT_CLUSTER):
        yield filled
        return
    before = state_of(cluster, filled)
    yield filled
    assert state_of(cluster, filled) == before


@pytest.fixture(scope="module")
def gateway(cluster, client):
    """The target for a kind of gateway, or for a way with none. `calls` is filled there."""
    direct = direct_targets(cluster)
    return lambda kind="thrift2": direct.get(kind) or f"127.0.0.1:{cluster.gateway(kind)}"


@pytest.fixture(scope="module")
def make_table(client):
    """Creates and fills a table through the independent client, and returns its name."""
    made = []

    def make(rows, splits=(), **options):
        made.append(f"t_{uuid.uuid4().hex[:8]}")
        client.create(made[-1], splits, **options)
        client.put(made[-1], rows.items())
        return made[-1]

    yield make
    client.drop(*filter(client.exists, made))


@pytest.fixture(scope="module")
def make_versioned(client, make_table):
    """The same for cells with timestamps, in three families that keep three versions."""

    def make(rows, splits=(), **options):
        table = make_table({}, splits, **{"families": FAMILIES, "maxVersions": 3} | options)
        put_cells(client, table, rows)
        return table

    return make


@pytest.fixture
def new_name(client, gateway):
    """A name for tables that rowscope itself will create."""
    name = f"n_{uuid.uuid4().hex[:8]}"
    yield name
    client.drop(*client.tables(f"{name}.*"))


@pytest.fixture
def start():
    """Opens the interface in a pseudo-terminal. It must later quit cleanly."""
    terminals = []

    def open_terminal(*words, **options):
        terminals.append(Terminal(*words, **options))
        return terminals[-1]

    yield open_terminal
    for terminal in terminals:
        terminal.close()
