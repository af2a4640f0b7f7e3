"""`health` where a server dies, where regions move and split, and where files are remote."""

import contextlib
import os
import tempfile
import threading
from pathlib import Path

import pytest

from tests.hbase.client import Client
from tests.hbase.cluster import Cluster, free_port, jars, listening
from tests.hbase.direct import direct_targets, fragile_cluster, operator
from tests.hbase.troubles import open_shell, spread_rows
from tests.program import ask, run, wait_until

pytestmark = [pytest.mark.hbase, pytest.mark.slow]
SPLITS = [b"a8", b"b", b"b8", b"c", b"c8"]


def troubles(cluster, target, *words):
    # No wait of rowscope's own is this long, so a call that waited for the server would show.
    where = ["-c", target, "--metrics", cluster.metrics, "--timeout", "600"]
    rows = ask("health", *where, *words, code=None).rows
    return [row for row in rows if row["check"] != "not-checked"]


def test_a_server_that_hangs_and_then_dies():
    with fragile_cluster() as cluster, operator(cluster) as operate:
        client = Client(cluster.gateway("thrift2"))
        rpc, gateway = direct_targets(cluster)["rpc"], f"127.0.0.1:{client.port}"
        client.create("t", SPLITS[:2])
        client.put("t", spread_rows(90).items())
        operate(f"move hbase:meta {cluster.ports['regionserver regionserver']}")
        operate(f"move t {cluster.ports['other regionserver']}")
        address = f"localhost:{cluster.ports['other regionserver']}"
        assert troubles(cluster, rpc) == troubles(cluster, gateway) == []

        def says(target, words):
            rows = troubles(cluster, target, "-t", "t")
            return [(row["check"], row["level"]) for row in rows if words in row["text"]]

        offline = [("offline-region", "fail")]
        with cluster.frozen("other"):
            for target in (rpc, gateway):
                words = f"are on {address}, which has not reported"
                wait_until(lambda target=target, words=words: says(target, words) == offline)
        wait_until(lambda: troubles(cluster, rpc) == [])
        operate(f"move t {cluster.ports['doomed regionserver']}")
        address = f"localhost:{cluster.ports['doomed regionserver']}"
        cluster.kill("doomed")
        [row, *_] = ask("health", "-c", rpc, code=1).rows
        assert f"{address}, which takes no connections" in row["text"]
        wait_until(lambda: says(gateway, f"are on {address}") == offline)
        wait_until(lambda: troubles(cluster, rpc) == troubles(cluster, gateway) == [])

        cluster.kill("regionserver")
        for target in (rpc, gateway):
            where = ["-c", target, "--metrics", cluster.metrics, "--timeout", "600"]
            dead = f"localhost:{cluster.ports['regionserver regionserver']}"
            assert f"and neither does {dead}. " in run("health", *where, code=3).err


@pytest.mark.parametrize("kind", ["thrift2", "rpc"])
def test_moves_and_splits_raise_no_alarm(cluster, gateway, make_table, kind):
    table = make_table(spread_rows(90), SPLITS[:1])

    def change():
        for key in ["b", "c", "d"]:
            operate(f"move {table}")
            operate(f"split {table} {key}")

    with operator(cluster) as operate:
        changes = threading.Thread(target=change)
        changes.start()
        while changes.is_alive():
            found = troubles(cluster, gateway(kind), "-t", table)
            # On a slow machine, a region may really be closed for a second.
            assert [row for row in found if "if it is splitting" not in row["text"]] == []
    assert len(ask("regions", "-c", gateway(kind), "-t", table).rows) == 5


class HdfsCluster(Cluster):
    """On a real HDFS, whose data node `far` is not known by the region server's name."""

    def _settings(self):
        hdfs = f"hdfs://127.0.0.1:{self.ports['namenode']}"
        return super()._settings() | {
            "hbase.rootdir": f"{hdfs}/hbase",
            "hbase.wal.dir": f"file://{self.home}/wal",
            "dfs.replication": "1",
        }

    def start_hdfs(self, name, main, settings):
        folder = f"{self.home}/{name}-files"
        everything = {
            "fs.defaultFS": f"hdfs://127.0.0.1:{self.ports['namenode']}",
            "dfs.namenode.name.dir": folder,
            "dfs.datanode.data.dir": folder,
            "dfs.namenode.http-address": "127.0.0.1:0",
            "dfs.datanode.address": f"127.0.0.1:{self.ports.setdefault(name, free_port())}",
            "dfs.datanode.http.address": "127.0.0.1:0",
            "dfs.datanode.ipc.address": "127.0.0.1:0",
            "dfs.heartbeat.interval": "1",
            "dfs.namenode.replication.considerLoad": "false",
        } | settings
        command = self.command(name, [jars("server")])
        for pages in ("hdfs", "datanode", "static"):
            Path(self.home, name, "webapps", pages).mkdir(parents=True, exist_ok=True)
        command.append(f"org.apache.hadoop.hdfs.server.{main[0]}")
        command += [f"-D{key}={value}" for key, value in everything.items()]
        self._launch(name, command + main[1:], {})

    def start_data_node(self, name, host, **settings):
        self.start_hdfs(name, ["datanode.DataNode"], {"dfs.datanode.hostname": host} | settings)
        self._await_log(name, "Successfully sent block report")

    def start_all(self):
        self.ports |= {"zookeeper": free_port(), "namenode": free_port()}
        self.start_hdfs("namenode", ["namenode.NameNode", "-format"], {})
        os.waitpid(self.pids["namenode"], 0)
        self.start_hdfs("namenode", ["namenode.NameNode"], {})
        self._await("namenode", lambda: listening(self.ports["namenode"]))
        self.start_data_node("far", "127.0.0.1")
        self._spawn("master", ["master.HMaster", "start"], self._server_ports(""))
        self._await_log("master", "Master has completed initialization")


@contextlib.contextmanager
def hdfs_cluster():
    cluster = HdfsCluster(tempfile.mkdtemp(prefix="rowscope-hbase-"))
    try:
        cluster.start_all()
        yield cluster
    finally:
        cluster.stop()


def test_low_locality():
    with hdfs_cluster() as cluster, open_shell(cluster) as shell:
        client = Client(cluster.gateway("thrift2"))
        rpc = direct_targets(cluster)["rpc"]

        def make(table):
            client.create(table, [b"c"])
            client.put(table, spread_rows(90).items())
            shell(f"flush '{table}'")

        make("remote")
        # While all files are remote, the storage may be on other machines by design.
        assert troubles(cluster, rpc) == []
        cluster.start_data_node("near", "localhost")
        cluster.kill("far")
        cluster.start_data_node("far", "127.0.0.1", **{"dfs.datanode.du.reserved": str(2**60)})
        make("local")
        for target in (rpc, f"127.0.0.1:{client.port}"):
            wait_until(lambda target=target: troubles(cluster, target) != [])
            for words in ([], ["-t", "remote"]):
                [row] = troubles(cluster, target, *words)
                assert (row["check"], row["table"]) == ("low-locality", "remote")
                assert "only 0% of the table's bytes" in row["text"]
        shell(run("health", "-c", rpc, "--commands").out)
        wait_until(lambda: troubles(cluster, rpc) == [])
        assert set(ask("regions", "-c", rpc, "-t", "remote").column("locality")) == {1}
