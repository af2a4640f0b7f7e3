"""Rows that Phoenix wrote, with its own SELECT of them, kept so that tests need not start it.

`python -m tests.hbase.phoenix.vectors` makes the file again.
"""

import gzip
import json
import random
from dataclasses import asdict
from typing import Any

from tests.hbase.client import Client, Rows
from tests.hbase.phoenix import samples
from tests.hbase.phoenix.client import Phoenix, own_phoenix
from tests.hbase.phoenix.tables import TYPES, make_table
from tests.paths import ROOT

FILE = ROOT / "tests/vectors/phoenix-5.2.1.json.gz"
CATALOG = "SYSTEM.CATALOG"


def as_hex(rows: Rows) -> dict[str, dict[str, str]]:
    return {key.hex(): {c.hex(): v.hex() for c, v in cells.items()} for key, cells in rows.items()}


def from_hex(rows: dict[str, dict[str, str]]) -> Rows:
    read = bytes.fromhex
    return {read(key): {read(c): read(v) for c, v in cells.items()} for key, cells in rows.items()}


def write_and_read(phoenix: Phoenix, client: Client) -> dict[str, Any]:
    chance = random.Random(2019)
    tables = [make_table(phoenix, n, chance, "S." * (n % 4 == 1)) for n in range(2 * len(TYPES))]
    samples.fill(phoenix)
    names = [table.name for table in tables] + samples.NAMES
    catalog = {
        key: cells
        for key, cells in client.scan(CATALOG).items()
        if not key.startswith(b"\0SYSTEM\0")
    }
    return {
        "tables": [asdict(table) for table in tables],
        "selected": {
            name: phoenix.run(f"SELECT * FROM {name}") for name in names if "-" not in name
        },
        "rows": {name: as_hex(client.scan(name)) for name in names} | {CATALOG: as_hex(catalog)},
    }


def save(vectors: dict[str, Any]) -> None:
    FILE.write_bytes(gzip.compress(json.dumps(vectors).encode(), mtime=0))


def load() -> dict[str, Any]:
    return dict(json.loads(gzip.decompress(FILE.read_bytes())))


if __name__ == "__main__":
    with own_phoenix() as (running, cluster):
        save(write_and_read(running, Client(cluster.gateway("thrift2"))))
