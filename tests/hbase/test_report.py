"""Reports from the real cluster, and the client that they name."""

import pytest

from tests.hbase import calls, traffic
from tests.hbase.client import idl
from tests.program import ask, run
from tests.recorder import recording


@pytest.fixture
def table(make_table):
    """A new one for each test, since a recorder would first probe the load that another left."""
    return make_table({traffic.HOT_ROW: traffic.CELLS}, calls.SPLITS[29::30])


@pytest.fixture
def where(cluster, gateway, table):
    return ["-c", gateway(), "-t", table, "--metrics", cluster.metrics, "--timeout", "60"]


@pytest.mark.slow
def test_a_live_writer(client, table, where, tmp_path):
    client.put(table, calls.generate(300, 50).items())
    with traffic.running(client, table, "hot-phone"):
        run("report", *where, tmp_path / "ticket.md")
        probe = ask("probe", *where, "--budget", "150", "--verbose")
    ticket = (tmp_path / "ticket.md").read_text()
    assert ticket.startswith(f"# Region {traffic.HOT_REGION // 30} of {table} is hot")
    assert f"| {traffic.HOT_PHONE} |" in ticket
    assert "rows written in the last" in probe.err
    assert probe.rows[0]["client"] == "127.0.0.1"


@pytest.mark.slow
def test_a_recorded_reader(client, table, where, tmp_path):
    path = tmp_path / "load.db"
    # Long calls, because a probe may not catch a short one in flight.
    gets = [idl().TGet(row=traffic.HOT_ROW)] * 2000
    with (
        traffic.repeating(lambda: client.call("getMultiple", table.encode(), gets)),
        recording(path, *where) as recorder,
    ):
        while (incident := recorder.next_incident())["measure"] != "reads" or not incident["name"]:
            continue
        recorder.stop()
    assert incident["client"] == "127.0.0.1"
    assert "127.0.0.1" in ask("incidents", "-c", f"file:{path}").column("client")
    run("report", "-c", f"file:{path}", tmp_path / "ticket.md")
    assert "**Client:** 127.0.0.1" in (tmp_path / "ticket.md").read_text()
