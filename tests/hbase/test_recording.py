"""Recording the real cluster, through outages and changes of its regions."""

import pytest

from tests.hbase import calls, traffic
from tests.hbase.relay import HangUp, Relay
from tests.program import ask, run, wait_until
from tests.recorder import query, recording


def hang_up(*_):
    raise HangUp


def test_an_outage_is_a_gap_and_a_hot_phone_is_named(
    cluster, client, gateway, make_table, tmp_path
):
    table, path = make_table(calls.generate(300, 50), calls.SPLITS[9::10]), tmp_path / "load.db"
    with Relay(cluster.metrics) as master, Relay(gateway()) as thrift:
        where = ["-c", thrift.address, "-t", table, "--metrics", master.address]
        with recording(path, *where) as recorder:
            working = master.tamper
            master.tamper = thrift.tamper = hang_up
            recorder.hear("a gap begins")
            master.tamper = thrift.tamper = working
            recorder.hear("the gap has ended")
            with traffic.running(client, table, "hot-phone"):
                while (incident := recorder.next_incident())["kind"] != "hot-region":
                    continue
            recorder.stop()
    assert (incident["table"], incident["region"]) == (table, traffic.HOT_REGION // 10)
    assert (incident["who"], incident["reading"]) == (traffic.HOT_PHONE, "hot-key")
    began, ended = query(path, "SELECT began, ended FROM gaps")[0]
    inside = f"step = 0 AND ended > {began} AND began < {ended}"
    assert query(path, f"SELECT count(*) FROM samples WHERE {inside}") == [(0,)]
    at, before = str(incident["peak_time"]), str(began - 1)
    top = ask("top", "-c", f"file:{path}", "--at", at, "--versus", before).rows[0]
    assert top["region"] == incident["region"]
    assert top["writes_before"] < 100 <= top["writes"]
    assert top["writes"] == pytest.approx(incident["peak"], abs=1)


def test_with_no_gateway_and_no_web_port(client, gateway, make_table, tmp_path):
    table, path = make_table(calls.generate(300, 50), calls.SPLITS[9::10]), tmp_path / "load.db"
    with recording(path, "-c", gateway("rpc"), "-t", table, "--metrics", "off") as recorder:
        with traffic.running(client, table, "hot-phone"):
            while (incident := recorder.next_incident())["kind"] != "hot-region":
                continue
        recorder.stop()
    assert (incident["region"], incident["who"]) == (traffic.HOT_REGION // 10, traffic.HOT_PHONE)
    assert traffic.HOT_PHONE in ask("incidents", "-c", f"file:{path}").column("who")


def test_the_probe_of_another_rowscope_is_no_incident(client, gateway, make_table, tmp_path):
    table, path = make_table(calls.generate(300, 50), calls.SPLITS[9::10]), tmp_path / "load.db"
    where = ["-c", gateway("rpc"), "-t", table]
    with (
        traffic.running(client, table, "hot-phone"),
        recording(path, *where, "--no-probe") as recorder,
    ):
        wait_until(lambda: query(path, "SELECT 1 FROM incidents WHERE measure = 'writes'"))
        assert ask("probe", *where).rows[0]["who"] == traffic.HOT_PHONE
        wait_until(lambda: query(path, "SELECT 1 FROM rates WHERE reads >= 100"))
        recorder.stop()
    assert query(path, "SELECT measure FROM incidents WHERE kind = 'hot-region'") == [("writes",)]


def test_with_no_figures_there_is_no_file(gateway, tmp_path):
    result = run("record", "-c", gateway(), "-t", "calls", tmp_path / "load.db", code=3)
    assert "--metrics URL" in result.err
    assert not list(tmp_path.glob("load.db*"))


@pytest.mark.slow
def test_all_tables_are_followed_through_a_split(cluster, gateway, make_table, tmp_path):
    table, path = make_table({b"a": traffic.CELLS, b"x": traffic.CELLS}, [b"c"]), tmp_path / "r.db"
    where = ["-c", gateway(), "--metrics", cluster.metrics, "--no-probe"]
    with recording(path, *where) as recorder:
        ((before,),) = query(path, "SELECT min(began) FROM samples")
        cluster.shell(f"split '{table}', 'm'")
        alive = f"SELECT * FROM regions WHERE table_name = '{table}' AND until IS NULL"
        wait_until(lambda: len(query(path, alive)) == 3)
        recorder.stop()
    saved = ["-c", f"file:{path}", "-t", table]
    assert ask("regions", *saved, "--at", str(before)).column("start") == ["", "c"]
    assert ask("regions", *saved).column("start") == ["", "c", "m"]
    assert len(set(ask("tables", "-c", f"file:{path}").column("table"))) > 1
