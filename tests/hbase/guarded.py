"""A cluster that checks rights and quotas, and a user who is not its administrator."""

import contextlib
import tempfile
from collections.abc import Iterator

from tests.hbase.cluster import Cluster, Settings
from tests.hbase.direct import direct_targets

USER = "operator"
# The cluster's own `thrift2` gateway acts for the administrator, and these act for USER.
USER_GATEWAYS = {"thrift1": "thrift1", "thrift2": "thrift2-framed-compact"}
ACCESS_CONTROLLER = "org.apache.hadoop.hbase.security.access.AccessController"


class GuardedCluster(Cluster):
    def _settings(self) -> Settings:
        return super()._settings() | {
            "hbase.security.authorization": "true",
            "hbase.coprocessor.master.classes": ACCESS_CONTROLLER,
            "hbase.coprocessor.region.classes": ACCESS_CONTROLLER,
            "hbase.quota.enabled": "true",
            "hbase.quota.refresh.period": "500",
        }

    def _launch(self, name: str, command: list[str], variables: Settings) -> None:
        user = {"HADOOP_USER_NAME": USER} if name in USER_GATEWAYS.values() else {}
        super()._launch(name, command, variables | user)

    def target(self, kind: str) -> str:
        """For USER. With no gateway, $HADOOP_USER_NAME must name that user too."""
        if kind in USER_GATEWAYS:
            return f"127.0.0.1:{self.gateway(USER_GATEWAYS[kind])}"
        return direct_targets(self)[kind]


@contextlib.contextmanager
def guarded_cluster() -> Iterator[GuardedCluster]:
    cluster = GuardedCluster(tempfile.mkdtemp(prefix="rowscope-hbase-"))
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()
