"""./dev hbase: start or stop a cluster that outlives the command."""

import argparse

from tests.hbase import calls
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


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev hbase")
    parser.add_argument("action", nargs="?", choices=["start", "stop"], default="start")
    cluster = Cluster.at(KEPT_CLUSTER)
    if parser.parse_args().action == "stop":
        print("Stopping HBase." if cluster.pids else "HBase is not running.")
        cluster.stop()
    else:
        start(cluster)


main()
