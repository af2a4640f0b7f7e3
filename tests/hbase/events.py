"""Events under a time-first key and under a salted one, with both keys worked out in Python."""

import random
import zlib
from pathlib import Path

from tests.hbase.cells import Stored, random_cells

Event = tuple[str, int]  # a device and a time
START = 1_700_000_000_000
FIELDS = "field device text\nfield time time\n"
BY_TIME = FIELDS + "key {dec(time,13)}_{device}\n"
SALTED = FIELDS + (
    "let salt = crc32(device) % 4\n"
    "key {be(salt,1)}{device}_{be(MAX - time,8)}\n"
    "splits {be(i,1)} for i in 1..3\n"
)


def by_time(event: Event) -> bytes:
    return f"{event[1]}_{event[0]}".encode()


def salted(event: Event, off: int = 0) -> bytes:
    """With `off`, under a wrong salt."""
    device = event[0].encode()
    salt = (zlib.crc32(device) + off) % 4
    return bytes([salt]) + device + b"_" + (2**63 - 1 - event[1]).to_bytes(8, "big")


def generate(count: int) -> list[Event]:
    chance = random.Random(count)
    return [(f"d{chance.randrange(40):02d}", START + 1001 * number) for number in range(count)]


def both_tables(events: list[Event]) -> tuple[Stored, Stored]:
    """The same random cells under each key."""
    chance = random.Random(len(events))
    cells = {event: random_cells(chance) for event in events}
    return {by_time(e): cells[e] for e in events}, {salted(e): dict(cells[e]) for e in events}


def scheme_file(folder: Path, name: str, text: str) -> Path:
    path = folder / f"{name}.scheme"
    path.write_text(text)
    return path


def to_salted(folder: Path) -> list[str | Path]:
    """The options that lead from the one key to the other."""
    old, new = scheme_file(folder, "old", BY_TIME), scheme_file(folder, "new", SALTED)
    return ["-s", old, "--to-scheme", new]
