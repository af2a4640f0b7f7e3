"""./dev hbase: start or stop a cluster that outlives the command."""

import argparse
import contextlib
import signal
import sys

from tests.hbase import calls, traffic
from tests.hbase.client import Client
from tests.hbase.cluster import GATEWAYS, NEWEST, VERSIONS, Cluster, jars
from tests.hbase.opentsdb import samples as points
from tests.hbase.opentsdb.importer import Tsdb
from tests.hbase.phoenix import samples
from tests.hbase.phoenix.client import SETTINGS, connect
from tests.paths import KEPT_CLUSTER, RELEASE


def start(cluster: Cluster, version: str | None) -> None:
    if not cluster.running():
        cluster.version = version or NEWEST
        print(
            f"Starting HBase {cluster.version} on loopback; this takes about a minute.", flush=True
        )
        cluster.start()
    elif version not in (None, cluster.version):
        sys.exit(f"HBase {cluster.version} is running; `./dev hbase stop` ends it.")
    thrift1, thrift2 = cluster.gateway("thrift1", 9090), cluster.gateway("thrift2", 9091)
    calls.fill(cluster)
    print(f"HBase is running, with Thrift1 on port {thrift1} and Thrift2 on port {thrift2}.")
    print(f"Its logs are in {cluster.home}. `./dev hbase stop` ends it and deletes its data.")
    print(f"Open its table with this command, then type {calls.PHONE} 2019-02:\n")
    print(f"    {RELEASE} localhost:{thrift1} calls")


def start_phoenix(cluster: Cluster) -> None:
    if not cluster.running():
        cluster.plugins, cluster.more_settings = ["phoenix"], SETTINGS
    elif "phoenix" not in cluster.plugins:
        sys.exit("HBase is running without Phoenix; `./dev hbase stop` ends it.")
    start(cluster, NEWEST)
    print("\nPhoenix is making its tables; this takes another minute.", flush=True)
    with connect(cluster) as phoenix:
        samples.fill(phoenix)
    print("Open one with this command, then type r1 2019-02:\n")
    print(f"    {RELEASE} localhost:{cluster.gateway('thrift1')} TRIPS")


def start_opentsdb(cluster: Cluster) -> None:
    start(cluster, NEWEST)
    print("\nOpenTSDB is importing points.", flush=True)
    points.fill(cluster, Tsdb(cluster))
    print(f"Open them with this command, then type {points.QUERY}:\n")
    print(f"    {RELEASE} localhost:{cluster.gateway('thrift1')} tsdb")


def secure(cluster: Cluster) -> None:
    realm = cluster.realm()
    realm.kinit("reader")
    print("\nThe secured gateways need the private realm's ticket, and its certificate:\n")
    for name in ("KRB5_CONFIG", "KRB5CCNAME"):
        print(f"    export {name}={realm.variables[name]}")
    for name, kind in GATEWAYS.items():
        if kind.security:
            trust = f" --cacert {realm.certificate}" * ("tls" in kind.security)
            print(
                f"    {RELEASE} localhost:{cluster.gateway(name)} calls{trust}  # {name}",
                flush=True,
            )


def drive(cluster: Cluster, kind: str) -> None:
    if not cluster.running():
        sys.exit("HBase is not running; `./dev hbase` starts it.")
    client = Client(cluster.gateway("thrift2"))
    table = {"time-first": "events", "large-gets": "attachments"}.get(kind, "calls")
    if not client.exists(table):
        client.create(table, traffic.TIME_SPLITS if kind == "time-first" else [b"doc-0020"])
    print(f"Sending {kind} traffic until Ctrl-C. To watch it, run this and press Tab:\n")
    print(f"    {RELEASE} localhost:{client.port} {table}", flush=True)
    with contextlib.suppress(KeyboardInterrupt), traffic.running(client, table, kind):
        signal.pause()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev hbase")
    parser.add_argument(
        "action", nargs="?", choices=[*VERSIONS, "phoenix", "opentsdb", "fetch", "stop", "traffic"]
    )
    parser.add_argument("kind", nargs="?", choices=traffic.KINDS, default="even")
    parser.add_argument("--secure", action="store_true")
    arguments = parser.parse_args()
    cluster = Cluster.at(KEPT_CLUSTER)
    if arguments.action == "stop":
        print("Stopping HBase." if cluster.pids else "HBase is not running.")
        cluster.stop()
    elif arguments.action == "fetch":
        jars("server")
        jars("shell")
        jars("opentsdb")
        jars("phoenix")
        jars("mapreduce")
        jars("key_code")
    elif arguments.action == "phoenix":
        start_phoenix(cluster)
    elif arguments.action == "opentsdb":
        start_opentsdb(cluster)
    elif arguments.action == "traffic":
        drive(cluster, arguments.kind)
    elif arguments.secure and arguments.action not in (None, NEWEST):
        parser.error(f"--secure needs HBase {NEWEST}")
    else:
        start(cluster, arguments.action)
        if arguments.secure:
            secure(cluster)


if __name__ == "__main__":
    main()
