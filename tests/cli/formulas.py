"""Salt formulas as a writer's Java would compute them, drawn at random. No code is rowscope's."""

import hashlib
import operator
import random
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

import mmh3
import xxhash

ZONE = timezone(timedelta(hours=8))
Part = Callable[[str, datetime], str]


def signed(number: int, bits: int = 32) -> int:
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def remainder(number: int, buckets: int) -> int:
    return -(-number % buckets) if number < 0 else number % buckets


def polynomial(data: bytes, start: int) -> int:
    for byte in data:
        start = signed(start * 31 + signed(byte, 8))
    return start


# Each is a Java int, but for the two that are a long.
HASHES: dict[str, Callable[[bytes], int]] = {
    "xxh32": lambda data: signed(xxhash.xxh32_intdigest(data)),
    "crc32": lambda data: signed(zlib.crc32(data)),
    "jhash": lambda data: polynomial(data, 0),
    "bhash": lambda data: polynomial(data, 1),
    "murmur32": mmh3.hash,
    "murmur128": lambda data: signed(mmh3.hash64(data)[0]),
    "md5": lambda data: int.from_bytes(hashlib.md5(data).digest()[:4], "big", signed=True),
    "xxh64": lambda data: signed(xxhash.xxh64_intdigest(data), 64),
    "xxh3": lambda data: signed(xxhash.xxh3_64_intdigest(data), 64),
}
RULES: dict[str, Callable[[int, int], int]] = {
    "plain": remainder,
    "abs first": lambda number, buckets: abs(signed(number)) % buckets,
    "abs last": lambda number, buckets: abs(remainder(number, buckets)),
    "mask": lambda number, buckets: (number & 0x7FFFFFFF) % buckets,
    "floor": operator.mod,
}
PHONES: dict[str, Part] = {
    "phone": lambda phone, _: phone,
    "last 4": lambda phone, _: phone[-4:],
    "last 6": lambda phone, _: phone[-6:],
    "reversed": lambda phone, _: phone[::-1],
}
TAILS: dict[str, Part] = {
    "text": lambda phone, time: f"_{phone}_{time:%Y-%m-%d %H:%M:%S}",
    "compact": lambda phone, time: f"|{phone}|{time:%Y%m%d%H%M%S}",
    "descending": lambda phone, time: f"_{phone}_{2**63 - 1 - int(time.timestamp()) * 1000}",
}
WAYS = ["alone", "joined", "separated", "added", "xored", "hashed apart", "sum hashed", "rest"]


@dataclass(frozen=True)
class Formula:
    way: str
    phone: str
    period: str
    hash: str
    rule: str
    buckets: int
    form: str
    tail: str

    def number(self, phone: str, time: datetime) -> int:
        who, when = PHONES[self.phone](phone, time), time.strftime(self.period)

        def hashed(text: object) -> int:
            return HASHES[self.hash](str(text).encode())

        return {
            "alone": hashed(who),
            "joined": hashed(who + when),
            "separated": hashed(f"{who}_{when}"),
            "added": int(who) + int(when),
            "xored": int(who) ^ int(when),
            "hashed apart": hashed(who) ^ hashed(when),
            "sum hashed": hashed(int(who) + int(when)),
            "rest": hashed(TAILS[self.tail](phone, time)[1:]),
        }[self.way]

    def write(self, salt: int, phone: str, time: datetime) -> bytes:
        front = bytes([salt]) if self.form == "byte" else format(salt, self.form).encode()
        return front + TAILS[self.tail](phone, time).encode()

    def key(self, phone: str, time: datetime) -> bytes:
        return self.write(RULES[self.rule](self.number(phone, time), self.buckets), phone, time)


def any_formula(chance: random.Random) -> Formula:
    way = chance.choice(WAYS)
    rule = "plain" if way in ("added", "xored") else chance.choice(list(RULES))
    buckets = chance.choice([6, 10, 16, 64, 100, 256, 299, 300, chance.randrange(7, 1000)])
    forms = ["d", f"0{len(str(buckets - 1))}d"]
    if rule != "plain" and buckets <= 256:
        forms += ["02x", "byte"]
    return Formula(
        way,
        chance.choice(list(PHONES)),
        chance.choice(["%Y", "%Y%m", "%Y%m%d"]),
        chance.choice(list(HASHES)),
        rule,
        buckets,
        chance.choice(forms),
        chance.choice(list(TAILS)),
    )


def any_call(chance: random.Random, years: range = range(2017, 2021)) -> tuple[str, datetime]:
    phone = f"1{chance.randrange(30, 90)}{chance.randrange(10**8):08d}"
    first = datetime(chance.choice(years), 1, 1, tzinfo=ZONE)
    return phone, first + timedelta(seconds=chance.randrange(365 * 86400))
