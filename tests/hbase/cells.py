"""Every version of every cell, as the independent client writes and reads them."""

import random

from tests.hbase.client import Client, as_bytes, idl

Versions = dict[tuple[bytes, int], bytes]  # by column and timestamp
Stored = dict[bytes, Versions]

FAMILIES = "f f1 g"  # f1:a sorts before f:a as bytes, and after it in a row
QUALIFIERS = [b"", b"a", b"a b", b"b:c", b"\0", b"\xff", b"'\"", "列".encode()]
TIMES = [0, 1, 1_550_031_132_000, 1_550_031_132_001, 2**62]


def stored(client: Client, table: str) -> Stored:
    return {
        as_bytes(result.row): {
            (as_bytes(c.family) + b":" + as_bytes(c.qualifier), c.timestamp): as_bytes(c.value)
            for c in result.columnValues
        }
        for result in client.results(table, maxVersions=2**31 - 1)
    }


def put_cells(client: Client, table: str, rows: Stored) -> None:
    puts = [
        idl().TPut(
            row=key,
            columnValues=[
                idl().TColumnValue(*column.split(b":", 1), value, time)
                for (column, time), value in cells.items()
            ],
        )
        for key, cells in rows.items()
    ]
    for first in range(0, len(puts), 2000):
        client.call("putMultiple", table.encode(), puts[first : first + 2000])


def random_cells(chance: random.Random) -> Versions:
    """For families that keep three versions."""
    families = FAMILIES.encode().split()
    columns = {
        chance.choice(families) + b":" + chance.choice(QUALIFIERS)
        for _ in range(chance.randint(1, 6))
    }
    return {
        (column, time): chance.randbytes(chance.choice([0, 1, 8, 200]))
        for column in sorted(columns)
        for time in chance.sample(TIMES, chance.randint(1, 3))
    }


def random_rows(seed: object, count: int) -> Stored:
    chance = random.Random(str(seed))
    keys = {chance.randbytes(chance.randint(1, 12)) for _ in range(count)}
    return {key: random_cells(chance) for key in sorted(keys | {b"\0", b"\xff" * 9})}


def count_cells(rows: Stored) -> int:
    return sum(map(len, rows.values()))
