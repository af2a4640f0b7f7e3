"""Phoenix's own client, kept running so that each statement does not pay for its start."""

import contextlib
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.hbase.cluster import Cluster, Settings, jars

# A kind that Sql.java knows, and the value as text.
Parameter = tuple[str, str | None]
Answer = list[list[str | None]]

# Phoenix makes no index without this.
SETTINGS: Settings = {
    "hbase.regionserver.wal.codec": "org.apache.hadoop.hbase.regionserver.wal.IndexedWALEditCodec"
}
NAMESPACES: Settings = {"phoenix.schema.isNamespaceMappingEnabled": "true"}


class PhoenixError(Exception):
    pass


def java_command(cluster: Cluster) -> list[str]:
    command = cluster.command("phoenix-client", [jars("server"), jars("phoenix")])
    return [command[0], "-Duser.timezone=UTC", *command[1:]]


class Phoenix:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process

    def run(self, statement: str, *parameters: Parameter) -> Answer:
        assert self.process.stdin
        assert self.process.stdout
        print(json.dumps([statement, *parameters]), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline() or '{"error": "the client has ended"}')
        if "error" in answer:
            raise PhoenixError(f"{statement} {parameters}: {answer['error']}")
        return list(answer["rows"])

    @contextlib.contextmanager
    def as_tenant(self, tenant: str) -> Iterator[None]:
        self.run(f"CONNECT ;TenantId={tenant}")
        try:
            yield
        finally:
            self.run("CONNECT ")


@contextlib.contextmanager
def connect(cluster: Cluster) -> Iterator[Phoenix]:
    """The first connection to a cluster makes the system tables, which takes about a minute."""
    url = f"jdbc:phoenix:127.0.0.1:{cluster.ports['zookeeper']}"
    command = [*java_command(cluster), str(Path(__file__).with_name("Sql.java")), url]
    with (
        Path(cluster.home, "phoenix-client.log").open("wb") as log,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process,
    ):
        yield Phoenix(process)


@contextlib.contextmanager
def own_phoenix(
    settings: Settings | None = None, kind: type[Cluster] = Cluster
) -> Iterator[tuple[Phoenix, Cluster]]:
    """A new cluster with Phoenix in it, and a client."""
    home = tempfile.mkdtemp(prefix="rowscope-hbase-")
    cluster = kind(home, plugins=["phoenix"], more_settings=SETTINGS | (settings or {}))
    try:
        cluster.start(servers=1)
        with connect(cluster) as phoenix:
            yield phoenix, cluster
    finally:
        cluster.stop()
