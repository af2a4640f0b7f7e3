"""`probe` and `review -c` on tables that hold no call records."""

import hashlib
import itertools
import random
import re
import time
import uuid

import pytest

from tests.hbase import traffic
from tests.program import ask, run

CELLS = {b"f:a": b"1"}
TENANTS = ["acme", "globex", "hooli", "initech", "stark", "umbrella", "wayne", "wonka"]
TENANT_SPLITS = [b"h", b"i", b"s", b"u", b"w"]
BY_ID = "field tenant text\nfield id text\nkey {tenant}|{id}\n"
CALL_WORDS = re.compile(r"phone|\bcall(s|er|ee)?\b", re.IGNORECASE)


def any_uuid(chance):
    return uuid.UUID(int=chance.getrandbits(128), version=4)


@pytest.fixture
def probe(cluster, client, gateway, make_table):
    """Probes a table in which acme writes nine rows in ten. `tail` gives the rest of a key."""

    def under_load(tail, *runs):
        table = make_table({f"{name}|{tail()}".encode(): CELLS for name in TENANTS}, TENANT_SPLITS)
        names = itertools.cycle(["acme"] * 9 + ["globex"])

        def write():
            client.put(table, [(f"{next(names)}|{tail()}".encode(), CELLS) for _ in range(100)])

        where = ["-c", gateway(), "-t", table, "--metrics", cluster.metrics, "--budget", "90"]
        with traffic.repeating(write):
            run("top", *where[:-2])
            return table, [ask("probe", *where, *words) for words in runs]

    return under_load


def test_a_hot_tenant_with_many_keys_is_split(probe, tmp_path):
    (tmp_path / "s").write_text(BY_ID)
    chance = random.Random(1)
    table, results = probe(lambda: any_uuid(chance), ["-s", tmp_path / "s"], [])
    for result in results:
        assert result.rows[0]["reading"] == "hot-range"
        assert re.search(rf"split '{table}', 'acme\|[789a]\w?\w?'", result.err)
        assert not CALL_WORDS.search(result.err)
    assert re.search(r"One tenant, acme, causes (8[5-9]|9[0-5])% of the writes", results[0].err)
    assert results[1].rows[0]["key"] == "acme|"


@pytest.mark.slow
@pytest.mark.parametrize("sign", [1, -1])
def test_a_hot_tenant_whose_keys_follow_the_time_is_not(probe, sign):
    _, (result,) = probe(lambda: 5 * 10**18 + sign * time.time_ns(), [])
    assert result.rows[0]["reading"] == "hot-key"
    assert "split '" not in result.err


def md5_of(text):
    return hashlib.md5(text.encode()).hexdigest()


def moment(chance):
    return 1_700_000_000_000 + chance.randrange(10**10)


def word(chance):
    return "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randrange(4, 10)))


def salted_binary(chance):
    body = chance.randrange(10**5).to_bytes(4, "big") + moment(chance).to_bytes(8, "big")
    return bytes([hashlib.md5(body).digest()[0] % 8]) + body


def tenant_and_time(chance, weights=(3, 2, 4, 1, 2, 5, 1, 2)):
    return f"{chance.choices(TENANTS, weights)[0]}|{moment(chance)}"


def reversed_domain(chance):
    top = chance.choices(["com", "de", "net", "org"], [6, 1, 1, 2])[0]
    return f"{top}.{word(chance)}.www/{word(chance)}"


def md5_prefixed(chance):
    user = f"user{chance.randrange(10**6)}"
    return f"{md5_of(user)[:4]}_{user}"


HEX_SPLITS = [b"%x" % n for n in range(2, 16, 2)]
BYTE_SPLITS = [bytes([n]) for n in range(32, 256, 32)]


@pytest.fixture
def review(gateway, make_table):
    """The findings, by check, for a table of 3,000 such keys."""

    def findings(make_key, splits, *words, code):
        chance = random.Random(1)
        keys = (make_key(chance) for _ in range(3000))
        rows = {key if isinstance(key, bytes) else str(key).encode(): CELLS for key in keys}
        result = ask("review", "-c", gateway(), "-t", make_table(rows, splits), *words, code=code)
        assert not CALL_WORDS.search(result.out + result.err)
        found = {row["check"]: f"{row['level']}: {row['text']}" for row in result.rows}
        assert f"{len(rows):,} keys of the whole table" in found["histogram"]
        return found

    return findings


@pytest.mark.parametrize(
    ("make_key", "splits"),
    [
        (any_uuid, HEX_SPLITS),
        (md5_prefixed, HEX_SPLITS),
        (tenant_and_time, TENANT_SPLITS),
        (reversed_domain, [b"com.i", b"com.r", b"d", b"o"]),
        (salted_binary, [bytes([n]) for n in range(1, 8)]),
        (lambda chance: any_uuid(chance).bytes, BYTE_SPLITS),
    ],
)
def test_review_passes_a_healthy_table(review, make_key, splits):
    found = review(make_key, splits, code=0)
    assert [text for text in found.values() if not text.startswith(("ok", "note"))] == []
    assert found["skew"].startswith("ok")


@pytest.mark.parametrize(
    ("make_key", "splits", "check", "text"),
    [
        (lambda chance: md5_of(word(chance)), BYTE_SPLITS, "empty-region", "`splits hex 8`"),
        (lambda chance: f"{moment(chance)}_{word(chance)}", [b"1705"], "time-first", "salt"),
        (lambda chance: tenant_and_time(chance, [99] + [1] * 7), TENANT_SPLITS, "skew", "Split"),
        (salted_binary, HEX_SPLITS, "empty-region", "7 of 8 regions"),
    ],
)
def test_review_fails_a_bad_table(review, make_key, splits, check, text):
    found = review(make_key, splits, code=1)
    assert found[check].startswith("fail")
    assert text in found[check]


@pytest.mark.slow
def test_review_warns_of_a_counter(client, gateway, make_table):
    name = make_table({})
    for start in range(0, 1000, 50):
        rows = [(b"order_%08d" % n, CELLS) for n in range(start, start + 50)]
        client.put(name, rows, timestamp=1_700_000_000_000 + start)
    assert ask("review", "-c", gateway(), "-t", name).rows[0]["check"] == "rising-key"


def test_review_advice_fits_the_scheme(review, tmp_path):
    path = tmp_path / "s"
    path.write_text("field url text\nkey {hex(md5(url))}\nsplits hex 8\n")
    found = review(lambda chance: md5_of(word(chance)), BYTE_SPLITS, "-s", path, code=1)
    assert "`splits hex 8`" in found["skew"]
    assert "with a hash" not in str(found)
    assert "key-collision" not in found
    found = review(lambda chance: md5_of(word(chance)), [], "-s", path, code=0)
    assert "splits statement" not in str(found)
    assert "it has 1 region" in found["table-splits"]


@pytest.mark.slow
def test_review_compares_large_regions_by_size(cluster, gateway, make_table):
    chance = random.Random(1)
    keys = [str(any_uuid(chance)).encode() for _ in range(70000)]
    name = make_table({key: {b"f:a": b"x" * (2000 if key < b"8" else 1)} for key in keys}, [b"8"])
    where = ["-c", gateway(), "-t", name]
    assert "times the mean of 35,000 rows" in run("review", *where).out
    run("top", *where, "--metrics", cluster.metrics)  # by its end, the reports include the rows
    assert re.search(
        r"region, 0, has 1\.[89]\d times the mean size",
        run("review", *where, "--metrics", cluster.metrics, code=None).out,
    )
