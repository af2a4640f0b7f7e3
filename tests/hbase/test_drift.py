"""Tables whose salt, bucket count or columns change part of the way through."""

import random
import re
import zlib
from dataclasses import dataclass

import pytest

from tests.program import ask, printed, run

START = 1_690_000_000
STEP = 600  # seconds from one row to the next
KINDS = ["thrift1", "thrift2", "rpc"]
STATED_ERROR = 0.08  # in docs/limits.md

SCHEME = """field id digits(6)
field time time 2002..2100
let buckets = {buckets}
let salt = crc32(id) % buckets
key {{dec(salt,2)}}_{rest}
"""


@dataclass(frozen=True)
class Writer:
    buckets: int
    time_first: bool
    hash: object = zlib.crc32

    def key(self, who, row):
        time = b"%d" % (START + row * STEP)
        parts = [time, who] if self.time_first else [who, time]
        salt = [b"%02d" % (self.hash(who) % self.buckets)] if self.buckets else []
        return b"_".join(salt + parts)

    def scheme(self):
        parts = ["{dec(time / 1000,10)}", "{id}"]
        rest = "_".join(parts if self.time_first else parts[::-1])
        return SCHEME.format(buckets=self.buckets, rest=rest)


@dataclass
class Table:
    name: str
    keys_of: dict  # an id -> its keys

    def where(self, target):
        return ["-c", target, "-t", self.name]


def write(make_table, old, new, changed, count=6000, ids=120, regions=16, seed=1):
    """`new` writes the rows whose age, from 0 to 1, is within `changed`, with a new column."""
    chance = random.Random(seed)
    people = [b"%d" % number for number in chance.sample(range(10**5, 10**6), ids)]
    rows, keys_of = {}, {}
    for row in range(count):
        who = chance.choice(people)
        is_new = changed[0] <= row / count < changed[1]
        key = (new if is_new else old).key(who, row)
        rows[key] = {b"f:a": b"x", b"f:new": b"y"} if is_new else {b"f:a": b"x"}
        keys_of.setdefault(who.decode(), []).append(printed(key))
    splits = [b"%02d" % (i * 16 // regions) for i in range(1, regions)]
    return Table(make_table(rows, splits), keys_of)


def lookup(table, target, who, *words):
    """Whether it gave all the rows. If it did not, it must have said so."""
    result = ask("lookup", *table.where(target), *words, f"id={who}", "2023..2025", code=None)
    is_whole = sorted(result.column("key")) == sorted(table.keys_of[who])
    assert result.code in ((0, 4, 5) if is_whole else (4, 5)), result.err
    assert result.code != 4 or "miss" in result.err
    return is_whole and result.code == 0


def share_of_column(table, target):
    rows = ask("describe", *table.where(target)).rows
    return next(row["share"] for row in rows if row.get("column") == "f:new")


@pytest.fixture(scope="module")
def fewer_buckets(make_table):
    return write(make_table, Writer(16, True), Writer(12, True), (0.7, 1))


@pytest.mark.parametrize("kind", KINDS)
def test_the_newest_rows_have_fewer_buckets(gateway, fewer_buckets, kind):
    table, target = fewer_buckets, gateway(kind)
    assert share_of_column(table, target) == pytest.approx(0.3, abs=0.05)
    found = run("detect", *table.where(target), "--save").err
    shares = dict(
        re.findall(r"% (\d+)\. This is scheme \d of 2\. It fits (\d+)% of 6,000 keys", found)
    )
    assert {buckets: int(share) for buckets, share in shares.items()} == pytest.approx(
        {"16": 70, "12": 30}, abs=3
    )
    assert all(lookup(table, target, who) for who in list(table.keys_of)[:3])


@pytest.mark.parametrize("seed", range(8))
def test_a_lookup_gives_all_rows_or_says_that_it_may_not(gateway, make_table, tmp_path, seed):
    chance = random.Random(seed)
    time_first = seed % 2 == 0
    old = Writer(16, time_first)
    changes = [(12, zlib.crc32), (32, zlib.crc32), (0, None), (16, zlib.adler32)]
    buckets, hash_of = changes[seed // 2]
    begins = chance.uniform(0.2, 0.8)
    changed = (begins, chance.choice([1, begins + 0.15]))
    new = Writer(buckets, time_first, hash_of)
    table = write(make_table, old, new, changed, 3000, 100, chance.choice([1, 4]), seed)
    target = gateway(KINDS[seed % 3])
    (tmp_path / "old").write_text(old.scheme())
    for who in chance.sample(sorted(table.keys_of), 3):
        lookup(table, target, who, "-s", tmp_path / "old")
    assert share_of_column(table, target) == pytest.approx(changed[1] - changed[0], abs=0.06)


@pytest.mark.parametrize("time_first", [True, False])
def test_a_short_change_is_seen_by_the_lookups_of_its_period(
    gateway, client, make_table, tmp_path, time_first
):
    """The first lookup leaves a recent fit, so the later ones take no sample of the table."""
    old, new = Writer(16, time_first), Writer(12, time_first)
    table = write(make_table, old, old, (0, 0), ids=120, regions=1)
    (tmp_path / "old").write_text(old.scheme())
    who = max(table.keys_of, key=lambda who: table.keys_of[who][0])  # in a bucket above 12
    assert lookup(table, gateway(), who, "-s", tmp_path / "old")

    in_august = 3000
    client.put(
        table.name, [(new.key(p.encode(), in_august), {b"f:a": b"x"}) for p in table.keys_of]
    )
    words = [*table.where(gateway()), "-s", tmp_path / "old", f"id={who}"]
    assert "in its key range" in ask("lookup", *words, "2023-08", code=4).err
    assert ask("lookup", *words, "2023-07").rows


def test_a_few_new_rows_do_not_make_a_scheme_wrong_for_the_table(gateway, make_table, tmp_path):
    """They are all that the ends of the regions show."""
    old = Writer(16, True)
    table = write(make_table, old, Writer(16, True, zlib.adler32), (0.96, 1), regions=8)
    (tmp_path / "old").write_text(old.scheme())
    words = [*table.where(gateway()), "-s", tmp_path / "old", f"id={min(table.keys_of)}", "2023"]
    assert "fits most of the table" in run("plan", *words).err
    assert ask("lookup", *words, code=4).rows


@pytest.mark.parametrize("rare", [200, 50])
def test_a_rare_salt_has_its_share_and_its_dates(gateway, make_table, client, rare):
    chance = random.Random(1)
    name = make_table({}, [b"%02d" % i for i in (4, 8, 12)])
    batches = {
        1546344000000: (16, range(5000)),
        1577880000000: (16, range(5000, 10_000 - rare)),
        1591012800000: (12, range(10_000 - rare, 10_000)),
    }
    for written, (buckets, rows) in batches.items():
        people = (b"%d" % chance.randrange(10**5, 10**6) for _ in rows)
        keys = map(Writer(buckets, True).key, people, rows)
        client.put(name, [(key, {b"f:a": b"x"}) for key in keys], written)
    common, other = (
        ask("detect", "-c", gateway(), "-t", name, "--pick", n, TZ="UTC") for n in "12"
    )
    assert other.rows[0]["share"] == pytest.approx(rare / 10_000, abs=0.002)
    assert "written from 2019-01-01 to 2020-01-01" in common.rows[0]["text"]
    assert "written on 2020-06-01" in other.rows[0]["text"]


@pytest.fixture(scope="module")
def large(make_table):
    """It has too many rows to be read whole."""
    return write(make_table, Writer(16, False), Writer(12, False), (0.7, 1), 150_000, 400, 4)


def test_the_shares_of_a_large_table(gateway, large):
    assert share_of_column(large, gateway("thrift1")) == pytest.approx(0.3, abs=STATED_ERROR)
    second = ask("detect", *large.where(gateway("rpc")), "--pick", "2")
    assert second.rows[0]["salt"].endswith("% 12")
    assert second.rows[0]["share"] == pytest.approx(0.3, abs=STATED_ERROR)
    assert "judging by a sample of" in second.err


def test_review_counts_a_table_that_the_sample_does_not_hold(gateway, large):
    counts = [0] * 4
    for keys in large.keys_of.values():
        for key in keys:
            counts[int(key[:2]) // 4] += 1
    result = ask("review", *large.where(gateway()), "--histogram", code=None)
    assert result.column("rows") == counts


def test_review_gives_a_table_the_verdict_of_its_records(gateway, make_table, tmp_path):
    writer = Writer(16, False)
    chance = random.Random(1)
    people = [b"%d" % chance.randrange(10**5, 10**6) for _ in range(27_000)] + [b"123456"] * 2760
    rows = {writer.key(who, row): {b"f:a": b"x"} for row, who in enumerate(people)}
    name = make_table(rows, [b"%02d" % i for i in range(1, 16)])
    (tmp_path / "scheme").write_text(writer.scheme() + "splits {dec(i,2)} for i in 1..15\n")
    lines = [f"{who.decode()},{START + row * STEP}\n" for row, who in enumerate(people)]
    (tmp_path / "log.csv").write_text("id,time\n" + "".join(lines))
    verdicts = []
    for words in (["-c", gateway(), "-t", name], ["--log", tmp_path / "log.csv"]):
        found = ask("review", "-s", tmp_path / "scheme", *words, code=1).rows
        verdicts += [row for row in found if row["check"] == "skew"]
    assert verdicts[0]["level"] == "fail"
    assert verdicts[0] == verdicts[1]


def test_review_finds_a_few_wrong_salts(gateway, make_table, tmp_path):
    old = Writer(16, True)
    table = write(make_table, old, Writer(12, True), (0.5, 0.54), regions=1)
    keys = [(who, key) for who, keys in table.keys_of.items() for key in keys]
    wrong = sum(int(key[:2]) != zlib.crc32(who.encode()) % 16 for who, key in keys)
    (tmp_path / "old").write_text(old.scheme())
    found = ask("review", *table.where(gateway()), "-s", tmp_path / "old", code=None).rows
    (text,) = (row["text"] for row in found if row["check"] == "table-keys")
    assert text.startswith(f"{wrong} of 6,000 keys have another salt")


def test_every_command_has_the_same_guess(gateway, fewer_buckets, start):
    where = fewer_buckets.where(gateway())
    (key,) = (row["text"] for row in ask("describe", *where).rows if row["kind"] == "key")
    assert f"is guessed to be {key}." in run("review", *where, code=None).err
    assert key in run("detect", *where).out
    start(*where).see("scheme guessed", key)
