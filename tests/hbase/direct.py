"""The ways to reach a cluster with no gateway, and a cluster to break while doing so."""

import contextlib
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from subprocess import PIPE
from typing import IO

from tests.hbase.cluster import HERE, Cluster, Settings, free_port, jars, listening

LEASE_SECONDS = 6


def direct_targets(cluster: Cluster) -> dict[str, str]:
    return {
        "rpc": f"hbase+rpc://localhost:{cluster.ports['master']}",
        "zookeeper": f"hbase+zk://127.0.0.1:{cluster.ports['zookeeper']}",
        "site": f"{cluster.home}/master/hbase-site.xml",
    }


def site_file(path: Path, properties: Settings, more: str = "") -> Path:
    listed = "".join(
        f"<property><name>{name}</name><value>{value}</value></property>\n"
        for name, value in properties.items()
    )
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'<?xml version="1.0"?>\n<configuration>\n{listed}{more}</configuration>\n')
    return path


class FragileCluster(Cluster):
    """One whose every process can be killed alone. Its replies are small, so that a page of a scan
    takes many calls, and its scanners expire soon."""

    SERVERS = ("regionserver", "other", "doomed")

    def _settings(self) -> Settings:
        return super()._settings() | {
            "hbase.cluster.distributed": "true",
            "hbase.server.scanner.max.result.size": "50000",
            "hbase.client.scanner.timeout.period": str(LEASE_SECONDS * 1000),
            "hbase.server.thread.wakefrequency": "500",
            "hbase.master.wait.on.regionservers.timeout": "1000",
            # The usual one holds the last edits back, and a killed server would lose them.
            "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
        }

    def start_all(self) -> None:
        self.ports["zookeeper"] = free_port()
        self._spawn("zookeeper", ["zookeeper.HQuorumPeer"], {})
        self._await("zookeeper", lambda: listening(self.ports["zookeeper"]))
        soon_missed = {"zookeeper.session.timeout": "20000"}
        self._spawn("master", ["master.HMaster", "start"], self._server_ports("") | soon_missed)
        for name in self.SERVERS:
            settings = self._server_ports(f"{name} ") | (soon_missed if name == "doomed" else {})
            self._spawn(name, ["regionserver.HRegionServer", "start"], settings)
        self._await_log("master", "Master has completed initialization")
        self._spawn("backup", ["master.HMaster", "start"], self._server_ports("backup "))
        self._await_reports(len(self.SERVERS))
        self._await_log("backup", "Another master is the active master")


@contextlib.contextmanager
def fragile_cluster() -> Iterator[FragileCluster]:
    cluster = FragileCluster(tempfile.mkdtemp(prefix="rowscope-hbase-"))
    try:
        cluster.start_all()
        yield cluster
    finally:
        cluster.stop()


@contextlib.contextmanager
def piped(command: list[str], log: Path) -> Iterator[tuple[IO[str], IO[str]]]:
    """The input and the output of a program, which is killed afterwards."""
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, text=True) as java,
    ):
        assert java.stdin
        assert java.stdout
        try:
            yield java.stdin, java.stdout
        finally:
            java.kill()


@contextlib.contextmanager
def operator(cluster: Cluster) -> Iterator[Callable[[str], None]]:
    """A function that has Operate.java do one operation, and waits for it."""
    patient = {"hbase.client.scanner.timeout.period": "60000"}
    command = [*cluster.command("operate", [jars("server")], patient), str(HERE / "Operate.java")]
    log = Path(cluster.home, "operate.log")
    with piped(command, log) as (requests, answers):

        def operate(line: str) -> None:
            print(line, file=requests, flush=True)
            assert answers.readline() == "done\n", log.read_text()[-3000:]

        yield operate
