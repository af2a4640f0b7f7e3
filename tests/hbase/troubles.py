"""Causes each trouble that `health` names, in a real HBase, through its own shell."""

import contextlib
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tests.hbase.client import Client, Rows, idl
from tests.hbase.cluster import Cluster, jars
from tests.hbase.direct import piped

Shell = Callable[[str], None]
SPLITS = "SPLITS => ['b', 'c', 'd']"
# The shell's `regions` lists a table's regions in the order of their keys.
HELPERS = """
$connection = org.apache.hadoop.hbase.client.ConnectionFactory.createConnection
def table_name(table) org.apache.hadoop.hbase.TableName.valueOf(table) end
def regions(table) $connection.getAdmin.getRegions(table_name(table)).to_a end
def encoded(table, number) regions(table)[number].getEncodedName end
def meta_row(table, number) String.from_java_bytes(regions(table)[number].getRegionName) end
def servers() $connection.getAdmin.getRegionServers.map(&:to_s).sort end
"""


@contextlib.contextmanager
def open_shell(cluster: Cluster) -> Iterator[Shell]:
    """A function that has one `hbase shell` run some lines, and waits for them."""
    command = [*cluster.command("shell", [jars("shell")]), "org.jruby.JarBootstrapMain", "-n"]
    log = Path(cluster.home, "shell.log")
    with piped(command, log) as (requests, answers):

        def run(lines: str) -> None:
            print(f"{lines}\nputs 'fini' + 'shed'; STDOUT.flush", file=requests, flush=True)
            printed = ""
            while not printed.endswith("finished\n"):
                line = answers.readline()
                assert line, f"{lines}\n{printed[-2000:]}{log.read_text()[-2000:]}"
                printed += line

        run(HELPERS)
        yield run


def spread_rows(count: int, size: int = 8, first: bytes = b"abcd") -> Rows:
    chance = random.Random(count)
    return {
        bytes([chance.choice(first)]) + b"%016x" % chance.getrandbits(64): {
            b"f:v": chance.randbytes(size)
        }
        for _ in range(count)
    }


@dataclass
class Troubles:
    """Each public method makes the table with one trouble."""

    shell: Shell
    client: Client

    def _fill(self, table: str, settings: str = SPLITS, rows: Rows | None = None) -> None:
        self.shell(f"create '{table}', 'f', {settings}")
        self.client.put(table, (rows or spread_rows(2000)).items())

    def sound(self, table: str) -> None:
        """With a little of everything that a trouble has much of."""
        rows = spread_rows(4000)
        self._fill(table, rows=rows)
        self.shell(f"flush '{table}'")
        deletes = [idl().TDelete(row=key) for key in list(rows)[:600]]
        self.client.call("deleteMultiple", table.encode(), deletes)
        more = {
            b"a-wide": {b"f:%d" % i: b"" for i in range(3600)},
            b"b-large": {b"f:v": bytes(300_000)},
        }
        self.client.put(table, more.items())

    def offline_region(self, table: str) -> None:
        self._fill(table)
        self.shell(f"unassign encoded('{table}', 1); unassign encoded('{table}', 2)")

    def hole(self, table: str) -> None:
        self._fill(table)
        self.shell(f"deleteall 'hbase:meta', meta_row('{table}', 2)")

    def lost_region(self, table: str) -> None:
        self._fill(table, rows=spread_rows(90, first=b"abc"))
        self.shell(
            f"unassign encoded('{table}', 3); deleteall 'hbase:meta', meta_row('{table}', 3)"
        )

    def overlap(self, table: str) -> None:
        """Regions with no files can be merged again at once."""
        self.shell(f"create '{table}', 'f', {SPLITS}")
        self.shell(f"merge_region encoded('{table}', 0), encoded('{table}', 2), true")
        self.shell("catalogjanitor_run")
        self.client.put(table, spread_rows(90, first=b"ad").items())

    def disabled_table(self, table: str) -> None:
        self._fill(table)
        self.client.disable(table)

    def many_files(self, table: str) -> None:
        limit = "CONFIGURATION => {'hbase.hstore.blockingStoreFiles' => '5'}"
        self.shell(f"create '{table}', 'f', {{COMPACTION_ENABLED => 'false', {limit}}}")
        for i in range(4):
            self.client.put(table, spread_rows(10 + i).items())
            self.shell(f"flush '{table}'")

    def large_region(self, table: str) -> None:
        self._fill(
            table, "{MAX_FILESIZE => 2 << 20, SPLIT_ENABLED => 'false'}", spread_rows(450, 10_000)
        )
        self.shell(f"flush '{table}'")

    def empty_regions(self, table: str) -> None:
        self._fill(table, "SPLITS => %w[b c d v w x y z]", spread_rows(2400))

    def uneven_servers(self, table: str) -> None:
        self._fill(table, "SPLITS => %w[a8 b b8 c c8 d d8]")
        self.shell(f"regions('{table}').each {{ |one| move one.getEncodedName, servers[0] }}")

    def delete_markers(self, table: str) -> None:
        """A queue, whose reader has taken the oldest rows of one region."""
        rows = spread_rows(8000)
        self._fill(table, rows=rows)
        taken = [idl().TDelete(row=key) for key in rows if b"b" < key < b"bd"]
        self.client.call("deleteMultiple", table.encode(), taken)

    def odd_timestamps(self, table: str) -> None:
        self._fill(table)
        self.client.put(table, [(b"c'#{1}\xff", {b"f:v": b"1"})], int(time.time() * 1e6))

    def large_cells(self, table: str) -> None:
        self._fill(table, rows=spread_rows(2000) | {b"d-photo": {b"f:v": bytes(6 << 20)}})

    def wide_rows(self, table: str) -> None:
        wide = {b"f:%05d" % i: b"1" for i in range(15_000)}
        self._fill(table, rows=spread_rows(2000) | {b"b-all": wide})
