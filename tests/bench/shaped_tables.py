"""Tables of call records in seven awkward shapes, so that every command applies to each."""

import contextlib
import csv
import itertools
import random
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from tests.hbase import calls
from tests.hbase.client import Cells, Client, idl
from tests.paths import ROOT

YEAR = 2019
WRITTEN = 1_600_000_000_000  # the first timestamp; all are on 2020-09-13 in UTC
BATCH_CELLS = 5000

Record = dict[str, str]


@dataclass(frozen=True)
class Shape:
    title: str
    rows: int  # that are written at the larger size
    regions: int = 8
    more_columns: int = 0
    value_bytes: int = 8  # of each of those
    more_key_bytes: int = 0
    versions: int = 1
    keep_one_in: int = 1  # the other rows are deleted

    def smaller(self) -> "Shape":
        regions = self.regions // 10 if self.regions > 100 else self.regions
        return replace(self, rows=self.rows // 10, regions=regions)


SHAPES = {
    "columns": Shape("200 columns", 2000, more_columns=197),
    "values": Shape("10 kB values", 5000, more_columns=1, value_bytes=10_000),
    "keys": Shape("1 kB keys", 15_000, more_key_bytes=964),
    "one-region": Shape("one large region", 150_000, regions=1),
    "many-regions": Shape("2,000 small regions", 40_000, regions=2000),
    "versions": Shape("50 versions", 3000, versions=50),
    "deleted": Shape("98% deleted rows", 250_000, keep_one_in=50),
}


@dataclass
class Table:
    name: str
    shape: Shape
    folder: Path

    phone = calls.PHONE
    month = f"{YEAR}-02"
    month_rows = 20  # of that phone, at both sizes

    @property
    def rows(self) -> int:
        return self.shape.rows // self.shape.keep_one_in

    @property
    def middle_region(self) -> int:
        return self.shape.regions // 2

    @property
    def half_of_rows(self) -> int:
        return self.rows // 2

    @property
    def listed(self) -> int:
        """How many keys are in `key_list`."""
        return self.rows // 10

    @property
    def listed_cells(self) -> int:
        return self.stored_cells // 10

    @property
    def cells(self) -> int:
        return self.rows * (3 + self.shape.more_columns)

    @property
    def stored_cells(self) -> int:
        return self.cells * self.shape.versions

    @property
    def detected_salt(self) -> str:
        """`detect` does not cut keys of over 500 bytes into fields, so it finds no formula."""
        return "any" if self.shape.more_key_bytes else "xxh32"

    @property
    def scheme(self) -> Path:
        return self.folder / f"{self.name}.scheme"

    @property
    def key_list(self) -> Path:
        return self.folder / f"{self.name}.keys"

    @cached_property
    def more_columns(self) -> list[str]:
        """They all hold one field, since a scheme has at most 32."""
        return [f"f:c{number:03d}" for number in range(self.shape.more_columns)]

    @cached_property
    def day(self) -> str:
        """One on which there is a call."""
        return next(self.records(self.shape.rows, YEAR))["time"][:10]

    def records(self, count: int, year: int) -> Iterator[Record]:
        """Each is in a second of its own. The first are the month of the known phone."""
        chance = random.Random(year)
        phones = [f"120{number:08d}" for number in chance.sample(range(10**8), count // 20)]
        seconds = chance.sample(range(28 * 86400), count)
        for number, second in enumerate(seconds):
            known = number < self.month_rows
            month = datetime(year, 2 if known else chance.randint(1, 12), 1)
            record = {
                "phone": self.phone if known else chance.choice(phones),
                "time": str(month + timedelta(seconds=second)),
                "peer": chance.choice(phones),
                "dur": str(chance.randrange(1800)),
                "flag": str(number % 2),
            }
            if self.more_columns:
                record["body"] = chance.randbytes(self.shape.value_bytes // 2).hex()
            if self.shape.more_key_bytes:
                record["note"] = chance.randbytes(self.shape.more_key_bytes // 2).hex()
            yield record

    def row(self, record: Record) -> tuple[bytes, Cells]:
        key = calls.key(record["phone"], record["time"])
        if "note" in record:
            key += b"_" + record["note"].encode()
        cells = {f"f:{name}".encode(): record[name].encode() for name in ("peer", "dur", "flag")}
        return key, cells | {name.encode(): record["body"].encode() for name in self.more_columns}

    def write_scheme(self) -> None:
        """The built-in one, with a record for each row. It is remembered if it adds anything."""
        lines = (ROOT / "keys/schemes/calls.scheme").read_text().splitlines()
        lines = [line for line in lines if not line.startswith("mirror")]
        if self.shape.more_key_bytes:
            lines = [f"{line}_{{note}}" if line.startswith("key") else line for line in lines]
            lines.insert(lines.index("field  time  time") + 1, "field note text")
        if self.more_columns:
            lines += ["field body text", *(f"column {name} {{body}}" for name in self.more_columns)]
        if self.more_columns or self.shape.more_key_bytes:
            lines.append(f"table {self.name}")
        self.scheme.write_text("\n".join(lines) + "\n")

    def new_records(self, year: int) -> Path:
        """A file for `load`, with as many records as the table has rows."""
        path = self.folder / f"{self.name}-{year}.csv"
        if not path.exists():
            records = list(self.records(self.rows, year))
            with path.open("w") as file:
                writer = csv.DictWriter(file, list(records[0]))
                writer.writeheader()
                writer.writerows(records)
        return path


def put(client: Client, table: Table, rows: list[tuple[bytes, Cells]]) -> None:
    """In steps of ten minutes, so that the timestamps have a history."""
    batch = min(BATCH_CELLS // len(rows[0][1]), 500)
    for version in range(table.shape.versions):
        for number, first in enumerate(range(0, len(rows), batch)):
            timestamp = WRITTEN + number % 24 * 600_000 + version
            client.put(table.name, rows[first : first + batch], timestamp)


def fill(client: Client, operate: Callable[[str], None], table: Table) -> None:
    shape = table.shape
    rows = [table.row(record) for record in table.records(shape.rows, YEAR)]
    # Half of the deleted rows lie among the others, and half at the table's ends, as in a queue.
    for number in range(table.rows, shape.rows):
        key, cells = rows[number]
        rows[number] = (b"", b"+", b"", b"z")[number % 4] + key, cells
    keys = [key for key, _ in rows]
    splits = sorted(keys)[:: shape.rows // shape.regions][1 : shape.regions]
    client.create(table.name, splits, maxVersions=shape.versions)
    put(client, table, rows)
    operate(f"flush {table.name}")
    deletes = (idl().TDelete(row=key) for key in keys[table.rows :])
    while batch := list(itertools.islice(deletes, BATCH_CELLS)):
        client.call("deleteMultiple", table.name.encode(), batch)
    if table.rows < shape.rows:
        operate(f"flush {table.name}")
    table.key_list.write_bytes(b"".join(key + b"\n" for key in keys[: table.listed]))
    table.write_scheme()


def create_empty(client: Client, names: list[str], versions: int) -> None:
    """Several at once, because most of the time goes in waiting for the master."""

    def create(name: str) -> None:
        client.create(name, [b"150"], "i" if "_by_" in name else "f", maxVersions=versions)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(create, names))


@contextlib.contextmanager
def both_sizes(
    client: Client, operate: Callable[[str], None], name: str, folder: Path
) -> Iterator[list[Table]]:
    """The smaller table and the larger. Every table whose name begins as theirs is dropped."""
    prefix = "bench_shape_" + name.replace("-", "_")
    shape = SHAPES[name]
    tables = [Table(f"{prefix}_small", shape.smaller(), folder), Table(prefix, shape, folder)]
    client.drop(*client.tables(f"{prefix}.*"))
    try:
        for table in tables:
            fill(client, operate, table)
        yield tables
    finally:
        client.drop(*client.tables(f"{prefix}.*"))
