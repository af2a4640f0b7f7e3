"""./dev hbase: start or stop a cluster that outlives the command."""

import argparse
import contextlib
import signal
import sys

from tests.hbase import calls, traffic
from tests.hbase.client import Client
from tests.hbase.cluster import Cluster
from tests.paths import KEPT_CLUSTER, RELEASE


def start(cluster: Cluster) -> None:
    if not cluster.running():
        print("Starting HBase on loopback; this takes about a minute.", flush=True)
        cluster.start()
    thrift1, thrift2 = cluster.gateway("thrift1", 9090), cluster.gateway("thrift2", 9091)
    calls.fill(Client(thrift2))
    print(f"HBase is running, with Thrift1 on port {thrift1} and Thrift2 on port {thrift2}.")
    print(f"Its logs are in {cluster.home}. `./dev hbase stop` ends it and deletes its data.")
    print(f"Open its table with this command, then type {calls.PHONE} 2019-02:\n")
    print(f"    {RELEASE} localhost:{thrift1} calls")


def drive(cluster: Cluster, kind: str) -> None:
    if not cluster.running():
        sys.exit("HBase is not running; `./dev hbase` starts it.")
    client = Client(cluster.gateway("thrift2"))
    table = "events" if kind == "time-first" else "calls"
    if not client.exists(table):
        client.create(table, traffic.TIME_SPLITS)
    print(f"Sending {kind} traffic until Ctrl-C. To watch it, run this and press Tab:\n")
    print(f"    {RELEASE} localhost:{client.port} {table}", flush=True)
    with contextlib.suppress(KeyboardInterrupt), traffic.running(client, table, kind):
        signal.pause()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev hbase")
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("stop")
    actions.add_parser("traffic").add_argument("kind", choices=traffic.KINDS)
    arguments = parser.parse_args()
    cluster = Cluster.at(KEPT_CLUSTER)
    if arguments.action == "stop":
        print("Stopping HBase." if cluster.pids else "HBase is not running.")
        cluster.stop()
    elif arguments.action == "traffic":
        drive(cluster, arguments.kind)
    else:
        start(cluster)


if __name__ == "__main__":
    main()
