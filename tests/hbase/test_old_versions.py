"""HBase 1.4 and 2.4, on both services. 1.4's Thrift2 has no calls for tables, and ignores limit."""

import random
import re
from pathlib import Path

import pytest

from tests.hbase import calls
from tests.hbase.calls import PHONE
from tests.hbase.client import Client
from tests.hbase.cluster import VERSIONS, own_cluster
from tests.hbase.direct import direct_targets
from tests.program import ask, run

pytestmark = [pytest.mark.slow, pytest.mark.hbase]
WIDE = {b"f:%05d" % n: b"v" for n in range(9000)}


@pytest.fixture(scope="module", params=VERSIONS[:-1])
def old(request):
    with own_cluster(request.param, servers=1) as cluster:
        calls.fill(cluster).put("calls", [(b"wide", WIDE)])
        yield cluster


@pytest.fixture(params=["thrift1", "thrift2", "rpc", "zookeeper"])
def where(old, request):
    direct = direct_targets(old).get(request.param)
    return ["-c", direct or f"127.0.0.1:{old.gateway(request.param)}"]


def test_tables_and_regions(where):
    assert ask("tables", *where).column("table") == ["calls"]
    regions = ask("regions", *where)
    assert regions.column("end")[:-1] == regions.column("start")[1:] != []
    assert all(re.fullmatch("[0-9a-f]{32}", row["name"]) and row["server"] for row in regions.rows)
    for words in (["regions"], ["scan", "--limit", "1"], ["get", "k"]):
        assert "has no table 'absent'" in run(*words, *where, "-t", "absent", code=3).err


def test_lookup(where):
    expected = [key.decode() for key in calls.standard_rows() if f"_{PHONE}_2019".encode() in key]
    assert ask("lookup", *where, PHONE, "2019").column("key") == sorted(
        expected, key=lambda key: key[4:]
    )
    assert "no rows" in run("lookup", *where, PHONE, "2011-01", code=1).err


def test_scans(where):
    keys = sorted(key.decode() for key in calls.standard_rows())
    everything = ask("scan", *where, "--full-scan")
    assert everything.column("key") == [*keys, "wide"]
    assert len(everything.rows[-1]["cells"]) == len(WIDE)
    assert ask("scan", *where, "--limit", "3").column("key") == keys[:3]
    assert (
        ask("scan", *where, "--stop", keys[900], "--reverse", "--limit", "600").column("key")
        == keys[899:299:-1]
    )
    assert len(ask("get", *where, keys[0]).rows) == 3
    assert "--filter" in run("scan", *where, "--prefix", "1", "--filter", "Nope(", code=2).err


def test_copy_and_diff(old):
    words = ["-c", direct_targets(old)["rpc"], "-t", "calls", "--to-table", "copied", "--full-scan"]
    client = Client(old.gateway("thrift2"))
    run("copy", *words, "--write")
    assert client.scan("copied") == client.scan("calls")
    client.delete("copied", b"wide")
    assert ask("diff", *words, code=1).column("key") == ["wide"]


def test_load_figures(old, where):
    """HBase 1 picks its own web ports, and its master's is the first that it logs."""
    ports = re.findall(r"Jetty bound to port (\d+)", Path(old.home, "master.log").read_text())
    port = ports[0] if old.version.startswith("1.") else old.ports["master.info"]
    found = ask("doctor", *where, "--metrics", f"127.0.0.1:{port}")
    assert "/jmx" in found.rows[-2]["text"]
    assert found.rows[-2]["level"] == "ok"


def test_health(old, where):
    ports = re.findall(r"Jetty bound to port (\d+)", Path(old.home, "master.log").read_text())
    port = ports[0] if old.version.startswith("1.") else old.ports["master.info"]
    words = ["--metrics", f"127.0.0.1:{port}", "-t", "calls", "--budget", "60"]
    rows = ask("health", *where, *words, code=None).rows
    # The wide row has an odd key. On HBase 1, the table's split keys do not suit its salts.
    wanted = {"table-keys"}
    if old.version.startswith("1."):
        wanted |= {"empty-region", "skew", "shared-region", "table-splits"}
    assert {row["check"] for row in rows} - {"not-checked"} == wanted
    assert not any("load figures" in row["text"] or "the cells" in row["text"] for row in rows)


@pytest.mark.parametrize("kind", ["rpc", "zookeeper"])
def test_with_no_gateway(old, kind):
    """It goes last, as it adds a table."""
    where = ["-c", direct_targets(old)[kind], "-t", f"by_{kind}"]
    scheme = ["-s", "calls", "--set", "regions=3"]
    run("create", *where, *scheme, "--write")
    log = f"caller,callee,time,duration\n{PHONE},10086,2019-02-01 12:00:00,60\n"
    run("load", "-", *where, *scheme, "--write", stdin=log.encode())
    assert len(ask("lookup", *where, *scheme, PHONE, "2019-02").rows) == 1
    flagged = ["--filter", "SingleColumnValueFilter('f','flag',=,'binary:1')"]
    found = ask("scan", *where, "--full-scan", "--raw", "--stats", *flagged)
    assert [row["versions"]["f:dur"][0]["type"] for row in found.rows] == ["put"]
    assert "read 2 rows, filtered 1" in found.err
    assert [row for row in ask("doctor", *where, *scheme).rows if row["level"] != "ok"] == []
    assert None not in ask("top", *where, "-n", "1").column("reads")


def test_gets_that_do_not_fit_in_one_reply(tmp_path):
    """HBase 2.4 counts 2 MB for each chunk of a memstore that a get touches, and allows 100 MB."""
    chunks = {"hbase.hregion.memstore.mslab.enabled": "true"}
    with own_cluster(VERSIONS[1], servers=1, more_settings=chunks) as cluster:
        where = ["-c", direct_targets(cluster)["rpc"], "-t", "calls", "-s", "calls", "--write"]
        where += ["--set", "regions=3"]
        run("create", *where)
        header, *lines = run("generate", "--calls", "100000").out.splitlines(keepends=True)
        run("load", "-", *where, stdin="".join([header, *lines]).encode())
        again = tmp_path / "again.csv"
        again.write_text("".join([header, *random.Random(1).sample(lines, 5000)]))
        assert ask("load", again, *where).column("unchanged") == [5000]


def test_the_filters_of_a_query(old, where):
    """It comes last, because it adds a cell to some rows."""
    day = sorted(key for key in calls.standard_rows() if b"_2019-02-1" in key)
    numbers = {key: place - len(day) // 2 for place, key in enumerate(day)}
    cells = [(key, {b"f:n": n.to_bytes(8, signed=True)}) for key, n in numbers.items()]
    Client(old.gateway("thrift2")).put("calls", cells)
    expected = [
        key.decode()
        for key, n in numbers.items()
        if -40 <= n <= 40 and int(calls.standard_rows()[key][b"f:dur"]) > 100
    ]
    words = ["2019-02", "f:n=-40..40", "dur>100", "--as", "f:n=long", "--full-scan"]
    found = ask("lookup", *where, "-t", "calls", "-s", "calls", *words, code=None)
    assert sorted(found.column("key")) == expected != []
