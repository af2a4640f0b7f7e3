"""./dev bench: rowscope beside its peers, on one real cluster in one run."""

import sys

from tests.bench import doctor, explore, export, load, write
from tests.hbase.cluster import shared_cluster

PARTS = {
    "explore": explore.run,
    "export": export.run,
    "load": load.run,
    "write": write.run,
    "long-write": write.run_long,
    "doctor": doctor.run,
}

with shared_cluster() as cluster:
    for name in sys.argv[1:] or PARTS:
        PARTS[name](cluster)
